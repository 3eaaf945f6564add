#include "core/exchange/tools/claim_numbers.h"

#include "core/exchange/tools/claim_words.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace fg::tools {
namespace {

constexpr std::string_view digits = "0123456789";

std::string_view withoutHedge(std::string_view text)
{
    for (const std::string_view hedge :
         split("up to,over,under,about,approx.,approx,ca.,bis zu,max.,max,sub-,<=,>=,<,>,~,≈,≤,≥", ',')) {
        if (lowerCase(text.substr(0, hedge.size())) == hedge) {
            text = trim(text.substr(hedge.size()));
        }
    }
    return trim(text.substr(0, text.find_last_not_of("+*") + 1));
}

/// The mark that a number shows to be the decimal one, by using it so or by grouping with the other; or 0.
char decimalMarkShownBy(std::string_view text)
{
    const std::size_t start = std::min(text.find_first_of(digits), text.size());
    std::string_view figure = text.substr(start, text.find_first_not_of("0123456789.,", start) - start);
    figure = figure.substr(0, figure.find_last_of(digits) + 1);
    const std::size_t last = figure.find_last_of(".,");
    try {
        requireNoLoneMark(figure);
    } catch (const BadInput&) {
        return 0;
    }
    if (last == std::string_view::npos) {
        return 0;
    }
    const char other = figure[last] == ',' ? '.' : ',';
    return figure.find(figure[last]) == last ? figure[last] : other;
}

[[noreturn]] void refuseBare(const ClaimCell& cell, std::string_view example)
{
    throw BadInput(fmt::format("{} has no unit. Put one in the cell or in its heading, like {}.", quote(cell.text),
                               quote(example)));
}

std::string speltIops(const ClaimCell& cell, const WrittenNumber& number)
{
    std::string word = lowerCase(replaceAll(number.after, " ", ""));
    for (const std::string_view ending : {"iops", "io/s", "ops/s", "/s"}) {
        word.resize(word.size() - (word.ends_with(ending) ? ending.size() : 0));
    }
    const std::optional<double> own = magnitudeOf(word);
    const double headings = *magnitudeOf(cell.heading.unit);
    if (!own) {
        throw Misspelt(fmt::format("{} is not a number of operations per second", quote(cell.text)), "1200000");
    }
    if (*own != 1 && headings != 1 && *own != headings) {
        throw BadInput(fmt::format("{} has another magnitude than its heading. Keep one of them.", quote(cell.text)));
    }
    return fmt::format("{:.0f}", plausible(number.value * (number.after.empty() ? headings : *own), cell.text));
}

std::string speltRate(const ClaimCell& cell, const WrittenNumber& number)
{
    const std::string unit = replaceAll(number.after.empty() ? cell.heading.unit : number.after, " ", "");
    if (unit.empty()) {
        refuseBare(cell, cell.heading.key == "link" ? "200 Gbit/s" : "40 GB/s");
    }
    // A link is sold by the bit, but a heading in small letters may mean either.
    if (cell.heading.key == "throughput" && unit == lowerCase(unit) && !has(unit, "i") && !has(unit, "byte")) {
        throw BadInput(fmt::format(R"({} could be bytes or bits. Write it like "GB/s" or "Gbit/s".)", quote(unit)));
    }
    return spellNumber(number.value) + unit;
}

std::string speltWithUnit(const ClaimCell& cell, const WrittenNumber& number)
{
    const std::string& key = cell.heading.key;
    if (key == "iops") {
        return speltIops(cell, number);
    }
    if (key == "throughput" || key == "link") {
        return speltRate(cell, number);
    }
    std::string unit = number.after.empty() ? cell.heading.unit : number.after;
    if (key == "latency") {
        if (unit.empty()) {
            refuseBare(cell, "200 us");
        }
        unit = timeUnitOf(unit).empty() ? unit : timeUnitOf(unit);
    } else if (key == "block_size" && unit.empty()) {
        if (std::fmod(number.value, 512) != 0) {
            refuseBare(cell, "4 KiB");
        }
        unit = "B";
    } else if (isAmong(lowerCase(unit), "clients,client,hosts,nodes,threads,jobs,workers,links,ports")) {
        unit.clear();
    }
    return spellNumber(number.value) + unit;
}

} // namespace

ClaimNumbers::ClaimNumbers(const std::vector<ClaimRecord>& records)
{
    std::set<char> shown;
    for (const ClaimRecord& record : records) {
        for (const ClaimCell& cell : record) {
            if (cell.heading.isFigure()) {
                shown.insert(decimalMarkShownBy(cell.text));
            }
        }
    }
    shown.erase(0);
    decimalMark_ = shown.size() == 1 ? *shown.begin() : '\0';
}

WrittenNumber ClaimNumbers::numberIn(std::string_view text, bool isWhole) const
{
    const std::string_view figure = text.substr(0, text.find_last_of(digits) + 1);
    LoneMark mark = LoneMark::Refuse;
    if (decimalMark_ != 0 && figure.find(decimalMark_) != std::string_view::npos) {
        // Three decimals of what is whole would be as strange as a second kind of mark.
        mark = isWhole ? LoneMark::Refuse : LoneMark::Decimals;
    } else if (decimalMark_ != 0 || isWhole) {
        mark = LoneMark::Thousands;
    }
    return splitWritten(text, "1250 or 2.5", mark);
}

std::string ClaimNumbers::spelt(const ClaimCell& cell) const
{
    const std::string& key = cell.heading.key;
    const std::string_view text = withoutHedge(cell.text);
    const std::string ending = lowerCase(trim(text.substr(text.find_last_of(digits) + 1)));
    const bool isCount = isAmong(key, "queue_depth,workers,clients,links");
    const bool isWhole = isCount || (key == "iops" && cell.heading.unit.empty() && isAmong(ending, ",iops"));
    const WrittenNumber number = numberIn(text, isWhole);
    if (!number.before.empty() && (key != "queue_depth" || lowerCase(number.before) != "qd")) {
        throw Misspelt(fmt::format("{} does not start with a number", quote(cell.text)), "1250 or 2.5");
    }
    std::string written = speltWithUnit(cell, number);
    const double value = claimValue(key, written);
    if (key != "read_percent") {
        return written;
    }
    // A spreadsheet saves 70% as 0.7 unless the cell is formatted.
    if (number.after.empty()) {
        claimValue(key, spellNumber(number.value));
    }
    return fmt::format("{}%", cell.heading.leadsWithWrites ? 100 - value : value);
}

bool isHedged(std::string_view cell)
{
    return withoutHedge(cell) != cell;
}

double claimValue(std::string_view key, std::string_view text)
{
    const Term claim{.table = "claim"};
    return parseTermValue(claim, *termKey(claim, key), text);
}

} // namespace fg::tools
