#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fg {

/// The body of an HTTP answer, or none while more of it must come. `hasEnded` says that no more will. Throws Error for
/// any status but 200, and for what is no HTTP or was cut short.
std::optional<std::string> bodyOfAnswer(std::string_view answer, bool hasEnded);

/// Throws Error, with the next step, unless `status` is "200".
void requireHttpSuccess(std::string_view status);

} // namespace fg
