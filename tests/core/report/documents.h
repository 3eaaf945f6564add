#pragma once

#include "core/report/report.h"
#include "core/store/terms.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

namespace fg::test {

/// Every string of a document, whether a renderer shows it or not.
class Strings {
public:
    template <class Whole>
    explicit Strings(const Whole& whole)
    {
        add(whole);
    }

    std::string text;

private:
    template <class... Parts>
    void addAll(const Parts&... parts)
    {
        (add(parts), ...);
    }
    template <class Each>
    void add(const std::vector<Each>& all)
    {
        for (const Each& each : all) {
            add(each);
        }
    }
    template <class... Kinds>
    void add(const std::variant<Kinds...>& any)
    {
        std::visit([this](const auto& one) { add(one); }, any);
    }
    void add(const std::string& one) { text += one.empty() ? one : one + '\n'; }
    void add(const doc::Cell& it)
    {
        addAll(it.text, it.note, it.name, it.formula, it.link.choice, it.link.term,
               it.number.value_or(doc::Number()).unit);
    }
    void add(const doc::Row& it) { add(it.cells); }
    void add(const doc::Column& it) { add(it.title); }
    void add(const doc::Table& it) { addAll(it.title, it.columns, it.rows, it.caption); }
    void add(const doc::Heading& it) { add(it.text); }
    void add(const doc::Text& it) { add(it.text); }
    void add(const doc::List& it) { add(it.items); }
    void add(const doc::Tiles::Tile& it) { addAll(it.label, it.figure, it.lines); }
    void add(const doc::Tiles& it) { add(it.tiles); }
    void add(const doc::Signatures& it) { add(it.labels); }
    void add(const doc::Limit& it) { add(it.label); }
    void add(const Series& it) { add(it.name); }
    void add(const doc::OverTime& it) { addAll(it.series, it.limits); }
    void add(const doc::ByPercentile& it) { add(it.series); }
    void add(const doc::ByScale& it) { add(it.series); }
    void add(const doc::Busy& it) { add(it.series); }
    void add(const LoadLine& it) { add(it.pooled); }
    void add(const LoadFigure& it) { addAll(it.key, it.values, it.lines); }
    void add(const Heat& it) { addAll(it.rows, it.candidate); }
    void add(const doc::Repeats::Line& it) { add(it.name); }
    void add(const doc::Repeats& it) { addAll(it.lines, it.limits); }
    void add(const doc::Bars::Bar& it) { addAll(it.name, it.label); }
    void add(const doc::Bars& it) { addAll(it.parts, it.bars, it.currency); }
    void add(const doc::ByYear& it) { addAll(it.series, it.currency); }
    void add(const doc::Picture& it) { addAll(it.title, it.caption, it.figure); }
    void add(const doc::Section& it) { addAll(it.name, it.number, it.title, it.blocks); }
    void add(const doc::Document& it)
    {
        addAll(it.title, it.subtitle, it.author, it.date, it.marks, it.logo, it.sections, it.data, it.digests);
    }
};

/// Empty for a section that is not there.
inline doc::Blocks blocksOf(const doc::Document& document, std::string_view section)
{
    const auto found = std::ranges::find(document.sections, section, &doc::Section::name);
    return found == document.sections.end() ? doc::Blocks() : found->blocks;
}

inline std::string textOf(const doc::Document& document, std::string_view section)
{
    return Strings(blocksOf(document, section)).text;
}

template <class Block>
std::vector<Block> allIn(const doc::Document& document, std::string_view section)
{
    std::vector<Block> found;
    for (const doc::Block& block : blocksOf(document, section)) {
        if (const auto* own = std::get_if<Block>(&block)) {
            found.push_back(*own);
        }
    }
    return found;
}

inline void enter(const Evaluation& evaluation, const char* table, decltype(Term::values) values)
{
    saveTerm(evaluation.file, {.table = table, .values = std::move(values)});
}

/// Two seconds in which each node does so many reads a second.
inline std::vector<Interval> steady(std::uint64_t reads, Duration latency)
{
    return {makeTick(0, reads, latency), makeTick(1, reads, latency)};
}

inline Run shortRun(const std::string& candidate, int repeat, std::size_t nodes, SettingTexts settings = {})
{
    settings.insert({{"warmup", "0s"}, {"duration", "2s"}});
    Run run = makeRun(candidate, repeat, nodes, settings);
    run.scale = nodes == 1 ? "node" : "slice";
    return run;
}

} // namespace fg::test
