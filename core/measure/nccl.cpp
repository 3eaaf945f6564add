#include "core/measure/nccl.h"

#include "core/measure/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace fg {
namespace {

constexpr std::size_t longestLine = 1024;
/// No collective takes an hour or moves a petabyte a second. Keeping under that keeps their product in range.
constexpr double mostMicroseconds = 3.6e9;
constexpr double mostGigabytesPerSecond = 1e6;

std::vector<std::string_view> wordsOf(std::string_view line)
{
    std::vector<std::string_view> words = split(trim(line), ' ');
    std::erase(words, "");
    return words;
}

template <class Whole>
std::optional<Whole> wholeIn(std::string_view word)
{
    Whole value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    return error == std::errc{} && end == word.end() ? std::optional(value) : std::nullopt;
}

/// "2410.0", or "1.2e+07" for what overflows its column. The library's parser would add much to the static agent.
std::optional<double> decimalIn(std::string_view word)
{
    int exponent = 0;
    if (const std::size_t mark = word.find("e+"); mark != std::string_view::npos) {
        const std::optional<std::uint8_t> power = wholeIn<std::uint8_t>(word.substr(mark + 2));
        if (!power) {
            return std::nullopt;
        }
        exponent = *power;
        word = word.substr(0, mark);
    }
    std::string digits(word);
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        exponent -= static_cast<int>(digits.size() - point);
    }
    const std::optional<std::uint64_t> whole = wholeIn<std::uint64_t>(digits);
    if (!whole) {
        return std::nullopt;
    }
    double scale = 1;
    for (int step = 0; step < std::abs(exponent); ++step) {
        scale *= 10;
    }
    return exponent < 0 ? static_cast<double>(*whole) / scale : static_cast<double>(*whole) * scale;
}

} // namespace

void NcclOutput::add(std::string_view piece)
{
    for (const char letter : piece) {
        if (letter == '\n') {
            readLine(line_);
            line_.clear();
        } else if (line_.size() < longestLine) {
            line_ += letter;
        }
    }
}

void NcclOutput::readLine(std::string_view line)
{
    if (const std::size_t mark = line.find('#'); mark != std::string_view::npos) {
        const std::vector<std::string_view> names = wordsOf(line.substr(mark + 1));
        const auto bus = static_cast<std::size_t>(std::ranges::find(names, "busbw") - names.begin());
        if (bus > 2 && bus < names.size() && names.front() == "size" && names[bus - 2].ends_with("time")) {
            tag_ = line.substr(0, mark);
            columns_ = names.size();
            timeColumn_ = bus - 2;
        }
        return;
    }
    if (columns_ == 0 || !line.starts_with(tag_)) {
        return;
    }
    const std::vector<std::string_view> cells = wordsOf(line.substr(tag_.size()));
    if (cells.size() < columns_) {
        return;
    }
    const std::optional<std::uint64_t> size = wholeIn<std::uint64_t>(cells.front());
    const std::optional<double> time = decimalIn(cells[timeColumn_]);
    const std::optional<double> bus = decimalIn(cells[timeColumn_ + 2]);
    if (!size || !time || !bus || *time > mostMicroseconds || *bus > mostGigabytesPerSecond) {
        return;
    }
    ++rows_;
    if (!largest_ || *size > largest_->size.count) {
        largest_ = NcclRow{Bytes{*size}, Duration(std::llround(*time * 1e3)), *bus * 1e9};
    }
}

} // namespace fg
