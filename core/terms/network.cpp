#include "core/terms/tables.h"

namespace fg {
namespace {

void check(const Term& network)
{
    const std::optional<double> within = network.number("checkpoint_within");
    const std::optional<double> every = network.number("checkpoint_every");
    if (within && every && *within > *every) {
        throw BadTerm("checkpoint_within", "the next checkpoint would begin before this one is written. Lower "
                                           "checkpoint_within, or raise checkpoint_every.");
    }
}

std::vector<TermKey> keys()
{
    using enum TermType;
    // clang-format off
    return {
        {.name = "ranks", .label = "Ranks", .type = Count,
         .help = "Of the whole job. Leave it out for one on each GPU of the cost model.", .example = "512", .least = 1,
         .heading = "The job"},
        {.name = "ranks_per_node", .label = "Ranks per node", .type = Count,
         .help = "Leave it out for the growth model's GPUs per node.", .example = "8", .least = 1},
        {.name = "read_volume", .label = "Data read", .type = Size,
         .help = "What the whole job reads in one pass, or 0.", .example = "600TB", .heading = "Reading"},
        {.name = "read_within", .label = "Read within", .type = Time, .help = "The time that one pass may take.",
         .example = "2h", .least = 1},
        {.name = "checkpoint_size", .label = "Checkpoint size", .type = Size,
         .help = "Of all ranks together, or 0.", .example = "5TiB", .heading = "Checkpoints"},
        {.name = "checkpoint_every", .label = "Interval", .type = Time,
         .help = "From one checkpoint's start to the next.", .example = "30min", .least = 1},
        {.name = "checkpoint_within", .label = "Written within", .type = Time,
         .help = "The time that writing one may take. Leave it out for the whole interval.", .example = "60s",
         .least = 1},
        {.name = "link", .label = "Adapter speed", .type = Rate, .help = "Of one storage adapter in a node.",
         .example = "200Gb/s", .least = 1, .heading = "Links"},
        {.name = "uplink", .label = "Uplink speed", .type = Rate,
         .help = "Of one link towards the storage. Leave it out for the adapters' speed.", .example = "400Gb/s",
         .least = 1},
        {.name = "usable", .label = "Usable share", .type = Percent,
         .help = "How much of a link's speed you count on, after overhead and headroom.", .byDefault = "100%",
         .least = 1, .most = 100},
    };
    // clang-format on
}

} // namespace

const TermTable& networkTable()
{
    static const TermTable table{
        .name = "network",
        .label = "Network brief",
        .help = "What the job moves, from which follow the bandwidth, adapters and uplinks that it needs.",
        .keys = keys(),
        .check = check,
        .title = [](const Term&) { return std::string("Network brief"); }};
    return table;
}

} // namespace fg
