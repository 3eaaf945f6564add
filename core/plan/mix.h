#pragma once

#include "core/plan/plan.h"
#include "core/plan/section.h"

namespace fg {

/// A [[workload]] with the key `mix`, which names some of the `earlier` ones.
NamedWorkload readMix(const Section& section, std::span<const NamedWorkload> earlier);

} // namespace fg
