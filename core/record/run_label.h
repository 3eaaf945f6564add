#pragma once

#include "core/record/run.h"

namespace fg {

/// "small reads · rack · Vendor A · repeat 2".
std::string runLabel(std::string_view workload, std::string_view scale, std::string_view candidate, int repeat);
/// A stored mix goes by its members' names, as it has not kept its own.
std::string labelOf(const Run& run);

/// The scale, or at "each" the node: "gpu03 alone".
std::string scaleLabel(std::string_view scale, std::string_view host);

} // namespace fg
