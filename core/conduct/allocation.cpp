#include "core/conduct/allocation.h"

#include "core/conduct/reporting.h"
#include "core/record/allocation_facts.h"

#include <fmt/core.h>

namespace fg {

std::vector<std::string> allocationWarnings(std::span<const Finding> findings)
{
    NodeProblems doubts;
    for (const Finding& finding : findings) {
        const RunNode node{.facts = finding.facts};
        const double allowed = node.number(fact::allocatedCpus).value_or(0);
        if (const double all = node.number(fact::onlineCpus).value_or(0); 2 * allowed <= all && all > 0) {
            doubts.add(finding.host, fmt::format("the Slurm job has {} of the node's {} CPUs, which may limit the "
                                                 "figures. Allocate with --exclusive --mem=0.",
                                                 allowed, all));
        }
    }
    return doubts.lines();
}

} // namespace fg
