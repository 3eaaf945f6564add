#pragma once

#include "core/measure/error.h"

#include <fmt/core.h>

namespace fg::test {

/// A page of the manual, with `part` between the marks of that name.
inline std::string withGenerated(std::string text, std::string_view name, const std::string& part)
{
    const std::string opening = fmt::format("<!-- generated: {} -->\n", name);
    const std::size_t start = text.find(opening);
    const std::size_t end = text.find("<!-- end -->", start);
    if (end == std::string::npos) {
        throw Error("the page has lost the marks around its " + std::string(name));
    }
    return text.replace(start + opening.size(), end - start - opening.size(), part + "\n");
}

} // namespace fg::test
