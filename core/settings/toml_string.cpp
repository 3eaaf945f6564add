#include "core/settings/toml_string.h"

#include <fmt/core.h>

namespace fg {

std::string tomlString(std::string_view text)
{
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '\n') {
            quoted += "\\n";
        } else if (static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f) {
            quoted += fmt::format("\\u{:04X}", static_cast<int>(letter));
        } else {
            quoted.append(letter == '"' || letter == '\\' ? "\\" : "").push_back(letter);
        }
    }
    return quoted + '"';
}

} // namespace fg
