#include "app/window/work/plan_reading.h"

#include "core/conduct/terms.h"
#include "core/plan/commands.h"
#include "core/store/last_plan.h"

namespace fg {
namespace {

OpenPlan openPlanOf(const Draft& draft, const std::filesystem::path& evaluation)
{
    OpenPlan open{.file = draft.file, .plan = parsePlan(draft.text, draft.file)};
    const std::vector<PlannedRun> runs = schedule(open.plan);
    open.left = {.runs = runs.size(), .time = timeNeeded(open.plan, runs)};
    open.space = spaceNeeded(open.plan);
    open.writes = writesOf(open.plan);
    open.commands = commandsIn(open.plan);
    try {
        open.left = workLeft(open.plan, evaluation);
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the run that follows judges the file, and says why.
    }
    return open;
}

/// The plan that made the evaluation may still lie there.
std::filesystem::path freeNameBeside(const std::filesystem::path& evaluation)
{
    std::filesystem::path file = std::filesystem::path(evaluation).replace_extension(".toml");
    std::error_code unknown;
    for (int number = 2; std::filesystem::exists(file, unknown); ++number) {
        file.replace_filename(evaluation.stem().string() + "-" + std::to_string(number) + ".toml");
    }
    return file;
}

} // namespace

Draft readDraft(const std::filesystem::path& file)
{
    std::string bytes = readPlanFile(file);
    const PlanSource source(bytes, file);
    return {.file = file, .text = source.text(), .onDisk = std::move(bytes), .savedText = source.text()};
}

Draft storedDraft(const std::filesystem::path& evaluation)
{
    if (const std::string stored = lastPlanOf(evaluation); !stored.empty()) {
        const std::string text = PlanSource(stored, evaluation).text();
        return {.file = freeNameBeside(evaluation), .text = text, .savedText = text};
    }
    throw BadInput(evaluation.string() + " holds no plan, as none of its runs was made from one. Open a plan, and on "
                                         "Run choose this evaluation for its runs.");
}

PlanReading judge(Draft draft, const std::filesystem::path& evaluation)
{
    PlanReading reading{.draft = std::move(draft)};
    try {
        reading.plan = openPlanOf(reading.draft, evaluation);
    } catch (const BadInput& error) {
        reading.problem = problemOf(error, reading.draft.text);
    }
    return reading;
}

std::string passTermsOn(const Draft& saved, const std::filesystem::path& evaluation)
{
    try {
        if (std::error_code unknown; std::filesystem::exists(evaluation, unknown)) {
            takeInTerms(parsePlan(saved.savedText, saved.file), evaluation, saved.file);
        }
    } catch (const PlanError&) { // NOLINT(bugprone-empty-catch): the page shows the plan's problem already.
    } catch (const Error& error) {
        return std::string("The plan is saved, but its terms are not in the evaluation: ") + error.what();
    }
    return {};
}

} // namespace fg
