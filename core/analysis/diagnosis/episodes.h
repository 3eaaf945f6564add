#pragma once

#include "core/record/run.h"

namespace fg {

/// A tick or a roll-up of the pool, with its counters and the operation whose latency the run is shown by.
struct Slice {
    Interval measured;
    std::int64_t ticks = 1;
    /// The share of its time in which a checkpoint was being written, by the run or by another member of its mix.
    double saving = 0;

    [[nodiscard]] std::int64_t end() const { return measured.tick + ticks; }
};

/// The ticks in [from, to) in which a run was worse off than as a rule.
struct Episode {
    std::int64_t from = 0;
    std::int64_t to = 0;
    /// Its slices as one.
    Interval measured;

    /// It is the whole run, which stalled or fell behind its pace, so there is no usual level to hold it against.
    bool throughout = false;
    bool stalls = false;
    bool hasTail = false;
    /// The longest wait while some node completed nothing; zero without a freeze.
    Duration frozen{};

    /// The share of its time with a checkpoint, and the share of its stall or slow operations that fell into such time.
    double saving = 0;
    double harmWhileSaving = 0;

    /// Ticks without an episode that adjoin it: before it, or failing that after. They may be none.
    std::int64_t calmFrom = 0;
    std::int64_t calmTo = 0;
};

struct EpisodeSurvey {
    /// In order of time. One that lasts throughout comes first, and the others stand out even against it.
    std::vector<Episode> episodes;
    /// How many there were before the least were left out.
    std::size_t found = 0;
    /// The slices in which nothing was amiss, as one.
    Interval usual;
    /// The time with a checkpoint: within episodes, and the rest.
    Duration savingInEpisodes{};
    Duration savingOtherwise{};
    /// The time outside episodes, and all the slices without a checkpoint as one.
    Duration otherwise{};
    Interval withoutSaving;
};

/// `slices` are in order, after warm-up, and need not be of one length or adjoin.
EpisodeSurvey surveyEpisodes(const Run& run, std::span<const Slice> slices, std::size_t most);

/// The places of the roll-ups in which a short episode is most likely to hide, the likeliest first.
std::vector<std::size_t> suspectSlices(const Run& run, std::span<const Slice> slices, std::size_t most);

/// The time for which each GPU waited.
Duration stalledTime(const Interval& interval);

} // namespace fg
