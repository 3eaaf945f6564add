#include "core/settings/workload_settings.h"

#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/settings/command.h"
#include "core/settings/key_names.h"
#include "core/settings/kinds.h"
#include "core/settings/trace.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {

std::span<const WorkloadKind> workloadKinds()
{
    static const std::array kinds{blockKind(),  trainingKind(), checkpointKind(), metadataKind(),
                                  vectorKind(), kvcacheKind(),  traceKind(),      commandKind()};
    return kinds;
}

const WorkloadKind& workloadKind(std::string_view name)
{
    std::vector<std::string> names;
    for (const WorkloadKind& kind : workloadKinds()) {
        if (kind.name == lowerCase(trim(name))) {
            return kind;
        }
        names.emplace_back(kind.name);
    }
    throw SettingError(
        "kind", fmt::format("kind: {} is not a kind of workload. Use one of: {}.", quote(name), join(names, ", ")));
}

WorkloadSettings::WorkloadSettings(std::string_view kind, const SettingTexts& given) : kind_(&workloadKind(kind))
{
    for (const Setting& setting : kind_->settings) {
        values_.push_back(setting.defaultValue());
    }
    notations_.resize(values_.size());
    for (const auto& [key, text] : given) {
        const std::size_t index = indexOf(key);
        if (std::optional<std::string> canonical = kind_->settings[index].inNotation(text)) {
            notations_[index] = std::move(*canonical);
        } else {
            values_[index] = kind_->settings[index].parse(text);
        }
    }
    kind_->check(*this);
    checkCommonSettings(*this);
}

std::size_t WorkloadSettings::indexOf(std::string_view key) const
{
    std::vector<std::string_view> names;
    for (const Setting& setting : kind_->settings) {
        if (setting.name == key) {
            return names.size();
        }
        names.push_back(setting.name);
    }
    throw SettingError(key, fmt::format("unknown key {} in a {} workload. The nearest known key is \"{}\".", quote(key),
                                        kind_->name, nearestKey(key, names)));
}

std::uint64_t WorkloadSettings::count(std::string_view key) const
{
    const std::size_t index = indexOf(key);
    if (!notations_[index].empty()) {
        throw std::logic_error("a setting that was given in its notation is read as a number");
    }
    return static_cast<std::uint64_t>(values_[index]);
}

bool WorkloadSettings::isOn(std::string_view key) const
{
    return isSet(key) && choice(key) == "true";
}

bool WorkloadSettings::isSet(std::string_view key) const
{
    const auto setting = std::ranges::find(kind_->settings, key, &Setting::name);
    return setting != kind_->settings.end() &&
           (!notation(key).empty() || values_[indexOf(key)] != setting->defaultValue());
}

std::string_view WorkloadSettings::choice(std::string_view key) const
{
    return kind_->settings[indexOf(key)].choices.at(count(key));
}

DatasetShape WorkloadSettings::dataset() const
{
    return choice("engine") == "null" ? DatasetShape{} : kind_->dataset(*this);
}

Footprint WorkloadSettings::footprint(std::uint64_t nodes) const
{
    return choice("engine") == "null" || kind_->footprint == nullptr ? Footprint{} : kind_->footprint(*this, nodes);
}

bool WorkloadSettings::outlastsDuration() const
{
    return kind_->outlastsDuration != nullptr && kind_->outlastsDuration(*this);
}

SettingTexts WorkloadSettings::texts() const
{
    SettingTexts texts;
    for (std::size_t index = 0; index < values_.size(); ++index) {
        const Setting& setting = kind_->settings[index];
        if (!notations_[index].empty()) {
            texts.emplace(setting.name, notations_[index]);
        } else if (!setting.byDefault.empty() || values_[index] != 0) {
            texts.emplace(setting.name, setting.spell(values_[index]));
        }
    }
    return texts;
}

std::string WorkloadSettings::fingerprint() const
{
    // Sorted by key and in base units, so that neither the table's order nor a spelling can change it.
    std::vector<std::string> lines;
    for (std::size_t index = 0; index < values_.size(); ++index) {
        const Setting& setting = kind_->settings[index];
        const std::int64_t value = values_[index];
        // A choice lists first what was done before there was one, which need not be today's default.
        const std::int64_t silent = setting.type == SettingType::Choice ? 0 : setting.defaultValue();
        if (!notations_[index].empty()) {
            lines.push_back(fmt::format("{}={}\n", setting.name, notations_[index]));
        } else if (!setting.silentAtDefault || value != silent) {
            lines.push_back(
                fmt::format("{}={}\n", setting.name,
                            setting.type == SettingType::Choice ? setting.spell(value) : std::to_string(value)));
        }
    }
    std::ranges::sort(lines);
    return hashText(fmt::format("feedgauge fingerprint 1\n{}\n{}\n{}", kind_->name, kind_->traits, join(lines, "")));
}

} // namespace fg
