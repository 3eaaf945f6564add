#pragma once

#include <filesystem>

namespace fg {

/// The user's own copy of the example that is compiled into the program, made if there is none. A copy that is there
/// is left as it is, bookmarks and all. Throws Error.
std::filesystem::path exampleCopy();

} // namespace fg
