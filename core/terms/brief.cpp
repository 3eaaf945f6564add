#include "core/terms/tables.h"

namespace fg {
namespace {

std::string title(const Term& brief)
{
    const std::string candidate = brief.text("candidate");
    return candidate.empty() ? "New brief" : "Brief for " + candidate;
}

std::vector<TermKey> keys()
{
    // clang-format off
    return {
        {.name = "candidate", .label = "Candidate", .type = TermType::Candidate, .help = "Whose system it is.",
         .required = true},
        {.name = "tested_order_code", .label = "Order code, tested", .help = "The part number of the system on loan.",
         .heading = "What was tested"},
        {.name = "tested_server", .label = "Server, tested", .help = "The server model that it was tested with."},
        {.name = "tested_protocol", .label = "Protocol, tested",
         .help = "Leave it out for what the runs found mounted.", .example = "NFS 4.1 over RDMA"},
        {.name = "tested_firmware", .label = "Firmware, tested", .help = "The versions that it ran."},
        {.name = "tested_cables", .label = "Cable pairing, tested",
         .help = "Which cable or optic joined which adapter to which switch."},
        {.name = "quoted_order_code", .label = "Order code, quoted", .help = "The part number in the quote.",
         .heading = "What is quoted"},
        {.name = "quoted_server", .label = "Server, qualified",
         .help = "The server model that the vendor qualifies it for."},
        {.name = "quoted_protocol", .label = "Protocol, quoted", .help = "How the nodes will reach it.",
         .example = "NFS 4.1 over RDMA"},
        {.name = "quoted_firmware", .label = "Firmware, quoted", .help = "The versions that it will ship with."},
        {.name = "quoted_cables", .label = "Cable pairing, quoted",
         .help = "Which cable or optic will join which adapter to which switch."},
        {.name = "gpu_interfaces", .label = "GPU traffic", .help = "The interfaces that join GPUs to each other.",
         .example = "ib0 to ib7", .heading = "Each interface's role"},
        {.name = "storage_interfaces", .label = "Storage traffic", .help = "Those that reach the storage.",
         .example = "ens1f0, ens1f1"},
        {.name = "external_interfaces", .label = "External traffic", .help = "Those that reach users and other sites."},
        {.name = "management_interfaces", .label = "Management", .help = "Those for provisioning and the BMC."},
        {.name = "dpu_runs", .label = "The DPU runs", .help = "Its services, or `none` where there is no DPU.",
         .example = "NVMe-oF initiator", .heading = "DPU"},
        {.name = "dpu_image", .label = "DPU image", .help = "Which image, and who keeps it up to date."},
        {.name = "note", .label = "Note", .type = TermType::Prose, .help = "Anything else for the order."},
    };
    // clang-format on
}

} // namespace

const TermTable& briefTable()
{
    static const TermTable table{
        .name = "brief",
        .label = "Procurement brief",
        .help = "What one candidate was tested as, and what is quoted. Each blank becomes a question for the vendor.",
        .identity = {"candidate"},
        .keys = keys(),
        .title = title};
    return table;
}

} // namespace fg
