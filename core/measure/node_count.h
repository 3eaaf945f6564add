#pragma once

#include "core/measure/text.h"

#include <charconv>
#include <optional>

namespace fg {

/// Of a scale that is a number of nodes: "16" or "16 nodes".
inline std::optional<std::size_t> nodeCountIn(std::string_view scale)
{
    scale = trim(scale);
    std::size_t count = 0;
    const char* end = std::from_chars(scale.data(), scale.data() + scale.size(), count).ptr;
    const std::string rest = lowerCase(trim(scale.substr(static_cast<std::size_t>(end - scale.data()))));
    return count > 0 && (rest.empty() || rest == "node" || rest == "nodes") ? std::optional(count) : std::nullopt;
}

} // namespace fg
