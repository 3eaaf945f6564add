#pragma once

#include "core/record/interval.h"
#include "core/settings/workload_settings.h"

#include <optional>
#include <string>
#include <vector>

namespace fg {

using RunId = std::int64_t;

enum class RunState : std::uint8_t { Running, Complete, Cancelled, Failed, Interrupted };

std::string_view nameOf(RunState state);
std::optional<RunState> runStateNamed(std::string_view name);

/// What was true of one node for one run, by open-ended name.
using Facts = std::map<std::string, std::string, std::less<>>;

namespace fact {
inline constexpr const char* kernel = "kernel";
inline constexpr const char* machine = "machine";
inline constexpr const char* hostname = "hostname";
inline constexpr const char* cpus = "cpus";
inline constexpr const char* memoryBytes = "memory_bytes";
inline constexpr const char* path = "path";
inline constexpr const char* mountPoint = "mount.point";
inline constexpr const char* mountType = "mount.type";
inline constexpr const char* mountSource = "mount.source";
inline constexpr const char* mountOptions = "mount.options";
inline constexpr const char* totalBytes = "mount.total_bytes";
inline constexpr const char* freeBytes = "mount.free_bytes";
inline constexpr const char* datasetBytes = "dataset_bytes";
inline constexpr const char* engine = "engine";
inline constexpr const char* engineDetail = "engine.detail";
/// Why the best engine could not be used.
inline constexpr const char* engineFallback = "engine.fallback";
/// The share of the dataset in the node's page cache just before the run. Absent where it cannot be seen.
inline constexpr const char* cachedPercent = "cache.resident_percent";
inline constexpr const char* clockUncertainty = "clock.uncertainty_ns";
/// What the node's workers did with the same requests and engine when no storage was behind them.
inline constexpr const char* ceilingIops = "ceiling.iops";
inline constexpr const char* ceilingBytesPerSecond = "ceiling.bytes_per_s";
/// The CPUs that the workers were held to, as a list, absent when they were not; and the reason for either.
inline constexpr const char* pinnedCpus = "pin.cpus";
inline constexpr const char* pinReason = "pin.reason";
/// Present when the candidate is a block device.
inline constexpr const char* deviceName = "device.name";
inline constexpr const char* deviceSerial = "device.serial";
/// Present when a device was read as it was found, so that its data could not be checked: the share of a sample of
/// its blocks that held only zeroes.
inline constexpr const char* deviceZeroPercent = "device.zero_percent";
} // namespace fact

/// The type of mount by which the lab's simulated appliance is known, so that its figures are labelled.
inline constexpr std::string_view simulatedMountType = "fuse.feedgauge-simulated";

struct RunNode {
    std::string host;
    std::string rack;
    Facts facts;

    /// Empty when the fact is not known.
    [[nodiscard]] std::string fact(std::string_view name) const;
    [[nodiscard]] std::optional<double> number(std::string_view name) const;
};

/// Says so, with the next step, when the facts suggest that a node lacks the candidate's mount.
std::optional<std::string> missingMount(std::span<const RunNode> nodes);

/// One workload on one target.
struct Stream {
    std::string workload;
    std::string kind;
    SettingTexts settings;
    std::string governingMetric;
    /// As the plan spells it, "{host}" included.
    std::string path;
    Timeline timeline;

    /// Empty when the stream has no such setting.
    [[nodiscard]] std::string setting(std::string_view key) const;
};

/// A family of runs that differ in one setting.
struct Sweep {
    /// The workload's name in the plan. Each run's own workload adds the value to it.
    std::string name;
    /// The setting that was given a list.
    std::string key;

    bool operator==(const Sweep&) const = default;
};

/// One trial on one candidate at one scale.
struct Run {
    RunId id = 0;
    std::string uuid;
    std::string candidate;
    std::string scale;
    int repeat = 1;
    std::string source = "measured";
    RunState state = RunState::Running;
    /// Why it failed.
    std::string error;
    std::string fingerprint;
    /// ISO 8601, UTC.
    std::string startedAt;
    std::vector<Stream> streams;
    std::vector<RunNode> nodes;
    /// The reason, when the run is left out of comparisons.
    std::optional<std::string> exclusion;
    std::optional<Sweep> sweep;
    /// Not 0 only in what splitMixes() gives.
    std::uint32_t leadStream = 0;

    /// The stream by which the run is named and compared.
    [[nodiscard]] const Stream& lead() const { return streams.at(leadStream); }
    /// Sorted, so that the same nodes in another order are equal.
    [[nodiscard]] std::vector<std::string> hosts() const;
    /// Complete and not excluded.
    [[nodiscard]] bool counts() const { return state == RunState::Complete && !exclusion; }
    /// Whether its figures come from anything but real storage.
    [[nodiscard]] bool simulated() const;
};

} // namespace fg
