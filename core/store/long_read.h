#pragma once

#include "core/store/reader.h"

#include <functional>

namespace fg {

/// For work that keeps a reader open for long. Where there was no writer a reader holds no lock, so one that starts
/// can show it rows that do not belong together. `read` is then called again with a new reader, and must drop what it
/// made before. Throws Error when the file keeps changing.
void readUndisturbed(const std::filesystem::path& evaluation, const std::function<void(const StoreReader&)>& read);

} // namespace fg
