#include "core/terms/tables.h"

namespace fg {
namespace {

void checkGrowth(const Term& term)
{
    const std::optional<double> copied = term.number("node_copy");
    const std::optional<double> data = term.number("data");
    if (copied && data && *copied > *data) {
        throw BadTerm("node_copy", "the copy on every node is a part of the data, and is larger than all of it. Lower "
                                   "node_copy, or raise data.");
    }
}

std::vector<TermKey> growthKeys()
{
    return {
        {.name = "data",
         .label = "Data now",
         .type = TermType::Size,
         .help = "The capacity that your data needs today, counted once.",
         .example = "600TB"},
        {.name = "data_growth",
         .label = "Data growth per year",
         .type = TermType::Percent,
         .help = "Compounded.",
         .example = "40%",
         .most = 1000},
        {.name = "gpu_growth",
         .label = "GPU growth per year",
         .type = TermType::Percent,
         .help = "Compounded, from the GPUs that are entered for cost.",
         .example = "25%",
         .most = 1000},
        {.name = "gpus_per_node",
         .label = "GPUs per node",
         .type = TermType::Count,
         .help = "The same in both ways to build.",
         .example = "8",
         .least = 1},
        {.name = "node_capacity",
         .label = "Capacity per node",
         .type = TermType::Size,
         .help = "What the drives of one GPU node can hold.",
         .example = "30TB",
         .least = 1,
         .heading = "Converged: drives in the GPU nodes"},
        {.name = "node_copy",
         .label = "Copy on every node",
         .type = TermType::Size,
         .help = "The part of the data of which each node keeps its own copy. It grows with the data.",
         .byDefault = "0",
         .example = "5TB"},
        {.name = "replicas",
         .label = "Copies of the rest",
         .type = TermType::Number,
         .help = "How often the rest is stored across the nodes: 2 for mirrors, 1.25 for 8+2 erasure coding.",
         .byDefault = "1",
         .example = "2",
         .least = 1},
        {.name = "converged_node",
         .label = "Price of a node with drives",
         .type = TermType::Money,
         .help = "With its GPUs."},
        {.name = "unit_capacity",
         .label = "Capacity per storage unit",
         .type = TermType::Size,
         .help = "Usable, of the step in which the shared storage grows: a shelf or a server.",
         .example = "250TB",
         .least = 1,
         .heading = "Disaggregated: storage of its own"},
        {.name = "unit_gpus",
         .label = "GPUs that a unit feeds",
         .type = TermType::Count,
         .help = "Without it, units are bought for capacity alone.",
         .example = "128",
         .least = 1},
        {.name = "gpu_node",
         .label = "Price of a node without drives",
         .type = TermType::Money,
         .help = "With its GPUs."},
        {.name = "storage_unit",
         .label = "Price of a storage unit",
         .type = TermType::Money,
         .help = "With its ports."},
        {.name = "storage_base",
         .label = "Price of starting shared storage",
         .type = TermType::Money,
         .help = "What is bought once, whatever the size: controllers, switches, installation."},
    };
}

} // namespace

const TermTable& growthTable()
{
    static const TermTable table{
        .name = "growth",
        .label = "Growth",
        .help = "How GPUs and data grow, and the steps in which each way to build is bought. Counts need no prices.",
        .keys = growthKeys(),
        .check = checkGrowth,
        .title = [](const Term&) { return std::string("Growth"); },
    };
    return table;
}

} // namespace fg
