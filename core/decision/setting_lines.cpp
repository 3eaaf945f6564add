#include "core/decision/setting_lines.h"

#include "core/record/job_facts.h"
#include "core/settings/toml_string.h"
#include "core/settings/trace.h"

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
        if (settings && key == "file") {
            // Only its content is on record.
            lines.push_back("file = " + tomlString("trace-" + traceFactsOf(*settings).shortDigest() + ".txt"));
        } else if (settings && key == "duration" && replaysOnce(*settings)) {
            continue;
        } else if (!value.empty() && key != "shrink" && (!settings || settings->isSet(key))) {
            lines.push_back(key + " = " + literalOf(value));
        }
    }
    return lines;
}

} // namespace fg
