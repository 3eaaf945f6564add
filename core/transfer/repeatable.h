#pragma once

#include "core/record/run.h"

namespace fg {

/// A workload or a mix that was measured, and that someone else could run again.
struct Repeatable {
    struct Member {
        /// In a mix, without the mix's name before it.
        std::string name;
        WorkloadSettings settings;
    };

    std::string name;
    /// One, unless it is a mix.
    std::vector<Member> members;
    /// All that ran it, the latest last.
    std::vector<const Run*> runs;
};

/// What is not exported, by the reason.
class Omissions {
public:
    void add(const std::string& workload, const std::string& reason);
    /// "Left out "a" and "b": REASON."
    [[nodiscard]] std::vector<std::string> sentences() const;

private:
    std::vector<std::pair<std::string, std::vector<std::string>>> reasons_;
};

/// Each once, in the order in which they first ran. It points into `runs`, which are as the store gives them.
std::vector<Repeatable> repeatablesIn(std::span<const Run> runs, Omissions& omissions);

/// Only that one, if there is an id. Throws BadInput if that leaves none.
std::vector<Run> runsOrOne(std::vector<Run> runs, std::optional<RunId> id);
/// The one of `known` that is meant: in any letter case, unless that tells two apart.
std::optional<std::string> candidateNamed(std::span<const std::string> known, std::string_view name);

} // namespace fg
