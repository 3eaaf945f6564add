#include "core/exchange/tools/claim_record.h"

#include "core/exchange/tools/claim_words.h"
#include "core/exchange/tools/reading.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg::tools {
namespace {

bool hasDigit(std::string_view text)
{
    return text.find_first_of("0123456789") != std::string_view::npos;
}

bool isUnstated(std::string_view cell)
{
    return isAmong(lowerCase(cell),
                   "-,--,–,—,?,n/a,na,nan,n.a.,#n/a,k.a.,tbd,tba,none,null,unknown,not stated,not specified");
}

std::string oneLine(std::string_view text, std::size_t limit)
{
    return printable(replaceAll(replaceAll(text, "\n", " "), "\t", " "), limit);
}

std::string cacheIn(const ClaimCell& cell)
{
    const std::string text = lowerCase(cell.text);
    if (has(lowerCase(cell.heading.text), "direct") && isAmong(text, "yes,y,true,on,1,ja")) {
        return "direct";
    }
    if (isAmong(text, "direct,o_direct,direct io,direct i/o,direct=1,bypass,bypassed")) {
        return "direct";
    }
    if (isAmong(text, "cold,cold cache,kalt")) {
        return "cold";
    }
    return isAmong(text, "warm,warm cache,hot,cached") ? "warm" : "";
}

/// The figures of one load.
struct FigureGroup {
    SettingTexts conditions;
    SettingTexts figures;
    /// What tells it from another of the same conditions.
    std::string mark;
};

class RecordReader {
public:
    RecordReader(const SourceFile& file, const ClaimNumbers& numbers) : file_(file), numbers_(numbers) {}

    std::vector<SettingTexts> read(const ClaimRecord& record)
    {
        // A figure's meaning depends on the conditions.
        for (const bool figures : {false, true}) {
            for (const ClaimCell& cell : record) {
                if (cell.heading.isFigure() == figures && !isUnstated(cell.text)) {
                    take(cell);
                }
            }
            stated_.merge(implied_);
            stated_.merge(conditionsIn(join(names_, ", ")));
        }
        if (stated_.contains("links") && !stated_.contains("link")) {
            note("Links: " + stated_.extract("links").mapped());
        }
        addUpMix();
        joinLoneGroups();
        std::vector<SettingTexts> claims(groups_.size());
        std::ranges::transform(groups_, claims.begin(), [&](const FigureGroup& group) { return claimOf(group); });
        return claims;
    }

private:
    void take(const ClaimCell& cell)
    {
        try {
            if (cell.heading.isFigure()) {
                takeFigure(cell);
            } else if (cell.heading.isCondition()) {
                takeCondition(cell);
            } else {
                takeText(cell);
            }
        } catch (const BadInput& problem) {
            file_.refuse(cell.line, fmt::format("under {}, {}", quote(cell.heading.text), problem.what()));
        }
    }

    static void addOnce(std::vector<std::string>& list, const std::string& text)
    {
        if (std::ranges::count(list, text) == 0) {
            list.push_back(text);
        }
    }

    void note(const std::string& text) { addOnce(notes_, oneLine(text, 1000)); }
    void note(const ClaimCell& cell) { note(joinedIfAny({cell.heading.text, cell.text}, ": ")); }

    void takeText(const ClaimCell& cell)
    {
        const std::string& key = cell.heading.key;
        if (key == "name" || key == "metric") {
            addOnce(names_, oneLine(cell.text, 150));
            ownName_ = lowerCase(cell.heading.text) == "name" ? oneLine(cell.text, 300) : ownName_;
        } else if (key == "product") {
            product_ = oneLine(cell.text, 100);
        } else if (key == "source") {
            addOnce(sources_, cell.text);
        } else if (key == "note") {
            note(cell.text);
        } else if (key != "vendor") {
            note(cell);
        }
    }

    void takeCondition(const ClaimCell& cell)
    {
        const std::string& key = cell.heading.key;
        if (key == "statistic") {
            statistic_ = statisticIn(cell.text);
        } else if (key == "cache" && !cacheIn(cell).empty()) {
            stated_.emplace(key, cacheIn(cell));
        } else if (key == "link") {
            takeLink(cell);
        } else if (isAmong(key, "pattern,read_percent,conditions")) {
            takeWords(cell);
        } else if (key != "cache" && hasDigit(cell.text)) {
            stated_.emplace(key, numbers_.spelt(cell));
        } else {
            note(cell);
        }
    }

    void takeWords(const ClaimCell& cell)
    {
        const std::string& key = cell.heading.key;
        SettingTexts said = conditionsIn(cell.text, cell.heading.leadsWithWrites);
        if (key == "read_percent" && !said.contains(key) && hasDigit(cell.text)) {
            said[key] = numbers_.spelt(cell);
        }
        if (said.empty() || key == "conditions") {
            note(cell);
        }
        stated_.insert(said.extract(key));
        implied_.merge(said);
    }

    /// "8 x 200GbE". The column may as well name a kind of network.
    void takeLink(ClaimCell cell)
    {
        const ClaimCell whole = cell;
        const std::string text = replaceAll(cell.text, "×", "x");
        const std::size_t times = text.find_first_of("xX");
        const std::optional<double> links =
            times == std::string::npos ? std::nullopt : figureIn(trim(text.substr(0, times)));
        cell.text = links ? trim(text.substr(times + 1)) : text;
        try {
            stated_.emplace("link", numbers_.spelt(cell));
        } catch (const BadInput&) {
            note(whole);
            return;
        }
        if (links) {
            implied_.emplace("links", spellNumber(*links));
        }
    }

    void takeFigure(const ClaimCell& cell)
    {
        const std::string& key = cell.heading.key;
        const std::string statistic = cell.heading.statistic.empty() ? statistic_ : cell.heading.statistic;
        // A sheet has 0 for the writes of a test of reads.
        const bool isZero = cell.text.starts_with('0') && cell.text.find_first_of("123456789") == std::string::npos;
        if (isZero || (key == "latency" && statistic == "other")) {
            note(cell);
            return;
        }
        const std::string value = numbers_.spelt(cell);
        if (isHedged(cell.text)) {
            note(cell);
        }
        SettingTexts conditions = cell.heading.conditions;
        std::erase_if(conditions, [&](const auto& entry) { return std::ranges::count(stated_, entry) > 0; });
        const auto isOfLoad = [&](const FigureGroup& group) { return group.conditions == conditions; };
        auto group = std::ranges::find_if(groups_, isOfLoad);
        if (group == groups_.end() || group->figures.contains(key)) {
            const std::string mark = statistic.empty() || key != "latency" ? cell.heading.text : statistic;
            group = groups_.insert(groups_.end(), {conditions, {}, group == groups_.end() ? "" : mark});
        }
        group->figures[key] = value;
        if (key == "latency" && !statistic.empty()) {
            group->figures["statistic"] = statistic;
        }
    }

    /// In a test of a mix, its reads and writes ran together, and a claim is of both.
    void addUpMix()
    {
        if (!stated_.contains("read_percent") || isAmong(stated_["read_percent"], "0%,100%")) {
            return;
        }
        SettingTexts totals;
        for (const std::string key : {"iops", "throughput"}) {
            double sum = 0;
            std::size_t sides = 0;
            for (FigureGroup& group : groups_) {
                if (isSideOfMix(group) && group.figures.contains(key)) {
                    const std::string text = group.figures.extract(key).mapped();
                    note(fmt::format("{} of its {}: {}", key == "iops" ? "IOPS" : "Throughput",
                                     loadName(group.conditions), text));
                    sum += claimValue(key, text);
                    ++sides;
                }
            }
            if (sides == 2) {
                totals[key] = key == "iops" ? fmt::format("{:.0f}", sum) : spellByteRate(Bytes{wholeOf(sum)});
            }
        }
        for (FigureGroup& group : groups_) {
            if (isSideOfMix(group)) {
                group.mark = joinedIfAny({"its " + loadName(std::exchange(group.conditions, {})), group.mark}, ", ");
            }
        }
        const auto whole = std::ranges::find_if(groups_, isPlain);
        (whole == groups_.end() ? groups_.emplace(groups_.begin()) : whole)->figures.merge(totals);
        std::erase_if(groups_, [](const FigureGroup& group) { return group.figures.empty(); });
    }

    static bool isSideOfMix(const FigureGroup& group)
    {
        return group.conditions.size() == 1 && group.conditions.contains("read_percent");
    }
    static bool isPlain(const FigureGroup& group) { return group.conditions.empty() && group.mark.empty(); }

    /// Beside "read IOPS" alone, "latency" is of those reads.
    void joinLoneGroups()
    {
        const auto plain = std::ranges::find_if(groups_, isPlain);
        const auto hasConditions = [](const FigureGroup& group) { return !group.conditions.empty(); };
        if (plain == groups_.end() || !plain->figures.contains("latency") ||
            std::ranges::count_if(groups_, hasConditions) != 1) {
            return;
        }
        FigureGroup& other = *std::ranges::find_if(groups_, hasConditions);
        if (std::ranges::none_of(plain->figures,
                                 [&](const auto& entry) { return other.figures.contains(entry.first); })) {
            other.figures.merge(plain->figures);
            const SettingTexts conditions = other.conditions;
            groups_.erase(plain);
            for (FigureGroup& group : groups_) {
                group.conditions = conditions;
            }
        }
    }

    [[nodiscard]] SettingTexts claimOf(const FigureGroup& group) const
    {
        SettingTexts claim = group.figures;
        claim.insert(group.conditions.begin(), group.conditions.end());
        claim.insert(stated_.begin(), stated_.end());
        const bool isAlone = std::ranges::all_of(
            groups_, [&](const FigureGroup& other) { return other.conditions == group.conditions; });
        const std::string own = isAlone ? "" : loadName(group.conditions);
        const std::string test = names_.empty()
                                     ? loadName(claim)
                                     : joinedIfAny({ownName_.empty() ? join(names_, ", ") : ownName_, own}, ", ");
        claim["name"] = oneLine(joinedIfAny({product_, test, group.mark}, ", "), 400);
        claim["source"] = oneLine(join(sources_, "; "), longestTermLine);
        claim["note"] = printable(join(notes_, "\n"), longestTermProse);
        std::erase_if(claim, [](const auto& entry) { return entry.second.empty(); });
        return claim;
    }

    const SourceFile& file_;
    const ClaimNumbers& numbers_;
    /// In a column of its own, and in the words of another.
    SettingTexts stated_;
    SettingTexts implied_;
    std::string statistic_;
    std::string product_;
    /// Under "Name", which needs no other column beside it.
    std::string ownName_;
    std::vector<std::string> names_;
    std::vector<std::string> sources_;
    std::vector<std::string> notes_;
    std::vector<FigureGroup> groups_;
};

} // namespace

std::vector<SettingTexts> claimsOf(const SourceFile& file, const ClaimRecord& record, const ClaimNumbers& numbers)
{
    return RecordReader(file, numbers).read(record);
}

} // namespace fg::tools
