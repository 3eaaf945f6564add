#include "core/analysis/bucket_traffic.h"
#include "core/decision/cost.h"
#include "core/decision/requirements.h"
#include "core/decision/topics.h"
#include "core/measure/text.h"
#include "core/query/bucket_tables.h"
#include "core/query/comparison.h"
#include "core/record/bucket_facts.h"
#include "core/store/writer.h"
#include "tests/support/checks.h"
#include "tests/support/priced_evaluation.h"
#include "tests/support/records.h"

using namespace fg;
using namespace fg::test;

namespace {

Run bucketRun(const std::string& candidate, const std::string& host, const SettingTexts& settings = {})
{
    Run run = makeRun(candidate, 1, 1, settings);
    run.streams[0].workload = settings.empty() ? "fetch" : "store";
    run.streams[0].path = "s3://bench/p via https://" + host + "1, https://" + host + "2";
    run.streams[0].timeline = {0s, 1s, 1s};
    run.nodes[0].facts = {{fact::mountType, "s3"},
                          {fact::mountPoint, "s3://bench"},
                          {fact::mountSource, "s3://bench"},
                          {fact::bucketEndpoints, "https://" + host + "1 https://" + host + "2"}};
    return run;
}

void add(Interval& tick, const std::string& series, std::uint64_t count, std::uint64_t each, Duration latency)
{
    Tally& tally = tick.ops[series];
    tally.count += count;
    tally.bytes += count * each;
    tally.latency.record(latency, count);
}

/// 1,000 reads of 8 MB, which took 1,100 GETs and 8.4 GB of egress. The first endpoint takes 10 ms.
Interval fetches(Duration second = 10ms, std::uint64_t throttled = 0, std::uint64_t retries = 0)
{
    Interval tick{.length = 1s};
    for (const auto& [place, latency] : {std::pair<std::size_t, Duration>{0, 10ms}, {1, second}}) {
        add(tick, "read", 500, 8'000'000, latency);
        add(tick, endpointSeries(place, "read"), 500, 8'000'000, latency);
    }
    add(tick, "first_byte", 1000, 0, 2ms);
    tick.counters = {{"bucket.get_requests", 1100},
                     {"bucket.egress_bytes", 8'400'000'000},
                     {"bucket.throttled", throttled},
                     {"bucket.retries", retries},
                     {"bucket.endpoint_2_retries", retries}};
    return tick;
}

/// 100 writes of 50 MB, which took 120 PUTs and 10 DELETEs.
Interval stores()
{
    Interval tick{.length = 1s};
    add(tick, "write", 100, 50'000'000, 100ms);
    tick.counters = {{"bucket.put_requests", 120}, {"bucket.delete_requests", 10}};
    return tick;
}

Result resultWith(const Interval& tick)
{
    return {.run = bucketRun("Glacial", "ice"), .pooled = tick, .nodes = {tick}};
}

std::string caveatOn(const Interval& tick, std::string_view code)
{
    const std::vector<Caveat> caveats = caveatsOf(resultWith(tick));
    const auto found = std::ranges::find(caveats, code, &Caveat::code);
    return found == caveats.end() ? "none" : found->message;
}

/// Made-up runs: Glacial and Tundra are buckets of one name, of which only Glacial wrote, and Filer is a file system.
struct Evaluation {
    Evaluation()
    {
        StoreWriter store(file);
        store.adoptPlan("Cold", "", std::vector<std::string>{"Glacial", "Tundra", "Filer"});
        const auto keep = [&](Run run, const Interval& tick) {
            run.state = RunState::Running;
            run.streams[0].timeline = {0s, 1s, 1s};
            store.beginRun(run);
            store.add(0, tick);
            store.endRun(RunState::Complete, "");
        };
        keep(bucketRun("Glacial", "ice"), fetches());
        keep(bucketRun("Tundra", "moss"), fetches(40ms));
        Run filer = makeRun("Filer");
        filer.streams[0].workload = "fetch";
        keep(filer, makeTick(0, 1000, 1ms));
        keep(bucketRun("Glacial", "ice", {{"read_percent", "0"}}), stores());
    }

    /// All else that a candidate costs is 100,000 a year.
    void price(const PricedEvaluation::Values& more = {}) const
    {
        saveTerm(file, {.table = "cost",
                        .values = {{"years", "3"}, {"bucket_read", "2PB"}, {"bucket_written", "500 TB/year"}}});
        for (const std::string name : {"Glacial", "Tundra", "Filer"}) {
            Term quote{.table = "quote", .values = {{"candidate", name}, {"support", "100k"}}};
            for (const char* key : {"appliance", "fabric", "kilowatts", "staff", "downtime", "stall"}) {
                quote.values[key] = "0";
            }
            if (name == "Filer") {
                quote.values.insert({{"egress", "0"}});
                quote.values["appliance"] = "400k";
            } else {
                quote.values.insert({{"egress_price", "0.05"},
                                     {"get_price", "0.0004 per 1000"},
                                     {"put_price", "0.005"},
                                     {"delete_price", "0.001"}});
                quote.values.insert(more.begin(), more.end());
            }
            saveTerm(file, quote);
        }
    }

    lab::TempDir folder;
    std::filesystem::path file = folder / "cold.feedgauge";
};

std::vector<doc::Cell> cellsIn(const doc::Blocks& blocks)
{
    std::vector<doc::Cell> cells;
    for (const doc::Block& block : blocks) {
        if (const auto* table = std::get_if<doc::Table>(&block)) {
            for (const doc::Row& row : table->rows) {
                cells.insert(cells.end(), row.cells.begin(), row.cells.end());
            }
        }
    }
    return cells;
}

/// Its runs' paths, facts, caveats and tables.
std::string allOf(const Snapshot& snapshot, bool withRuns)
{
    std::string text;
    for (const Run& run : snapshot.runs) {
        const Result result = snapshot.resultOf(run);
        text += join(bucketRemarks(result), "\n") + (withRuns ? run.lead().path : "");
        for (const auto& [name, value] : withRuns ? run.nodes[0].facts : Facts()) {
            text += value + '\n';
        }
        for (const Caveat& caveat : caveatsOf(result)) {
            text += caveat.message + '\n';
        }
        for (const CompareView::Table& table : bucketTables(std::array{Standing({result})})) {
            text += join(table.rows.back(), " ") + '\n';
        }
    }
    return text;
}

} // namespace

class BucketResultsTest : public QObject {
    Q_OBJECT

private slots:
    void theFirstByteIsOnlyATimeAndEndpointsAreNoOperations()
    {
        std::vector<std::string> names;
        for (const Metric& metric : Metric::allIn(fetches())) {
            if (metric.operation() != "read") {
                names.push_back(metric.name());
            }
        }
        QCOMPARE(qs(join(names, " ")), "first_byte.p50 first_byte.p95 first_byte.p99 first_byte.p99.9 first_byte.max");
        VERIFY_NEAR(*valueOf("first_byte.p99", fetches()), 2e6, 2e4);
        QCOMPARE(valueOf("read.throughput", fetches()), 8e9);
        QVERIFY(!Metric::named("first_byte.iops")->meansSomething());
        QCOMPARE(qs(Metric::named("first_byte.p99")->label()), "first byte p99");
        QCOMPARE(qs(Metric::named("endpoint_12_write.iops")->label()), "write IOPS at endpoint 12");
    }

    void throttlingAndOtherRetriesAreToldApart()
    {
        QCOMPARE(qs(caveatOn(fetches(), "throttled") + caveatOn(fetches(), "retried")), "nonenone");
        VERIFY_CONTAINS(caveatOn(fetches(10ms, 55, 55), "throttled"), "55 of 1100 requests (5.0");
        QCOMPARE(qs(caveatOn(fetches(10ms, 55, 55), "retried")), "none");
        VERIFY_CONTAINS(caveatOn(fetches(10ms, 55, 66), "retried"), "11 of 1100 requests (1.0");
    }

    void anEndpointLagsFromTwiceTheMedian()
    {
        QCOMPARE(qs(caveatOn(fetches(19ms), "endpoint_lags")), "none");
        VERIFY_CONTAINS(caveatOn(fetches(21ms), "endpoint_lags"), "At endpoint 2 (https://ice2), read p50 is 21.");
        VERIFY_CONTAINS(caveatOn(fetches(4ms), "endpoint_lags"), "At endpoint 1 (https://ice1)");
        Interval silent = fetches(10ms, 0, 7);
        silent.ops.erase("endpoint_2_read");
        VERIFY_CONTAINS(caveatOn(silent, "endpoint_lags"), "completed at endpoint 2 (https://ice2), in 7 retries");
    }

    void bucketsAndTheirEndpointsHaveTables()
    {
        const Evaluation evaluation;
        const CompareView view = readAllCards(evaluation.file, {}).front().view;
        QCOMPARE(view.tables.size(), 3U);
        QCOMPARE(view.tables[0].rows.size(), 2U);
        VERIFY_CONTAINS(join(view.tables[0].rows[1], "|"), "|1100|0|0|0|0|");
        QCOMPARE(qs(view.tables[2].title.substr(0, 19)), "Endpoints of Tundra");
        VERIFY_CONTAINS(join(view.tables[2].rows[1], "|"), "2 · moss2|3.73 GiB/s|40.");
        for (const Card& card : view.cards) {
            QVERIFY(std::ranges::count(card.caveats, "same_storage", &Caveat::code) == 0);
        }
        VERIFY_CONTAINS(view.cacheNote, "O_DIRECT");
    }

    void anEndpointIsNotComparedWithOtherCandidates()
    {
        const Evaluation evaluation;
        const Comparison comparison(evaluation.file, Snapshot(evaluation.file).setsAndTrials().front()->key,
                                    {.operation = "endpoint_2_read"});
        std::vector<std::string> names;
        for (const LensOptions::Operation& operation : comparison.options().operations) {
            names.push_back(operation.name);
        }
        QCOMPARE(qs(join(names, " ")), "read first_byte endpoint_1_read endpoint_2_read");

        const CompareView& view = comparison.view();
        const Figure& tundra = view.cards.at(1).figures.at(2);
        QCOMPARE(qs(tundra.value + " " + tundra.comparison), "3.73 GiB/s not compared");
        const Figure& filer = view.cards.at(2).figures.at(2);
        QCOMPARE(qs(filer.value + " " + filer.comparison), "– no such endpoint");
        QCOMPARE(view.plots.throughput.at(1).points.at(0).y, 4e9);
        QVERIFY(std::isnan(view.plots.throughput.at(2).points.at(0).y));
    }

    void aFileSystemIsNotToldToWaitForAFirstByte()
    {
        const Evaluation evaluation;
        saveTerm(evaluation.file, {.table = "requirement",
                                   .values = {{"workload", "fetch"}, {"metric", "first_byte.p50"}, {"at_most", "1s"}}});
        VERIFY_CONTAINS(join(requirementsTopic(Grounds(evaluation.file)).gaps, "\n"),
                        "for Filer. Only a bucket has a first byte.");
    }

    void endpointsAreHiddenWithNames()
    {
        const Evaluation evaluation;
        const std::string open = allOf(Snapshot(evaluation.file), true);
        VERIFY_CONTAINS(open, "At endpoint 2 (https://moss2)");
        const std::string copy = allOf(Grounds(evaluation.file, {.vendor = "Glacial"}).snapshot, true);
        QVERIFY2(copy.find("moss") == std::string::npos && copy.find("ice2") != std::string::npos, copy.c_str());
        for (const std::string& text : {allOf(Grounds(evaluation.file, {.hideHosts = true}).snapshot, true),
                                        allOf(Snapshot(evaluation.file, true), false)}) {
            QVERIFY2(text.find("moss") == std::string::npos && text.find("ice2") == std::string::npos, text.c_str());
            VERIFY_CONTAINS(text, "At endpoint 2, read p50");
        }
    }

    void aBucketIsNotToldToRunWhatItCannot()
    {
        const Evaluation evaluation;
        {
            StoreWriter store(evaluation.file);
            Run run = makeRun("Filer", 1, 1, {{"cache", "cold"}});
            run.streams[0].workload = "cold";
            run.state = RunState::Running;
            store.beginRun(run);
            store.add(0, makeTick(0, 1000, 1ms));
            store.endRun(RunState::Complete, "");
        }
        saveTerm(evaluation.file,
                 {.table = "requirement", .values = {{"workload", "cold"}, {"metric", "read.p99"}, {"at_most", "1s"}}});
        const Judgement judgement = scorecardOf(Grounds(evaluation.file)).lines.at(0).rulings.at(0).judgement;
        QVERIFY(judgement.outcome == Outcome::Unproven);
        VERIFY_CONTAINS(judgement.settle(), "It is a bucket, and cannot run \"cold\"");
        VERIFY_CONTAINS(judgement.settle(), "no page cache lies between");
    }

    void measuredRequestsAndEgressArePriced()
    {
        const Evaluation evaluation;
        evaluation.price();
        const Grounds grounds(evaluation.file);
        const CostComparison cost = *costOf(grounds);
        const Amounts& glacial = cost.candidates[0].amounts;
        // 137,500 GETs and 1.05 TB for each of 6,000 TB; 24,000 PUTs and 2,000 DELETEs for each of 1,500 TB.
        VERIFY_NEAR(glacial.at("get_cost"), 330, 1e-6);
        VERIFY_NEAR(glacial.at("read_egress_cost"), 315'000, 1e-6);
        VERIFY_NEAR(glacial.at("put_cost"), 180, 1e-6);
        VERIFY_NEAR(glacial.at("delete_cost"), 3, 1e-6);
        VERIFY_NEAR(glacial.at("total"), 615'513, 1e-6);
        QCOMPARE(cost.candidates[2].total(), 700'000);
        QVERIFY(cost.candidates[0].rank == 1U && !cost.candidates[1].total());

        // Each TB that is read every year adds 157.665, and 399,817 are left for that.
        const auto read = std::ranges::find(cost.sensitivities, &costInput("bucket_read"), &Sensitivity::input);
        VERIFY_NEAR(read->flips.at(0).at, 399'817 / 157.665, 1e-6);

        const Topic topic = costTopic(grounds);
        VERIFY_CONTAINS(join(topic.gaps, "\n"), "The runs of Tundra do not give: PUTs per TB written, DELETEs per TB");
        QCOMPARE(qs(cellIn(topic.blocks, "Entered for each", "GETs per TB", 1).text), "137,500");
    }

    void anEnteredEgressIsNotChargedTwice()
    {
        const Evaluation evaluation;
        evaluation.price({{"egress", "100TB"}});
        const Grounds grounds(evaluation.file);
        VERIFY_NEAR(*costOf(grounds)->candidates[0].total(), 300'000 + 15'000 + 513, 1e-6);
    }

    void aSpreadsheetHasEveryCellThatItsFormulasName()
    {
        const Evaluation evaluation;
        evaluation.price();
        const std::vector<doc::Cell> cells = cellsIn(costTopic(Grounds(evaluation.file)).blocks);
        Amounts sheet;
        for (const doc::Cell& cell : cells) {
            if (!cell.name.empty() && cell.formula.empty() && cell.number) {
                sheet[cell.name] = cell.number->value;
            }
        }
        sheet.at("cost.bucket_read") = 1000;
        for (const doc::Cell& cell : cells) {
            if (const std::optional<double> value =
                    cell.formula.empty() ? std::nullopt : evaluate(cell.formula, sheet)) {
                sheet[cell.name] = *value;
            }
        }
        VERIFY_NEAR(sheet.at("cost.0.total"), 300'000 + 165 + 157'500 + 183, 1e-6);
    }
};

QTEST_GUILESS_MAIN(BucketResultsTest)
#include "bucket_results_test.moc"
