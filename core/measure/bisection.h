#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

namespace fg {

/// The scores of the trials so far, by count and then by repeat. A count that is there has a score.
using Scores = std::map<std::uint64_t, std::map<int, double>>;

/// Looks for the largest count, from 1, whose mean score reaches a target. Scores are taken to fall as counts rise.
/// It keeps no state of its own: each step follows from the scores.
struct Bisection {
    struct Bracket {
        /// The largest count below `high`, which is therefore good enough; 0 when there is none.
        std::uint64_t low = 0;
        /// The least count that falls short.
        std::optional<std::uint64_t> high;
        /// What `low` would be by the worst trials and by the best. Both equal it unless trials disagree.
        std::uint64_t atWorst = 0;
        std::uint64_t atBest = 0;

        [[nodiscard]] bool isClear() const { return atWorst == atBest; }
        /// Whether no count lies between the two ends.
        [[nodiscard]] bool isClosed() const { return high == low + 1; }
    };

    struct Trial {
        std::uint64_t count = 0;
        /// From 1.
        int repeat = 1;
    };

    double target = 0;
    std::uint64_t most = 0;
    int repeats = 1;

    /// It needs only the target.
    [[nodiscard]] Bracket bracket(const Scores& scores) const;
    /// Halves the bracket with single trials, and then repeats its two ends. If that moves an end, it halves again.
    [[nodiscard]] std::optional<Trial> next(const Scores& scores) const;
    /// At most, unless repeats move an end. Zero exactly when there is no next trial.
    [[nodiscard]] std::size_t trialsLeft(const Scores& scores) const;
};

double meanOf(const std::map<int, double>& repeats);

} // namespace fg
