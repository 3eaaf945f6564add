#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fg {

enum class Verdict : std::uint8_t { Better, Worse, Unclear };

constexpr std::string_view nameOf(Verdict verdict)
{
    if (verdict == Verdict::Unclear) {
        return "unclear";
    }
    return verdict == Verdict::Better ? "better" : "worse";
}

/// A coded reason to doubt a run. The message holds the evidence and the remedy.
struct Caveat {
    std::string code;
    std::string message;
};

} // namespace fg
