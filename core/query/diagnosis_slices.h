#pragma once

#include "core/analysis/diagnosis/episodes.h"

namespace fg {

class StoreReader;

/// The pool's course after warm-up, in a few thousand slices at most: roll-ups in a long run, but single ticks where
/// its worst `episodes` begin and end or may hide.
std::vector<Slice> slicesForDiagnosis(const StoreReader& store, const Run& run, std::size_t episodes);

} // namespace fg
