#include "app/cli/blocks_text.h"
#include "app/cli/commands.h"
#include "app/cli/decide_json.h"
#include "app/cli/table.h"
#include "core/analysis/decision/claim_workload.h"
#include "core/decision/grounds.h"
#include "core/decision/topics.h"
#include "core/measure/text.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string topicText(const TopicKind& kind, const Grounds& grounds)
{
    Topic topic = kind.of(grounds);
    if (!topic.gaps.empty()) {
        if (!topic.blocks.empty()) {
            topic.blocks.emplace_back(doc::Heading{"Still missing"});
        }
        topic.blocks.emplace_back(doc::List{topic.gaps});
    }
    if (topic.blocks.empty()) {
        topic.blocks.emplace_back(doc::Text{"Nothing is entered for it. Use the Decide page, or the plan."});
    }
    return fmt::format("{}\n{}\n\n{}", kind.title, std::string(displayWidth(kind.title), '='),
                       blocksText(topic.blocks));
}

const Term& claimNamed(const Terms& terms, const std::string& name, const std::optional<std::string>& candidate)
{
    const auto same = [](std::string_view one, std::string_view other) {
        return lowerCase(trim(one)) == lowerCase(trim(other));
    };
    std::vector<const Term*> found;
    std::vector<std::string> known;
    std::vector<std::string> owners;
    for (const Term* claim : termsIn(terms, "claim")) {
        known.push_back(fmt::format("{} of {}", quote(claim->text("name")), claim->text("candidate")));
        if (same(claim->text("name"), name) && (!candidate || same(claim->text("candidate"), *candidate))) {
            found.push_back(claim);
            owners.push_back(quote(claim->text("candidate")));
        }
    }
    if (found.size() == 1) {
        return *found.front();
    }
    std::string cause = fmt::format("the evaluation has no such claim. Name one of: {}", join(known, ", "));
    if (known.empty()) {
        cause = "the evaluation has no claims. Enter one on the Decide page, or as a [[claim]] in the plan";
    } else if (!found.empty()) {
        cause = fmt::format("several claims have that name. Add --candidate with one of: {}", join(owners, ", "));
    }
    throw BadInput(fmt::format("cannot test the claim {}: {}.", quote(name), cause));
}

} // namespace

std::string describeTopics()
{
    std::vector<std::string> names;
    for (const TopicKind& kind : topicKinds()) {
        names.emplace_back(kind.name);
    }
    return fmt::format(
        "Sets what was entered, in the plan or on the Decide page, against the runs. The topics are:\n{}.",
        join(names, ", "));
}

Exit decideCommand(const Arguments& arguments)
{
    const std::span<const TopicKind> kinds =
        arguments.topic ? std::span(&topicNamed(*arguments.topic), 1) : topicKinds();
    const Grounds grounds(arguments.evaluation);
    if (arguments.claim) {
        fmt::print("{}", workloadForClaim(claimNamed(grounds.terms, *arguments.claim, arguments.candidate)));
        return Exit::Done;
    }
    if (arguments.json) {
        fmt::print("{}", decisionJson(grounds, kinds));
        return Exit::Done;
    }
    std::string text;
    for (const TopicKind& kind : kinds) {
        text += topicText(kind, grounds);
    }
    text.pop_back();
    fmt::print("{}", text);
    return Exit::Done;
}

} // namespace fg
