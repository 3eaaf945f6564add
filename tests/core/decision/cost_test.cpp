#include "core/decision/amounts.h"
#include "core/decision/cost.h"
#include "core/decision/topics.h"
#include "core/measure/text.h"
#include "tests/support/checks.h"
#include "tests/support/priced_evaluation.h"

using namespace fg;
using test::cellIn;
using test::PricedEvaluation;
using test::qs;

namespace {

/// A costs 2,000,000 + 837,560 + 269,107.20 for 1% of stall; B 1,000,000 + 837,560 + 2,691,072 for 10%.
void priceTwo(const PricedEvaluation& evaluation)
{
    evaluation.setSharedPrices();
    evaluation.setQuote("Array A", "$2M", "1%");
    evaluation.setQuote("Array B", "1.000.000,00", "10%");
}

std::string wordsOf(const Topic& topic)
{
    std::vector<std::string> words = topic.findings;
    words.insert(words.end(), topic.gaps.begin(), topic.gaps.end());
    for (const doc::Block& block : topic.blocks) {
        if (const auto* text = std::get_if<doc::Text>(&block)) {
            words.push_back(text->text);
        } else if (const auto* table = std::get_if<doc::Table>(&block)) {
            words.push_back(table->title + table->caption);
            for (const doc::Column& column : table->columns) {
                words.push_back(column.title);
            }
            for (const doc::Row& row : table->rows) {
                for (const doc::Cell& cell : row.cells) {
                    words.push_back(cell.text + cell.note);
                }
            }
        }
    }
    return join(words, "\n");
}

} // namespace

class CostTest : public QObject {
    Q_OBJECT

private slots:
    void withoutPricesThereIsOnlyTheNextStep()
    {
        const PricedEvaluation evaluation;
        evaluation.set("cost", {{"gpus", "64"}});
        const Grounds grounds(evaluation.file);
        QVERIFY(costTopic(grounds).blocks.empty() && growthTopic(grounds).blocks.empty());
        VERIFY_CONTAINS(costTopic(grounds).gaps.at(0), "Enter a quote");
    }

    void enteredStallsAreRankedAndCalledEntered()
    {
        const PricedEvaluation evaluation;
        priceTwo(evaluation);
        const Topic topic = costTopic(Grounds(evaluation.file));
        QCOMPARE(qs(topic.findings.at(0)),
                 "Of the totals that are known, Array A costs least over 3 years: 3.11 million USD, which is 1.42 "
                 "million USD (31%) less than Array B. Not ranked: Array C. The stall decides: without it Array B "
                 "costs least, as it would with a stall below 4.7%. The stall is emulated, with simulated storage, on "
                 "16 GPUs, and extrapolated to 512. The stall of Array A and Array B was entered, not measured.");
        VERIFY_CONTAINS(wordsOf(topic), "without it Array B costs least, at 1,837,560 USD");
        VERIFY_CONTAINS(wordsOf(topic), "3,106,667 USD, which is 1,421,965 USD (31%) less");
        VERIFY_CONTAINS(wordsOf(topic), "from \"training\" at slice scale, on 16 GPUs");
        QCOMPARE(qs(cellIn(topic.blocks, "The stall", "Array B", 3).text), "897,024 USD");
        QCOMPARE(qs(cellIn(topic.blocks, "The stall", "Array B", 4).text), "entered");
        QCOMPARE(qs(cellIn(topic.blocks, "Cost over", "Per usable GB", 2).text), "2.2643 USD");
        // 4,528,632 over 512 × 8,760 × 3 × 0.8 × 0.9 hours.
        QCOMPARE(qs(cellIn(topic.blocks, "Cost over", "Per busy GPU-hour", 2).text), "0.4675 USD");
    }

    void theCheapestIsSaidToFailARequirement()
    {
        const PricedEvaluation evaluation;
        priceTwo(evaluation);
        // A generated node does about 20,000 reads a second.
        evaluation.set("requirement", {{"workload", "training"}, {"metric", "read.iops"}, {"at_least", "50000000"}});
        VERIFY_CONTAINS(costTopic(Grounds(evaluation.file)).findings.at(0), "But Array A fails 1 requirement.");
    }

    void flipsAreWhereTheGapCloses()
    {
        const PricedEvaluation evaluation;
        priceTwo(evaluation);
        const Topic topic = costTopic(Grounds(evaluation.file));
        const doc::Blocks& blocks = topic.blocks;
        // 5.284 points of stall are worth the gap of 1,421,965.
        QCOMPARE(qs(topic.findings.at(1)),
                 "Array B would cost least with Array B's GPU stall below 4.7% (−5.3 points), which is the nearest "
                 "flip. Array B would cost least with Array A's GPU stall above 6.3% (+5.3 points).");
        // B's 1,000,000 less for the appliance, over 9 points of stall in 10,764,288 hours.
        QCOMPARE(qs(cellIn(blocks, "Where a shared", "Price of a GPU-hour", 2).text), "< 1.03 USD");
        QCOMPARE(qs(cellIn(blocks, "Where a shared", "Price of a GPU-hour", 4).text), "Array B is cheapest");
        // 1,000,000 over 9 points of stall is 211.4 GPUs, or 1.24 years.
        QCOMPARE(qs(cellIn(blocks, "Where a shared", "GPUs", 2).text), "< 211");
        QCOMPARE(qs(cellIn(blocks, "Where a shared", "Years", 2).text), "< 1.2 years");
        QCOMPARE(qs(cellIn(blocks, "Where a shared", "Price of a kWh", 2).text), "never");
        QCOMPARE(qs(cellIn(blocks, "Where a candidate", "Appliance", 1).text), "> 3,430,000 USD");
        QCOMPARE(qs(cellIn(blocks, "Where a candidate", "Appliance", 2).text), "never");
        QCOMPARE(qs(cellIn(blocks, "Where a candidate", "GPU stall", 2).text), "< 4.7%");
        QCOMPARE(qs(cellIn(blocks, "Where a candidate", "Egress", 1).note), "needs price of a GB of egress");
    }

    void aMissingInputLeavesTheTotalUnknownAndIsNamed()
    {
        const PricedEvaluation evaluation;
        priceTwo(evaluation);
        evaluation.set("quote", {{"candidate", "Array B"}, {"support", ""}});
        const Topic topic = costTopic(Grounds(evaluation.file));
        const doc::Cell total = cellIn(topic.blocks, "Cost over", "Total", 2);
        QVERIFY(!total.number);
        QCOMPARE(qs(total.text + ", " + total.note), "unknown, at least 4,228,632 USD");
        QCOMPARE(qs(cellIn(topic.blocks, "Cost over", "Support", 2).note), "needs support per year");
        QCOMPARE(qs(cellIn(topic.blocks, "Entered for each", "Price of a GB", 1).text), "not needed");
        VERIFY_CONTAINS(topic.gaps.at(0), "The quote of Array B lacks: support per year.");
        VERIFY_CONTAINS(topic.findings.at(0), "there is no ranking");
        QVERIFY(!qs(wordsOf(topic)).contains("flips"));
    }

    void theStallIsThatOfTheChosenRuns()
    {
        const PricedEvaluation evaluation;
        // Generated checkpoints grow with the nodes, which would give each scale settings of its own.
        std::filesystem::remove(evaluation.file);
        lab::generateEvaluation(evaluation.file,
                                {.nodes = 2, .ticks = 12, .repeats = 3, .smallerScales = {1}, .checkpointEvery = 0});
        evaluation.setSharedPrices();
        for (const std::string scale : {"slice", "node"}) {
            evaluation.set("cost", {{"scale", scale == "node" ? scale : ""}, {"gpus", "8"}});
            const Grounds grounds(evaluation.file);
            double stalled = 0;
            double busy = 0;
            for (const Run& run : grounds.snapshot.runs) {
                if (run.candidate == "Array B" && run.scale == scale) {
                    const Interval pooled = grounds.snapshot.resultOf(run).pooled;
                    stalled += static_cast<double>(*counterIn(pooled, gpuStallCounter));
                    busy += static_cast<double>(*counterIn(pooled, gpuBusyCounter));
                }
            }
            const PricedStall stall = costOf(grounds)->candidates.at(1).stall;
            QVERIFY(stalled > 0);
            QCOMPARE(*stall.percent, 100 * stalled / (stalled + busy));
            QCOMPARE(qs(stall.origin()), "emulated, simulated");
            QVERIFY(stall.interval->low < *stall.percent && *stall.percent < stall.interval->high);
        }
        evaluation.set("cost", {{"scale", "rack"}});
        VERIFY_CONTAINS(costTopic(Grounds(evaluation.file)).gaps.back(), "No complete run at rack scale has GPUs.");
    }

    void aRankingWithinTheStallsIntervalIsOpen()
    {
        const PricedEvaluation evaluation;
        priceTwo(evaluation);
        evaluation.set("quote", {{"candidate", "Array B"}, {"stall", ""}});
        const PricedStall stall = costOf(Grounds(evaluation.file))->candidates.at(1).stall;
        const auto findingsWith = [&](double rivalsStall) {
            evaluation.setQuote("Array A", "1M", std::to_string(rivalsStall) + "%");
            return qs(join(costTopic(Grounds(evaluation.file)).findings, " "));
        };
        const QString open = findingsWith((*stall.percent + stall.interval->high) / 2);
        for (const char* part : {"Array B seems to cost least", "The order is open: Array A could cost less.",
                                 "Array B could cost more than Array A"}) {
            VERIFY_CONTAINS(open, part);
        }
        const QString settled = findingsWith(stall.interval->high + 0.01);
        VERIFY_CONTAINS(settled, "Array B costs least");
        // Without the stall the two tie, which reverses nothing.
        QVERIFY(!settled.contains("could cost") && !settled.contains("The stall decides"));
    }

    void aVendorsCopyHasItsOwnQuoteAlone()
    {
        const PricedEvaluation evaluation;
        priceTwo(evaluation);
        evaluation.set("growth", {{"data", "600TB"}, {"storage_unit", "777,777.00"}});
        const Grounds grounds(evaluation.file, {.vendor = "Array B"});
        const QString words = qs(wordsOf(costTopic(grounds)) + wordsOf(growthTopic(grounds)));
        VERIFY_CONTAINS(words, "1,000,000 USD");
        for (const char* secret : {"Array A", "Array C", "Candidate 1", "2,000,000", "ranking", "777", "600", "2.50",
                                   "150,000", "5,000", "4,528,632", "3 years"}) {
            QVERIFY2(!words.contains(secret), secret);
        }
    }

    void roughSumsHaveThreeFigures()
    {
        QCOMPARE(qs(roughMoneyText(964'410, "USD")), "964,000 USD");
        QCOMPARE(qs(roughMoneyText(999'600, "USD")), "1.00 million USD");
        QCOMPARE(qs(roughMoneyText(46'903'760, "")), "46.9 million");
        QCOMPARE(qs(roughMoneyText(4'690'376'000, "JPY")), "4.69 billion JPY");
    }

    void growthCountsShowWithoutPrices()
    {
        const PricedEvaluation evaluation;
        evaluation.set("cost", {{"gpus", "64"}});
        evaluation.set("growth", {{"data", "600TB"}, {"gpus_per_node", "8"}, {"node_capacity", "30TB"}});
        const Topic topic = growthTopic(Grounds(evaluation.file));
        VERIFY_CONTAINS(topic.findings.at(0), "converged takes 20 nodes and strands 96 GPUs");
        VERIFY_CONTAINS(topic.findings.at(0), "extrapolated");
        QCOMPARE(qs(cellIn(topic.blocks, "Disaggregated", "Now", 4).text), "unknown");
        VERIFY_CONTAINS(topic.gaps.at(0), "years (under cost), data growth per year, GPU growth per year");
    }

    void onlyYearsBeyondTheLargestRunAreExtrapolated()
    {
        const PricedEvaluation evaluation;
        evaluation.set("cost", {{"gpus", "16"}, {"years", "2"}});
        evaluation.set("growth", {{"data", "30TB"},
                                  {"data_growth", "100%"},
                                  {"gpu_growth", "0"},
                                  {"gpus_per_node", "8"},
                                  {"node_capacity", "30TB"},
                                  {"unit_capacity", "1PB"},
                                  {"converged_node", "110"},
                                  {"gpu_node", "100"},
                                  {"storage_unit", "50"},
                                  {"storage_base", "0"}});
        const Topic topic = growthTopic(Grounds(evaluation.file));
        QCOMPARE(qs(cellIn(topic.blocks, "Converged", "Year 1", 0).text), "Year 1");
        QCOMPARE(qs(cellIn(topic.blocks, "Converged", "Year 2", 0).text), "Year 2, extrapolated");
        QCOMPARE(qs(cellIn(topic.blocks, "Disaggregated", "Year 2", 0).text), "Year 2");
        QCOMPARE(qs(topic.findings.at(0)), "By year 2, disaggregated costs 190.00 less than converged (extrapolated). "
                                           "The cost curves cross in favour of disaggregated between years 1 and 2.");
        const auto& curves = std::get<doc::ByYear>(std::get<doc::Picture>(topic.blocks.at(1)).figure);
        QCOMPARE(curves.extrapolatedFrom, 2.0);
        QVERIFY(topic.gaps.empty());

        // Converged is 1 cheaper in year 1, and 219 dearer in year 2.
        evaluation.set("growth", {{"storage_unit", "21"}});
        evaluation.set("quote", {{"candidate", "Array A"}, {"usable", "60TB"}});
        evaluation.set("quote", {{"candidate", "Array B"}, {"usable", "120TB"}});
        const std::string words = wordsOf(growthTopic(Grounds(evaluation.file)));
        VERIFY_CONTAINS(words, "disaggregated just after year 1.");
        VERIFY_CONTAINS(words, "quoted for Array A (60 TB) by year 2. ");
    }
};

QTEST_APPLESS_MAIN(CostTest)
#include "cost_test.moc"
