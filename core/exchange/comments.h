#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fg {

/// Adds anyone's text as lines that each start with `lead`, so that in a plan or a job file it can be nothing but a
/// comment.
void addComment(std::vector<std::string>& lines, std::string_view text, std::string_view lead = "# ");

} // namespace fg
