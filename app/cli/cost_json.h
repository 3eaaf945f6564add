#pragma once

#include "app/cli/json_parts.h"

namespace fg {

class Grounds;

// Null until something is entered. Keys may be added, but none may change or go: docs/cost.md and docs/growth.md
// describe them.

Json costJson(const Grounds& grounds);
Json growthJson(const Grounds& grounds);

} // namespace fg
