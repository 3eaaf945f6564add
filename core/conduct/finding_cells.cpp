#include "core/conduct/finding_cells.h"

#include "core/measure/units.h"
#include "core/record/device_facts.h"
#include "core/settings/bucket.h"

#include <fmt/core.h>

namespace fg {
namespace {

std::string roomIn(const Finding& finding, const RunNode& node)
{
    const std::string access = node.fact(fact::deviceAccess);
    if (access == fact::readOnlyAccess) {
        return "-";
    }
    return access == fact::disposableAccess || node.number(fact::freeBytes) ? format(finding.free) : "unknown";
}

} // namespace

FindingCells cellsOf(const Finding& finding)
{
    if (!finding.problem.empty()) {
        return {};
    }
    const RunNode node{.facts = finding.facts};
    if (isBucketPath(node.fact(fact::path))) {
        return {.mounted = "bucket " + node.fact(fact::mountSource),
                .free = "unknown",
                .toWrite = format(finding.needed),
                .engine = node.fact(fact::engine)};
    }
    const std::string access = node.fact(fact::deviceAccess);
    return {.mounted = fmt::format("{}{} at {}", access.empty() ? "" : access + " ", node.fact(fact::mountType),
                                   node.fact(fact::mountPoint)),
            .free = roomIn(finding, node),
            .toWrite = format(finding.needed),
            .engine = node.fact(fact::engine),
            .engineFallback = node.fact(fact::engineFallback)};
}

} // namespace fg
