#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/report/sections.h"

#include <fmt/core.h>

namespace fg {

Topic signaturesSection(const Material& material)
{
    using Style = doc::Text::Style;
    const std::optional<std::string>& vendor = material.grounds.audience.vendor;
    doc::Blocks blocks;
    std::vector<std::string> silent;
    for (const std::string& name : vendor ? std::vector{*vendor} : material.snapshot.candidates) {
        const Term response = termIn(material.grounds.terms, "response", name);
        if (response.text("text").empty()) {
            silent.push_back(name);
            continue;
        }
        const std::string source = response.text("source");
        blocks.insert(blocks.end(), {doc::Text{fmt::format("The vendor of {} responded{}:", name,
                                                           source.empty() ? "" : " (" + source + ")")},
                                     doc::Text{response.text("text"), Style::Quotation}});
    }
    if (vendor && !silent.empty()) {
        blocks.insert(blocks.end(), {doc::Text{"If the system was not set up as you would deliver it, or you dispute a "
                                               "figure, say so here, with the numbers of the runs."},
                                     doc::Signatures{{"Response for " + *vendor}, 8}});
    } else if (!silent.empty()) {
        blocks.emplace_back(doc::Text{fmt::format("No vendor's response is recorded for {}.", listed(silent, 8))});
    }
    if (decisionIsLong(material)) {
        blocks.insert(blocks.end(), {doc::Heading{"The decision in full"},
                                     doc::Text{material.report.text("decision"), Style::Quotation}});
    }
    doc::Signatures signatures;
    const std::string roles = material.report.text("signatures");
    for (const std::string_view role : split(roles, ',')) {
        if (!trim(role).empty()) {
            signatures.labels.emplace_back(trim(role));
        }
    }
    if (!signatures.labels.empty()) {
        blocks.emplace_back(std::move(signatures));
    }
    return {.blocks = std::move(blocks)};
}

} // namespace fg
