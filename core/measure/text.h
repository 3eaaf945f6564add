#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

/// ASCII letters only; other bytes stay as they are.
std::string lowerCase(std::string_view text);
std::string_view trim(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// "1 run", "3 runs".
std::string plural(std::size_t count, std::string_view noun);

/// The length of the well-formed UTF-8 character that `text` starts with, or 0.
std::size_t characterLength(std::string_view text);
bool isUtf8(std::string_view text);

/// Valid UTF-8 of at most `limit` characters, without control characters but for line feeds. Text from a node or a
/// file goes through this, so that it cannot drive the user's terminal.
std::string printable(std::string_view text, std::size_t limit = 2000);

/// Someone's text for a message: on one line, shortened, in double quotes.
std::string quote(std::string_view text);

/// The one of `known`, which is not empty, that is most like `word`.
std::string_view nearest(std::string_view word, std::span<const std::string_view> known);

} // namespace fg
