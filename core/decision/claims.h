#pragma once

#include "core/analysis/decision/claim_questions.h"
#include "core/analysis/decision/claim_trial.h"

namespace fg {

class Grounds;

/// A claim, and all that can be said of it.
struct CheckedClaim {
    /// The runs that stand beside it.
    struct Trial {
        /// The key of their matched set.
        std::string choice;
        std::string workload;
        std::string scale;
        std::size_t nodes = 0;
        ClaimedLoad load;
        std::vector<RunId> runs;
        bool simulated = false;
        std::vector<std::string> differences;
    };

    Claim claim;
    std::optional<Trial> trial;
    std::vector<ClaimedFigure> figures;
    std::vector<ClaimQuestion> questions;
    std::vector<Contradiction> contradictions;
};

struct CheckedClaims {
    /// By candidate, and then as they were entered.
    std::vector<CheckedClaim> claims;
    std::vector<SpecSheet> sheets;
};

CheckedClaims checkClaims(const Grounds& grounds);

} // namespace fg
