#include "core/measure/base64.h"

namespace fg {

std::string base64(std::string_view bytes)
{
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view three = bytes.substr(at, 3);
        unsigned bits = 0;
        for (std::size_t index = 0; index < three.size(); ++index) {
            bits |= static_cast<unsigned>(static_cast<unsigned char>(three[index])) << (16 - (8 * index));
        }
        for (std::size_t index = 0; index < 4; ++index) {
            text.push_back(index <= three.size() ? base64Alphabet[(bits >> (18 - (6 * index))) & 63U] : '=');
        }
    }
    return text;
}

} // namespace fg
