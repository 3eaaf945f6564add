#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace fg {

struct ZipEntry {
    std::string name;
    std::string bytes;
};

/// For a few small files. Throws Error.
void writeZipFile(const std::filesystem::path& file, std::span<const ZipEntry> entries);

} // namespace fg
