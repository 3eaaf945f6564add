#pragma once

#include "core/measure/error.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

enum class SettingType : std::uint8_t { Count, Size, Time, Choice };

/// One thing that a workload can be asked. Parsing, checking, the wire form, the fingerprint and the reference page
/// all derive from this description. A value is a number: a count, bytes, nanoseconds or the index of a choice.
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

    /// Throws SettingError.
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
