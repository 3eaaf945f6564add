#include "core/analysis/links.h"

#include "core/measure/text.h"
#include "core/record/path_facts.h"

#include <algorithm>

namespace fg {
namespace {

/// Which share of the path's transports is among these. 0 where none is known.
double shareAmong(const RunNode& node, std::initializer_list<std::string_view> names)
{
    const std::string list = node.fact(fact::pathTransport);
    double all = 0;
    double among = 0;
    for (const std::string_view transport : split(list, ',')) {
        ++all;
        among += static_cast<double>(std::ranges::count(names, trim(transport)));
    }
    return all > 0 ? among / all : 0;
}

} // namespace

bool isWorkingState(std::string_view state)
{
    return state == "live" || state == "up" || state == "active" || state.ends_with("optimized");
}

bool avoidsNetwork(const RunNode& node)
{
    return shareAmong(node, {"PCIe", "SATA", "SAS", "USB", "FC", "NVMe/FC", "memory", "persistent memory"}) >= 1;
}

bool hasNetworkDevice(const RunNode& node)
{
    return shareAmong(node, {"iSCSI", "NVMe/TCP", "NVMe/RDMA", "Ceph RBD", "NBD"}) > 0;
}

bool hasUnwatchedPaths(const RunNode& node)
{
    return shareAmong(node, {"iSCSI", "FC"}) > 0;
}

bool isCredibleSpeed(double speed, double carried)
{
    // A shaper's bucket lets a little more through.
    return speed > 0 && carried <= 1.25 * speed;
}

} // namespace fg
