#include "core/decision/cells.h"
#include "core/report/sections.h"
#include "core/store/digest.h"

namespace fg {

std::vector<std::string> digestLines(const Material& material)
{
    const std::map<RunId, Digest> digests = recordedDigests(material.grounds.evaluation);
    std::vector<std::string> lines;
    for (const Run& run : material.snapshot.runs) {
        if (run.leadStream == 0 && run.state != RunState::Running && digests.contains(run.id)) {
            lines.push_back(run.uuid + ' ' + digests.at(run.id).text());
        }
    }
    return lines;
}

Topic digestsSection(const Material& material)
{
    using Kind = doc::Column::Kind;
    std::map<std::string, std::string> digests;
    for (const std::string& line : digestLines(material)) {
        digests[line.substr(0, line.find(' '))] = line.substr(line.find(' ') + 1);
    }
    doc::Table table{.title = "Each run's digest",
                     .columns = {{"Run", Kind::Figures}, {"UUID", Kind::Code}, {"Digest", Kind::Code}}};
    for (const Run& run : material.snapshot.runs) {
        if (run.leadStream == 0) {
            const auto digest = digests.find(run.uuid);
            table.rows.push_back({{countCell(run.id),
                                   {.text = run.uuid},
                                   {.text = digest != digests.end() ? digest->second : "none yet"}}});
        }
    }
    if (table.rows.empty()) {
        return {};
    }
    return {
        .blocks = {doc::Text{"A digest changes if anything in its run does. The first half covers the settings and "
                             "totals, and the second every tick. To check that an evaluation holds these very runs:"},
                   doc::Text{"feedgauge verify EVALUATION REPORT", doc::Text::Style::Code}, table}};
}

} // namespace fg
