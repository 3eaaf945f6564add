#pragma once

#include "core/settings/toml_string.h"

#include <algorithm>

namespace fg {

/// A setting's value as TOML: a number or a switch as it is, and all else in quotes.
inline std::string literalOf(const std::string& value)
{
    const bool number = !value.empty() && std::ranges::count(value, '.') < 2 &&
                        value.find_first_not_of("0123456789.") == std::string::npos;
    return number || value == "true" || value == "false" ? value : tomlString(value);
}

} // namespace fg
