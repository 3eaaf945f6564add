// Debian ships no static fmt for the agent, and header-only use would compile all of fmt in every file.
// So fmt's own out-of-line code is compiled once, here.
#define FMT_STATIC_THOUSANDS_SEPARATOR ',' // Nothing is formatted by locale, and locales would add 300 kB to the agent.
#include <fmt/format-inl.h>

namespace fmt::detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);

} // namespace fmt::detail
