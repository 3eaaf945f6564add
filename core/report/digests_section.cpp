#include "core/decision/cells.h"
#include "core/decision/imported_topic.h"
#include "core/query/jobs.h"
#include "core/report/sections.h"

#include <algorithm>

namespace fg {

Topic digestsSection(const Material& material)
{
    using Kind = doc::Column::Kind;
    doc::Table table{.title = "Each run's digest",
                     .columns = {{"Run", Kind::Figures}, {"UUID", Kind::Code}, {"Digest", Kind::Code}}};
    const auto add = [&](const Run& run) {
        if (run.leadStream == 0) {
            const auto digest = material.digests.find(run.id);
            table.rows.push_back({{countCell(run.id),
                                   {.text = run.uuid},
                                   {.text = digest != material.digests.end() ? digest->second.text() : "none yet"}}});
        }
    };
    std::ranges::for_each(material.snapshot.runs, add);
    std::ranges::for_each(importedRunsOf(material.grounds), add);
    std::ranges::for_each(watchesBeside(material.snapshot), add);
    if (table.rows.empty()) {
        return {};
    }
    return {
        .blocks = {doc::Text{"A digest changes if anything in its run does. The first half covers the settings and "
                             "totals, and the second every tick. To check that an evaluation holds these very runs:"},
                   doc::Text{"feedgauge verify EVALUATION REPORT", doc::Text::Style::Code}, table}};
}

} // namespace fg
