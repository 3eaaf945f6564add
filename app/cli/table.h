#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fg {

/// Text in aligned columns. A heading that starts with '>' makes its column flush right. Empty columns are left out.
class Table {
public:
    explicit Table(std::vector<std::string> headings);

    void add(std::vector<std::string> row);
    [[nodiscard]] std::string text(std::string_view indent = "") const;

private:
    std::vector<bool> flushRight_;
    std::vector<std::vector<std::string>> rows_;
};

/// How many columns of a terminal the text takes.
std::size_t displayWidth(std::string_view text);

} // namespace fg
