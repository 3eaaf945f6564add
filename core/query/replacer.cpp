#include "core/query/replacer.h"

#include "core/measure/text.h"

#include <algorithm>
#include <clocale>
#include <cwctype>

namespace fg {
namespace {

/// A byte that is no part of a character becomes a question mark.
std::u32string decoded(std::string_view text)
{
    std::u32string letters;
    while (!text.empty()) {
        const std::size_t length = characterLength(text);
        char32_t letter = static_cast<unsigned char>(text.front()) & (length > 1 ? 0x7fU >> length : 0x7fU);
        for (std::size_t at = 1; at < length; ++at) {
            letter = (letter << 6U) | (static_cast<unsigned char>(text[at]) & 0x3fU);
        }
        letters += length == 0 ? U'?' : letter;
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return letters;
}

std::string encoded(std::u32string_view letters)
{
    std::string text;
    for (const char32_t letter : letters) {
        const unsigned more = (letter >= 0x80 ? 1U : 0U) + (letter >= 0x800 ? 1U : 0U) + (letter >= 0x10000 ? 1U : 0U);
        text += static_cast<char>(more == 0 ? letter : (0xff80U >> more) | (letter >> (6 * more)));
        for (unsigned left = more; left > 0; --left) {
            text += static_cast<char>(0x80U | ((letter >> (6 * (left - 1))) & 0x3fU));
        }
    }
    return text;
}

/// The program's own locale may be "C", which knows only ASCII.
locale_t unicode()
{
    static const locale_t locale = [] {
        const locale_t wide = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        return wide != nullptr ? wide : newlocale(LC_CTYPE_MASK, "C", nullptr);
    }();
    return locale;
}

std::u32string lowered(std::u32string letters)
{
    for (char32_t& letter : letters) {
        // By way of the capital, so that both Greek sigmas come out alike.
        letter = towlower_l(towupper_l(letter, unicode()), unicode());
    }
    return letters;
}

bool isDigit(char32_t letter)
{
    return letter >= '0' && letter <= '9';
}

bool isSmall(char32_t letter)
{
    return iswlower_l(letter, unicode()) != 0;
}

bool hasCase(char32_t letter)
{
    return isSmall(letter) || iswupper_l(letter, unicode()) != 0;
}

/// Scripts without capitals seldom have spaces either, so any place is a border in them. So is a change between
/// letters and digits, and a capital within a word.
bool isBorder(std::u32string_view text, std::size_t place)
{
    if (place == 0 || place >= text.size()) {
        return true;
    }
    const char32_t before = text[place - 1];
    const char32_t after = text[place];
    const bool withinWord = hasCase(before) && hasCase(after) && (!isSmall(before) || isSmall(after));
    return !withinWord && (!isDigit(before) || !isDigit(after));
}

} // namespace

std::string folded(std::string_view text)
{
    return encoded(lowered(decoded(text)));
}

std::vector<std::string> wordsIn(std::string_view text)
{
    std::u32string letters = lowered(decoded(text));
    std::ranges::replace_if(letters, [](char32_t letter) { return iswalnum_l(letter, unicode()) == 0; }, U' ');
    const std::string spaced = encoded(letters);
    std::vector<std::string> words;
    for (const std::string_view word : split(spaced, ' ')) {
        if (!word.empty()) {
            words.emplace_back(word);
        }
    }
    return words;
}

void Replacer::add(std::string_view name, std::string_view with)
{
    if (!name.empty()) {
        names_.try_emplace(lowered(decoded(name)), decoded(with));
    }
}

void Replacer::keep(std::string_view name)
{
    add(name, "");
}

void Replacer::addStem(std::string_view stem, std::string_view with)
{
    add(stem, with);
    stems_.try_emplace(lowered(decoded(stem)), decoded(with));
}

Replacer::Match Replacer::matchAt(std::u32string_view text, std::u32string_view lower, std::size_t at) const
{
    const std::u32string_view rest = lower.substr(at);
    Match match;
    // What `rest` starts with sorts between its first letter and itself, the longest last.
    for (auto each = names_.lower_bound(rest.substr(0, 1)), end = names_.upper_bound(rest); each != end; ++each) {
        const auto& [name, with] = *each;
        if (rest.starts_with(name) && isBorder(text, at + name.size())) {
            match = {name.size(), with.empty() ? text.substr(at, name.size()) : with};
        }
    }
    std::size_t length = 1;
    while (!isBorder(text, at + length)) {
        ++length;
    }
    for (const auto& [stem, with] : stems_) {
        if (const auto word = rest.substr(0, length);
            match.length == 0 && (word.starts_with(stem) || word.ends_with(stem))) {
            match = {length, with};
        }
    }
    return match.length > 0 ? match : Match{length, text.substr(at, length)};
}

std::string Replacer::operator()(std::string_view text) const
{
    if (names_.empty()) {
        return std::string(text);
    }
    const std::u32string letters = decoded(text);
    const std::u32string lower = lowered(letters);
    std::u32string result;
    for (std::size_t at = 0; at < letters.size();) {
        const Match match = matchAt(letters, lower, at);
        result += match.with;
        at += match.length;
    }
    return encoded(result);
}

} // namespace fg
