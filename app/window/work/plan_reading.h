#pragma once

#include "core/conduct/conduct.h"
#include "core/plan/outline.h"
#include "core/plan/schedule.h"
#include "core/plan/writes.h"

namespace fg {

/// A plan, with what it will take.
struct OpenPlan {
    std::filesystem::path file;
    Plan plan;
    /// The whole plan, until the evaluation has been read.
    WorkLeft left;
    SpaceNeeded space;
    Writes writes;
    std::vector<std::string> commands;
};

/// A plan's text as the user sees it, right or wrong.
struct Draft {
    /// Only a suggestion while there is nothing `onDisk`.
    std::filesystem::path file;
    std::string text;
    /// The file's bytes when it was last read or saved, and their text.
    std::optional<std::string> onDisk;
    std::string savedText;

    [[nodiscard]] bool isModified() const { return text != savedText; }
};

/// A draft, and the plan that it makes or else its problem.
struct PlanReading {
    Draft draft;
    std::optional<OpenPlan> plan;
    std::optional<PlanProblem> problem;
};

// All of these read files, so they are not for the window's thread.

/// Throws BadInput for a file that cannot be read or is not text.
Draft readDraft(const std::filesystem::path& file);
/// The plan that was last run into the evaluation, not yet saved anywhere. Throws BadInput or Error.
Draft storedDraft(const std::filesystem::path& evaluation);
/// What is left to do is counted against `evaluation`, unless that is empty.
PlanReading judge(Draft draft, const std::filesystem::path& evaluation);
/// Takes a draft's terms into the evaluation, if that exists and the draft is a sound plan. Returns what went wrong,
/// if anything, as the draft has been saved all the same.
std::string passTermsOn(const Draft& saved, const std::filesystem::path& evaluation);

} // namespace fg
