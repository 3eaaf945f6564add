#include "core/conduct/device_findings.h"

#include "core/conduct/reporting.h"
#include "core/record/device_facts.h"

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

/// The bytes of a disk that one finding may write to.
struct Extent {
    double begin = 0;
    double end = 0;
    Finding* finding = nullptr;
};

void refuse(Finding& finding, const Finding& other)
{
    finding.problem = fmt::format(
        "cannot write to {} for {}: {} writes to the same blocks for {}, and each would destroy the other's data. "
        "Give each its own namespace or partition, or leave disposable out to only read.",
        finding.facts[fact::path], finding.candidate, other.host, other.candidate);
}

std::string doubtAbout(const RunNode& node, bool othersAreWritten)
{
    const std::string path = node.fact(fact::path);
    if (const std::string use = node.fact(fact::deviceUse); !use.empty()) {
        return fmt::format("{} is in use ({}), so other work may disturb the figures. Make sure that it is the right "
                           "device.",
                           path, use);
    }
    if (othersAreWritten) {
        return fmt::format("{} will only be read, unlike on other nodes. To have it written too, add \"{}\" to "
                           "disposable.",
                           path, node.fact(fact::deviceSerial));
    }
    if (node.number(fact::deviceZeroPercent).value_or(0) > 10) {
        return fmt::format("{} holds many blocks of zeroes, which a drive can return without reading them. Fill it "
                           "first, or name it as disposable.",
                           path);
    }
    return "";
}

} // namespace

bool isOnDevice(const Finding& finding)
{
    return finding.facts.contains(fact::deviceName);
}

void checkSharedDisk(std::span<const std::size_t> members, std::vector<Finding>& findings)
{
    std::vector<Extent> extents;
    for (const std::size_t member : members) {
        if (const RunNode node{.facts = findings[member].facts};
            node.fact(fact::deviceAccess) == fact::disposableAccess) {
            const double begin = node.number(fact::deviceStartBytes).value_or(0);
            extents.push_back({begin, begin + node.number(fact::deviceBytes).value_or(0), &findings[member]});
        }
    }
    std::ranges::stable_sort(extents, {}, &Extent::begin);
    const Extent* furthest = nullptr;
    for (const Extent& extent : extents) {
        if (furthest != nullptr && extent.begin < furthest->end) {
            refuse(*extent.finding, *furthest->finding);
            refuse(*furthest->finding, *extent.finding);
        }
        furthest = furthest == nullptr || extent.end > furthest->end ? &extent : furthest;
    }
}

std::vector<std::string> deviceWarnings(std::span<const Finding> findings)
{
    std::set<std::string> written;
    for (const Finding& finding : findings) {
        if (RunNode{.facts = finding.facts}.fact(fact::deviceAccess) == fact::disposableAccess) {
            written.insert(finding.candidate);
        }
    }
    NodeProblems doubts;
    for (const Finding& finding : findings) {
        if (const RunNode node{.facts = finding.facts}; node.fact(fact::deviceAccess) == fact::readOnlyAccess) {
            doubts.add(finding.host, doubtAbout(node, written.contains(finding.candidate)));
        }
    }
    return doubts.lines();
}

} // namespace fg
