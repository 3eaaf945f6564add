#include "app/window/decide/subjects.h"

#include "core/decision/grounds.h"
#include "core/decision/imported_topic.h"

#include <algorithm>

namespace fg {

std::span<const DecideSubject> subjects()
{
    // clang-format off
    static const std::vector<DecideSubject> table{
        {.name = "Requirements", .parts = {{requirementsTopic}},
         .sheets = {{"Requirements", {{"requirement"}}}},
         .question = "What must the storage do?",
         .advice = "Set a limit on any figure, such as the p99 of reads or GPU stall. Each candidate then passes, "
                   "fails or stays unproven.",
         .firstStep = "Set the first requirement"},
        {.name = "Claims", .parts = {{claimsTopic}, {importedTopic, "Imported results"}},
         .sheets = {{"Claims", {{"claim"}}}},
         .question = "What do the vendors claim?",
         .advice = "Enter a figure from a data sheet, with its conditions. It is set beside what you measured, with "
                   "the questions that it leaves open.",
         .firstStep = "Enter the first claim"},
        {.name = "Cost", .parts = {{costTopic}},
         .sheets = {{"Your cluster", {{"cost"}}}, {"Quotes", {{"quote"}}}},
         .question = "What does each candidate cost?",
         .advice = "Enter your cluster and the vendors' quotes. The total includes the GPU time that each candidate's "
                   "stall loses.",
         .firstStep = "Enter your cluster"},
        {.name = "Growth", .parts = {{growthTopic}},
         .sheets = {{"Growth", {{"cost", {"currency", "years", "gpus"}}, {"growth"}}}},
         .question = "Drives in the GPU nodes, or storage of its own?",
         .advice = "Enter how your GPUs and data grow. You see what each way needs every year, what it strands, and "
                   "where the costs cross.",
         .firstStep = "Enter your growth"},
        {.name = "Fit", .parts = {{fitTopic}},
         .sheets = {{"Ratings", {{"rating"}}, "Rate what no run measures, from 0 (absent) to 5 (all that you need)."},
                    {"Dataset", {{"cost", {"gpus"}}, {"growth", {"data", "gpus_per_node", "node_capacity"}}},
                     "These decide between local, shared and staged. Cost and Growth use the same values."}},
         .question = "Which candidate fits each stage?",
         .advice = "Run a plan to see the best candidate for each stage of the pipeline, and rate what no run measures.",
         .firstStep = "Rate the candidates"},
        {.name = "Brief", .parts = {{briefTopic, "Procurement"}, {networkTopic, "Network"}},
         .sheets = {{"Procurement", {{"brief"}}}, {"Network", {{"network"}}}},
         .question = "Is what is quoted what you tested?",
         .advice = "Enter order codes, firmware and interfaces. Every blank becomes a question for the vendor. Under "
                   "Network, your job gives the adapters and uplinks that it needs.",
         .firstStep = "Begin a brief"},
    };
    // clang-format on
    return table;
}

Topic readSubject(const DecideSubject& subject, const std::filesystem::path& evaluation)
{
    const Grounds grounds(evaluation);
    Topic whole;
    for (const DecideSubject::Part& part : subject.parts) {
        Topic topic = part.topic(grounds);
        if (part.heading != nullptr && !topic.blocks.empty() && !whole.blocks.empty()) {
            whole.blocks.emplace_back(doc::Heading{part.heading});
        }
        std::ranges::move(topic.blocks, std::back_inserter(whole.blocks));
        std::ranges::move(topic.gaps, std::back_inserter(whole.gaps));
    }
    return whole;
}

} // namespace fg
