#include "core/terms/sections.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

std::vector<SectionName> reportSections()
{
    return {{"summary", "Decision and findings", false},
            {"requirements", "Requirements"},
            {"job", "Your job, as watched"},
            {"brief", "Tested against quoted"},
            {"match", "Whether the runs match", false},
            {"results", "Results by workload"},
            {"scaling", "Scaling"},
            {"nodes", "Node by node"},
            {"checkpoints", "Checkpoints and GPU stall"},
            {"gpu_paths", "Paths to the GPUs"},
            {"interference", "Interference"},
            {"failure", "Failure"},
            {"causes", "Why runs were slow"},
            {"alerts", "Alerts"},
            {"telemetry", "Telemetry"},
            {"figures", "Selected figures"},
            {"fit", "Fit"},
            {"claims", "Claims against measurements"},
            {"imported", "Imported results"},
            {"cost", "Cost"},
            {"growth", "Growth"},
            {"network", "Network"},
            {"untested", "What was not tested", false},
            {"acceptance", "Acceptance test"},
            {"signatures", "Responses and signatures"},
            {"method", "Method"},
            {"runs", "Every run", false},
            {"digests", "Digests"},
            {"rerun", "How to run it again"}};
}

std::vector<std::string> sectionsToLeaveOut(std::string_view list)
{
    const std::vector<SectionName> sections = reportSections();
    std::vector<std::string> optional;
    for (const SectionName& section : sections) {
        if (section.optional) {
            optional.emplace_back(section.name);
        }
    }
    std::vector<std::string> names;
    for (const std::string_view part : split(list, ',')) {
        std::string name = lowerCase(trim(part));
        if (name.empty()) {
            continue;
        }
        if (std::ranges::find(optional, name) == optional.end()) {
            const bool known = std::ranges::find(sections, name, &SectionName::name) != sections.end();
            throw BadInput(fmt::format("cannot leave {} out of the report: {}. Choose among: {}.", quote(trim(part)),
                                       known ? "it would mislead without that section" : "it has no such section",
                                       join(optional, ", ")));
        }
        names.push_back(std::move(name));
    }
    return names;
}

} // namespace fg
