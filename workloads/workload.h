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

class WorkloadSettings;

/// Step is no operation: a workload times it and reports it. The names are those of the stored series.
enum class OpKind : std::uint8_t { Read, Write, Open, Close, Fsync, Step };
inline constexpr std::array<std::string_view, 6> opNames{"read", "write", "open", "close", "fsync", "step"};

constexpr std::string_view nameOf(OpKind kind)
{
    return opNames[static_cast<std::size_t>(kind)];
}

/// A slot has a buffer, at most one file that it opened, and at most one operation in flight.
struct Operation {
    OpKind kind = OpKind::Read;
    std::uint32_t slot = 0;
    std::uint32_t length = 0;
    std::uint64_t file = 0;
    std::uint64_t offset = 0;
    /// Paced work is timed from here; other work, from when it is sent.
    RunTime due = never;
};

struct Completion {
    std::uint32_t slot = 0;
    bool succeeded = true;
};

struct Timing {
    OpKind kind = OpKind::Step;
    Duration took{};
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
};

/// What a workload wants after a turn. The caller empties the two lists; the rest stands until it is changed.
struct Actions {
    std::vector<Operation> operations;
    std::vector<Timing> timings;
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
    std::vector<OpKind> kinds;
    bool paced = false;
    /// Whether all the dataset's files are open from the start, for every slot.
    bool filesAreOpen = false;
    /// Whether it has work to do after the duration, so that the run lasts until it is done.
    bool outlastsDuration = false;
    bool readAheadHelps = true;
    /// Each slot stands for a process of its own, so copying data for one must not hold up the others.
    bool slotsAreProcesses = false;

    [[nodiscard]] bool uses(OpKind kind) const { return std::ranges::find(kinds, kind) != kinds.end(); }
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

/// One for each worker of a node. Equal settings and seeds give equal requests.
Workloads makeWorkloads(const WorkloadSettings& settings, std::uint64_t seed);

} // namespace fg
