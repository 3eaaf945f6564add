#include "core/exchange/tools/claim_words.h"

#include "core/exchange/tools/reading.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace fg::tools {
namespace {

bool isSmall(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

/// With blanks between its words, also those of "BlockSize", and around "/" and "%".
std::string spacedOut(std::string_view text)
{
    std::string plain = replaceAll(replaceAll(text.substr(0, 500), "I/O", "IO"), "i/o", "io");
    for (const std::string_view blank : {"\u00a0", "（", "）"}) {
        plain = replaceAll(plain, blank, " ");
    }
    std::string spaced;
    for (std::size_t at = 0; at < plain.size(); ++at) {
        const char letter = plain[at];
        const bool beforeDigit = at + 1 < plain.size() && figureIn(plain.substr(at + 1, 1));
        if (letter == '/' || letter == ':' || letter == '%') {
            spaced += letter == '%' ? " % " : " / ";
        } else if (has("_-()[]{},;*@=#?'\"", std::string_view(&letter, 1)) || (letter == '.' && !beforeDigit)) {
            spaced += ' ';
        } else {
            const bool startsWord =
                letter >= 'A' && letter <= 'Z' && at > 1 && isSmall(plain[at - 1]) && isSmall(plain[at - 2]);
            spaced.append(startsWord ? 1 : 0, ' ').append(1, letter);
        }
    }
    return spaced;
}

/// The place of the direction that the percentage at `at` is of: "70% read", "write 30%" or "read: 70%, write: 30%".
std::optional<std::size_t> directionOfPercentage(const ClaimWords& words, std::size_t at)
{
    // "99% read latency" is a percentile.
    if (words.at(at).starts_with('9') && words.says("latency,latencies,lat,clat,latenz,latence,response,ns,us,µs,ms")) {
        return std::nullopt;
    }
    const auto isDirection = [&](std::size_t place) {
        return isAmong(words.at(place), readWords) || isAmong(words.at(place), writeWords);
    };
    const std::size_t before = at > 1 && words.at(at - 1) == "/" ? 2 : 1;
    const std::size_t next = at + (words.at(at + 2) == "/" ? 3 : 2);
    // Not in "read/write 70% read", or in "write 50% compressible".
    const bool followsFirst = at > 0 && at - before == std::min(words.find(readWords), words.find(writeWords));
    if (followsFirst && (next == words.lower.size() || isDirection(next))) {
        return at - before;
    }
    return isDirection(at + 2) ? std::optional(at + 2) : std::nullopt;
}

/// "70/30", "70R/30W", "70% read", "30% writes", or one direction alone.
std::optional<double> readPercentIn(const ClaimWords& words, bool leadsWithWrites)
{
    const std::size_t reads = words.find(readWords);
    const std::size_t writes = words.find(writeWords);
    // A cell's own words count for more than its heading's.
    const bool writesLead = words.says(readWords) && words.says(writeWords) ? writes < reads : leadsWithWrites;
    const auto share = [&](std::size_t place) {
        const std::string word = words.at(place);
        return figureIn(word.ends_with('r') || word.ends_with('w') ? word.substr(0, word.size() - 1) : word);
    };
    for (std::size_t at = 0; at < words.lower.size(); ++at) {
        const std::optional<double> first = share(at);
        const bool isPercent = words.at(at + 1) == "%";
        const std::size_t next = at + (isPercent ? 2 : 1);
        if (first && words.at(next) == "/" && *first + share(next + 1).value_or(-1) == 100) {
            const bool isOfWrites = words.at(at).ends_with('w') || (writesLead && !words.at(at).ends_with('r'));
            return isOfWrites ? 100 - *first : *first;
        }
        if (const auto place = directionOfPercentage(words, at); place && first && *first <= 100 && isPercent) {
            return isAmong(words.at(*place), readWords) ? *first : 100 - *first;
        }
    }
    if (words.says(readWords) == words.says(writeWords) || words.says("mixed,mix,mostly,heavy,intensive")) {
        return std::nullopt;
    }
    return reads < writes ? 100 : 0;
}

/// The only size in it that can be a block's.
std::string blockSizeIn(const ClaimWords& words)
{
    std::set<std::string> sizes;
    for (std::size_t at = 0; at < words.lower.size(); ++at) {
        const std::string& word = words.lower[at];
        const std::size_t digits = std::min(word.find_first_not_of("0123456789"), word.size());
        const std::uint64_t number = wholeOf(figureIn(word.substr(0, digits)).value_or(0));
        const std::string unit = word.substr(digits);
        const bool isSize =
            isAmong(unit, "k,kb,kib") || (isAmong(unit, "m,mb,mib") && number <= 64) || (unit == "b" && number >= 512);
        // "4K IOPS" is of 4 KiB, and "2M IOPS" is two million.
        const bool counts = isAmong(words.at(at + 1), "file,files,object,objects,dataset,cache") ||
                            (unit == "m" && words.at(at + 1) == "iops");
        if (isSize && !counts && number > 0 && (number & (number - 1)) == 0) {
            sizes.insert(words.written[at]);
        }
    }
    return sizes.size() == 1 ? *sizes.begin() : "";
}

} // namespace

ClaimWords::ClaimWords(std::string_view text)
{
    const std::vector<std::string> parts = wordsOf(spacedOut(text));
    for (std::size_t at = 0; at < parts.size(); ++at) {
        const std::string word = lowerCase(parts[at]);
        const std::string last = lower.empty() ? "" : lower.back();
        const bool secondIsNext = at + 1 < parts.size() && isAmong(lowerCase(parts[at + 1]), "s,sec,second");
        if (!last.empty() && isAmong(word, "/,per") && secondIsNext) {
            extend("/s");
            ++at;
        } else if (word == "s" && isAmong(last, byteUnits)) {
            extend("/s");
        } else if (figureIn(last) && (isAmong(word, byteUnits) || word == "k")) {
            extend(parts[at]);
        } else {
            written.push_back(parts[at]);
            lower.push_back(word);
        }
    }
}

std::size_t ClaimWords::find(std::string_view list) const
{
    return std::ranges::find_if(lower, [&](const std::string& word) { return isAmong(word, list); }) - lower.begin();
}

void ClaimWords::extend(const std::string& ending)
{
    written.back() += ending;
    lower.back() += lowerCase(ending);
}

SettingTexts conditionsIn(std::string_view text, bool leadsWithWrites)
{
    const ClaimWords words(text);
    SettingTexts conditions;
    const bool isRandom = words.says("random,rand,rnd,randread,randwrite,randrw,zufällig,aléatoire");
    if (isRandom != words.says("sequential,seq,seqread,seqwrite,sequenziell,sequentiell,séquentiel")) {
        conditions["pattern"] = isRandom ? "random" : "sequential";
    }
    if (const std::optional<double> reads = readPercentIn(words, leadsWithWrites)) {
        conditions["read_percent"] = fmt::format("{}%", *reads);
    }
    if (const std::string size = blockSizeIn(words); !size.empty()) {
        conditions["block_size"] = size;
    }
    for (std::size_t at = 0; at < words.lower.size(); ++at) {
        const std::string& word = words.lower[at];
        const std::string depth = isAmong(word, "qd,iodepth,depth")
                                      ? words.at(at + 1)
                                      : word.substr(word.starts_with("qd") ? 2 : word.size());
        if (const double value = figureIn(depth).value_or(0); value >= 1 && !has(depth, ".")) {
            conditions["queue_depth"] = std::to_string(wholeOf(value));
        }
    }
    return conditions;
}

std::string statisticIn(std::string_view text)
{
    const ClaimWords words(replaceAll(replaceAll(text, "99_9", "99.9"), "99,9", "99.9"));
    for (std::size_t at = 0; at < words.lower.size(); ++at) {
        std::string_view word = words.lower[at];
        const bool isMarked = word.starts_with('p') || word.ends_with("th") || words.lower.size() == 1 ||
                              isAmong(words.at(at + 1), "percentile,pct") ||
                              (words.at(at + 1) == "%" && word.starts_with('9'));
        word.remove_prefix(word.starts_with('p') ? 1 : 0);
        word.remove_suffix(word.ends_with("th") ? 2 : 0);
        if (isMarked && figureIn(word)) {
            return isAmong(word, "50,95,99,99.9,999") ? "p" + replaceAll(word, "999", "99.9") : "other";
        }
    }
    constexpr auto named = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"mean", "mean,avg,average,mittel,mittlere,mittelwert,durchschnitt,moyenne"},
        {"p50", "median"},
        {"max", "max,maximum,worst"},
        {"other", "min,minimum,best"},
    });
    const auto* const found = std::ranges::find_if(named, [&](const auto& entry) { return words.says(entry.second); });
    return found == named.end() ? "" : std::string(found->first);
}

std::string timeUnitOf(std::string_view word)
{
    constexpr auto units = std::to_array<std::string_view>({
        "ns,nsec,nanoseconds",
        "us,µs,μs,usec,usecs,µsec,μsec,microsecond,microseconds",
        "ms,msec,msecs,millisecond,milliseconds",
        "s,sec,secs,seconds",
    });
    const auto* const found =
        std::ranges::find_if(units, [&](std::string_view list) { return isAmong(lowerCase(word), list); });
    return found == units.end() ? "" : std::string(found->substr(0, found->find(',')));
}

} // namespace fg::tools
