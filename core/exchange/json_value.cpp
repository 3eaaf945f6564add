#include "core/exchange/json_value.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace fg {

const JsonValue& JsonValue::operator[](std::string_view name) const
{
    static const JsonValue missing;
    const std::span<const JsonValue> members = items();
    const auto found = std::ranges::find(members, name, &JsonValue::key);
    return found == members.end() ? missing : *found;
}

std::span<const JsonValue> JsonValue::items() const
{
    const auto* held = std::get_if<std::vector<JsonValue>>(&content);
    return held != nullptr ? std::span(*held) : std::span<const JsonValue>();
}

std::optional<bool> JsonValue::flag() const
{
    const auto* held = std::get_if<bool>(&content);
    return held != nullptr ? std::optional(*held) : std::nullopt;
}

std::optional<double> JsonValue::number() const
{
    if (const auto* held = std::get_if<double>(&content)) {
        return *held;
    }
    const std::string_view digits = text();
    double value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    return error == std::errc() && end == digits.end() && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::optional<std::uint64_t> JsonValue::count() const
{
    const std::optional<double> value = number();
    if (!value || *value < 0 || *value >= 0x1p63) {
        return std::nullopt;
    }
    return static_cast<std::uint64_t>(std::llround(*value));
}

std::string_view JsonValue::text() const
{
    const auto* held = std::get_if<std::string>(&content);
    return held != nullptr ? std::string_view(*held) : std::string_view();
}

} // namespace fg
