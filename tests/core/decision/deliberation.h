#pragma once

#include "core/decision/grounds.h"
#include "core/decision/topics.h"
#include "core/store/terms.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

namespace fg::test {

using TermValues = std::map<std::string, std::string, std::less<>>;

/// An evaluation with runs and terms.
struct Deliberation : Evaluation {
    /// A repeat for each count, in which every node does so many reads in a second.
    void addReads(const std::string& candidate, std::size_t nodes, const SettingTexts& settings,
                  std::initializer_list<std::uint64_t> counts, const std::string& workload = "reads",
                  const Facts& facts = {}) const
    {
        int repeat = 0;
        for (const std::uint64_t count : counts) {
            Run run = makeRun(candidate, ++repeat, nodes, settings);
            run.streams[0].workload = workload;
            for (RunNode& node : run.nodes) {
                node.facts.insert(facts.begin(), facts.end());
            }
            add(run, {makeTick(0, count, 1ms)});
        }
    }

    void enter(const std::string& table, const TermValues& values) const { saveTerm(file, {table, values}); }
};

/// The text of a topic's paragraphs and tables, with a line for each row and a bar after each cell.
inline std::string wordsIn(const Topic& topic)
{
    std::string words;
    for (const doc::Block& block : topic.blocks) {
        if (const auto* text = std::get_if<doc::Text>(&block)) {
            words += text->text + '\n';
        } else if (const auto* table = std::get_if<doc::Table>(&block)) {
            for (const doc::Column& column : table->columns) {
                words += column.title + '|';
            }
            for (const doc::Row& row : table->rows) {
                words += '\n';
                for (const doc::Cell& cell : row.cells) {
                    words += cell.text + (cell.note.empty() ? "" : " (" + cell.note + ')') + '|';
                }
            }
            words += '\n' + table->caption + '\n';
        }
    }
    return words;
}

} // namespace fg::test
