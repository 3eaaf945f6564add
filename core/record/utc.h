#pragma once

#include <array>
#include <ctime>
#include <string>

namespace fg {

/// As runs and notes are stamped: "2026-01-02T03:04:05Z".
inline std::string utcText(std::time_t time)
{
    std::tm parts{};
    gmtime_r(&time, &parts);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", &parts)};
}

} // namespace fg
