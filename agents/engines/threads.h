#pragma once

#include "agents/engines/engine.h"

#include <functional>

namespace fg {

/// The `sync` engine, with `perform` in the place of performNow(). It is called for all slots at once, and must not
/// throw.
std::unique_ptr<Engine> makeThreadedEngine(std::uint32_t slotCount, std::function<IoResult(const IoRequest&)> perform);

} // namespace fg
