#include "core/exchange/fio/text_fields.h"

#include "core/measure/text.h"

#include <charconv>
#include <cmath>

namespace fg {

std::optional<std::string_view> textAfter(std::string_view text, std::string_view mark)
{
    const std::size_t at = text.find(mark);
    return at == std::string_view::npos ? std::nullopt : std::optional(text.substr(at + mark.size()));
}

std::string_view textBefore(std::string_view text, std::string_view mark)
{
    return text.substr(0, text.find(mark));
}

std::string_view lastWord(std::string_view text)
{
    text = trim(text);
    return text.substr(text.find_last_of(" \t|>") + 1);
}

std::optional<std::uint64_t> wholeNumberAt(std::string_view text)
{
    text = trim(text);
    std::uint64_t value = 0;
    return std::from_chars(text.begin(), text.end(), value).ec == std::errc() ? std::optional(value) : std::nullopt;
}

double FioAmount::carried(std::optional<double> other) const
{
    const bool wasLost = endsInPointZero && other && std::abs(value + scale - *other) < 0.25 * scale;
    return wasLost ? value + scale : value;
}

std::optional<FioAmount> amountAt(std::string_view text, double base)
{
    text = trim(text);
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
    if (error != std::errc() || !std::isfinite(number) || number < 0) {
        return std::nullopt;
    }
    const std::string_view digits(text.begin(), end);
    std::string_view unit(end, text.end());
    double scale = 1;
    // "msec" is no prefix, and only "k" is ever in lower case.
    const std::size_t power =
        unit.empty() ? std::string_view::npos : std::string_view("KMGTP").find(unit[0] == 'k' ? 'K' : unit[0]);
    if (power != std::string_view::npos) {
        const bool isBinary = unit.substr(1).starts_with('i');
        scale = std::pow(isBinary ? 1024 : base, static_cast<double>(power + 1));
        unit.remove_prefix(isBinary ? 2 : 1);
    }
    scale /= trim(unit).starts_with("bit") ? 8 : 1;
    if (number * scale >= 0x1p62) {
        return std::nullopt;
    }
    return FioAmount{number * scale, scale, digits.ends_with(".0") || digits.ends_with(".00")};
}

std::optional<double> valueAfter(std::string_view text, std::string_view mark, double base)
{
    const std::optional<FioAmount> amount = amountAt(textAfter(text, mark).value_or(""), base);
    return amount ? std::optional(amount->value) : std::nullopt;
}

} // namespace fg
