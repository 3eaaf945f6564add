#pragma once

#include <cstdint>
#include <string_view>

namespace fg {

/// A requirement's verdict. Of several, the greatest decides.
enum class Outcome : std::uint8_t { Pass, Unproven, Fail };

constexpr std::string_view nameOf(Outcome outcome)
{
    if (outcome == Outcome::Unproven) {
        return "unproven";
    }
    return outcome == Outcome::Pass ? "pass" : "fail";
}

} // namespace fg
