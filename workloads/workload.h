#pragma once

#include "core/measure/immovable.h"
#include "core/measure/quantity.h"
#include "workloads/gpu_clock.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace fg {

class GpuLink;
class JobLink;
class WorkloadSettings;

/// Those from Step on are no operations: a workload times them and reports them.
enum class OpKind : std::uint8_t {
    Read,
    Write,
    Open,
    Close,
    Fsync,
    /// Opens for reading and writing, and makes the file if it is not there.
    Create,
    Stat,
    /// Reads all of a folder's names.
    List,
    /// To the number in `offset`, in the same folder.
    Rename,
    Delete,
    /// An exclusive POSIX lock on a whole open file, waited for.
    Lock,
    Unlock,
    Step,
    Save,
    Pause,
    Restore,
    Query,
    Metadata,
    ReadInCheckpoint,
    ReadBetweenCheckpoints,
    Collective,
    Command,
};
/// Those of the stored series.
inline constexpr auto opNames = std::to_array<std::string_view>({"read",
                                                                 "write",
                                                                 "open",
                                                                 "close",
                                                                 "fsync",
                                                                 "create",
                                                                 "stat",
                                                                 "list",
                                                                 "rename",
                                                                 "delete",
                                                                 "lock",
                                                                 "unlock",
                                                                 "step",
                                                                 "save",
                                                                 "pause",
                                                                 "restore",
                                                                 "query",
                                                                 "metadata",
                                                                 "read_in_checkpoint",
                                                                 "read_between_checkpoints",
                                                                 "collective",
                                                                 "command"});

constexpr std::string_view nameOf(OpKind kind)
{
    return opNames[static_cast<std::size_t>(kind)];
}

/// Where a file lies. All but the dataset are scratch space for one run, as its Footprint asks: numbered folders,
/// which start empty, of numbered files.
enum class Area : std::uint8_t { Dataset, Own, Shared, Local };

/// A slot has a buffer, at most one file that it opened, and at most one operation in flight.
struct Operation {
    static constexpr std::uint16_t ownFile = UINT16_MAX;
    /// As the `file` of an Open: the folder, so that it can be synced.
    static constexpr std::uint64_t folderItself = UINT64_MAX;

    OpKind kind = OpKind::Read;
    Area area = Area::Dataset;
    /// For a write: it writes what the slot's last read brought, and no new data.
    bool copies = false;
    /// For a create: of all who try that name, on any node, only the first opens it. For the others that is no failure.
    bool claims : 1 = false;
    /// For an open of a dataset's file: it will be written to as well.
    bool forWriting : 1 = false;
    std::uint16_t folder = 0;
    /// For a read, a write or a sync: the slot whose open file it uses.
    std::uint16_t fileOfSlot = ownFile;
    std::uint32_t slot = 0;
    /// Of a read or a write; otherwise 0.
    std::uint32_t length = 0;
    std::uint64_t file = 0;
    std::uint64_t offset = 0;
    /// Paced work is timed from here; other work, from when it is sent.
    RunTime due = never;
    /// Of paced work that not just any slot can take: how long after `due` the storage let it go at the soonest.
    Duration heldUp{};
};

struct Completion {
    std::uint32_t slot = 0;
    bool succeeded = true;
    /// From when it was sent.
    Duration took{};
    /// Of a create that claims: another came first, so nothing was opened.
    bool cameSecond = false;
};

/// A lane is where one thing that takes several operations is timed: a query, a checkpoint.
inline constexpr std::uint32_t noLane = UINT32_MAX;

/// If the run ends before its Timing comes, it counts as unfinished, at its age.
struct Beginning {
    OpKind kind = OpKind::Step;
    std::uint32_t lane = 0;
    RunTime since{};
};

struct Timing {
    OpKind kind = OpKind::Step;
    Duration took{};
    std::uint32_t lane = noLane;
    /// Of what arrives at a rate: the part of `took` after it had stopped queueing, and the agent's own lateness.
    std::optional<Duration> service;
    Duration lateness{};
    std::uint64_t bytes = 0;
};

/// The paced operations that have not been sent: the first is due at `nextDue`, and on average another every
/// `periodNanoseconds`, up to `until`.
struct Backlog {
    RunTime nextDue = never;
    double periodNanoseconds = 1;
    std::uint8_t readPercent = 100;
    /// Whether every slot is taken, so that it is the storage that holds them up.
    bool waitsForSlot = false;
    RunTime until = never;
    /// What they are, when they are not reads and writes.
    std::optional<OpKind> kind;
};

/// What a workload wants after a turn. The caller takes what is added to the lists, timings before
/// beginnings; the rest stands until it is changed.
struct Actions {
    std::vector<Operation> operations;
    std::vector<Timing> timings;
    std::vector<Beginning> beginnings;
    /// When to call again even if nothing completes.
    RunTime wakeAt = never;
    Backlog backlog;
    std::optional<GpuClock> gpus;
    /// Nothing is in flight, and nothing more will come.
    bool done = false;
};

/// What must be set up before a workload's first turn.
struct Needs {
    std::uint32_t slotCount = 1;
    Bytes bufferSize;
    /// A power of two that divides every length, and every offset in a file.
    Bytes alignment{4 * kib};
    /// All that it sends or times.
    std::vector<OpKind> kinds;
    std::uint32_t laneCount = 0;
    /// Whether its operations have due times.
    bool paced = false;
    /// Whether all the dataset's files are open from the start, for every slot.
    bool filesAreOpen = false;
    /// Whether it has work to do after the duration, so that the run lasts until it is done.
    bool outlastsDuration = false;
    bool readAheadHelps = true;
    /// Each slot stands for a process of its own, so copying data for one must not hold up the others.
    bool slotsAreProcesses = false;
    /// Whether it opens some of the dataset's files for writing.
    bool opensForWriting = false;
    /// So many slots, the last ones, only hold files for the others, and have no buffer.
    std::uint32_t holderCount = 0;

    [[nodiscard]] bool uses(OpKind kind) const { return std::ranges::find(kinds, kind) != kinds.end(); }
    /// Other writes go to scratch space.
    [[nodiscard]] bool writesDataset() const { return opensForWriting || (filesAreOpen && uses(OpKind::Write)); }
    [[nodiscard]] std::uint32_t bufferCount() const { return slotCount - holderCount; }
};

/// One worker's state machine: which operation comes next, and when. It makes no system call.
class Workload : Immovable {
public:
    virtual ~Workload() = default;

    [[nodiscard]] virtual Needs needs() const = 0;
    /// The first turn comes at the start of warm-up, or a little late, with no completions.
    virtual void advance(RunTime now, std::span<const Completion> completed, Actions& actions) = 0;
    /// The duration ended at `end`. Called once, and only if the workload outlasts it.
    virtual void finish(RunTime /*end*/) {}
};

using Workloads = std::vector<std::unique_ptr<Workload>>;

/// The files of a dataset that the user made.
class Catalog : Immovable {
public:
    virtual ~Catalog() = default;

    [[nodiscard]] virtual std::uint64_t files() const = 0;
    /// Never 0.
    [[nodiscard]] virtual Bytes sizeOf(std::uint64_t file) const = 0;
};

/// A node's place among all that take part in a run.
struct Job {
    std::uint64_t node = 0;
    std::uint64_t nodes = 1;
    /// The same on every node.
    std::uint64_t seed = 0;
    /// Whether the dataset is that of all nodes together. Its files are then numbered through, node 0's first.
    bool sharesDataset = false;
    /// Null for a dataset that the agents wrote. It outlives the workloads.
    const Catalog* catalog = nullptr;
    /// Null unless steps are to meet across nodes. It outlives the workloads too.
    JobLink* link = nullptr;
    /// This node's part of a trace, as core/settings/script.h packs it, and not yet checked. It outlives them too.
    std::string_view script;
    /// Null unless the steps run on real GPUs. It outlives them too.
    GpuLink* gpus = nullptr;
};

/// One for each worker of a node. Equal settings, seeds and jobs give equal requests.
Workloads makeWorkloads(const WorkloadSettings& settings, std::uint64_t seed, const Job& job = {});

} // namespace fg
