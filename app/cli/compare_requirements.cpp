#include "app/cli/compare_requirements.h"

#include "app/cli/table.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string linesOf(const Scorecard::Line& line, std::span<const Score> scores)
{
    const Requirement& requirement = line.requirement;
    const std::string name = requirement.term.text("name");
    Table table({"Candidate", "Verdict", ">Value", "Interval (95%)", "Decided by", "Set"});
    std::string remedies;
    for (std::size_t place = 0; place < scores.size(); ++place) {
        const Ruling& ruling = line.rulings[place];
        const Judgement& judgement = ruling.judgement;
        table.add({scores[place].candidate + (judgement.simulated ? " (simulated)" : ""),
                   std::string(nameOf(judgement.outcome)), judgement.valueText(), judgement.intervalText(),
                   line.cases > 1 ? ruling.workload + " · " + ruling.scale : "",
                   ruling.timing ? fmt::format("{} its runs", nameOf(*ruling.timing)) : ""});
        if (!judgement.obstacles.empty()) {
            remedies += fmt::format("  ? {}: {}\n", scores[place].candidate, judgement.settle());
        }
    }
    return fmt::format("Requirement{}: {} · {} · {}\n{}{}\n", name.empty() ? "" : " \"" + name + '"',
                       requirement.workload, requirement.scale.empty() ? "every scale" : requirement.scale,
                       requirement.condition(), table.text("  "), remedies);
}

} // namespace

std::string requirementsText(const Scorecard& card)
{
    if (card.lines.empty()) {
        return {};
    }
    std::string text;
    for (const Scorecard::Line& line : card.lines) {
        text += linesOf(line, card.scores);
    }
    Table tally({"Candidate", "Requirements"});
    for (const Score& score : card.scores) {
        tally.add({score.candidate + (score.simulated ? " (simulated)" : ""), score.text()});
    }
    return text + tally.text();
}

} // namespace fg
