#include "app/window/main_window.h"
#include "core/plan/plan.h"
#include "core/record/signals/path.h"
#include "core/record/watched_job.h"
#include "core/store/reader.h"
#include "core/store/telemetry.h"
#include "core/store/writer.h"
#include "tests/app/window/gestures.h"

#include <QPlainTextEdit>

using namespace fg;
using namespace fg::test;

namespace {

std::string planFor(const lab::TempDir& disk)
{
    return "[[node]]\nhost = 'local'\n[[candidate]]\nname = 'Old'\npath = '/nowhere'\n"
           "[[candidate]]\nname = 'In use'\npath = '" +
           disk.path().string() + "'\n";
}

/// A minute of reading at 100 MiB/s, with 1 GiB written every 20 s.
void storeMadeUpJob(const std::filesystem::path& file, const std::string& plan)
{
    StoreWriter store(file);
    store.adoptPlan("Made up", plan, std::vector<std::string>{"Old", "In use"});
    store.beginRun({.uuid = "made up",
                    .candidate = "In use",
                    .streams = {{.workload = "resnet", .kind = std::string(watchKind), .timeline = {.duration = 60s}}},
                    .nodes = {{.host = "local"}}});
    TelemetryWriter telemetry(store, std::vector<WatchedNode>{{"local"}}, 1s);
    for (int beat = 0; beat < 60; ++beat) {
        telemetry.add(0, {beat,
                          1s,
                          {{{sig::pathReadBytes, "sda"}, 100.0 * mib},
                           {{sig::pathWriteBytes, "sda"}, beat % 20 == 9 ? 1.0 * gib : 0}}});
    }
    telemetry.finish(60s);
    store.endRun(RunState::Complete, "");
}

} // namespace

class JobPageTest : public QObject {
    Q_OBJECT

    lab::TempDir home_;

private slots:
    void initTestCase() { moveIn(home_); }

    void aPlanWithoutAWorkloadIsWatchedUntilItIsStopped()
    {
        const lab::TempDir disk;
        const lab::TempDir folder;
        lab::writeFile(folder / "plan.toml", planFor(disk));
        MainWindow window;
        window.show();
        window.open(folder / "plan.toml");
        VERIFY_SHOWS(window, "has no workload");
        click(window, "Your job page");
        pick(window, "Storage that the job uses", "In use");
        fill(window, "Name of the job", "<b>mine</b>");
        fill(window, "Time to watch", "soon");
        click(window, "Start watching");
        VERIFY_SHOWS(window, "The time to watch: ");
        fill(window, "Time to watch", "");
        click(window, "Start watching");
        VERIFY_SHOWS(window, "Watched so far");
        VERIFY_SHOWS(window, "Run 1 · <b>mine</b> on In use");
        click(window, "Stop watching");
        VERIFY_SHOWS(window, "Watched for");
        find<QAbstractButton>(window, "Start watching");
        QCOMPARE(StoreReader(folder / "plan.feedgauge").runs().at(0).state, RunState::Complete);
        QVERIFY(std::filesystem::is_empty(disk.path()));

        click(window, "Evidence page");
        VERIFY_SHOWS(window, "in no comparison");
    }

    void aStoredJobGivesThePlanAWorkloadAndANetworkBrief()
    {
        const lab::TempDir folder;
        storeMadeUpJob(folder / "e.feedgauge", planFor(folder));
        MainWindow window;
        window.show();
        window.open(folder / "e.feedgauge");
        for (const char* button :
             {"Add the workload to the plan", "Add the workload to the plan", "Use for the network brief"}) {
            find<TimePlot>(window, "Reading");
            click(window, button);
            find<QPlainTextEdit>(window, "Plan text");
            click(window, "Your job page");
        }
        click(window, "Plan page");
        const std::string text = find<QPlainTextEdit>(window, "Plan text").toPlainText().toStdString();
        const Plan plan = parsePlan(text, folder / "e.toml");
        QCOMPARE(plan.workloads.size(), 1U);
        QCOMPARE(plan.workloads[0].settings.time("checkpoint.every"), 20s);
        VERIFY_CONTAINS(text, "read_within = \"1min\"");
    }
};

QTEST_MAIN(JobPageTest)
#include "job_page_test.moc"
