#pragma once

#include "core/terms/term.h"

namespace fg {

/// As the key's type reads it, for a value that ends in the unit which the key implies: "5" for "5 years", "$2.50" for
/// "$2.50/h", and "400Gb/s" for a link's "400G". Any other text stays as it is.
std::string withoutOwnUnit(const TermKey& key, std::string_view text);

} // namespace fg
