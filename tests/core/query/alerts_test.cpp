#include "core/analysis/cpu_cost.h"
#include "core/query/evidence_causes.h"
#include "core/query/evidence_run.h"
#include "core/query/evidence_signals.h"
#include "core/query/live.h"
#include "core/record/path_facts.h"
#include "core/store/slim.h"
#include "core/store/terms.h"
#include "tests/core/query/evaluation.h"
#include "tests/core/query/story.h"
#include "tests/support/checks.h"
#include "tests/support/hot_drive.h"

using namespace fg;
using namespace fg::test;

namespace {

QString wordsOf(const std::vector<Alert>& alerts)
{
    QString words;
    for (const Alert& alert : alerts) {
        words += qs(alert.heading + " | " + alert.detail + "\n");
    }
    return words;
}

/// The figures of the signal's row.
QString figuresOf(const SignalTable& found, std::string_view name)
{
    const auto row = std::ranges::find(found.rows, name, [](const SignalChoice& each) { return each.signal.name; });
    const std::vector<Cells::Cell>& cells = found.table.cells.rows.at(row - found.rows.begin());
    return qs(cells[1].text + ", " + cells[2].text + " on " + row->host);
}

struct Heated : Evaluation {
    Heated() { writeHotAndSound(file); }
};

} // namespace

class AlertsTest : public QObject {
    Q_OBJECT

private slots:
    void aHotDriveAndSlowReadsRaiseAlertsAndASoundRunNone()
    {
        const Heated evaluation;
        QCOMPARE(wordsOf(readRunCauses(evaluation.file, {1}).alerts),
                 "Read p99 over 2 ms | First at 0:21, last at 0:30 (10 ticks). At worst 50.0 ms, at 0:21.\n"
                 "A drive over 65 °C | First at 0:21: nvme3 on oss-Alpha. At worst 80 °C.\n");
        QCOMPARE(wordsOf(readRunCauses(evaluation.file, {2}).alerts), "");

        std::vector<std::string> events;
        for (const Event& event : evaluation.view().plots.events) {
            QCOMPARE(event.time, 21.0);
            events.push_back(event.text);
        }
        QCOMPARE(events, (std::vector<std::string>{"Read p99 over 2 ms on Alpha", "A drive over 65 °C on Alpha"}));
    }

    void thresholdsHoldForPastRunsAndZeroTurnsOneOff()
    {
        const Heated evaluation;
        Term alerts = saveTerm(evaluation.file, {"alerts", {{"read_p99", "0ms"}, {"drive_temperature", "80 °C"}}});
        QCOMPARE(wordsOf(readRunCauses(evaluation.file, {1}).alerts), "");
        alerts.values = {{"read_p99", "500us"}, {"drive_temperature", "49.5"}};
        saveTerm(evaluation.file, alerts);
        const QString words = wordsOf(readRunCauses(evaluation.file, {2}).alerts);
        VERIFY_CONTAINS(words.toStdString(), "Read p99 over 500 µs | First at 0:01, last at 0:40 (40 ticks)");
        VERIFY_CONTAINS(words.toStdString(), "A drive over 49.5 °C | First at 0:01: nvme3 on oss-Beta");
    }

    void aSlimCopyStillKnowsOfTheHeat()
    {
        const Heated evaluation;
        writeSlimCopy(evaluation.file, evaluation.folder / "slim");
        VERIFY_CONTAINS(wordsOf(readRunCauses(evaluation.folder / "slim", {1}).alerts).toStdString(),
                        "A drive over 65 °C | Seen: nvme3 on oss-Alpha. At worst 80 °C.");
    }

    void telemetryRaisesAlertsWhileTheRunGoesOn()
    {
        const Evaluation evaluation;
        StoreWriter writer(evaluation.file);
        Run run = runOf("A", 1, 60);
        run.state = RunState::Running;
        writer.adoptPlan("Trial", "", std::vector{run.candidate});
        writer.beginRun(run);
        TelemetryWriter telemetry(writer, std::vector<WatchedNode>{{"gpu1"}}, 1s);
        LiveReader reader(evaluation.file);
        const auto after = [&](std::int64_t second, double spare, std::vector<StateChange> changes = {}) {
            writer.add(0, makeTick(second, 100, 1ms));
            telemetry.add(0, {second, 1s, {{{sig::driveSparePercent, "nvme0"}, spare}}, std::move(changes)});
            writer.flush();
            return wordsOf(reader.read({.run = 1}, 0s).alerts);
        };
        const Signal path{sig::fabricState, "nvme1"};
        QCOMPARE(after(0, 15), "");
        QCOMPARE(after(1, 14), "Spare blocks under 15% | First at 0:02: nvme0 on gpu1. At worst 14.0%.\n");
        VERIFY_CONTAINS(after(2, 9, {{3s, path, "live", "connecting"}}).toStdString(),
                        "A path was lost | At 0:03: nvme1 on gpu1. Not seen to come back.\n"
                        "Spare blocks under 15% | First at 0:02: nvme0 on gpu1. At worst 9.0%.");
        saveTerm(evaluation.file, {"alerts", {{"spare", "5%"}}});
        QCOMPARE(after(3, 9, {{4s, path, "connecting", "live"}}),
                 "A path was lost | At 0:03: nvme1 on gpu1. Back by 0:04.\n");
        QCOMPARE(qs(reader.read({.run = 1}, 0s).plots.events.at(0).text), "⚠ A path was lost");
    }

    void aPathIsLostByItsAccessStateButNotByBecomingTheStandby()
    {
        const Signal access{sig::fabricAna, "nvme1c2n1"};
        Story story(1);
        story.troubles.clear();
        story.sample = [](const Story::Now& /*now*/, Story::Values& values) { values[{sig::fabricPaths, "s"}] = 2; };
        const auto alerts = [&] {
            const lab::TempDir folder;
            story.store(folder / "e.feedgauge");
            return wordsOf(readRunCauses(folder / "e.feedgauge", {1}).alerts);
        };
        story.changes = {{0, {10s, access, "optimized", "non-optimized"}}};
        QCOMPARE(alerts(), "");
        story.changes.push_back({0, {20s, access, "non-optimized", "inaccessible"}});
        story.changes.push_back({0, {25s, access, "inaccessible", "change"}});
        story.changes.push_back({0, {30s, access, "change", "optimized"}});
        QCOMPARE(alerts(), "A path was lost | At 0:20: nvme1c2n1 on gpu1. Back by 0:30.\n");
    }

    void theTableOfSignalsFollowsTheNodeAndTheTime()
    {
        const Heated evaluation;
        const SignalTable all = readSignalTable(evaluation.file, {1}, std::nullopt);
        // 30 s at 50 °C and 10 s at 80 °C.
        QCOMPARE(figuresOf(all, sig::driveTemperature), "58 °C, 80 °C on oss-Alpha");
        VERIFY_CONTAINS(all.rows.back().absence, " on gpu1, gpu2: its statistics need");
        QCOMPARE(figuresOf(readSignalTable(evaluation.file, {1}, "oss-Alpha", Band{15, 25}), sig::driveTemperature),
                 "65 °C, 80 °C on oss-Alpha");
    }

    void cpuPerGigabyteCountsEachMachineOnce()
    {
        const Heated evaluation;
        const StoreReader store(evaluation.file);
        Result result = resultOf(store, runAt(store, {2}));
        // One core for 16.384 MB a second.
        VERIFY_NEAR(cpuSecondsPerGigabyte(result).value(), 61.035, 0.001);
        for (RunNode& node : result.run.nodes) {
            node.facts[fact::boot] = "one";
        }
        VERIFY_NEAR(cpuSecondsPerGigabyte(result).value(), 30.518, 0.001);
        result.run.nodes.back().host = "unwatched";
        QVERIFY(!cpuSecondsPerGigabyte(result));
    }
};

QTEST_APPLESS_MAIN(AlertsTest)
#include "alerts_test.moc"
