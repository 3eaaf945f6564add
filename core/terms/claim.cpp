#include "core/terms/tables.h"

namespace fg {
namespace {

void check(const Term& claim)
{
    if (!claim.number("iops") && !claim.number("throughput") && !claim.number("latency")) {
        throw BadTerm("", "the claim has no figure. Give iops, throughput or latency.");
    }
    if (!claim.text("statistic").empty() && !claim.number("latency")) {
        throw BadTerm("statistic", "it says which latency is meant, and there is none. Give latency, or leave "
                                   "statistic out.");
    }
    if (claim.values.contains("links") && !claim.number("link")) {
        throw BadTerm("links", "it counts links whose speed is not given. Give link, or leave links out.");
    }
}

std::string title(const Term& claim)
{
    const std::string candidate = claim.text("candidate");
    const std::string name = claim.text("name");
    return (candidate.empty() ? "" : candidate + ": ") + (name.empty() ? "new claim" : name);
}

std::vector<TermKey> keys()
{
    using enum TermType;
    // clang-format off
    return {
        {.name = "candidate", .label = "Candidate", .type = Candidate, .help = "Whose claim it is.", .required = true},
        {.name = "name", .label = "Name", .help = "What you call it.", .example = "Peak random reads",
         .required = true},
        {.name = "source", .label = "Source", .help = "Where it was said.", .example = "Data sheet, page 2"},
        {.name = "iops", .label = "IOPS", .type = Count,
         .help = "Reads and writes per second, of all clients together.", .example = "1,200,000", .least = 1,
         .heading = "Figures"},
        {.name = "throughput", .label = "Throughput", .type = Rate, .help = "Of all clients together.",
         .example = "40GB/s", .least = 1},
        {.name = "latency", .label = "Latency", .type = Time, .help = "Of one operation.", .example = "200us",
         .least = 1},
        {.name = "statistic", .label = "Which latency", .type = Choice, .help = "What the latency is, if they say.",
         .choices = {"mean", "p50", "p95", "p99", "p99.9", "max"}},
        {.name = "block_size", .label = "Block size", .type = Size, .help = "Bytes per operation.", .example = "4KiB",
         .least = 1, .heading = "Conditions, as far as they are stated"},
        {.name = "read_percent", .label = "Reads", .type = Percent, .help = "The share of reads; the rest are writes.",
         .example = "100%", .most = 100},
        {.name = "pattern", .label = "Pattern", .type = Choice, .help = "The order of offsets.",
         .choices = {"random", "sequential"}},
        {.name = "queue_depth", .label = "Queue depth", .type = Count, .help = "Operations in flight per worker.",
         .example = "32", .least = 1, .most = 1e6},
        {.name = "workers", .label = "Workers", .type = Count, .help = "Threads or jobs per client.", .example = "4",
         .least = 1, .most = 1e6},
        {.name = "clients", .label = "Clients", .type = Count, .help = "The machines that gave the load.",
         .example = "8", .least = 1, .most = 1e6},
        {.name = "cache", .label = "Cache", .type = Choice,
         .help = "The clients' page cache: bypassed, emptied first, or filled first.",
         .choices = {"direct", "cold", "warm"}},
        {.name = "link", .label = "Link speed", .type = Rate, .help = "Of one link of the storage system.",
         .example = "200Gb/s", .least = 1},
        {.name = "links", .label = "Links", .type = Count, .help = "How many such links carried the load.",
         .byDefault = "1", .least = 1, .most = 1e6},
        {.name = "workload", .label = "Workload", .type = Workload,
         .help = "The one to set beside it. Leave it out for the one whose settings fit best.", .heading = "Test"},
        {.name = "note", .label = "Note", .type = Prose, .help = "Anything else that was said."},
    };
    // clang-format on
}

} // namespace

const TermTable& claimTable()
{
    static const TermTable table{
        .name = "claim",
        .label = "Claim",
        .help = "A vendor's figures from one test, with their source and conditions. Leave out what is not stated.",
        .identity = {"candidate", "name"},
        .keys = keys(),
        .check = check,
        .title = title};
    return table;
}

} // namespace fg
