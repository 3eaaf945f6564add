#include "core/terms/tables.h"

#include <fmt/core.h>

namespace fg {
namespace {

void check(const Term& term)
{
    const std::string most = term.text("at_most");
    const std::string least = term.text("at_least");
    if (most.empty() && least.empty()) {
        throw BadTerm("at_most", "a requirement needs a limit. Give at_most, at_least or both.");
    }
    const std::optional<double> high = term.number("at_most");
    const std::optional<double> low = term.number("at_least");
    if (high && low && *low >= *high) {
        throw BadTerm("at_least", fmt::format("nothing can be shown to be at least {} and at most {}. Lower at_least, "
                                              "or leave one of them out.",
                                              least, most));
    }
}

std::string title(const Term& term)
{
    if (std::string name = term.text("name"); !name.empty()) {
        return name;
    }
    std::string words = term.text("metric");
    if (const std::size_t dot = words.find('.'); dot != std::string::npos) {
        words[dot] = ' ';
    }
    const std::string most = term.text("at_most");
    const std::string least = term.text("at_least");
    if (!most.empty() && !least.empty()) {
        words += fmt::format(" from {} to {}", least, most);
    } else if (!most.empty() || !least.empty()) {
        words += most.empty() ? " ≥ " + least : " ≤ " + most;
    }
    words += term.text("of") == "worst node" ? ", worst node" : "";
    words += term.text("scale").empty() ? "" : ", " + term.text("scale");
    const std::string workload = term.text("workload");
    if (workload.empty() || words.empty()) {
        return workload.empty() && words.empty() ? "New requirement" : workload + words;
    }
    return workload + ": " + words;
}

} // namespace

const TermTable& requirementTable()
{
    static const TermTable table{
        .name = "requirement",
        .label = "Requirement",
        .help = "A limit that every candidate must keep. It passes or fails only when the 95% interval of the repeats "
                "lies wholly on one side.",
        // With the limits, so that one figure can have both a minimum and a goal.
        .identity = {"workload", "scale", "metric", "of", "at_most", "at_least"},
        .keys = {{.name = "workload",
                  .label = "Workload",
                  .type = TermType::Workload,
                  .help = "A sweep's name stands for all its values, and a mix's for the members that have the metric.",
                  .required = true},
                 {.name = "metric",
                  .label = "Metric",
                  .type = TermType::Metric,
                  .help = "An operation with any percentile, max, iops or throughput; or gpu.stall.",
                  .example = "read.p99",
                  .required = true},
                 {.name = "at_most",
                  .label = "At most",
                  .type = TermType::Limit,
                  .help = "The highest value that passes, in the metric's unit.",
                  .example = "2ms"},
                 {.name = "at_least",
                  .label = "At least",
                  .type = TermType::Limit,
                  .help = "The lowest value that passes, in the metric's unit.",
                  .example = "10GB/s"},
                 {.name = "scale",
                  .label = "Scale",
                  .type = TermType::Choice,
                  .help = "Or a number of nodes. Without one, it must hold at every scale at which the workload ran.",
                  .choices = {"node", "rack", "slice"}},
                 {.name = "of",
                  .label = "Of",
                  .type = TermType::Choice,
                  .help =
                      "All nodes together, or the worst node of each repeat. A node's rate is its own, not the sum.",
                  .byDefault = "pool",
                  .choices = {"pool", "worst node"}},
                 {.name = "name", .label = "Name", .help = "What the scorecard calls it.", .example = "GPUs stay fed"},
                 {.name = "note", .label = "Note", .type = TermType::Prose, .help = "Why the limit is what it is."}},
        .check = check,
        .title = title};
    return table;
}

} // namespace fg
