#pragma once

#include "core/query/alert.h"
#include "core/query/diagnoses.h"
#include "core/query/evidence_signals.h"

namespace fg {

/// What takes a reading of all a run's ticks to say.
struct RunCauses {
    std::vector<Diagnosis> diagnoses;
    /// A row for each of those.
    CaptionedCells table;
    std::vector<Alert> alerts;
    /// Both in brief.
    std::vector<RunDetail::Statement> statements;
};

/// It opens the evaluation itself. Throws BadInput or Error.
RunCauses readRunCauses(const std::filesystem::path& evaluation, RunKey run);

/// The episodes that have one cause.
struct CauseShare {
    const Diagnosis* longest = nullptr;
    std::size_t episodes = 0;
    Duration time{};
};

/// The one with the most time first. They point into `diagnoses`.
std::vector<CauseShare> sharesOf(std::span<const Diagnosis> diagnoses);

/// What to draw beneath the symptom: the signal that the cause rests on, or else the rate of the work.
SignalChoice figureBehind(const Diagnosis& diagnosis, const std::string& operation);

/// "0:04 to 0:09".
std::string whenText(const Diagnosis& diagnosis);

} // namespace fg
