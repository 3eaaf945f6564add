#pragma once

#include "core/measure/quantity.h"
#include "core/settings/setting.h"

#include <functional>
#include <map>
#include <span>

namespace fg {

/// Settings as text, by key: the form in plans, on the wire and in the store.
using SettingTexts = std::map<std::string, std::string, std::less<>>;

/// How far storage can shrink the data, as ratios in thousandths.
struct Reducibility {
    static constexpr std::uint64_t none = 1000;

    std::uint64_t compression = none;
    std::uint64_t deduplication = none;

    auto operator<=>(const Reducibility&) const = default;
};

/// The files that a workload needs on each node. Workloads with the same shape share one dataset.
struct DatasetShape {
    std::uint64_t files = 0;
    /// The mean, if there is a deviation.
    Bytes fileSize;
    Reducibility reducibility;
    /// The standard deviation of the files' sizes.
    Bytes deviation;

    /// In whole pages. Neighbours lie equally far either side of the mean, so that any dataset has just that mean.
    [[nodiscard]] Bytes sizeOf(std::uint64_t file) const;
    /// No file is larger.
    [[nodiscard]] Bytes largestFile() const { return Bytes{fileSize.count * (deviation.count > 0 ? 2 : 1)}; }
    [[nodiscard]] Bytes size() const { return Bytes{files * fileSize.count}; }
    auto operator<=>(const DatasetShape&) const = default;
};

/// Whether a node reads the other nodes' datasets as well as its own.
enum class Sharing : std::uint8_t { None, WherePossible, Required };

/// What a workload needs on each node besides its dataset. Scratch space lasts for one run.
struct Footprint {
    Sharing sharing = Sharing::None;
    /// How many numbered scratch folders: the node's own on the candidate, those that all nodes share there, and
    /// those on the node's local scratch disk.
    std::uint32_t ownFolders = 0;
    std::uint32_t sharedFolders = 0;
    std::uint32_t localFolders = 0;
    /// The most that the node holds at once, on the candidate and on the local disk.
    Bytes bytes;
    std::uint64_t files = 0;
    Bytes localBytes;
};

class WorkloadSettings;

struct WorkloadKind {
    std::string_view name;
    std::string_view help;
    std::vector<Setting> settings;
    /// Throws SettingError when settings that are each in range contradict each other.
    void (*check)(const WorkloadSettings&);
    DatasetShape (*dataset)(const WorkloadSettings&);
    /// The metric that a headline rests on, such as "read.p99".
    std::string (*governingMetric)(const WorkloadSettings&);
    /// The settings of a `block` workload that asks the same of the client, as fast as it can.
    SettingTexts (*flatOut)(const WorkloadSettings&);
    /// Null when it needs nothing more than its dataset.
    Footprint (*footprint)(const WorkloadSettings&, std::uint64_t nodes) = nullptr;
    /// Whether a run lasts until the workload is done, past its duration. Null for never.
    bool (*outlastsDuration)(const WorkloadSettings&) = nullptr;
    /// Behaviour that no setting chooses but that runs must share to match.
    std::string_view traits;
};

std::span<const WorkloadKind> workloadKinds();
/// Throws SettingError for the key "kind".
const WorkloadKind& workloadKind(std::string_view name);

/// A workload's settings, complete and checked.
class WorkloadSettings {
public:
    /// Fills in defaults. Throws SettingError for an unknown key, a bad value or a contradiction.
    WorkloadSettings(std::string_view kind, const SettingTexts& given);

    [[nodiscard]] const WorkloadKind& kind() const { return *kind_; }
    [[nodiscard]] std::uint64_t count(std::string_view key) const;
    [[nodiscard]] Bytes size(std::string_view key) const { return Bytes{count(key)}; }
    [[nodiscard]] Duration time(std::string_view key) const { return Duration(count(key)); }
    [[nodiscard]] double decimal(std::string_view key) const { return static_cast<double>(count(key)) / 1000; }
    [[nodiscard]] std::string_view choice(std::string_view key) const;
    /// False also when the kind has no such setting.
    [[nodiscard]] bool isOn(std::string_view key) const;
    /// Whether the kind has the setting, and it differs from its default.
    [[nodiscard]] bool isSet(std::string_view key) const;
    /// Empty unless the setting was given in its Notation, and then it has no number.
    [[nodiscard]] const std::string& notation(std::string_view key) const { return notations_[indexOf(key)]; }

    /// Empty for the null engine, which touches no storage.
    [[nodiscard]] DatasetShape dataset() const;
    /// Empty for the null engine too.
    [[nodiscard]] Footprint footprint(std::uint64_t nodes) const;
    [[nodiscard]] bool outlastsDuration() const;
    /// Every setting in its canonical spelling. Constructing from these gives equal settings.
    [[nodiscard]] SettingTexts texts() const;
    /// Equal for two workloads exactly when they ask the same of the storage.
    [[nodiscard]] std::string fingerprint() const;

private:
    [[nodiscard]] std::size_t indexOf(std::string_view key) const;

    const WorkloadKind* kind_;
    std::vector<std::int64_t> values_;
    std::vector<std::string> notations_;
};

} // namespace fg
