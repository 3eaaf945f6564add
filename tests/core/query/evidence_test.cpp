#include "core/query/evidence.h"
#include "core/query/heat.h"
#include "core/store/slim.h"
#include "tests/support/checks.h"
#include "tests/support/evidence_file.h"

#include <QTemporaryDir>

#include <random>

using namespace fg;
using namespace fg::test;

namespace {

QString textOf(const std::vector<Cells::Cell>& row)
{
    QStringList texts;
    for (const Cells::Cell& cell : row) {
        texts << qs(cell.text);
    }
    return texts.join(" | ");
}

Interval frozenTick(std::int64_t tick, Duration oldest)
{
    return {.tick = tick, .length = 1s, .flow = {.inFlight = 1, .oldest = oldest}};
}

} // namespace

class EvidenceTest : public QObject {
    Q_OBJECT

    std::filesystem::path newFile() { return folder_.filePath(QString("%1.feedgauge").arg(++files_)).toStdString(); }

    std::filesystem::path fileOf(const std::vector<std::pair<Run, TickOf>>& runs, std::int64_t ticks)
    {
        const std::filesystem::path file = newFile();
        StoreWriter writer(file);
        writer.adoptPlan("", "", std::vector<std::string>{"A"});
        for (const auto& [run, tickOf] : runs) {
            writeRun(writer, run, ticks, tickOf);
        }
        return file;
    }

    QTemporaryDir folder_;
    int files_ = 0;
    std::filesystem::path three_;

private slots:
    void initTestCase()
    {
        three_ = newFile();
        writeThreeRuns(three_);
    }

    void repeatsAreMergedByHostAndAFreezeInOneStillShows()
    {
        Run swapped = runOf("A", 2, 4, 2);
        std::swap(swapped.nodes[0], swapped.nodes[1]);
        const TickOf first = [](std::size_t node, std::int64_t tick) {
            return node == 0 && tick == 2 ? frozenTick(tick, 1500ms) : makeTick(tick, 100, node == 0 ? 1ms : 4ms);
        };
        const TickOf second = [](std::size_t node, std::int64_t tick) {
            return makeTick(tick, 300, node == 0 ? 4ms : 2ms);
        };
        const StoreReader store(fileOf({{runOf("A", 2, 4), first}, {swapped, second}}, 4));
        const std::vector<Run> runs = store.runs();
        const std::array repeats{runs.data(), &runs[1]};

        const Heat medians = nodeHeat(store, repeats, *Metric::named("read.p50"), -100, 100);
        QCOMPARE(medians.rows, (std::vector<std::string>{"gpu1", "gpu2"}));
        QCOMPARE(medians.edges, (std::vector<double>{0, 1, 2, 3, 4}));
        VERIFY_NEAR(medians.at(0, 0), 2e6, 2e4);
        VERIFY_NEAR(medians.at(1, 0), 4e6, 4e4);
        QCOMPARE(medians.at(0, 2), 1.5e9F);
        QCOMPARE(nodeHeat(store, repeats, *Metric::named("read.iops"), 0, 4).at(0, 2), 150.0F);
    }

    void aLongRunIsReadInRollUpsAndAWindowInTicks()
    {
        const TickOf tickOf = [](std::size_t /*node*/, std::int64_t tick) {
            return makeTick(tick, 100, tick == 1000 ? 700ms : 1ms);
        };
        const auto file = fileOf({{runOf("A", 1, 2410), tickOf}}, 2410);
        const RunHeats whole = readRunHeats(file, {{1}, "read", "read.p99", {0, 2410}});
        QCOMPARE(whole.nodes.heat.columns(), 151U);
        QCOMPARE(whole.nodes.heat.edges.back(), 2410);
        VERIFY_NEAR(whole.nodes.heat.at(0, 1000 / 16), 7e8, 7e6);
        VERIFY_NEAR(whole.nodes.heat.at(0, 150), 1e6, 1e4);
        VERIFY_CONTAINS(whole.caption, "A column is 16 s. Drag over a time to see it in finer ticks.");

        const RunHeats near = readRunHeats(file, {{1}, "read", "read.p99", {999.5, 1001.2}});
        QCOMPARE(near.nodes.heat.edges, (std::vector<double>{999, 1000, 1001, 1002}));
        VERIFY_NEAR(near.nodes.heat.at(0, 1), 7e8, 7e6);
        VERIFY_NEAR(near.nodes.heat.at(0, 2), 1e6, 1e4);
    }

    void eachBandHasItsShareOfTheOperations()
    {
        // Well inside their bands, as a histogram rounds by up to 1%.
        const std::map<std::string, Duration> bands{{"70 µs to 100 µs", 80us},
                                                    {"700 µs to 1 ms", 900us},
                                                    {"1 ms to 1.5 ms", 1200us},
                                                    {"30 ms to 50 ms", 40ms},
                                                    {"2 s to 3 s", 2500ms}};
        std::mt19937 random(3); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        std::vector<std::map<std::string, double>> counts(50);
        const TickOf tickOf = [&](std::size_t /*node*/, std::int64_t tick) {
            Interval interval = makeTick(tick, 1, 900us);
            counts[tick]["700 µs to 1 ms"] = 1;
            for (const auto& [name, latency] : bands) {
                const std::uint64_t count = random() % 3 == 0 ? 0 : random() % (1U << (random() % 24));
                interval.ops["read"].latency.record(latency, count);
                interval.ops["read"].count += count;
                counts[tick][name] += static_cast<double>(count);
            }
            return interval;
        };
        const StoreReader store(fileOf({{runOf("A", 1, 50), tickOf}}, 50));
        const Heat heat = latencyHeat(store, store.runs().front(), "read", 0, 50);
        QCOMPARE(heat.rows.front(), "3 s to 5 s");
        QCOMPARE(heat.rows.back(), "50 µs to 70 µs");
        for (std::size_t column = 0; column < counts.size(); ++column) {
            double all = 0;
            std::ranges::for_each(counts[column], [&](const auto& band) { all += band.second; });
            for (std::size_t row = 0; row < heat.rows.size(); ++row) {
                const double share = 100 * counts[column][heat.rows[row]] / all;
                VERIFY_NEAR(heat.at(row, column), share, share * 1e-6);
            }
        }
    }

    void theWorstNodeComesFirstForTheTimeInSight()
    {
        const CaptionedCells early = readNodeTable(three_, {{1}, "read", "read.p99", {0, 20}});
        VERIFY_CONTAINS(textOf(early.cells.rows[0]), "gpu11 | r1 | 9.00 ms | 9.00×");
        QCOMPARE(early.cells.rows[0][3].concern, Concern::Doubt);
        QCOMPARE(early.cells.rows[1][3].concern, Concern::None);
        QCOMPARE(early.caption, "Read p99 from 0:00 to 0:20: 9.00 ms pooled, and 9.00 ms on gpu11, the worst node.");
        VERIFY_CONTAINS(textOf(readNodeTable(three_, {{1}, "read", "read.p99", {0, 40}}).cells.rows[0]),
                        "gpu2 | r1 | 50.0 ms");
    }

    void aFrozenNodeIsTheWorstAndNotAGap()
    {
        const TickOf tickOf = [](std::size_t node, std::int64_t tick) {
            return node == 1 && tick >= 2 ? frozenTick(tick, (tick - 1) * 1s) : makeTick(tick, 2000, 1ms);
        };
        const auto file = fileOf({{runOf("A", 3, 5), tickOf}}, 5);
        VERIFY_CONTAINS(textOf(readNodeTable(file, {{1}, "read", "read.p99", {2, 5}}).cells.rows[0]),
                        "gpu2 | r1 | ≥ 3.00 s");
        VERIFY_CONTAINS(textOf(readNodeTable(file, {{1}, "read", "read.iops", {2, 5}}).cells.rows[0]), "gpu2 | r1 | 0");
    }

    void aFailedRunSaysWhyAndEndsWhereItDid()
    {
        const RunDetail detail = readRunDetail(three_, {3});
        QCOMPARE(detail.state, "failed");
        VERIFY_CONTAINS(detail.statements.front().body, "went</b> stale.\nIt has 0:05 of 0:40");
        QCOMPARE(detail.extent, (Band{0, 5}));
        VERIFY_CONTAINS(errorOf<BadInput>([&] { readRunDetail(three_, {4}); }), "cannot show run 4");
    }

    void aRunWithoutATickCanBeShown()
    {
        Run run = runOf("A", 2, 5);
        run.state = RunState::Failed;
        const auto file = fileOf({{run, {}}}, 0);
        const RunFocus focus{{1}, "read", "read.p99", readRunDetail(file, {1}).extent};
        QCOMPARE(readRunHeats(file, focus).nodes.absence, "This run has no measurements.");
        QCOMPARE(readNodeTable(file, focus).caption, "This run has no measurements.");
        QCOMPARE(readRunTotals(file, std::array{RunKey{1}}, 0s).at({1}).at(2).text, "–");
    }

    void aSlimCopySaysWhatItLacks()
    {
        const std::filesystem::path slim = newFile();
        writeSlimCopy(three_, slim, {}, {}, Bytes{1});
        const RunFocus early{{1}, "read", "read.p99", {0, 10}};
        const RunHeats heats = readRunHeats(slim, early);
        QVERIFY(heats.nodes.heat.rows.empty() && !heats.latency.heat.rows.empty());
        VERIFY_CONTAINS(heats.nodes.absence, "This slim copy has only each node's total");
        VERIFY_CONTAINS(heats.caption, "This slim copy has nothing finer.");
        VERIFY_CONTAINS(
            readNodeTable(slim, early).caption,
            "from 0:00 to 0:40: 50.0 ms pooled, and 50.0 ms on gpu2, the worst node. This slim copy cannot");
    }

    void differencesOfTheClientsComeFirstAndNameTheNode()
    {
        // The failed run is later, but the one that counts is the counterpart.
        const std::vector<ListedRun> others = counterpartsIn(readRunList(three_), {1});
        QCOMPARE(others.size(), 1U);
        QCOMPARE(others[0].key.run, 2);

        const CaptionedCells all = readEnvironment(three_, {1}, others[0].key, std::nullopt);
        QCOMPARE(textOf(all.cells.rows[0]), "Kernel | clients differ | 6.8 | 6.8 on 11 nodes, 5.15 on gpu3");
        QCOMPARE(textOf(all.cells.rows[1]), "Path | storage differs | /srv/A | /srv/B");
        QCOMPARE(textOf(all.cells.rows[3]), "Memory | same | 1.00 GiB | 1.00 GiB");
        VERIFY_CONTAINS(all.caption, "they differ in kernel.");
        QCOMPARE(readEnvironment(three_, {1}, others[0].key, "gpu4").concern, Concern::None);
        QCOMPARE(readEnvironment(three_, {1}, others[0].key, "gpu3").concern, Concern::Doubt);
    }
};

QTEST_GUILESS_MAIN(EvidenceTest)
#include "evidence_test.moc"
