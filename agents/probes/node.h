#pragma once

#include "core/record/run.h"

namespace fg {

Facts nodeFacts();
Bytes nodeMemory();

} // namespace fg
