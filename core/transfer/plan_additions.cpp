#include "core/transfer/plan_additions.h"

#include "core/decision/wording.h"
#include "core/exchange/conversion.h"
#include "core/exchange/trace/trace_file.h"
#include "core/measure/text.h"
#include "core/plan/editing.h"
#include "core/plan/trace_table.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

namespace fs = std::filesystem;

using NewNames = std::map<std::string, std::string>;

PlanAdditions::Source converted(const fs::path& file, const JobVariables& variables)
{
    const Conversion conversion = convertSource(readSource(file), variables);
    PlanAdditions::Source source{.file = file, .findings = blocksOf(conversion)};
    source.findings.insert(source.findings.begin(), doc::Text{describe(conversion)});
    for (const ConvertedWorkload& workload : conversion.workloads) {
        source.tables.push_back({workload.name, workload.mix, linesOf(workload)});
    }
    return source;
}

PlanAdditions::Source replayed(const fs::path& file, const TraceTable& trace)
{
    return {file, {{.name = trace.name, .lines = trace.lines}}, {doc::Text{trace.summary}}};
}

std::vector<std::string> linesAs(const std::string& name, const PlanAdditions::Table& table, const NewNames& names)
{
    std::vector<std::string> members;
    members.reserve(table.mix.size());
    for (const std::string& member : table.mix) {
        members.push_back(tomlString(names.contains(member) ? names.at(member) : member));
    }
    std::vector<std::string> lines = table.lines;
    for (std::string& line : lines) {
        if (line.starts_with("name = ")) {
            line = "name = " + tomlString(name);
        } else if (line.starts_with("mix = ")) {
            line = fmt::format("mix = [{}]", join(members, ", "));
        }
    }
    return lines;
}

bool saysTheSame(const OutlineTable& table, const std::vector<std::string>& lines)
{
    const OutlineTable other = outlineOf("[[workload]]\n" + join(lines, "\n")).table({"workload", 0});
    return std::ranges::is_permutation(table.entries, other.entries, [](const auto& one, const auto& another) {
        return one.key == another.key && one.values == another.values;
    });
}

/// The number of workloads, if there is none of that name.
std::size_t placeOf(const std::string& name, const Outline& outline)
{
    std::size_t place = 0;
    for (const OutlineTable& table : outline.tables) {
        if (table.ref.name == "workload") {
            const std::string own = table.text(table.find("name") != nullptr ? "name" : "preset");
            if (lowerCase(own) == lowerCase(name)) {
                return table.ref.index;
            }
            ++place;
        }
    }
    return place;
}

/// Returns its place.
std::size_t addTable(std::string& plan, const PlanAdditions::Table& table, NewNames& names)
{
    const Outline outline = outlineOf(plan);
    for (int number = 1;; ++number) {
        const std::string name = number == 1 ? table.name : fmt::format("{} ({})", table.name, number);
        const std::vector<std::string> lines = linesAs(name, table, names);
        const std::size_t place = placeOf(name, outline);
        const bool isFree = place == outline.count("workload");
        if (isFree) {
            plan = withTable(plan, "workload", lines);
        }
        if (isFree || saysTheSame(outline.table({"workload", place}), lines)) {
            names[table.name] = name;
            return place;
        }
    }
}

} // namespace

PlanAdditions readAdditions(const AdditionRequest& request, const std::stop_token& stop,
                            const std::function<void(double)>& progress)
{
    PlanAdditions additions;
    const JobVariables variables = [&](const std::string& name) {
        addOnce(additions.variables, name);
        const auto given = request.variables.find(name);
        return given == request.variables.end() || given->second.empty() ? std::nullopt : std::optional(given->second);
    };
    for (const fs::path& file : request.files) {
        const auto tell = [&](double share) {
            progress((static_cast<double>(additions.sources.size()) + share) /
                     static_cast<double>(request.files.size()));
        };
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        try {
            additions.sources.push_back(isIoTrace(file)
                                            ? replayed(file, traceTableFor(file, request.planFolder, stop, tell))
                                            : converted(file, variables));
        } catch (const BadInput& error) {
            additions.sources.push_back({file, {}, {doc::Text{.text = error.what(), .tone = doc::Tone::Bad}}});
        }
        tell(0);
    }
    return additions;
}

doc::Blocks blocksOf(const PlanAdditions& additions)
{
    doc::Blocks blocks;
    for (const PlanAdditions::Source& source : additions.sources) {
        if (additions.sources.size() > 1) {
            blocks.emplace_back(doc::Heading{printable(source.file.filename().string())});
        }
        blocks.insert(blocks.end(), source.findings.begin(), source.findings.end());
    }
    if (const std::string tables(trim(withAdditions({}, additions).text)); !tables.empty()) {
        blocks.emplace_back(doc::Heading{"As the plan will have it"});
        blocks.emplace_back(doc::Text{tables, doc::Text::Style::Code});
    }
    return blocks;
}

ExtendedPlan withAdditions(std::string_view plan, const PlanAdditions& additions)
{
    std::string text(plan);
    std::optional<std::size_t> first;
    for (const PlanAdditions::Source& source : additions.sources) {
        NewNames names;
        for (const PlanAdditions::Table& table : source.tables) {
            const std::size_t place = addTable(text, table, names);
            first = first.value_or(place);
        }
    }
    return {text, first.value_or(0)};
}

} // namespace fg
