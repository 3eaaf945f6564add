#include "core/plan/node_names.h"

#include "core/measure/text.h"
#include "core/plan/hosts.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace fg {

std::vector<std::size_t> readNodeNames(const Section& section, std::string_view key, std::span<const Node> nodes)
{
    const std::string list = join(section.texts(key), ",");
    if (list.empty()) {
        return {};
    }
    std::vector<std::string> hosts;
    try {
        hosts = expandHosts(list);
    } catch (const BadInput& error) {
        section.fail(key, fmt::format("{}: {}", key, error.what()));
    }
    std::map<std::string, std::size_t> places;
    std::vector<std::string_view> known;
    known.reserve(nodes.size());
    for (const Node& node : nodes) {
        places[lowerCase(node.host)] = known.size();
        places.emplace(lowerCase(withoutUser(node.host)), known.size());
        known.emplace_back(node.host);
    }
    std::set<std::size_t> named;
    for (const std::string& host : hosts) {
        const auto place = places.find(lowerCase(host));
        if (place == places.end()) {
            section.fail(key, fmt::format("{}: {} is not a node of this plan. The nearest is {}. Correct the name, or "
                                          "give it a [[node]].",
                                          key, quote(host), quote(nearest(host, known))));
        }
        named.insert(place->second);
    }
    return {named.begin(), named.end()};
}

} // namespace fg
