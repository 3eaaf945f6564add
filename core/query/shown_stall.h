#pragma once

#include "core/analysis/stall_words.h"
#include "core/query/views.h"

namespace fg {

/// The GPUs that these cards speak of, for the titles of the plots beside them.
inline GpuKinds gpuKindsOn(std::span<const Card> cards)
{
    GpuKinds kinds;
    for (const Card& card : cards) {
        for (const Figure& figure : card.figures) {
            kinds.real = kinds.real || figure.label.find(measuredByCuda) != std::string::npos;
            kinds.emulated = kinds.emulated || figure.label.find("emulated") != std::string::npos;
        }
    }
    return kinds;
}

} // namespace fg
