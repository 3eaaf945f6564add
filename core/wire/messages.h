#pragma once

#include "core/record/run.h"
#include "core/wire/fault_messages.h"
#include "core/wire/link_messages.h"
#include "core/wire/peer_messages.h"
#include "core/wire/watch_messages.h"

#include <string>
#include <variant>
#include <vector>

namespace fg::wire {

/// An agent is uploaded under its content hash, so this differs only when a stray program answers.
inline constexpr int protocolVersion = 1;

/// The workbench pings this often; either end gives a link up after `silenceLimit` without a frame.
inline constexpr Duration heartbeat = 2s;
inline constexpr Duration silenceLimit = 10s;
/// How long an agent waits for a workbench that has asked for no patience.
inline constexpr Duration linger = 20s;
/// The bytes of its latest reports that an agent keeps.
inline constexpr std::uint64_t spoolSize = 16 * mib;

/// A node's own place on a candidate.
struct Target {
    std::string path;
    /// The node's name in the plan. Nodes that share a path keep their datasets apart by it.
    std::string node;
    /// The serial numbers of block devices that may be written to.
    std::vector<std::string> disposable;
    /// A folder on one of the node's local disks, or nothing.
    std::string scratch;
    /// The agent keeps the tasks and runs of each stream of a mix apart.
    std::uint32_t stream = 0;
    /// For a path in a bucket, as core/wire/bucket_order.h packs it. It can hold a secret: never store or print it.
    std::string bucket;
};

struct Workload {
    std::string kind;
    SettingTexts settings;
};

// From the workbench. A request with an `id` is a task: it is answered under that id, with any number of Progress
// and then its own answer or Failure. A new task abandons its stream's last, and a Stop is for all streams.

/// Answered at once by Pong. It keeps the link alive, and measures the clocks' offset.
struct Ping {
    Duration sent{};
};
/// Try everything that these workloads could fail on, and leave nothing behind. Answered by Checked.
struct Check {
    std::uint64_t id = 0;
    Target target;
    std::vector<Workload> workloads;
    /// The sizes of the runs that this node takes part in.
    std::vector<std::uint64_t> nodeCounts{1};
};
/// Find out whether the nodes see each other's files. Answered by Paused twice. It leaves scratch behind.
struct Meet {
    std::uint64_t id = 0;
    Target target;
    std::uint64_t nodes = 1;
};
/// A piece of the requests that the stream's next Prepare is to replay. Answered at once by Paused, or by Failure.
struct ScriptPiece {
    std::uint64_t id = 0;
    std::uint32_t stream = 0;
    /// How many bytes came before it. With 0 it starts anew.
    std::uint64_t at = 0;
    std::string bytes;
};
/// Write or reuse the dataset, set the cache state and set up the workers. Answered by Ready. Before that,
/// several nodes pause twice if they meet, and once more if they stage.
struct Prepare {
    std::uint64_t id = 0;
    Target target;
    Workload workload;
    std::uint64_t seed = 0;
    Duration interval{};
    /// Added to the workload's duration, for a run whose real end the workbench will give with Stop.
    Duration allowance{};
    /// This node's place in the run, and a seed that all its nodes get.
    std::uint64_t node = 0;
    std::uint64_t nodes = 1;
    std::uint64_t jobSeed = 0;
};
/// A node's name in the plan, and what it gave in its first Paused.
struct Peer {
    std::string node;
    std::uint64_t token = 0;
    std::uint64_t key = 0;
};
/// All nodes have answered Paused, so the task goes on.
struct Proceed {
    std::uint64_t id = 0;
    /// After a meeting's first pause: all nodes, in their order.
    std::vector<Peer> peers;
    /// After its second: whether each of them saw all.
    bool shared = false;
};
/// Start the prepared run. Answered by intervals, then Finished. With fsync_at_end, whole ticks go on past the
/// duration, and the last interval ends when this node's flush does.
struct Start {
    std::uint64_t id = 0;
    /// The end of warm-up, on the agent's monotonic clock.
    Duration zero{};
    std::uint32_t stream = 0;
    /// In a test of failure, operations that fail are counted and the run goes on.
    bool toleratesErrors = false;
};
/// End the run at `at`, or as soon after as can be, or abandon the task.
struct Stop {
    RunTime at{};
    /// End as if `at` were the duration, with the final flush and the reading back of writes. A Stop without it may
    /// still follow.
    bool orderly = false;
};
/// Remove this node's datasets and scratch. Answered by Cleaned.
struct Clean {
    std::uint64_t id = 0;
    Target target;
    bool scratchOnly = false;
};
/// Exit now, without lingering.
struct Quit {
    /// Remove the last run's scratch first.
    bool tidy = false;
};

using Request = std::variant<Ping, Check, Prepare, Start, Stop, Clean, Quit, Meet, Proceed, Listen, Join, Inject,
                             Attach, Hold, Watch, Unwatch, ScriptPiece>;

// From an agent.

/// The first frame on each connection.
struct Hello {
    int protocol = 0;
    Facts facts;
    Standing standing;
};
struct Pong {
    /// Copied from the Ping.
    Duration sent{};
    Duration agentClock{};
    std::uint64_t requestsHeard = 0;
};
struct Progress {
    std::uint64_t id = 0;
    std::string activity;
    std::uint64_t doneBytes = 0;
    std::uint64_t totalBytes = 0;
};
struct Checked {
    std::uint64_t id = 0;
    Facts facts;
    /// Equal on nodes that draw on the same free space.
    std::string fileSystem;
    std::uint64_t freeBytes = 0;
    /// What the datasets that are not yet there will take.
    std::uint64_t neededBytes = 0;
    std::uint64_t freeFiles = 0;
    std::uint64_t neededFiles = 0;
};
/// The task waits for Proceed.
struct Paused {
    std::uint64_t id = 0;
    /// At a meeting's first pause: what names a new folder in the node's workspace, and its dataset's key or digest.
    std::uint64_t token = 0;
    std::uint64_t key = 0;
    /// At its second. `unseen` is the place of a node whose files this one did not find.
    bool seesAll = false;
    std::uint64_t unseen = 0;
};
struct Ready {
    std::uint64_t id = 0;
    Facts facts;
};
/// During a run, the load and the intervals go on after this until a Stop, so that all nodes end together.
struct Failure {
    std::uint64_t id = 0;
    std::string message;
};
struct Finished {
    std::uint64_t id = 0;
};
struct Cleaned {
    std::uint64_t id = 0;
    std::uint64_t freedBytes = 0;
};

using Report = std::variant<Hello, Pong, Progress, Checked, Ready, Failure, Finished, Cleaned, Paused, Listening,
                            Joined, FaultNews, Crowded, Profiled, Sampled, Interval>;

/// Whether it matters only on its own connection, so that it is neither counted nor sent again.
bool isPassing(const Request& request);
bool isPassing(const Report& report);

} // namespace fg::wire
