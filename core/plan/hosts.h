#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fg {

/// The hosts that a text such as "gpu[01-08]" or "a,r[1-2]n[1-3,7]" stands for, in its order. Each is safe to give to
/// ssh and to use as a file name. Throws BadInput, before expanding anything if they are more than `mostNodes`.
std::vector<std::string> expandHosts(std::string_view text);

/// "gpu01" for "alice@gpu01".
std::string_view withoutUser(std::string_view host);

} // namespace fg
