#include "core/exchange/conversion.h"

#include "core/exchange/comments.h"
#include "core/exchange/dlio/workload.h"
#include "core/exchange/fio/job_file.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/toml_literal.h"
#include "core/settings/toml_string.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// Options that share a reason share a line.
void addLeftOut(std::vector<std::string>& lines, std::span<const LeftOption> all, bool shapesLoad)
{
    std::vector<std::pair<std::string, std::vector<std::string>>> reasons;
    for (const LeftOption& left : all) {
        if (left.shapesLoad == shapesLoad) {
            const auto same = std::ranges::find(reasons, left.reason, [](const auto& each) { return each.first; });
            (same == reasons.end() ? reasons.emplace_back(left.reason, 0) : *same).second.push_back(left.option);
        }
    }
    if (!reasons.empty()) {
        lines.emplace_back(shapesLoad ? "# Not carried over, so the load differs:"
                                      : "# Not carried over, and not needed:");
    }
    for (const auto& [reason, options] : reasons) {
        addComment(lines, fmt::format("{}: {}.", join(options, ", "), reason), "#   ");
    }
}

} // namespace

bool isConvertible(const SourceFile& source)
{
    return source.text.size() <= largestConvertible.count && (isDlioWorkload(source) || isFioJobFile(source));
}

Conversion convertSource(const SourceFile& source, const JobVariables& variables)
{
    if (source.text.size() > largestConvertible.count) {
        source.refuse(0, fmt::format("it is over {}, which no job file or workload is. For results, use `feedgauge "
                                     "import`.",
                                     format(largestConvertible)));
    }
    if (isDlioWorkload(source)) {
        return convertDlioWorkload(source);
    }
    if (isFioJobFile(source)) {
        return convertFioJobs(source, variables);
    }
    source.refuse(
        0, fmt::format("it is {}. Name a fio job file, which has a [section] with options such as rw=read, "
                       "a DLIO workload in YAML, Darshan DXT text or a fio iolog. For results, use `feedgauge import`.",
                       trim(source.text).empty() ? "empty" : "nothing that can be converted"));
}

std::vector<std::string> linesOf(const ConvertedWorkload& workload)
{
    std::vector<std::string> lines{"name = " + tomlString(workload.name)};
    if (workload.kind.empty()) {
        std::vector<std::string> members;
        std::ranges::transform(workload.mix, std::back_inserter(members), tomlString);
        lines.push_back(fmt::format("mix = [{}]", join(members, ", ")));
    } else {
        lines.push_back("kind = " + tomlString(workload.kind));
        for (const Setting& setting : workloadKind(workload.kind).settings) {
            if (const auto given = workload.settings.find(setting.name); given != workload.settings.end()) {
                lines.push_back(fmt::format("{} = {}", setting.name, literalOf(given->second)));
            }
        }
    }
    for (const std::string& note : workload.notes) {
        addComment(lines, note);
    }
    addLeftOut(lines, workload.leftOut, true);
    addLeftOut(lines, workload.leftOut, false);
    return lines;
}

std::string tablesOf(const Conversion& conversion)
{
    std::vector<std::string> lines{fmt::format("# Converted from {}.", conversion.from)};
    for (const std::string& note : conversion.notes) {
        addComment(lines, note);
    }
    for (const ConvertedWorkload& workload : conversion.workloads) {
        lines.push_back("\n[[workload]]\n" + join(linesOf(workload), "\n"));
    }
    return join(lines, "\n") + '\n';
}

doc::Blocks blocksOf(const Conversion& conversion)
{
    doc::Blocks blocks;
    doc::List notes{.items = conversion.notes};
    doc::Table table{.title = "Not carried over",
                     .columns = {{"Workload"}, {"Option", doc::Column::Kind::Code}, {"Why"}},
                     .caption =
                         "Those marked \"the load differs\" shaped the original's load. The others are not needed."};
    for (const ConvertedWorkload& workload : conversion.workloads) {
        for (const std::string& note : workload.notes) {
            notes.items.push_back(workload.name + ": " + note);
        }
        std::vector<LeftOption> leftOut = workload.leftOut;
        std::ranges::stable_partition(leftOut, &LeftOption::shapesLoad);
        for (const LeftOption& left : leftOut) {
            const bool first = &left == &leftOut.front();
            table.rows.push_back({{{.text = first ? workload.name : ""},
                                   {.text = left.option},
                                   {.text = left.reason,
                                    .note = left.shapesLoad ? "the load differs" : "",
                                    .tone = left.shapesLoad ? doc::Tone::Doubt : doc::Tone::Muted}},
                                  first});
        }
    }
    if (!notes.items.empty()) {
        blocks.emplace_back(std::move(notes));
    }
    if (!table.rows.empty()) {
        blocks.emplace_back(std::move(table));
    }
    return blocks;
}

std::string describe(const Conversion& conversion)
{
    std::vector<std::string> names;
    for (const ConvertedWorkload& workload : conversion.workloads) {
        for (const LeftOption& left : workload.leftOut) {
            if (std::string name = left.option.substr(0, left.option.find('=')); std::ranges::count(names, name) == 0) {
                names.push_back(std::move(name));
            }
        }
    }
    return fmt::format("Converted {} to {}. {}", conversion.from, plural(conversion.workloads.size(), "workload"),
                       names.empty() ? "Every option was carried over."
                                     : printable(fmt::format("Not carried over: {}.", join(names, ", "))));
}

} // namespace fg
