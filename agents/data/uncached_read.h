#pragma once

#include "core/measure/descriptor.h"

#include <cstdint>
#include <functional>
#include <string>

namespace fg {

/// Reads the sector at `offset` from the storage, and not from the node's own cache. Returns where it lies in `page`,
/// which holds the largest unit of O_DIRECT. `open` throws Error, and so does this, naming `path`.
const char* readUncached(const std::function<Descriptor(int flags)>& open, const std::string& path,
                         std::uint64_t offset, char* page);

} // namespace fg
