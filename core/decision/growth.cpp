#include "core/decision/growth.h"

#include "core/decision/grounds.h"
#include "core/terms/tables.h"

#include <algorithm>

namespace fg {

bool Growth::isExtrapolated(const GrowthYear& year, const Build& build) const
{
    return build.nodes > static_cast<double>(measuredNodes) ||
           (measuredGpus > 0 && year.gpus > static_cast<double>(measuredGpus));
}

std::optional<Growth> growthOf(const Grounds& grounds)
{
    const Term own = termIn(grounds.terms, "growth");
    if (own.values.empty() || grounds.audience.vendor) {
        return std::nullopt;
    }
    const Term cost = termIn(grounds.terms, "cost");
    Growth growth{cost.text("currency")};
    Amounts amounts;
    const auto take = [&](const Term& term, const TermTable& table, const TermKey& key) {
        const std::optional<double> value = term.number(key.name);
        growth.inputs.push_back({table.name, &key, value, value && !term.values.contains(key.name)});
        if (value) {
            amounts.emplace(key.name, *value);
        }
    };
    for (const TermKey& key : costTable().keys) {
        if (key.name == "years" || key.name == "gpus") {
            take(cost, costTable(), key);
        }
    }
    for (const TermKey& key : growthTable().keys) {
        take(own, growthTable(), key);
    }
    growth.years = growthOver(amounts);
    growth.crossings = crossingsIn(growth.years);
    for (const Run& run : grounds.snapshot.runs) {
        if (run.counts()) {
            growth.measuredNodes = std::max(growth.measuredNodes, run.nodes.size());
            growth.measuredGpus = std::max(growth.measuredGpus, gpuCount(run));
        }
    }
    return growth;
}

} // namespace fg
