#pragma once

#include "core/measure/immovable.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace fg::lab {

/// A new owner-only directory under the system's place for temporary files, removed with all that it holds.
class TempDir : Immovable {
public:
    TempDir();
    ~TempDir();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

/// Empty when there is no such file.
std::string readFile(const std::filesystem::path& file);
/// Makes the folders above the file too.
void writeFile(const std::filesystem::path& file, std::string_view text);
/// Writes an executable `sh` script.
void writeScript(const std::filesystem::path& file, std::string_view commands);

/// A program of this build: "feedgauge", "feedgauge-agent", or one of the lab's own.
std::filesystem::path binary(std::string_view name);

} // namespace fg::lab
