#include "core/terms/tables.h"

namespace fg {
namespace {

std::vector<TermKey> costKeys()
{
    return {
        {.name = "currency", .label = "Currency", .help = "Of all prices. Nothing is converted.", .example = "USD"},
        {.name = "years",
         .label = "Years",
         .type = TermType::Count,
         .help = "The period that cost and growth cover.",
         .example = "5",
         .least = 1,
         .most = 30},
        {.name = "gpus",
         .label = "GPUs",
         .type = TermType::Count,
         .help = "In the cluster that the storage is to feed.",
         .example = "512",
         .least = 1,
         .most = 1e7,
         .heading = "GPU time"},
        {.name = "gpu_hour",
         .label = "Price of a GPU-hour",
         .type = TermType::Money,
         .help = "What an hour of one GPU costs you, bought or rented."},
        {.name = "gpu_use",
         .label = "GPUs in use",
         .type = TermType::Percent,
         .help = "The share of the year in which the GPUs run jobs.",
         .example = "80%",
         .most = 100},
        {.name = "workload",
         .label = "Stall of workload",
         .type = TermType::Workload,
         .help = "The workload whose stall is priced. Without one, the first that has GPUs."},
        {.name = "scale",
         .label = "At scale",
         .type = TermType::Choice,
         .help = "Without one, the largest at which that workload ran.",
         .choices = {"node", "rack", "slice"}},
        {.name = "kilowatt_hour",
         .label = "Price of a kWh",
         .type = TermType::Money,
         .help = "With cooling: the tariff times your PUE.",
         .heading = "Running it"},
        {.name = "staff_year",
         .label = "Cost of a person-year",
         .type = TermType::Money,
         .help = "One person, full time, with overheads."},
        {.name = "downtime_hour",
         .label = "Cost of an hour down",
         .type = TermType::Money,
         .help = "What you lose in an hour without the storage."},
        {.name = "bucket_read",
         .label = "Read from a bucket per year",
         .type = TermType::Size,
         .help = "Its requests and egress follow from the runs.",
         .example = "2PB",
         .heading = "Only with buckets"},
        {.name = "bucket_written",
         .label = "Written to a bucket per year",
         .type = TermType::Size,
         .help = "Its requests follow from the runs.",
         .example = "200TB"},
        {.name = "read_workload",
         .label = "Read as by workload",
         .type = TermType::Workload,
         .help = "Without one, the first that read from a bucket."},
        {.name = "write_workload",
         .label = "Written as by workload",
         .type = TermType::Workload,
         .help = "Without one, the first that wrote to a bucket."},
    };
}

} // namespace

const TermTable& costTable()
{
    static const TermTable table{
        .name = "cost",
        .label = "Cost",
        .help = "What holds for every candidate: the period, the cluster, and your own prices.",
        .keys = costKeys(),
        .title = [](const Term&) { return std::string("Cost for all candidates"); },
    };
    return table;
}

} // namespace fg
