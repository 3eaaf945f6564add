#include "core/decision/setting_lines.h"

#include "core/record/job_facts.h"
#include "core/settings/toml_string.h"

namespace fg {
namespace {

/// None for settings that this version cannot read, whose defaults it does not know either.
std::optional<WorkloadSettings> readable(const Stream& stream)
{
    try {
        return WorkloadSettings(stream.kind, settingsAsRun(stream));
    } catch (const SettingError&) {
        return std::nullopt;
    }
}

} // namespace

std::vector<std::string> settingLines(const Stream& stream)
{
    const std::optional<WorkloadSettings> settings = readable(stream);
    std::vector<std::string> lines{"kind = " + tomlString(stream.kind)};
    for (const auto& [key, value] : settingsAsRun(stream)) {
        if (!value.empty() && key != "shrink" && (!settings || settings->isSet(key))) {
            lines.push_back(key + " = " + literalOf(value));
        }
    }
    return lines;
}

} // namespace fg
