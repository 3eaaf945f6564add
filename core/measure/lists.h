#pragma once

#include "core/measure/text.h"

namespace fg {

/// "a", "a and b", "a, b and c".
inline std::string listText(std::span<const std::string> items, std::string_view last = "and")
{
    if (items.size() < 2) {
        return join(items, "");
    }
    return join(items.first(items.size() - 1), ", ").append(" ").append(last).append(" ").append(items.back());
}

/// Those that are not empty.
inline std::string joinedIfAny(std::vector<std::string> parts, std::string_view separator)
{
    std::erase(parts, "");
    return join(parts, separator);
}

} // namespace fg
