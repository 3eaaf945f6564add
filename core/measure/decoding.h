#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace fg {

enum class Charset : std::uint8_t { Utf8, Utf16Le, Utf16Be, Windows1252 };

/// By the byte order mark or the first character. It never says Windows-1252, which only the whole text can show.
Charset charsetOf(std::string_view bytes);

/// Turns text into UTF-8, whole or in pieces.
class Utf8Converter {
public:
    /// Throws Error if this system cannot.
    explicit Utf8Converter(Charset from);

    /// Appends as much as it can to `utf8`, and returns the rest: what starts with a damaged or unfinished character.
    std::string_view convert(std::string_view bytes, std::string& utf8);

private:
    std::unique_ptr<void, int (*)(void*)> converter_;
};

bool isAscii(std::string_view bytes);
/// The text itself if it is UTF-8. Otherwise it is read as Windows-1252, as spreadsheets save it.
std::string asUtf8(std::string bytes);
/// With line feeds and plain spaces, and without byte order marks.
std::string withPlainSpacing(std::string utf8);
/// Without the codes that colour a terminal's text, move its cursor or set its title.
std::string withoutEscapeCodes(std::string_view text);

} // namespace fg
