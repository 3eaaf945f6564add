#pragma once

#include "core/store/sqlite.h"

namespace fg {

struct Opening {
    /// Keeps the file as it is for a `database` that takes no locks of its own.
    std::unique_ptr<Database> lock;
    std::unique_ptr<Database> database;
};

/// Never alters the file or its folder. Throws BadInput or Error.
Opening openToRead(const std::filesystem::path& file, bool hasWriter);

} // namespace fg
