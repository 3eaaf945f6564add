#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace fg {

/// A part of another tool's JSON. Asking for what is not there, or is of another type, gives nothing and never throws.
struct JsonValue {
    /// Empty unless it is a member of an object.
    std::string key;
    /// In its file, from 1. A member that is not there has 0.
    std::size_t line = 0;
    /// Objects and arrays both hold their items, in the file's order. NaN and infinities are null.
    std::variant<std::monostate, bool, double, std::string, std::vector<JsonValue>> content;

    /// Whether the file has it, even as null.
    explicit operator bool() const { return line != 0; }
    /// The first member of that name.
    const JsonValue& operator[](std::string_view name) const;
    [[nodiscard]] std::span<const JsonValue> items() const;

    [[nodiscard]] std::optional<bool> flag() const;
    /// Finite. A string that holds just a number counts as that number.
    [[nodiscard]] std::optional<double> number() const;
    /// A number that is not negative and fits, rounded.
    [[nodiscard]] std::optional<std::uint64_t> count() const;
    /// Empty unless it is a string.
    [[nodiscard]] std::string_view text() const;
};

} // namespace fg
