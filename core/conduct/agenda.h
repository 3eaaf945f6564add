#pragma once

#include "core/measure/bisection.h"
#include "core/plan/schedule.h"

namespace fg {

/// The runs still to do, in their order. A search changes how many they are as it goes.
class Agenda {
public:
    /// Each trial's workload is added to `plan` when its turn comes, and follows from what `evaluation` then holds.
    Agenda(Plan& plan, std::vector<PlannedRun> runs, std::filesystem::path evaluation);

    [[nodiscard]] const std::vector<PlannedRun>& runs() const { return runs_; }

    /// The first run, or the trial that it stands for. None when its search needs no more.
    std::optional<PlannedRun> first();
    void finishFirst();
    /// Drops the first run, and says how many later ones of its candidate and workload went with it.
    std::size_t abandonFirst();

private:
    [[nodiscard]] Scores storedScores(const PlannedRun& run) const;

    Plan& plan_;
    std::vector<PlannedRun> runs_;
    std::filesystem::path evaluation_;
};

} // namespace fg
