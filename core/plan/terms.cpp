#include "core/plan/terms.h"

#include "core/measure/text.h"
#include "core/plan/syntax.h"
#include "core/plan/term_reader.h"
#include "core/terms/identity.h"
#include "core/terms/image.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

Terms termsOfText(std::string_view text, const std::filesystem::path& file, const TermNames* names)
{
    const PlanSource source(text, file);
    const toml::table root = parseToml(source);
    return readTerms(Section(source, root, "the plan"), file, names);
}

} // namespace

void addWorkloadNames(TermNames& names, const std::string& workload, const std::string& sweep)
{
    const std::string curve = sweep.empty() ? workload : sweep;
    const std::string table = sweep.empty() ? workload : workload.substr(0, workload.rfind(" ("));
    for (const std::string& name : {workload.substr(0, workload.find(": ")), table, curve, workload}) {
        if (std::ranges::count(names.workloads, name) == 0) {
            names.workloads.push_back(name);
        }
    }
}

TermNames namesIn(const Plan& plan)
{
    TermNames names;
    std::ranges::transform(plan.candidates, std::back_inserter(names.candidates), &Candidate::name);
    for (const NamedWorkload& workload : plan.workloads) {
        addWorkloadNames(names, workload.name, workload.sweepName);
        for (const NamedWorkload& member : workload.members) {
            addWorkloadNames(names, member.name, "");
        }
    }
    return names;
}

Terms termsOfPlan(std::string_view text, const std::filesystem::path& file)
{
    return termsOfText(text, file, nullptr);
}

PlanTerms termsOfPlan(const Plan& plan, const std::filesystem::path& file)
{
    const TermNames names = namesIn(plan);
    return {plan.title, names.candidates, termsOfText(plan.text, file, &names)};
}

bool saysNothing(std::string_view text, const std::filesystem::path& file)
{
    return parseToml(PlanSource(text, file)).empty();
}

bool hasTitle(std::string_view text, const std::filesystem::path& file)
{
    const PlanSource source(text, file);
    const toml::table root = parseToml(source);
    return !Section(source, root, "the plan").name("title", "").empty();
}

bool hasOnlyTerms(std::string_view text, const std::filesystem::path& file)
{
    const PlanSource source(text, file);
    const toml::table root = parseToml(source);
    const std::vector<std::string> keys = Section(source, root, "the plan").keys();
    // A misspelt table is no reason to ask for nodes.
    return std::ranges::none_of(keys, [](const std::string& key) {
        return key == "node" || key == "candidate" || key == "workload" || key == "run" || key == "ssh" ||
               key == "reach" || key == "scenario" || key == "telemetry" || key == "endpoint";
    });
}

PlanTerms parseTermsFile(std::string_view text, const std::filesystem::path& file, const TermNames& names)
{
    const PlanSource source(text, file);
    const toml::table root = parseToml(source);
    const Section top(source, root, "a file of terms");
    top.allowOnly(withTermTables(std::to_array<std::string_view>({"title"})));
    return {top.name("title", printable(file.filename().string())), names.candidates, readTerms(top, file, &names)};
}

std::vector<std::string> lostPicturesIn(const Terms& terms)
{
    std::vector<std::string> sentences;
    for (const Term& term : terms) {
        for (const auto& [key, value] : term.values) {
            if (termKey(term, key)->type == TermType::Image && !isImageValue(value)) {
                sentences.push_back(fmt::format("The {0} of {1}, {2}, was not found, so the evaluation keeps any {0} "
                                                "that it has. A relative path starts at the plan's folder.",
                                                key, describe(term), quote(value)));
            }
        }
    }
    return sentences;
}

} // namespace fg
