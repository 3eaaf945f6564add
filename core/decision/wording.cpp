#include "core/decision/wording.h"

#include "core/measure/lists.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

std::string listed(std::span<const std::string> names, std::size_t most)
{
    if (names.size() > most) {
        return fmt::format("{} and {} more", join(names.first(most - 1), ", "), names.size() - most + 1);
    }
    return listText(names);
}

std::string scaleText(const std::string& scale, std::size_t nodes)
{
    return (scale == "node" || scale == plural(nodes, "node") ? "" : scale + ", ") + plural(nodes, "node");
}

std::string datesOf(std::span<const Run* const> runs)
{
    if (runs.empty()) {
        return {};
    }
    const auto dayOf = [](const Run* run) { return run->startedAt.substr(0, run->startedAt.find('T')); };
    const auto [first, last] = std::ranges::minmax(runs, {}, &Run::startedAt);
    return dayOf(first) + (dayOf(first) == dayOf(last) ? "" : " to " + dayOf(last));
}

std::string sentence(std::string_view text)
{
    text = trim(text);
    const bool ended = text.empty() || std::string_view(".!?").find(text.back()) != std::string_view::npos;
    return std::string(text) + (ended || text.ends_with("…") || text.ends_with("。") ? "" : ".");
}

void addOnce(std::vector<std::string>& texts, const std::string& text)
{
    if (std::ranges::find(texts, text) == texts.end()) {
        texts.push_back(text);
    }
}

void addInPairs(doc::Blocks& blocks, std::vector<std::optional<doc::Picture>> pictures)
{
    std::erase_if(pictures, [](const auto& picture) { return !picture; });
    for (std::size_t place = 0; place < pictures.size(); ++place) {
        pictures[place]->half = place < pictures.size() / 2 * 2;
        blocks.emplace_back(std::move(*pictures[place]));
    }
}

doc::Cell verdictCell(const std::string& comparison, Verdict verdict)
{
    if (verdict == Verdict::Unclear) {
        return {.text = comparison, .tone = doc::Tone::Muted};
    }
    return {.text = fmt::format("{}, {}", comparison, nameOf(verdict)),
            .tone = verdict == Verdict::Better ? doc::Tone::Good : doc::Tone::Bad};
}

void dropEmptyColumns(doc::Table& table)
{
    for (auto column = std::ssize(table.columns) - 1; column > 0; --column) {
        if (std::ranges::all_of(table.rows, [&](const doc::Row& row) { return row.cells[column].text.empty(); })) {
            table.columns.erase(table.columns.begin() + column);
            for (doc::Row& row : table.rows) {
                row.cells.erase(row.cells.begin() + column);
            }
        }
    }
}

void explainMarks(doc::Table& table)
{
    bool few = false;
    bool bound = false;
    for (const doc::Row& row : table.rows) {
        for (const doc::Cell& cell : row.cells) {
            few = few || (cell.number && cell.text.ends_with('*'));
            bound = bound || (cell.number && cell.text.starts_with("≥"));
        }
    }
    table.caption += few ? " * Under ten samples lie beyond this percentile." : "";
    table.caption += bound ? " ≥ Work was unfinished at the end, so the true figure may be higher." : "";
    table.caption = std::string(trim(table.caption));
}

} // namespace fg
