#include "core/terms/tables.h"

namespace fg {
namespace {

std::vector<TermKey> keys()
{
    using enum TermType;
    // clang-format off
    return {
        {.name = "read_p99", .label = "Read p99 over", .type = Time,
         .help = "In any tick of all nodes together. 0 turns it off.", .byDefault = "2ms"},
        {.name = "write_p99", .label = "Write p99 over", .type = Time, .help = "The same for writes.",
         .byDefault = "5ms"},
        {.name = "drive_temperature", .label = "A drive over, °C", .type = Number,
         .help = "Of any NVMe drive that is watched. 0 turns it off.", .byDefault = "65", .most = 150},
        {.name = "spare", .label = "Spare blocks under", .type = Percent,
         .help = "What a drive has left of them. 0 turns it off.", .byDefault = "15%", .most = 100},
        {.name = "gds_fallback", .label = "GPUDirect fallback", .type = Choice,
         .help = "Whether a run that fell back to copies by the CPU raises an alert.", .byDefault = "on",
         .choices = {"on", "off"}},
    };
    // clang-format on
}

} // namespace

const TermTable& alertsTable()
{
    static const TermTable table{.name = "alerts",
                                 .label = "Alert thresholds",
                                 .help = "When a run raises an alert. A change holds for all runs, past ones too.",
                                 .keys = keys(),
                                 .title = [](const Term&) { return std::string("Alert thresholds"); }};
    return table;
}

} // namespace fg
