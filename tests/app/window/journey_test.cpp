#include "app/window/main_window.h"
#include "app/window/pages/compare_page.h"
#include "app/window/parts/notes.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/results/card_view.h"
#include "core/query/comparison.h"
#include "plots/load_plot.h"
#include "plots/theme.h"
#include "tests/app/window/dropping.h"
#include "tests/app/window/gestures.h"
#include "tests/app/window/plans.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"
#include "tests/lab/require.h"
#include "tests/lab/sshd.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableView>

#include <fmt/core.h>

using namespace fg;
using namespace fg::test;

namespace {

/// A folder with a plan in it, and a window to use it in.
struct Desk {
    lab::TempDir folder;
    std::filesystem::path plan = folder / "trial.toml";
    std::filesystem::path evaluation = folder / "trial.feedgauge";
    MainWindow window;

    Desk()
    {
        window.resize(1366, 768);
        window.show();
        (void)QTest::qWaitForWindowActive(&window);
    }

    void startPlan()
    {
        window.open(plan);
        click(window, "Go to Run");
        click(window, "Start");
    }
};

std::string training()
{
    return "[[workload]]\nname = 'loader'\nkind = 'training'\ngpus = 1\nbatch_size = 1\nstep_time = '10ms'\n"
           "sample_size = '64KiB'\ndataset_size = '4MiB'\ncache = 'warm'\nwarmup = '0s'\nduration = '500ms'\n";
}

bool trustAll(const QWidget& window)
{
    if (auto* button = inSight<QAbstractButton>(window, "Trust and connect")) {
        QTest::mouseClick(button, Qt::LeftButton);
    }
    return true;
}

QString readoutAtTheEnd(const QWidget& window, const QString& title)
{
    auto& plot = find<TimePlot>(window, title);
    QTest::keyClick(&plot, Qt::Key_End);
    return plot.accessibleDescription();
}

} // namespace

class JourneyTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { moveIn(home_); }

    void newcomerPressesEnterAndWatchesThisMachine()
    {
        Desk desk;
        QCOMPARE(desk.window.windowTitle(), "feedgauge");
        QTest::keyClick(desk.window.windowHandle(), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(readoutAtTheEnd(desk.window, "Read throughput").contains("B/s"), 20'000);
        click(desk.window, "Stop");
        VERIFY_SHOWS(desk.window, "Stopped");
        QCOMPARE(QDir(pathText(home_ / "feedgauge")).entryList({"demo-*.feedgauge"}).size(), 1);
    }

    void fromNothingToAMeeting()
    {
        REQUIRE_SSHD();
        const lab::Sshd sshd({.known = false});
        Desk desk;
        MainWindow& window = desk.window;
        click(window, "New evaluation…");
        auto& guide = dialogOf<QDialog>(window);
        fill(guide, "Title", "Review");
        fill(guide, "Nodes", "node[1-2]");
        click(guide, "Next");
        for (const QString number : {"1", "2"}) {
            std::filesystem::create_directory(desk.folder / number.toStdString());
            fill(guide, "Name " + number, "Vendor " + number);
            fill(guide, "Folder " + number, pathText(desk.folder / number.toStdString()));
        }
        click(guide, "Next");
        VERIFY_SHOWS(guide, "runs, which take");
        click(guide, "Next");
        fill(guide, "File", pathText(desk.plan));
        QTest::keyClick(&find(guide, "File"), Qt::Key_Return);

        // A light workload takes the suite's place, by way of the text and then of its form.
        auto& text = find<QPlainTextEdit>(window, "Plan text");
        QTRY_VERIFY(text.toPlainText().contains("[[workload]]"));
        QApplication::clipboard()->setText(
            text.toPlainText().section("[[workload]]", 0, 0) + "# Ours\n" +
            qs(reads("1h") + fmt::format("[ssh]\nconfig = '{}'\n", sshd.config().string())));
        QTest::keyClick(&text, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(&text, Qt::Key_V, Qt::ControlModifier);
        click(window, "Workloads");
        fill(window, "Duration", "1500ms");
        click(window, "Options");
        fill(window, "Repeats", "2");
        fill(window, "Scales", "slice");
        fill(window, "Interval", "100ms");
        VERIFY_SHOWS(window, "4 runs");
        window.close();
        click(dialogOf<Question>(window), "Cancel");
        QVERIFY(window.isVisible());

        click(window, "Check nodes");
        click(window, "Trust and connect");
        // Each host has its own question.
        QTRY_VERIFY_WITH_TIMEOUT(trustAll(window) && textOf(window).contains("It can run, but"), 30'000);
        click(window, "Go to Run");
        click(window, "Start");
        QTRY_VERIFY_WITH_TIMEOUT(textOf(window).contains("✓ Matched"), 90'000);
        VERIFY_CONTAINS(qs(lab::readFile(desk.plan)), "# Ours\n");

        drag(find<TimePlot>(window, "Read p99"), 0.42, 0.98);
        VERIFY_SHOWS(window, "From 0:00.4 to 0:01 only: ");
        pressKey(window, Qt::Key_B);
        answer(window, "The middle");
        QTRY_COMPARE(readContents(desk.evaluation).bookmarks.size(), 1U);
        QVERIFY(window.close());

        Desk later;
        click(later.window, "trial.feedgauge");
        VERIFY_SHOWS(later.window, "✓ Matched");
        pressKey(later.window, Qt::Key_Right);
        VERIFY_SHOWS(later.window, "1 of 1  ·  The middle");
        VERIFY_SHOWS(later.window, "From 0:00.4 to 0:01 only: ");
        pressKey(later.window, Qt::Key_Period);
        VERIFY_SHOWS(find<CardView>(later.window, "Vendor 2"), "at 0:00.5");
        pressKey(later.window, Qt::Key_Space);
        VERIFY_SHOWS(find<CardView>(later.window, "Vendor 2"), "0:00.4 to 0:01");

        QTest::mouseClick(&find<CardView>(later.window, "Vendor 2"), Qt::LeftButton);
        VERIFY_SHOWS(later.window, "· Vendor 2 · reads · slice, 2 nodes · repeat 1");
    }

    void theExampleTellsItsStoryAndSaysThatItIsSimulated()
    {
        Desk desk;
        click(desk.window, "Open the example");
        VERIFY_SHOWS(desk.window, "Simulated: ");
        QCOMPARE(allInSight<CardView>(desk.window).size(), 3);
        find(desk.window, "Read throughput per node, simulated");
        for (int step = 1; step <= 4; ++step) {
            pressKey(desk.window, Qt::Key_Right);
            VERIFY_SHOWS(desk.window, QString("%1 of 4").arg(step));
            QTRY_VERIFY(!desk.window.findChild<ComparePage*>()->busy());
        }
        VERIFY_SHOWS(find<CardView>(desk.window, "Array C"), "gpu03");

        click(desk.window, "Overview page");
        auto& standings = find<QTableView>(desk.window, "Standings");
        QTRY_VERIFY(standings.model()->rowCount() > 0);
        QTest::mouseClick(standings.viewport(), Qt::LeftButton, {},
                          standings.visualRect(standings.model()->index(0, 1)).center());
        QTRY_VERIFY(find<QAbstractButton>(desk.window, "Node, 1 node").isChecked());
    }

    void planIsRunWatchedStoppedResumedAndCompared()
    {
        Desk desk;
        MainWindow& window = desk.window;
        writePlan(desk.plan, reads("4s"));
        click(window, "Open a plan…");
        typeFileName(window, desk.plan);
        VERIFY_SHOWS(window, "2 candidates");
        VERIFY_SHOWS(window, "8 s to run");
        QCOMPARE(window.windowTitle(), "R&D trial – feedgauge");
        QVERIFY(!std::filesystem::exists(desk.evaluation));

        // The second run is drawn while it runs, beside the first.
        click(window, "Go to Run");
        click(window, "Start");
        const QRegularExpression both("Vendor A .*Vendor B \\d");
        const auto readoutAtTheStart = [&] {
            auto& plot = find<TimePlot>(window, "Read throughput");
            QTest::keyClick(&plot, Qt::Key_Home);
            return plot.accessibleDescription();
        };
        QTRY_VERIFY_WITH_TIMEOUT(readoutAtTheStart().contains(both), 20'000);
        click(window, "Stop");
        VERIFY_SHOWS(window, "Stopped");
        VERIFY_SHOWS(find<CardView>(window, "Vendor B"), "cancelled");
        VERIFY_SHOWS(window, "1 run completed, 1 still to do.");
        VERIFY_SHOWS(window, "1 of 2 runs to do");
        VERIFY_SHOWS(window, "4 s to run");

        // Resuming finds the edit, and does not repeat the run that completed.
        writePlan(desk.plan, reads("4s") + training());
        click(window, "Resume");
        VERIFY_SHOWS(window, "✓ Matched");
        QCOMPARE(find<QComboBox>(window, "Workload").currentText(), "loader");
        QTRY_VERIFY(readoutAtTheEnd(window, "GPU stall (emulated)").contains(both));
        QCOMPARE(allInSight<CardView>(window).size(), 2);
        QTest::keyClick(&find(window, "Workload"), Qt::Key_Up);
        QTRY_VERIFY(find<TimePlot>(window, "GPU stall (emulated)").shownEmptyText().contains("no GPUs"));

        pressKey(window, Qt::Key_4, Qt::ControlModifier);
        VERIFY_SHOWS(window, "3 runs completed, 1 already in the evaluation");
        VERIFY_SHOWS(window, "0 of 4 runs to do");

        // Another day, another window.
        Desk later;
        click(later.window, "trial.feedgauge");
        VERIFY_SHOWS(later.window, "✓ Matched");

        // The file vanishes: no figures may stand under the name of a workload that could not be read.
        std::filesystem::remove(desk.evaluation);
        QTest::keyClick(&find(later.window, "Workload"), Qt::Key_Up);
        VERIFY_SHOWS(find(later.window, "Error"), "trial.feedgauge");
        QVERIFY(allInSight<CardView>(later.window).isEmpty());
    }

    void badFilesAreExplainedAndLoseNothing()
    {
        Desk desk;
        writePlan(desk.plan, reads("1s"));
        desk.window.open(desk.plan);
        VERIFY_SHOWS(desk.window, "2 candidates");

        lab::writeFile(desk.folder / "letter.feedgauge", "Dear vendor, this is not a database.\n");
        desk.window.open(desk.folder / "letter.feedgauge");
        VERIFY_SHOWS(find(desk.window, "Error"), "letter.feedgauge");
        QCOMPARE(lab::readFile(desk.folder / "letter.feedgauge"), "Dear vendor, this is not a database.\n");
        click(desk.window, "Dismiss");

        click(desk.window, "Go to Run");
        writePlan(desk.plan, reads("1s") + "blok_size = '4KiB'\n");
        click(desk.window, "Start");
        VERIFY_SHOWS(find(desk.window, "Error"), "trial.toml:22");
        VERIFY_SHOWS(find(desk.window, "Error"), "block_size");
        VERIFY_SHOWS(desk.window, "2 candidates");
        QVERIFY(!std::filesystem::exists(desk.evaluation));
    }

    void closingDuringARunAsksFirst()
    {
        Desk desk;
        writePlan(desk.plan, reads("1h"));
        desk.startPlan();
        VERIFY_SHOWS(desk.window, "Measuring");
        drop(desk.window, {desk.plan});
        VERIFY_SHOWS(find(desk.window, "Error"), "A plan is running");

        desk.window.close();
        // Without a window manager, only its own border sets it off from the page.
        QCOMPARE(dialogOf<Question>(desk.window).grab().toImage().pixelColor(0, 20), theme().muted);
        click(dialogOf<Question>(desk.window), "Keep running");
        find(desk.window, "Stop");
        QVERIFY(!lab::descendantsOf(::getpid()).empty());

        desk.window.close();
        click(dialogOf<Question>(desk.window), "Stop and close");
        QTRY_VERIFY_WITH_TIMEOUT(!desk.window.isVisible(), 20'000);
        QVERIFY(lab::descendantsOf(::getpid()).empty());
        const std::string key = readContents(desk.evaluation).choices.at(0).key;
        VERIFY_CONTAINS(Comparison(desk.evaluation, key).view().cards.at(0).basis, "cancelled");
    }

    void sweepLeadsToEachValueAndBack()
    {
        Desk desk;
        writePlan(desk.plan, reads("200ms") + "queue_depth = [1, 2, 4]\n");
        desk.startPlan();
        auto& plot = find<LoadPlot>(desk.window, "Read p99 against throughput");
        VERIFY_SHOWS(desk.window, "Along queue_depth, the knee is");
        QCOMPARE(find<QComboBox>(desk.window, "Workload").count(), 1);

        QTest::keyClick(&plot, Qt::Key_End);
        QTest::keyClick(&plot, Qt::Key_Return);
        find<TimePlot>(desk.window, "Read p99");
        QVERIFY(!plot.isVisible());
        auto& values = find<QComboBox>(desk.window, "Value");
        QCOMPARE(values.currentText(), "queue_depth = 4");
        QVERIFY(values.hasFocus());

        QTest::keyClick(&values, Qt::Key_Home);
        QTRY_VERIFY(plot.isVisible());
        QVERIFY(allInSight<TimePlot>(desk.window).isEmpty());
    }

    void emptyPagesSayWhatToDoNext()
    {
        Desk desk;
        click(desk.window, "Run page");
        VERIFY_SHOWS(desk.window, "No plan is open");
        click(desk.window, "Compare page");
        VERIFY_SHOWS(desk.window, "Nothing to compare yet");

        writePlan(desk.plan, reads("1s"));
        desk.window.open(desk.plan);
        find(desk.window, "Plan text");
        click(desk.window, "Compare page");
        click(desk.window, "Go to Run");
        find(desk.window, "Plan");
    }

    void windowFollowsTheSystemIntoTheDark()
    {
        Desk desk;
        const auto background = [&] { return desk.window.grab().toImage().pixelColor(1360, 760).lightness(); };
        QVERIFY(background() > 200);
        const auto restore = qScopeGuard([light = QApplication::palette()] { QApplication::setPalette(light); });
        QApplication::setPalette(QPalette(QColor(40, 40, 40)));
        QTRY_VERIFY(background() < 50);
    }

private:
    lab::TempDir home_;
};

QTEST_MAIN(JourneyTest)
#include "journey_test.moc"
