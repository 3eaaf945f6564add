#pragma once

#include <string>
#include <string_view>

namespace fg {

/// Adaptive Rice coding of what each byte differs by from the running mean. Neighbouring buckets of a histogram hold
/// like counts, but those of its bulk and of its tail are far apart, which zstd's one table of codes cannot follow.
std::string riceEncode(std::string_view bytes);
/// Throws Error for a code that is cut short, or that stands for more than `longest` bytes.
std::string riceDecode(std::string_view code, std::size_t longest);

} // namespace fg
