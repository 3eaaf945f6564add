#include "core/analysis/caveats/company.h"

#include <algorithm>

namespace fg {

std::vector<Caveat> sharedCaveats(const Standing& standing, const MatchedSet* set)
{
    std::vector<Caveat> caveats;
    if (standing.run().state != RunState::Complete) {
        return caveats;
    }
    const auto add = [&](const char* code, std::optional<std::string> message) {
        if (message) {
            caveats.push_back({code, std::move(*message)});
        }
    };
    if (set != nullptr) {
        add("same_storage", caveat::sameStorage(standing.run(), *set));
        add("different_clients", caveat::differentClients(standing.run(), *set));
    }
    add("noisy_repeats", caveat::noisyRepeats(standing));
    add("straggler", caveat::straggler(standing));
    return caveats;
}

std::vector<Caveat> allCaveats(const Standing& standing, const MatchedSet* set)
{
    std::vector<Caveat> caveats = standing.caveats();
    std::ranges::move(sharedCaveats(standing, set), std::back_inserter(caveats));
    return caveats;
}

} // namespace fg
