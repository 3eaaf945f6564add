#pragma once

#include "core/plan/gallery.h"
#include "core/plan/plan.h"

namespace fg {

/// What the user says on the way to a first plan, as typed.
struct Answers {
    struct Storage {
        std::string name;
        std::string path;
        /// Of a bucket: one, or several with commas.
        std::string endpoints;
    };

    std::string title;
    std::string hosts;
    std::vector<Storage> candidates;
    std::vector<Offer> workloads;
    /// Empty for full size.
    std::string shrink;
    /// From an inventory. Those that are among `hosts` keep their racks and roles.
    std::vector<Node> known;
};

/// A plan with comments that teach its keys. It is TOML whatever the answers are, but only parsePlan can judge them.
std::string starterPlan(const Answers& answers);

} // namespace fg
