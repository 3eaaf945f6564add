#include "core/measure/decoding.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace fg {
namespace {

using namespace std::string_view_literals;

struct Replacement {
    std::string_view from;
    std::string_view to;
};

// The byte order mark is dropped wherever it is, since files that were joined have one in the middle.
constexpr auto replacements = std::to_array<Replacement>({
    {"\r\r\n", "\n"},
    {"\r\n", "\n"},
    {"\r", "\n"},
    {"\ufeff", ""},
    {"\u200b", ""},
    {"\u00a0", " "},
    {"\u202f", " "},
    {"\u2009", " "},
    {"\u3000", " "},
});

void* openConverter(Charset from)
{
    constexpr std::array names{"UTF-8", "UTF-16LE", "UTF-16BE", "WINDOWS-1252"};
    const char* name = names.at(static_cast<std::size_t>(from));
    void* const opened = iconv_open("UTF-8", name);
    if (reinterpret_cast<std::intptr_t>(opened) == -1) {
        throw Error(std::string("the file is in ").append(name).append(", which this system cannot convert."));
    }
    return opened;
}

/// Of the code that `text` starts with, by ECMA-48. None takes a line end with it.
std::size_t escapeLength(std::string_view text)
{
    const auto within = [&](std::size_t at, char low, char high) {
        return at < text.size() && text[at] >= low && text[at] <= high;
    };
    if (text.starts_with("\x1b]")) {
        const std::size_t end = std::min(text.find_first_of("\a\x1b\r\n", 2), text.size());
        return within(end, '\a', '\a') ? end + 1 : end;
    }
    const bool hasParameters = text.starts_with("\x1b[");
    std::size_t end = hasParameters ? 2 : 1;
    while (within(end, ' ', hasParameters ? '?' : '/')) {
        ++end;
    }
    return within(end, '0', '~') ? end + 1 : end;
}

} // namespace

Charset charsetOf(std::string_view bytes)
{
    // Our texts start with an ASCII character, so a zero beside it gives UTF-16 away even without the mark.
    const bool twoBytes = bytes.size() >= 2;
    if (bytes.starts_with("\xff\xfe"sv) || (twoBytes && bytes[0] != 0 && bytes[1] == 0)) {
        return Charset::Utf16Le;
    }
    if (bytes.starts_with("\xfe\xff"sv) || (twoBytes && bytes[0] == 0 && bytes[1] != 0)) {
        return Charset::Utf16Be;
    }
    return Charset::Utf8;
}

Utf8Converter::Utf8Converter(Charset from) : converter_(openConverter(from), iconv_close) {}

std::string_view Utf8Converter::convert(std::string_view bytes, std::string& utf8)
{
    std::array<char, 16384> block{};
    // iconv does not write through it.
    char* in = const_cast<char*>(bytes.begin());
    std::size_t inLeft = bytes.size();
    for (bool more = true; more && inLeft > 0;) {
        char* out = block.data();
        std::size_t outLeft = block.size();
        more = iconv(converter_.get(), &in, &inLeft, &out, &outLeft) == static_cast<std::size_t>(-1) && errno == E2BIG;
        utf8.append(block.data(), block.size() - outLeft);
    }
    return bytes.substr(bytes.size() - inLeft);
}

bool isAscii(std::string_view bytes)
{
    std::uint64_t seen = 0;
    std::uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.begin(), sizeof word);
        seen |= word;
    }
    for (const char byte : bytes) {
        seen |= static_cast<unsigned char>(byte);
    }
    return (seen & 0x8080808080808080U) == 0;
}

std::string asUtf8(std::string bytes)
{
    if (isAscii(bytes) || isUtf8(bytes)) {
        return bytes;
    }
    Utf8Converter converter(Charset::Windows1252);
    std::string utf8;
    std::string_view rest = bytes;
    if (rest.starts_with("\ufeff")) {
        rest.remove_prefix(3);
    }
    // Five of its bytes stand for nothing.
    for (rest = converter.convert(rest, utf8); !rest.empty(); rest = converter.convert(rest.substr(1), utf8)) {
        utf8.push_back('?');
    }
    return utf8;
}

std::string withPlainSpacing(std::string utf8)
{
    for (const auto& [from, to] : replacements) {
        if (utf8.find(from) != std::string::npos) {
            utf8 = replaceAll(utf8, from, to);
        }
    }
    if (utf8.ends_with('\x1a')) { // Windows' `copy a+b` ends its output with Ctrl-Z.
        utf8.pop_back();
    }
    return utf8;
}

std::string withoutEscapeCodes(std::string_view text)
{
    std::string plain;
    for (std::size_t at = text.find('\x1b'); at != std::string_view::npos; at = text.find('\x1b')) {
        plain.append(text.substr(0, at));
        text.remove_prefix(at + escapeLength(text.substr(at)));
    }
    return plain.append(text);
}

} // namespace fg
