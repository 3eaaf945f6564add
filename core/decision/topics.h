#pragma once

#include "core/record/document.h"

#include <span>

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

struct TopicKind {
    /// What `feedgauge decide --topic` calls it.
    std::string_view name;
    std::string_view title;
    Topic (*of)(const Grounds&);
};

/// In the order in which Decide shows them.
std::span<const TopicKind> topicKinds();
/// In any letter case. Throws BadInput.
const TopicKind& topicNamed(std::string_view name);

} // namespace fg
