#include "core/analysis/caveats/company.h"

#include "core/record/imported.h"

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
    // Nothing is known of an imported run's storage and clients.
    const bool measured = !isImported(standing.run());
    if (set != nullptr && measured) {
        add("same_storage", caveat::sameStorage(standing.run(), *set));
        add("different_clients", caveat::differentClients(standing.run(), *set));
    }
    add("noisy_repeats", caveat::noisyRepeats(standing));
    add("straggler", measured ? caveat::straggler(standing) : std::nullopt);
    return caveats;
}

std::vector<Caveat> allCaveats(const Standing& standing, const MatchedSet* set)
{
    std::vector<Caveat> caveats = standing.caveats();
    std::ranges::move(sharedCaveats(standing, set), std::back_inserter(caveats));
    return caveats;
}

} // namespace fg
