#pragma once

#include "core/measure/immovable.h"
#include "core/measure/text.h"
#include "core/plan/source.h"

#include <algorithm>
#include <array>
#include <functional>

namespace fg::inventory {

struct Line {
    std::size_t number = 0;
    /// Without the spaces around it.
    std::string_view text;
};

/// An inventory's text, cleaned as a plan's is.
class Text : Immovable {
public:
    Text(std::string_view bytes, const std::filesystem::path& file);

    [[nodiscard]] const std::string& whole() const { return source_.text(); }
    [[nodiscard]] const std::filesystem::path& file() const { return source_.file(); }
    /// All but those that are blank or start with # or a semicolon.
    [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }
    [[nodiscard]] bool anyLine(const std::function<bool(std::string_view)>& fits) const;

    [[noreturn]] void fail(std::size_t line, std::string_view message) const { source_.fail(line, message); }
    /// Puts the file and the line before any complaint of `read` that has none yet.
    void at(std::size_t line, const std::function<void()>& read) const;
    void eachLine(const std::function<void(std::string_view)>& read) const;

private:
    PlanSource source_;
    std::vector<Line> lines_;
};

std::string readInventoryFile(const std::filesystem::path& file);

/// Parted by spaces, but not within quotes, which are dropped, or brackets. A # starts a comment.
std::vector<std::string> wordsOf(std::string_view line);

/// "Key=value".
struct Pair {
    /// In lower case, and empty for a word without an equals sign.
    std::string key;
    std::string value;
};
Pair pairOf(std::string_view word);

/// Parted by any of `separators` outside brackets, and without the empty ones.
std::vector<std::string_view> itemsOf(std::string_view list, std::string_view separators = ",");

bool isNumber(std::string_view text);
bool hasDigit(std::string_view text);
bool isOneOf(std::string_view word, std::initializer_list<std::string_view> known);
/// "gpu01" for "gpu01:8" and "[::1]" for "[::1]:8". The colons of an address or a range stay.
std::string_view withoutColonNumber(std::string_view host);

} // namespace fg::inventory
