#pragma once

#include "core/decision/grounds.h"
#include "core/store/terms.h"
#include "tests/lab/files.h"
#include "tests/lab/generated.h"

namespace fg::test {

/// Simulated runs of Array A, B and C on 8 and on 16 GPUs, for made-up prices to be added to.
class PricedEvaluation {
public:
    using Values = std::map<std::string, std::string, std::less<>>;

    PricedEvaluation()
    {
        // Making the runs takes most of a test's time, so it is done once.
        static const lab::TempDir shared;
        const std::filesystem::path runs = shared / "runs.feedgauge";
        if (!std::filesystem::exists(runs)) {
            lab::generateEvaluation(
                runs, {.nodes = 2, .ticks = 12, .repeats = 3, .smallerScales = {1}, .checkpointEvery = 8});
        }
        std::filesystem::copy_file(runs, file);
    }

    /// Changes the table's term, or the candidate's. An empty value takes its key away.
    void set(const std::string& table, const Values& values) const
    {
        const auto candidate = values.find("candidate");
        Term term = termIn(termsOf(file), table, candidate == values.end() ? "" : candidate->second);
        term.table = table;
        for (const auto& [key, value] : values) {
            term.values[key] = value;
        }
        std::erase_if(term.values, [](const auto& value) { return value.second.empty(); });
        saveTerm(file, term);
    }

    void setSharedPrices() const
    {
        set("cost", {{"currency", "USD"},
                     {"years", "3"},
                     {"gpus", "512"},
                     {"gpu_hour", "2.50"},
                     {"gpu_use", "80%"},
                     {"kilowatt_hour", "0.20"},
                     {"staff_year", "150k"},
                     {"downtime_hour", "5000"}});
    }

    /// Over three years, all but the appliance and the stall come to 837,560.
    void setQuote(const std::string& candidate, const std::string& appliance, const std::string& stall) const
    {
        set("quote", {{"candidate", candidate},
                      {"usable", "2PB"},
                      {"appliance", appliance},
                      {"fabric", "200k"},
                      {"support", "100k"},
                      {"kilowatts", "10"},
                      {"staff", "0.5"},
                      {"downtime", "4h"},
                      {"egress", "0"},
                      {"stall", stall}});
    }

    lab::TempDir folder;
    std::filesystem::path file = folder / "priced.feedgauge";
};

/// Of the first table whose title starts so, the cell in that column of the first row whose first cell starts so.
inline doc::Cell cellIn(const doc::Blocks& blocks, std::string_view title, std::string_view row, std::size_t column)
{
    for (const doc::Block& block : blocks) {
        const auto* table = std::get_if<doc::Table>(&block);
        if (table == nullptr || !table->title.starts_with(title)) {
            continue;
        }
        for (const doc::Row& each : table->rows) {
            if (each.cells.front().text.starts_with(row)) {
                return each.cells.at(column);
            }
        }
    }
    return {.text = "no such cell"};
}

} // namespace fg::test
