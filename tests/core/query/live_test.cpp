#include "core/query/live.h"
#include "core/query/overview.h"
#include "core/store/margin.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/checks.h"
#include "tests/support/records.h"

using namespace fg;
using namespace fg::test;

namespace {

/// A run that is being written, and a reader that follows it.
struct Stage {
    Evaluation evaluation;
    StoreWriter writer{evaluation.file};
    LiveReader reader{evaluation.file};
    RunId id = 0;

    explicit Stage(const Run& run) { begin(run); }

    void begin(Run run)
    {
        run.state = RunState::Running;
        writer.adoptPlan("Trial", "", std::vector{run.candidate});
        id = writer.beginRun(run);
    }

    /// One for each node, from the first.
    void report(const std::vector<Interval>& ticks)
    {
        for (std::size_t node = 0; node < ticks.size(); ++node) {
            writer.add(node, ticks[node]);
        }
        writer.flush();
    }

    LiveView read(Duration clock = 0s) { return reader.read({.run = id}, clock); }
};

Run runWithoutWarmup(std::size_t nodes)
{
    return makeRun("A", 1, nodes, {{"warmup", "0s"}, {"duration", "2h"}});
}

Interval frozenTick(std::int64_t tick, Duration oldest)
{
    return {.tick = tick, .length = 1s, .flow = {.inFlight = 8, .oldest = oldest}};
}

Interval busyTick(std::int64_t tick, std::uint64_t count, Duration latency)
{
    Interval interval = makeTick(tick, count, latency);
    interval.flow.inFlight = 1;
    return interval;
}

std::string wordsOf(const LiveView& view)
{
    std::string words;
    for (const Alert& alert : view.alerts) {
        words += alert.heading + " | " + alert.detail + "\n";
    }
    return words;
}

/// A minute of reads that nothing speaks against.
void addSound(const Evaluation& evaluation, const std::string& candidate, int repeat, const SettingTexts& more = {})
{
    SettingTexts texts{{"warmup", "10s"}, {"duration", "50s"}, {"rate", "2000"}};
    texts.insert(more.begin(), more.end());
    evaluation.add(makeRun(candidate, repeat, 1, texts), {makeTick(0, 2000, 1ms), makeTick(1, 2000, 1ms)});
}

} // namespace

class LiveTest : public QObject {
    Q_OBJECT

private slots:
    void tilesTellEachNodesStateInWords()
    {
        Stage stage(runWithoutWarmup(7));
        QCOMPARE(qs(stage.read().nodes.summary), "7 starting");
        for (std::int64_t tick = 0; tick < 5; ++tick) {
            std::vector ticks{busyTick(tick, 1024, 100us), busyTick(tick, 1024, 100us),
                              busyTick(tick, 1024, 100us), busyTick(tick, 1024, 500us),
                              busyTick(tick, 256, 100us),  frozenTick(tick, (tick + 1) * 1s)};
            if (tick == 0) {
                ticks.push_back(busyTick(tick, 1024, 100us));
            }
            stage.report(ticks);
        }
        const LiveView view = stage.read();
        const std::vector<NodeTile>& tiles = view.nodes.tiles;
        QCOMPARE(tiles.at(0), (NodeTile{"gpu1", NodeState::Working, "working", "100 µs", "4.00 MiB/s"}));
        QCOMPARE(qs(tiles.at(3).words), "straggling: 5.0× the others' p99");
        QCOMPARE(qs(tiles.at(4).words), "straggling: 25% of the others' rate");
        QCOMPARE(qs(tiles.at(5).words), "frozen for 5 s");
        QCOMPARE(tiles.at(6), (NodeTile{"gpu7", NodeState::Silent, "silent for 4 s", "–", "–"}));
        QCOMPARE(qs(view.nodes.summary), "1 frozen (gpu6), 1 silent (gpu7), 2 straggling (gpu4, gpu5), 3 working");
        VERIFY_CONTAINS(wordsOf(view), "Frozen: gpu6 | First at 0:01, last at 0:05");
        VERIFY_CONTAINS(wordsOf(view), "Silent: gpu7 | At 0:01");
        QCOMPARE(view.now, 5s);
    }

    void anOnlyNodeFallsSilentByTheClockAndComesBack()
    {
        Stage stage(runWithoutWarmup(1));
        stage.report({busyTick(0, 100, 100us)});
        QCOMPARE(stage.read(10s).nodes.tiles.at(0).state, NodeState::Working);
        QCOMPARE(stage.read(12s).nodes.tiles.at(0).state, NodeState::Working);
        QCOMPARE(qs(stage.read(16s).nodes.tiles.at(0).words), "silent for 6 s");
        stage.report({busyTick(1, 100, 100us)});
        QCOMPARE(stage.read(17s).nodes.tiles.at(0).state, NodeState::Working);
        stage.writer.endRun(RunState::Cancelled, "");
        QCOMPARE(stage.read(99s).nodes.tiles.at(0).state, NodeState::Ended);
    }

    void anAlertIsToldOnceAndKeptUpToDate()
    {
        Stage stage(makeRun("A", 1, 1, {{"warmup", "1s"}}));
        stage.report({makeTick(-1, 100, 90ms)});
        Interval nearly = makeTick(0, 100, 1900us);
        nearly.ops["write"].count = 100;
        nearly.ops["write"].latency.record(4900us, 100);
        stage.report({nearly});
        QCOMPARE(qs(wordsOf(stage.read())), "");

        for (const auto& [tick, latency] : {std::pair{1, 3ms}, {2, 8ms}, {3, 1ms}, {4, 3ms}}) {
            stage.report({makeTick(tick, 100, latency)});
            QCOMPARE(stage.read().alerts.size(), 1U);
        }
        QCOMPARE(qs(wordsOf(stage.read())),
                 "Read p99 over 2 ms | First at 0:02, last at 0:05 (3 ticks). At worst 8.00 ms, at 0:03.\n");

        Interval bad = makeTick(5, 100, 1ms);
        bad.ops["write"] = {.count = 10, .errors = 3};
        bad.ops["write"].latency.record(6ms, 10);
        stage.report({bad});
        const LiveView view = stage.read();
        VERIFY_CONTAINS(wordsOf(view), "3 write errors | At 0:06.");
        VERIFY_CONTAINS(wordsOf(view), "Write p99 over 5 ms | At 0:06 (1 tick).");
        QCOMPARE(qs(view.nodes.tiles.at(0).words), "failing: 3 errors");
    }

    void aRunBetweenTwoReadsKeepsItsAlertsAndNotesStayListed()
    {
        Stage stage(runWithoutWarmup(1));
        stage.report({makeTick(0, 100, 1ms)});
        std::ignore = stage.read();
        addNote(stage.evaluation.file, {.run = 1, .at = 1s, .text = "fans are loud"});
        stage.writer.endRun(RunState::Complete, "");
        stage.begin(makeRun("B", 1, 1, {{"warmup", "0s"}}));
        stage.report({makeTick(0, 100, 4ms)});
        stage.writer.endRun(RunState::Complete, "");
        stage.begin(makeRun("C"));
        const std::vector<Alert> alerts = stage.read().alerts;
        QCOMPARE(alerts.size(), 2U);
        QCOMPARE(qs(alerts[0].source), "reads · slice · B · repeat 1");
        QCOMPARE(qs(alerts[1].heading + ": " + alerts[1].detail), "Note at 0:01: fans are loud");
    }

    void aLateWatcherFindsTheEarlySpikeAndCountsEachTickOnce()
    {
        Stage stage(runWithoutWarmup(1));
        for (std::int64_t tick = 0; tick < 5000; ++tick) {
            stage.writer.add(0, makeTick(tick, 256, tick == 9 || tick == 4989 ? 7ms : 100us));
        }
        stage.writer.flush();
        std::ignore = stage.read();
        stage.report({makeTick(5000, 256, 100us)});
        const LiveView view = stage.read();
        VERIFY_CONTAINS(wordsOf(view), "First at 0:10, last at 1:23:10 (2 ticks)");
        QCOMPARE(qs(view.card.basis), "running for 1:23:21");
        QCOMPARE(qs(view.nodes.tiles.at(0).rate), "1.00 MiB/s");
    }

    void eachMemberOfAMixCanBeShownAndAllRaiseAlerts()
    {
        Run mix = runWithoutWarmup(1);
        mix.streams.push_back(mix.streams.front());
        mix.streams.back().workload = "neighbour";
        Stage stage(mix);
        Interval second = makeTick(0, 512, 3ms);
        second.stream = 1;
        stage.report({makeTick(0, 256, 100us)});
        stage.report({second});
        const LiveView first = stage.read();
        QCOMPARE(first.members, (std::vector<std::string>{"reads", "neighbour"}));
        QCOMPARE(qs(first.nodes.tiles.at(0).rate), "1.00 MiB/s");
        VERIFY_CONTAINS(first.alerts.at(0).source, "neighbour");
        const LiveView other = stage.reader.read({.run = 1, .member = 1}, 0s);
        QCOMPARE(qs(other.nodes.tiles.at(0).rate), "2.00 MiB/s");
        QCOMPARE(other.plots.throughput.at(0).points.at(0).y, 512.0 * 4096);
    }

    void overviewTellsEachCellsStateAndWhatIsMissing()
    {
        const Evaluation evaluation;
        for (const int repeat : {1, 2, 3}) {
            addSound(evaluation, "A", repeat);
        }
        addSound(evaluation, "B", 1);
        Run failed = makeRun("C", 1, 1, {{"warmup", "10s"}, {"duration", "50s"}, {"rate", "2000"}});
        failed.state = RunState::Failed;
        failed.error = "gpu1: the disk is full.";
        evaluation.add(failed, {});
        setExclusion(evaluation.file, 3, "a backup was running");

        const std::vector<QueuedRun> planned{{"", "B", "reads", "slice", 1, failed.fingerprint, 2, 1min},
                                             {"", "D", "loader", "rack", 8, "other", 1, 5min}};
        const Overview overview = readOverview(evaluation.file, planned);
        QCOMPARE(overview.candidates, (std::vector<std::string>{"A", "B", "C", "D"}));
        const OverviewRow& row = overview.rows.at(0);
        QCOMPARE(row.key, readContents(evaluation.file).choices.at(0).key);
        QCOMPARE(qs(row.metric), "read p99");
        QCOMPARE(qs(row.cells.at(0).words), "doubtful · 2 repeats");
        VERIFY_CONTAINS(row.cells.at(0).reasons.at(0), "a backup was running");
        QCOMPARE(qs(row.cells.at(1).words + ", " + row.cells.at(1).value), "measured · 1 repeat, 1.00 ms");
        QCOMPARE(qs(row.cells.at(2).words), "failed");
        VERIFY_CONTAINS(row.cells.at(2).reasons.at(0), "the disk is full");
        QCOMPARE(qs(row.cells.at(3).words), "not run");
        QCOMPARE(qs(overview.rows.at(1).workload + overview.rows.at(1).key), "loader");
        QCOMPARE(qs(overview.summary), "1 measured, 1 doubtful, 1 failed, 5 not run");

        // B's second repeat is both planned and held by A, and counts once.
        QCOMPARE(qs(overview.shortfalls.at(0).summary), "nothing is missing");
        QCOMPARE(overview.shortfalls.at(1).lines,
                 std::vector<std::string>{"reads · slice: 1 run (1 min), which the plan asks for"});
        QCOMPARE(overview.shortfalls.at(2).lines,
                 std::vector<std::string>{"reads · slice: 2 runs (2 min), which A has"});
        QCOMPARE(qs(overview.shortfalls.at(3).summary), "3 runs missing, about 7 min to run");
    }

    void settingsThatWereGivenUpAreNotMissed()
    {
        const Evaluation evaluation;
        addSound(evaluation, "A", 1, {{"block_size", "8KiB"}});
        addSound(evaluation, "B", 1);
        QCOMPARE(readOverview(evaluation.file).shortfalls.at(1).runs, 1U);
        addSound(evaluation, "A", 1);
        QCOMPARE(readOverview(evaluation.file).shortfalls.at(1).runs, 0U);
    }
};

QTEST_APPLESS_MAIN(LiveTest)
#include "live_test.moc"
