#pragma once

#include <cstddef>
#include <type_traits>

namespace fg::checks {

/// Whether a call may pass our type where NVIDIA's is declared. A type of our own is so only once it has been paired.
template <typename Ours, typename Theirs>
inline constexpr bool same = std::is_same_v<Ours, Theirs>;

template <typename Ours, typename Theirs>
    requires std::is_enum_v<Theirs>
inline constexpr bool same<Ours, Theirs> = std::is_same_v<Ours, std::underlying_type_t<Theirs>>;

template <typename Ours, typename Theirs>
inline constexpr bool same<Ours*, Theirs*> =
    std::is_const_v<Ours> == std::is_const_v<Theirs> && same<std::remove_const_t<Ours>, std::remove_const_t<Theirs>>;

template <typename OurResult, typename... Ours, typename TheirResult, typename... Theirs>
    requires(sizeof...(Ours) == sizeof...(Theirs))
inline constexpr bool same<OurResult(Ours...), TheirResult(Theirs...)> =
    same<OurResult, TheirResult> && (same<Ours, Theirs> && ...);

} // namespace fg::checks

// NOLINTBEGIN(bugprone-macro-parentheses)
/// Pairs types that are only ever pointed at.
#define FG_SAME_HANDLE(Ours, Theirs)                                                                                   \
    template <>                                                                                                        \
    inline constexpr bool fg::checks::same<Ours, Theirs> = true;

/// Pairs structs, if they are of one size and alignment. Their fields need FG_SAME_FIELD.
#define FG_SAME_STRUCT(Ours, Theirs)                                                                                   \
    static_assert(sizeof(Ours) == sizeof(Theirs) && alignof(Ours) == alignof(Theirs));                                 \
    FG_SAME_HANDLE(Ours, Theirs)

#define FG_SAME_FIELD(Ours, ours, Theirs, theirs)                                                                      \
    static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs) && sizeof(Ours::ours) == sizeof(Theirs::theirs));
// NOLINTEND(bugprone-macro-parentheses)
