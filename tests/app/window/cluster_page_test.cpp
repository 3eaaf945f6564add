#include "app/window/main_window.h"
#include "app/window/pages/compare_page.h"
#include "core/store/reader.h"
#include "tests/app/window/gestures.h"
#include "tests/app/window/plans.h"
#include "tests/lab/require.h"
#include "tests/lab/sshd.h"

using namespace fg;
using namespace fg::test;

namespace {

struct Bench {
    lab::TempDir folder;
    std::filesystem::path plan = folder / "trial.toml";
    MainWindow window;

    void start(const std::string& workloads, const std::string& nodes = "[[node]]\nhost = 'local'")
    {
        writePlan(plan, workloads, nodes);
        window.resize(1366, 768);
        window.show();
        (void)QTest::qWaitForWindowActive(&window);
        window.open(plan);
        click(window, "Go to Run");
        click(window, "Start");
    }

    [[nodiscard]] bool reachesCompare() const
    {
        return QTest::qWaitFor([&] { return !allInSight<ComparePage>(window).isEmpty(); }, 90'000);
    }

    [[nodiscard]] std::vector<Run> runs() const { return StoreReader(folder / "trial.feedgauge").runs(); }
};

} // namespace

class ClusterPageTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { moveIn(home_); }

    void thePlanGoesOnWithoutANodeAndTheOthersAreSetSideBySide()
    {
        REQUIRE_SSHD();
        const lab::ReservedPort closed;
        const lab::Sshd sshd({.clientConfig = fmt::format("Host node3\nPort {}\nHost *", closed.port())});
        Bench bench;
        bench.start(reads("1s"),
                    fmt::format("[ssh]\nconfig = '{}'\n[[node]]\nhost = 'node[1-3]'", sshd.config().string()));
        VERIFY_SHOWS(bench.window, "1 node cannot be reached");
        VERIFY_SHOWS(bench.window, "node3: ");
        click(bench.window, "Go on with 2 nodes");
        QVERIFY(bench.reachesCompare());
        QCOMPARE(bench.runs().size(), 4U);
        QCOMPARE(bench.runs().back().hosts(), (std::vector<std::string>{"node1", "node2"}));

        click(bench.window, "Cluster page");
        VERIFY_SHOWS(bench.window, "throughput per node");
        click(bench.window, "Nodes topic");
        VERIFY_SHOWS(bench.window, "reads: read throughput of each node");
        click(bench.window, "Failure topic");
        click(bench.window, "Go to Plan");
        find(bench.window, "Check nodes");
    }

    void anOperatorIsCountedDownOnEveryPage()
    {
        Bench bench;
        bench.start("[[scenario]]\nname = 'pull'\nkind = 'failure'\nworkload = 'reads'\nat = '3s'\nlasts = '1s'\n" +
                    reads("1s"));
        click(bench.window, "Overview page");
        const QWidget& countdown = find(bench.window, "Countdown");
        VERIFY_SHOWS(countdown, "Make the fault");
        VERIFY_SHOWS(countdown, "reads (pull) · node · Vendor A");
        VERIFY_SHOWS(countdown, "Undo the fault");
        click(bench.window, "Run page");
        QVERIFY(bench.reachesCompare());
        QVERIFY(!countdown.isVisible());
        click(bench.window, "Cluster page");
        click(bench.window, "Failure topic");
        find(bench.window, "Failure figures");
    }

private:
    lab::TempDir home_;
};

QTEST_MAIN(ClusterPageTest)
#include "cluster_page_test.moc"
