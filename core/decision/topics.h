#pragma once

#include "core/record/document.h"

namespace fg {

class Grounds;

/// One part of the decision, as Decide and the report both show it.
struct Topic {
    /// Empty when nobody has entered anything for it.
    doc::Blocks blocks;
    /// One or two sentences for the report's first page.
    std::vector<std::string> findings;
    /// What it lacks, each with the next step.
    std::vector<std::string> gaps;
};

Topic requirementsTopic(const Grounds& grounds);
Topic claimsTopic(const Grounds& grounds);
Topic costTopic(const Grounds& grounds);
Topic growthTopic(const Grounds& grounds);
Topic fitTopic(const Grounds& grounds);
/// What was tested against what is quoted, and the open questions.
Topic briefTopic(const Grounds& grounds);
Topic networkTopic(const Grounds& grounds);
/// The requirements as a test for the contract.
Topic acceptanceTopic(const Grounds& grounds);

} // namespace fg
