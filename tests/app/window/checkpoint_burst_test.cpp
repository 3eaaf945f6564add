#include "app/window/main_window.h"
#include "core/query/comparison.h"
#include "core/query/views.h"
#include "tests/app/window/driving.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"

using namespace fg;
using namespace fg::test;

namespace {

/// The loader needs a read every 5 ms. Each GPU writes 12 MiB of a checkpoint, which takes at least 12 times 50 ms.
constexpr const char* workload = "kind = 'training'\ngpus = 2\nbatch_size = 1\nreaders = 1\nstep_time = '5ms'\n"
                                 "sample_size = '16KiB'\nsamples_per_file = 64\ndataset_size = '4MiB'\n"
                                 "checkpoint = { size = '24MiB', every = '2s', mode = 'async' }\n"
                                 "warmup = '0s'\nduration = '6s'";

/// The median of the points that lie well inside the bands, or well outside them.
double medianOf(const Series& series, bool inside)
{
    std::vector<double> values;
    for (const Point& point : series.points) {
        const double margin = inside ? 0.15 : -0.15;
        const auto covers = [&](const Band& band) {
            return point.x > band.from + margin && point.x < band.to - margin;
        };
        if (std::ranges::any_of(series.bands, covers) == inside && std::isfinite(point.y)) {
            values.push_back(point.y);
        }
    }
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

} // namespace

class CheckpointBurstTest : public QObject {
    Q_OBJECT

private slots:
    void writesThatDelayReadsShowAsBurstTailAndStallInLine()
    {
        REQUIRE_APPLIANCE();
        const lab::Appliance appliance({.writeLatency = 50ms, .readLatencyUnderWrites = 65ms});
        const lab::Workbench workbench(
            {.candidates = {appliance.mountPoint()}, .workload = workload, .run = "repeats = 1\ninterval = '100ms'"});
        const lab::Json run = workbench.measure();

        // A busy machine adds tails of its own, so what is quick is judged by its median.
        const lab::Json& inside = run["ops"]["read_in_checkpoint"]["latency_ns"];
        VERIFY_BETWEEN(inside["p99"].get<double>(), 64e6, 200e6);
        VERIFY_BETWEEN(run["ops"]["read_between_checkpoints"]["latency_ns"]["p50"].get<double>(), 0, 1e6);
        const lab::Json& gpu = run["gpu"];
        QVERIFY(gpu["data_stall_percent"] > 5);
        VERIFY_NEAR(gpu["data_stall_percent"].get<double>() + gpu["checkpoint_stall_percent"].get<double>(),
                    gpu["stall_percent"].get<double>(), 1e-9);
        const std::string table = workbench.command({"results", workbench.evaluation()}).output;
        VERIFY_CONTAINS(table, "For checkpoints");
        VERIFY_CONTAINS(table, "read in checkpoints");
        VERIFY_CONTAINS(workbench.command({"compare", workbench.evaluation()}).output, "data stall, emulated");

        const Plots plots =
            Comparison(workbench.evaluation(), readContents(workbench.evaluation()).choices.at(0).key).view().plots;
        const std::vector<Band>& bands = plots.stall.at(0).bands;
        QVERIFY(bands.size() >= 2);
        VERIFY_NEAR(bands[1].from - bands[0].from, 2, 0.25);
        QVERIFY(medianOf(plots.tail.at(0), true) > 64e6);
        QVERIFY(medianOf(plots.tail.at(0), false) < 20e6);
        QVERIFY(medianOf(plots.stall.at(0), true) > 70);
        QVERIFY(medianOf(plots.stall.at(0), false) < 30);

        const lab::TempDir home;
        qputenv("XDG_CONFIG_HOME", home.path().c_str());
        adoptLook();
        MainWindow window;
        window.resize(1366, 768);
        window.show();
        window.open(workbench.evaluation());
        VERIFY_SHOWS(window, "read p99 in checkpoints");
        auto& latency = find<TimePlot>(window, "Read p99, simulated");
        const double middle = (bands[0].from + bands[0].to) / 2;
        QTest::mouseClick(&latency, Qt::LeftButton, {}, latency.positionOf({.x = middle}).toPoint());
        const QList<TimePlot*> all = allInSight<TimePlot>(window);
        QCOMPARE(all.size(), 3);
        for (const TimePlot* plot : all) {
            VERIFY_CONTAINS(plot->accessibleDescription(), "in a checkpoint");
        }
    }
};

QTEST_MAIN(CheckpointBurstTest)
#include "checkpoint_burst_test.moc"
