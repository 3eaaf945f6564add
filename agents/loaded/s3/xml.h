#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fg {

struct XmlElement {
    /// Without the prefix of a namespace.
    std::string name;
    std::string text;
    std::vector<XmlElement> children;

    /// Of the first child of that name. Empty if there is none.
    [[nodiscard]] std::string_view textOf(std::string_view child) const;
};

/// As much of XML as S3 speaks: attributes are skipped, and there are no document types or entities of its own. None
/// if it is damaged or cut short, deeper than 16 or has more than 100,000 elements.
std::optional<XmlElement> parseXml(std::string_view text);

/// For between tags.
std::string asXmlText(std::string_view text);

/// None unless all of it is a number.
std::optional<std::uint64_t> wholeNumberIn(std::string_view text, int base = 10);

} // namespace fg
