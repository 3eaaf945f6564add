#include "core/plan/racks.h"

#include <map>

namespace fg {

std::vector<Rack> racksOf(const Plan& plan)
{
    std::vector<Rack> racks;
    std::map<std::string, std::size_t> places;
    for (const Node& node : plan.nodes) {
        const auto [place, isNew] = places.emplace(node.rack, racks.size());
        Rack& rack = isNew ? racks.emplace_back(Rack{node.rack}) : racks[place->second];
        rack.hosts.push_back(node.host);
        rack.storageNodes += node.role == Role::Storage ? 1 : 0;
    }
    return racks;
}

} // namespace fg
