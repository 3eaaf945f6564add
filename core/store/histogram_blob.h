#pragma once

#include "core/record/interval.h"

namespace fg {

/// A tally's three histograms, in the form that docs/store.md describes.
std::string packHistograms(const Tally& tally);
/// Throws Error for anything else.
void unpackHistograms(std::string_view blob, Tally& tally);

} // namespace fg
