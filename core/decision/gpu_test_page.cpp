#include "core/decision/gpu_paths.h"
#include "core/decision/gpu_test.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

doc::Table checksOf(const GpuTest& test)
{
    constexpr std::array tones{doc::Tone::Good, doc::Tone::Bad, doc::Tone::Doubt};
    doc::Table table{.columns = {{"Part"}, {"Result"}, {"Detail"}}};
    const GpuCheck* last = nullptr;
    for (const GpuCheck& check : test.checks) {
        const bool isRepeated = last != nullptr && last->detail == check.detail;
        table.rows.push_back({{{check.name},
                               {.text = std::string(nameOf(check.outcome)),
                                .tone = tones.at(static_cast<std::size_t>(check.outcome)),
                                .strong = true},
                               {isRepeated ? "likewise" : check.detail}}});
        last = &check;
    }
    return table;
}

doc::Text verdictOf(const GdsFinding& found)
{
    if (found.path == GdsPath::NotUsed) {
        return {.text = "GPUDirect Storage: untested, as no run of cufile was complete.", .tone = doc::Tone::Doubt};
    }
    const doc::Cell verdict = gpuPathCell(found.path);
    return {.text = std::string(
                trim(fmt::format("GPUDirect Storage: {}. {} {}", verdict.text, found.evidence, found.remedy))),
            .tone = verdict.tone};
}

} // namespace

doc::Blocks pageOf(const GpuTest& test)
{
    const auto passed = std::ranges::count(test.checks, GpuCheck::Outcome::Pass, &GpuCheck::outcome);
    doc::Blocks page{doc::Heading{fmt::format("{} · {}", test.host, test.path)},
                     doc::Text{fmt::format("{}{} of {} parts pass.", test.simulated ? "Simulated: " : "", passed,
                                           test.checks.size()),
                               doc::Text::Style::Lead},
                     checksOf(test), verdictOf(test.gpudirect)};
    doc::Table versions{.columns = {{"Of"}, {"Version"}}};
    for (const auto& [label, version] : test.versions) {
        versions.rows.push_back({{{label}, {version}}});
    }
    page.emplace_back(std::move(versions));
    std::vector<std::string> notes{
        "These runs are short and small: they test the way to the GPUs, and not the storage."};
    notes.insert(notes.end(), test.untried.begin(), test.untried.end());
    page.emplace_back(doc::Text{join(notes, " "), doc::Text::Style::Note});
    return page;
}

} // namespace fg
