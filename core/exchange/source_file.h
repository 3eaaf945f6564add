#pragma once

#include "core/measure/error.h"
#include "core/measure/quantity.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace fg {

inline constexpr Bytes largestSource{64 * mib};
inline constexpr int deepestNesting = 64;

/// Another tool's file, held whole.
struct SourceFile {
    /// As the user named it. Some tools say a part of their result only here.
    std::filesystem::path path;
    /// UTF-8 without a byte order mark or a terminal's escape codes, with line feeds, and with the file's own lines.
    std::string text;
    /// As it lay on the disk.
    std::string bytes;

    /// Throws BadInput that names the file and the line, counted from 1. With 0 it names no line. `problem` gives the
    /// cause and the next step.
    [[noreturn]] void refuse(std::size_t line, std::string_view problem) const;
    /// The line on which this part of `text` starts.
    [[nodiscard]] std::size_t lineOf(std::string_view part) const;
};

/// Unpacks gzip too. Throws BadInput for what is no text, or is over `largestSource` when unpacked.
SourceFile sourceFrom(std::filesystem::path path, std::string bytes);
SourceFile readSource(const std::filesystem::path& path);

} // namespace fg
