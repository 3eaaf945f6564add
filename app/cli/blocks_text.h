#pragma once

#include "core/record/document.h"

namespace fg {

/// For a terminal of 120 columns, with an empty line after each block. A picture is stood in for by its caption.
std::string blocksText(const doc::Blocks& blocks);

} // namespace fg
