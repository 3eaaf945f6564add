#pragma once

#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string_view>

namespace fg {

/// When unpacked.
inline constexpr Bytes largestStream{16 * gib};
inline constexpr Bytes longestLine{64 * kib};

/// A text file that may be too large to hold, plain or gzip, as UTF-8 without a byte order mark.
///
/// Throws BadInput for a file that cannot be read, is damaged or is past a limit, and Cancelled.
class SourceStream : Immovable {
public:
    /// `progress` gets the share of the file that has been read.
    explicit SourceStream(const std::filesystem::path& path, std::stop_token stop = {},
                          std::function<void(double)> progress = {});
    ~SourceStream();

    // Use one of these two. What they return lasts until the next call.

    /// Empty at the end.
    std::string_view nextPiece();
    /// Without its line end.
    std::optional<std::string_view> nextLine();

    /// Of the last line given, from 1.
    [[nodiscard]] std::size_t lineNumber() const;
    /// False when the last line given had no line end, as in a file that was cut off.
    [[nodiscard]] bool lineWasEnded() const;
    /// Throws BadInput that names the file and the line. With 0 it names no line.
    [[noreturn]] void refuse(std::size_t line, std::string_view problem) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace fg
