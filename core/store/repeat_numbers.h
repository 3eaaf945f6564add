#pragma once

#include "core/record/run.h"

#include <set>

namespace fg {

/// Numbers the repeats that a merge brings in. Of a trial's runs with one number only the last counts, so two people's
/// first repeats must not both keep theirs.
class RepeatNumbers {
public:
    /// `here` are the runs of the evaluation, and `there` all those of the source.
    RepeatNumbers(std::span<const Run> here, std::span<const Run> there);

    /// For a run that is not among those `here`: its own number, or else the lowest that neither file uses.
    int numberFor(const Run& run);
    /// Whether the runs of this trial that count `here` were all made on other nodes or under another path.
    [[nodiscard]] bool isElsewhere(const Run& run) const;

private:
    /// Candidate, fingerprint, number of nodes and source.
    using Trial = std::tuple<std::string, std::string, std::size_t, std::string>;
    /// Path and hosts.
    using Place = std::pair<std::string, std::vector<std::string>>;

    struct Numbers {
        std::set<int> used;
        /// By runs that count here, and that the source did not count when it chose its own numbers.
        std::set<int> taken;
        std::map<int, int> moved;
        bool countsHere = false;
    };

    static Trial trialOf(const Run& run) { return {run.candidate, run.fingerprint, run.nodes.size(), run.source}; }
    static Place placeOf(const Run& run) { return {run.lead().path, run.hosts()}; }

    std::map<Trial, std::map<Place, Numbers>> trials_;
};

} // namespace fg
