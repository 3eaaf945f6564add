#include "core/terms/tables.h"

namespace fg {
namespace {

std::vector<TermKey> quoteKeys()
{
    constexpr double nanosecondsInYear = 8760 * 3600e9;
    return {
        {.name = "candidate", .label = "Candidate", .type = TermType::Candidate, .required = true},
        {.name = "usable",
         .label = "Usable capacity",
         .type = TermType::Size,
         .help = "After protection and spares, and before any data reduction.",
         .example = "2PB",
         .least = 1},
        {.name = "appliance",
         .label = "Appliance",
         .type = TermType::Money,
         .help = "Hardware, licences and installation.",
         .heading = "Once"},
        {.name = "fabric",
         .label = "Fabric and adapters",
         .type = TermType::Money,
         .help = "The switches, cables and adapters that this candidate needs."},
        {.name = "support",
         .label = "Support per year",
         .type = TermType::Money,
         .help = "Maintenance and subscriptions.",
         .heading = "Each year"},
        {.name = "kilowatts",
         .label = "Power in kW",
         .type = TermType::Number,
         .help = "What it draws on average, around the clock.",
         .example = "12.5"},
        {.name = "staff",
         .label = "People to run it",
         .type = TermType::Number,
         .help = "In full-time people: 0.5 is half of one.",
         .example = "0.5"},
        {.name = "downtime",
         .label = "Downtime per year",
         .type = TermType::Time,
         .help = "What you expect, planned or not.",
         .example = "4h",
         .most = nanosecondsInYear},
        {.name = "egress",
         .label = "Egress per year",
         .type = TermType::Size,
         .help = "Data that is charged for as it leaves. With 0 it needs no price. For a bucket, leave it out "
                 "to have it measured.",
         .example = "200TB"},
        {.name = "egress_price",
         .label = "Price of a GB of egress",
         .type = TermType::Money,
         .help = "A GB is 1,000,000,000 bytes."},
        {.name = "get_price",
         .label = "Price of 1,000 GETs",
         .type = TermType::Money,
         .help = "And of HEADs.",
         .heading = "Only for a bucket"},
        {.name = "put_price",
         .label = "Price of 1,000 PUTs",
         .type = TermType::Money,
         .help = "And of POSTs and listings. Each part of an upload is one."},
        {.name = "delete_price", .label = "Price of 1,000 DELETEs", .type = TermType::Money, .help = "Often 0."},
        {.name = "stall",
         .label = "GPU stall",
         .type = TermType::Percent,
         .help = "Only to replace the stall from the runs. It is then labelled as entered.",
         .example = "10%",
         .most = 100,
         .heading = "Optional"},
        {.name = "note", .label = "Note", .help = "Which quote this is, and until when it holds."},
    };
}

} // namespace

const TermTable& quoteTable()
{
    static const TermTable table{
        .name = "quote",
        .label = "Quote",
        .help = "What one candidate costs to buy and to run. Enter 0 for what it does not need: a blank is unknown.",
        .identity = {"candidate"},
        .keys = quoteKeys(),
        .title = [](const Term& term) { return term.text("candidate"); },
    };
    return table;
}

} // namespace fg
