#pragma once

#include "core/plan/scenario.h"
#include "core/settings/probing.h"
#include "core/settings/reach.h"
#include "core/settings/workload_settings.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace fg {

inline constexpr std::size_t mostNodes = 4096;
inline constexpr std::size_t mostCandidates = 32;
/// Each value of a sweep counts as one.
inline constexpr std::size_t mostWorkloads = 256;
inline constexpr std::size_t mostDisposable = mostNodes;
inline constexpr std::size_t mostInAMix = 8;
inline constexpr std::size_t mostRuns = 10'000;
inline constexpr Bytes largestPlan{mib};

/// A Client runs only for the candidates that name it among their clients.
enum class Role : std::uint8_t { Gpu, Storage, Client };

struct Scale {
    /// Each stands for every node alone, one after another.
    enum class Kind : std::uint8_t { Node, Rack, Slice, Count, Each };

    Kind kind = Kind::Node;
    /// Of Count: so many nodes, from the first.
    std::size_t count = 0;

    auto operator<=>(const Scale&) const = default;
};

std::string_view nameOf(Role role);
/// "rack", "16 nodes", "each".
std::string nameOf(Scale scale);

struct Node {
    /// A name or an ssh alias; "local" is this machine.
    std::string host;
    /// Empty when the plan gives none.
    std::string rack;
    Role role = Role::Gpu;
    /// A directory on a local disk, for staging and for checkpoints that go there first. Empty when there is none.
    /// It is absolute, with any "{host}" already replaced.
    std::string scratch;
    Reach reach;
    /// It could not be reached, and the user goes on without it.
    bool absent = false;
};

struct BucketAccess;

struct Candidate {
    std::string name;
    /// Absolute, or "s3://BUCKET/PREFIX". "{host}" stands for each node's name, without any "user@".
    std::string path;
    /// The serial numbers of block devices whose data may be destroyed.
    std::vector<std::string> disposable;
    /// Each workload of a mix has a workspace of its own there, so that none disturbs another's data.
    std::uint32_t stream = 0;
    /// The nodes that run its workloads, as sorted indexes into the plan's. Empty for the gpu nodes.
    std::vector<std::size_t> clients;
    /// The nodes that serve it, and are watched during its runs, likewise. Empty for the default of `serversOf`.
    std::vector<std::size_t> servers;
    /// Null unless the path is in a bucket.
    std::shared_ptr<const BucketAccess> bucket;

    [[nodiscard]] Candidate forStream(std::size_t index) const;
    /// What the node's workspace is named after.
    [[nodiscard]] std::string workspaceOf(const Node& node) const;
    [[nodiscard]] std::string pathOn(const Node& node) const;
};

/// Asks how many GPUs per node a candidate keeps busy enough.
struct SearchGoal {
    /// In thousandths of a percent.
    std::int64_t busy = 0;
    std::uint64_t most = 0;
};

struct PlannedTrace;

struct NamedWorkload {
    std::string name;
    WorkloadSettings settings;
    /// For one value of a sweep: its curve's name, and the key that varies along it. Otherwise empty.
    std::string sweepName;
    std::string sweptKey;
    /// A search stands for all of its trials, and its settings are those of the largest.
    std::optional<SearchGoal> search;
    /// Of a mix: the workloads that run at once. Its own settings are the first one's.
    std::vector<NamedWorkload> members;
    std::optional<ScenarioPart> scenario;
    /// A scenario runs at this one, and not at the plan's.
    std::optional<Scale> scale;
    /// What a trace workload replays. Otherwise null.
    std::shared_ptr<const PlannedTrace> trace;

    /// The members, or else itself.
    [[nodiscard]] std::span<const NamedWorkload> streams() const;
    [[nodiscard]] std::string fingerprint() const;
    [[nodiscard]] std::string sweptValue() const { return settings.texts()[sweptKey]; }
};

/// A plan, resolved and checked: it has at least one candidate, workload and scale, and clients for each candidate.
struct Plan {
    std::string title;
    /// The TOML as it was read, in UTF-8; an evaluation keeps it.
    std::string text;
    std::optional<std::filesystem::path> sshConfig;
    std::vector<Node> nodes;
    std::vector<Candidate> candidates;
    std::vector<NamedWorkload> workloads;
    std::vector<Scale> scales;
    int repeats = 3;
    Duration interval = 1s;
    Probing probing;
    /// Where `/metrics` is served while the plan runs, as "ADDRESS:PORT". Empty for nowhere.
    std::string metricsAddress;

    /// Each candidate, once for each stream that a mix can have.
    [[nodiscard]] std::vector<Candidate> workspaces() const;
    /// Its own or else the gpu nodes, absent or not, as indexes into `nodes`, in the plan's order.
    [[nodiscard]] std::vector<std::size_t> clientsOf(std::size_t candidate) const;
    /// Its own, or else the storage nodes that no other candidate names; without the absent.
    [[nodiscard]] std::vector<std::size_t> serversOf(std::size_t candidate) const;
    /// Those of its clients that a scale uses, without the absent. None if it counts more than the candidate has.
    [[nodiscard]] std::vector<std::size_t> nodesAt(Scale scale, std::size_t candidate = 0) const;
};

/// The keys of the [run] table that hold one value: repeats and interval.
std::span<const Setting> runSettings();

/// Both throw BadInput, with "FILE:LINE: " before the cause and the next step.
Plan loadPlan(const std::filesystem::path& file);
/// `file` is for messages, and relative paths start at its folder.
Plan parsePlan(std::string_view text, const std::filesystem::path& file);

} // namespace fg
