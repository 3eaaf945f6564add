#include "core/terms/tables.h"

namespace fg {
namespace {

void check(const Term& term)
{
    if (term.text("shows").starts_with("run ")) {
        if (term.text("run").empty()) {
            throw BadTerm("run", "a run's heat map needs its run. Give the UUID that the report prints under Digests.");
        }
    } else if (term.text("workload").empty() && term.text("key").empty()) {
        throw BadTerm("workload", "the figure names no workload. Give one, as Compare calls it.");
    }
    if (const auto to = term.number("to"); to && *to <= term.number("from").value_or(0)) {
        throw BadTerm("to", "the figure's time ends before it begins. Make `to` later than `from`.");
    }
}

std::string title(const Term& term)
{
    std::string text = term.text("shows").empty() ? "Figure" : term.text("shows");
    for (const char* key : {"workload", "scale", "value", "candidate", "percentile"}) {
        text += term.values.contains(key) ? " · " + term.text(key) : "";
    }
    return term.text("caption").empty() ? text : text + ": " + term.text("caption");
}

std::vector<TermKey> keys()
{
    using enum TermType;
    return {
        {.name = "shows",
         .label = "Shows",
         .type = Choice,
         .help = "One of Compare's figures, or one of Evidence's two heat maps of a run.",
         .choices = {"tail", "throughput", "stall", "percentiles", "scaling", "nodes", "load", "busy", "run nodes",
                     "run latency"},
         .required = true},
        {.name = "caption", .label = "Caption", .type = Prose, .help = "What the reader should see in it."},
        {.name = "workload", .label = "Workload", .help = "As the plan or Compare calls it.", .example = "small reads"},
        {.name = "scale", .label = "Scale", .help = "Without it, the largest that was run.", .example = "rack"},
        {.name = "value", .label = "Value", .help = "One value of a sweep or a search.", .example = "32"},
        {.name = "candidate",
         .label = "Candidate",
         .type = Candidate,
         .help = "Whose nodes are shown. Without it, the candidate that does worst."},
        {.name = "operation",
         .label = "Operation",
         .help = "Without it, the one that the workload is about.",
         .example = "write"},
        {.name = "percentile", .label = "Percentile", .help = "Of the latency that is drawn.", .byDefault = "p99"},
        {.name = "repeat", .label = "Repeat", .type = Count, .help = "Without it, all repeats, pooled.", .least = 1},
        {.name = "from", .label = "From", .type = Time, .help = "From the end of warm-up.", .example = "10s"},
        {.name = "to", .label = "To", .type = Time, .help = "Without it, the end of the run.", .example = "30s"},
        {.name = "run", .label = "Run", .help = "For a run's heat map: its UUID, or its number."},
        {.name = "stream", .label = "Member", .type = Count, .help = "Which workload of that run's mix, from 0."},
        {.name = "metric", .label = "Metric", .type = Metric, .help = "For `run nodes`.", .example = "read.p99"},
        {.name = "key", .label = "Key", .help = "Set by the window, to find the runs again after they are renamed."},
        {.name = "beside", .label = "Beside", .help = "Set by the window: keys of unmatched runs that are shown too."},
    };
}

} // namespace

const TermTable& figureTable()
{
    static const TermTable table{.name = "figure",
                                 .label = "Figure",
                                 .help = "A figure that is pinned to the report.",
                                 .identity = {"shows", "workload", "scale", "value", "candidate", "operation",
                                              "percentile", "repeat", "from", "to", "run", "stream", "metric",
                                              "beside"},
                                 .keys = keys(),
                                 .check = check,
                                 .title = title};
    return table;
}

} // namespace fg
