#pragma once

#include "core/analysis/decision/growth_model.h"
#include "core/terms/term.h"

namespace fg {

class Grounds;

struct GrowthInput {
    /// "growth" or "cost".
    std::string_view table;
    const TermKey* key = nullptr;
    /// In the unit of the key's type.
    std::optional<double> value;
    bool isDefault = false;

    /// Whether figures are unknown for lack of it.
    [[nodiscard]] bool isLacking() const { return !value && key->name != "unit_gpus"; }
};

struct Growth {
    std::string currency;
    std::vector<GrowthInput> inputs;
    std::vector<GrowthYear> years;
    std::vector<Crossing> crossings;
    /// The most in any complete run.
    std::size_t measuredNodes = 0;
    std::size_t measuredGpus = 0;

    /// Whether it has more nodes or GPUs than any run had.
    [[nodiscard]] bool isExtrapolated(const GrowthYear& year, const Build& build) const;
};

/// None until someone has entered anything for it, and none in a vendor's copy.
std::optional<Growth> growthOf(const Grounds& grounds);

} // namespace fg
