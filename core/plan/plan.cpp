#include "core/plan/plan.h"

#include "core/measure/text.h"
#include "core/plan/hosts.h"

#include <array>

namespace fg {

std::string_view nameOf(Role role)
{
    return role == Role::Gpu ? "gpu" : "storage";
}

std::string_view nameOf(Scale scale)
{
    constexpr std::array<std::string_view, 3> names{"node", "rack", "slice"};
    return names.at(static_cast<std::size_t>(scale));
}

std::string Candidate::pathOn(const Node& node) const
{
    return replaceAll(path, "{host}", withoutUser(node.host));
}

std::vector<std::size_t> Plan::nodesAt(Scale scale) const
{
    std::vector<std::size_t> used;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const Node& node = nodes[index];
        if (node.role == Role::Gpu &&
            (used.empty() || scale == Scale::Slice || (scale == Scale::Rack && node.rack == nodes[used[0]].rack))) {
            used.push_back(index);
        }
    }
    return used;
}

} // namespace fg
