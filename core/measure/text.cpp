#include "core/measure/text.h"

#include <algorithm>
#include <utility>

namespace fg {
namespace {

bool isControl(std::string_view character)
{
    const auto lead = static_cast<unsigned char>(character[0]);
    return (lead < 0x20 && lead != '\n') || lead == 0x7f ||
           (lead == 0xc2 && static_cast<unsigned char>(character[1]) < 0xa0);
}

/// The share of letters that two words have in common, in order. A count of edits would favour short words: by that,
/// "iodepth" is nearer to "rate" than to "queue_depth".
double likeness(std::string_view one, std::string_view other)
{
    std::vector<std::size_t> shared(other.size() + 1);
    for (const char letter : one) {
        std::size_t diagonal = 0;
        for (std::size_t at = 1; at < shared.size(); ++at) {
            const std::size_t best = letter == other[at - 1] ? diagonal + 1 : std::max(shared[at], shared[at - 1]);
            diagonal = std::exchange(shared[at], best);
        }
    }
    return static_cast<double>(2 * shared.back()) / static_cast<double>(one.size() + other.size());
}

} // namespace

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

std::string_view trim(std::string_view text)
{
    constexpr std::string_view spaces = " \t\r\n";
    const std::size_t first = text.find_first_not_of(spaces);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (std::size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        parts.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator)
{
    std::string joined;
    for (const std::string& part : parts) {
        joined.append(&part == parts.data() ? "" : separator).append(part);
    }
    return joined;
}

std::string plural(std::size_t count, std::string_view noun)
{
    if (count != 1 && noun.ends_with("ry")) {
        return std::to_string(count).append(" ").append(noun.substr(0, noun.size() - 1)).append("ies");
    }
    return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

std::size_t characterLength(std::string_view text)
{
    const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
    const unsigned lead = byte(0);
    if (lead < 0x80) {
        return text.empty() ? 0 : 1;
    }
    if (lead < 0xc2 || lead > 0xf4) {
        return 0;
    }
    const bool overlong = (lead == 0xe0 && byte(1) < 0xa0) || (lead == 0xf0 && byte(1) < 0x90);
    const bool outOfRange = (lead == 0xed && byte(1) > 0x9f) || (lead == 0xf4 && byte(1) > 0x8f);
    const std::size_t length = 2U + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
    for (std::size_t at = 1; at < length; ++at) {
        if ((byte(at) & 0xc0U) != 0x80) {
            return 0;
        }
    }
    return overlong || outOfRange ? 0 : length;
}

bool isUtf8(std::string_view text)
{
    while (!text.empty() && characterLength(text) != 0) {
        text.remove_prefix(characterLength(text));
    }
    return text.empty();
}

std::string printable(std::string_view text, std::size_t limit)
{
    std::string safe;
    for (std::size_t count = 0; !text.empty(); ++count) {
        if (count + 1 == limit && text.size() > characterLength(text)) {
            return safe.append("…");
        }
        const std::size_t length = characterLength(text);
        const std::string_view character = text.substr(0, length);
        safe.append(length == 0 || isControl(character) ? "?" : character);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return safe;
}

std::string quote(std::string_view text)
{
    return '"' + replaceAll(printable(text, 80), "\n", " ") + '"';
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> known)
{
    const std::string lower = lowerCase(word.substr(0, 64));
    return *std::ranges::max_element(known, {}, [&](std::string_view name) { return likeness(lower, name); });
}

} // namespace fg
