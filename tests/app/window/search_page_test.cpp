#include "app/window/main_window.h"
#include "app/window/parts/look.h"
#include "plots/busy_plot.h"
#include "tests/app/window/driving.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/records.h"

#include <QComboBox>

using namespace fg;
using namespace fg::test;

namespace {

/// Storage that feeds so many GPUs in full.
void addTrial(const Evaluation& evaluation, const std::string& candidate, std::uint64_t gpus, std::uint64_t feeds)
{
    Run run = makeRun(candidate, 1, 2, {{"gpus", std::to_string(gpus)}}, "training");
    run.sweep = {"loader", "gpus at 90% busy"};
    Interval tick = makeTick(0, 2000, 1ms);
    const std::uint64_t busy = 1'000'000'000 * std::min(feeds, gpus) / gpus;
    tick.counters = {{std::string(gpuBusyCounter), busy}, {std::string(gpuStallCounter), 1'000'000'000 - busy}};
    evaluation.add(run, {tick});
}

} // namespace

class SearchPageTest : public QObject {
    Q_OBJECT

private slots:
    void aSearchIsOneWorkloadThatLeadsToItsTrials()
    {
        const lab::TempDir settings;
        qputenv("XDG_CONFIG_HOME", settings.path().c_str());
        adoptLook();
        const Evaluation evaluation;
        for (const std::uint64_t gpus : {32, 16, 8, 12, 14, 13}) {
            addTrial(evaluation, "Vendor A", gpus, 11);
        }
        for (const std::uint64_t gpus : {32, 48, 64}) {
            addTrial(evaluation, "Vendor B", gpus, 60);
        }
        MainWindow window;
        window.resize(1366, 768);
        window.show();
        window.open(evaluation.file);
        VERIFY_SHOWS(window, "90% busy: 12 on Vendor A; at least 64 on Vendor B.");
        VERIFY_SHOWS(window, "84.6%");
        QCOMPARE(find<QComboBox>(window, "Workload").count(), 1);
        const auto& plot = find<BusyPlot>(window, "Time busy by emulated GPUs per node");
        QCOMPARE(plot.shownEmptyText(), "");

        auto& values = find<QComboBox>(window, "Value");
        QTest::keyClick(&values, Qt::Key_Down);
        QCOMPARE(values.currentText(), "gpus = 8");
        find<TimePlot>(window, "Read p99");
        QVERIFY(!plot.isVisible());
        QTest::keyClick(&values, Qt::Key_Home);
        QTRY_VERIFY(plot.isVisible());
    }
};

QTEST_MAIN(SearchPageTest)
#include "search_page_test.moc"
