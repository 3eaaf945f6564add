#include "core/exchange/comments.h"

#include "core/measure/text.h"

namespace fg {

void addComment(std::vector<std::string>& lines, std::string_view text, std::string_view lead)
{
    constexpr std::size_t width = 100;
    const std::string safe = replaceAll(printable(text, 40'000), "\n", " ");
    std::string line;
    for (const std::string_view word : split(safe, ' ')) {
        if (!line.empty() && lead.size() + line.size() + word.size() >= width) {
            lines.push_back(std::string(lead) + line);
            // Under a lead that is indented, a line that goes on is told from the next item.
            line = lead.ends_with("  ") ? " " : "";
        }
        line.append(line.empty() ? "" : " ").append(word);
    }
    lines.push_back(std::string(lead) + line);
}

} // namespace fg
