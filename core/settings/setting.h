#pragma once

#include "core/measure/error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

enum class SettingType : std::uint8_t { Count, Size, Time, Choice, Decimal };

/// A second way to give a setting, which says more than one number can: a mix of sizes, a list of CPUs.
struct Notation {
    /// For the reference page and for errors: "a mix like `4KiB:70, 64KiB:30`".
    std::string_view example;
    /// None when the text is not meant as this notation. Throws BadInput when it is, but is wrong. The result is part
    /// of the fingerprint, so it must never change.
    std::optional<std::string> (*canonical)(std::string_view text) = nullptr;
};

/// One thing that a workload can be asked. Parsing, checking, the wire form, the fingerprint and the reference page
/// all derive from this description. A value is a number: a count, bytes, nanoseconds, thousandths or the index of a
/// choice.
struct Setting {
    std::string_view name;
    SettingType type;
    /// Spelt as in a plan. Empty when leaving the setting out has a meaning of its own; its value is then 0.
    std::string_view byDefault;
    std::string_view least;
    std::string_view most;
    std::string_view help;
    std::vector<std::string_view> choices;
    /// The fingerprint leaves the setting out while it has its default. Any setting that is added to an existing
    /// kind must set this, with a default that keeps the earlier behaviour, or earlier runs stop matching.
    bool silentAtDefault = false;
    Notation notation;
    bool shrinks = false;

    // Both throw SettingError.
    [[nodiscard]] std::optional<std::string> inNotation(std::string_view text) const;
    [[nodiscard]] std::int64_t parse(std::string_view text) const;
    [[nodiscard]] std::string spell(std::int64_t value) const;
    [[nodiscard]] std::int64_t defaultValue() const;
    /// "1 to 1024", "random, sequential".
    [[nodiscard]] std::string range() const;
};

/// Names the key at fault, so that a plan can point at its line and a form at its field.
class SettingError : public BadInput {
public:
    SettingError(std::string_view key, const std::string& message) : BadInput(message), key_(std::string(key)) {}
    [[nodiscard]] std::string key() const { return key_.what(); }

private:
    std::runtime_error key_; // A string that copies without throwing, as an exception's members must.
};

} // namespace fg
