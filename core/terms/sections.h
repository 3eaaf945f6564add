#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fg {

struct SectionName {
    std::string_view name;
    std::string_view title;
    /// False for those without which a report would mislead.
    bool optional = true;
};
/// In their order.
std::vector<SectionName> reportSections();

/// The names in a list such as "Cost, growth", as the sections spell them. Throws BadInput for one that no section has,
/// or that cannot be left out.
std::vector<std::string> sectionsToLeaveOut(std::string_view list);

} // namespace fg
