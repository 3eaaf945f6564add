#include "app/window/overview/file_job.h"
#include "app/window/pages/overview_page.h"
#include "app/window/pages/run_page.h"
#include "app/window/pages/start_page.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/results/card_view.h"
#include "app/window/run/node_tiles.h"
#include "core/store/margin.h"
#include "core/store/reader.h"
#include "tests/app/window/gestures.h"
#include "tests/app/window/plans.h"
#include "tests/lab/files.h"
#include "tests/lab/generated.h"
#include "tests/lab/require.h"
#include "tests/lab/sshd.h"

#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QTableWidget>

#include <fmt/core.h>

using namespace fg;
using namespace fg::test;

namespace {

/// For a writer that is killed: its agent would finish the run, which may take an hour.
const lab::ProcessOptions leavingNoAgent{.environment = {{"FEEDGAUGE_RECONNECT_WITHIN", "0s"}}};

/// A folder with a plan in it, and the Run and Overview pages on the same documents.
struct Desk {
    lab::TempDir folder;
    std::filesystem::path plan = folder / "trial.toml";
    std::filesystem::path evaluation = folder / "trial.feedgauge";
    Documents documents;
    QWidget dialogs;
    Runner runner{dialogs};
    RunPage run{documents, runner};
    OverviewPage overview{documents, runner};
    QStringList errors;
    int liveOpenings = 0;

    Desk()
    {
        const auto report = [this](const QString& message) { errors << message; };
        QObject::connect(&documents, &Documents::failed, report);
        QObject::connect(&run, &RunPage::failed, report);
        QObject::connect(&overview, &OverviewPage::failed, report);
        QObject::connect(&overview, &OverviewPage::busyChanged, &run, &RunPage::setWrittenHere);
        QObject::connect(&runner, &Runner::ended, [report](const Ending& ending) {
            if (!ending.error.isEmpty()) {
                report(ending.error);
            }
        });
        QObject::connect(&run, &RunPage::liveRunOpened, [this] { ++liveOpenings; });
    }

    static void turnTo(QWidget& page)
    {
        page.setStyleSheet(windowStyleSheet());
        page.resize(1174, 768);
        page.show();
        (void)QTest::qWaitForWindowExposed(&page);
    }

    void startPlan()
    {
        turnTo(run);
        documents.open(plan);
        find(run, "Plan");
        click(run, "Start");
    }

    [[nodiscard]] std::vector<std::string> command() const { return {lab::binary("feedgauge"), "run", plan}; }
};

std::string nodeBehind(const lab::Sshd& sshd)
{
    return fmt::format("[ssh]\nconfig = '{}'\n[[node]]\nhost = 'node1'", sshd.config().string());
}

QString readAtHome(const QWidget& page, const QString& name)
{
    QWidget& figure = find(page, name);
    QTest::keyClick(&figure, Qt::Key_Home);
    return figure.accessibleDescription();
}

QString cellText(const QTableWidget& table, int row, int column)
{
    return table.model()->index(row, column).data(Qt::AccessibleTextRole).toString();
}

} // namespace

class RunningTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        moveIn(home_);
        qputenv("PATH", QByteArray(home_.path().c_str()) + ":" + qgetenv("PATH"));
    }

    /// A stand-in that says what it was asked, and runs the command as the real one does.
    void init()
    {
        qputenv("FEEDGAUGE_INHIBIT", "systemd-inhibit");
        std::filesystem::remove(home_ / "asked");
        lab::writeScript(home_ / "systemd-inhibit",
                         "echo \"$$ $*\" > \"$HOME/asked\"\nwhile [ \"${1#--}\" != \"$1\" ]; do shift; done\n\"$@\"");
    }

    void planIsWatchedNotedStoppedAndResumed()
    {
        Desk desk;
        writePlan(desk.plan, reads("1s") + reads("1h", "long", 400));
        Desk::turnTo(desk.run);
        VERIFY_SHOWS(desk.run, "No plan is open");
        desk.documents.open(desk.plan);
        VERIFY_SHOWS(desk.run, "To come: long · node · Vendor A · repeat 1");
        QVERIFY(!std::filesystem::exists(desk.evaluation));

        click(desk.run, "Start");
        VERIFY_SHOWS(desk.run,
                     "✓ Done: reads · node · Vendor A · repeat 1\n✓ Done: reads · node · Vendor B · repeat 1\n"
                     "▶ Running: long · node · Vendor B · repeat 1\n"
                     "○ To come: long · node · Vendor A · repeat 1");
        VERIFY_SHOWS(desk.run, "Run 3 of 4 · ");
        VERIFY_SHOWS(desk.run, "long · node · repeat 1");
        VERIFY_SHOWS(desk.run, "Each node's read p99 and read throughput over its last 2 s.");
        QTRY_VERIFY_WITH_TIMEOUT(
            readAtHome(desk.run, "Node tiles").contains(QRegularExpression("local: working .*B/s")), 20'000);
        VERIFY_CONTAINS(lab::readFile(home_ / "asked"), "--what=sleep:idle");

        // A note belongs to the moment at which its typing began.
        auto& note = find<QLineEdit>(desk.run, "Note");
        QTest::keyClicks(&note, "<b>fans");
        const QString moment = find<QPushButton>(desk.run, "Add the note").text().section(' ', -1);
        QTest::qWait(1600);
        QTest::keyClicks(&note, "</b> are loud");
        QTest::keyClick(&note, Qt::Key_Return);
        VERIFY_SHOWS(desk.run, "Note at " + moment + "\n<b>fans</b> are loud");
        QCOMPARE(StoreReader(desk.evaluation).notes().at(0).run, 3);
        QVERIFY(note.text().isEmpty());

        click(desk.run, "Stop");
        VERIFY_SHOWS(desk.run, "2 runs completed, 2 still to do.");
        VERIFY_SHOWS(desk.run, "⚠ Cancelled: long · node · Vendor B");
        VERIFY_SHOWS(find<CardView>(desk.run, "Vendor B"), "cancelled");
        VERIFY_SHOWS(desk.run, "2 of 4 runs to do");
        QVERIFY(lab::descendantsOf(::getpid()).empty());

        // Resuming finds the edit, and does not repeat the runs that completed. The last is drawn beside its rival.
        writePlan(desk.plan, reads("1s") + reads("500ms", "long", 400));
        click(desk.run, "Resume");
        VERIFY_SHOWS(desk.run, "2 runs completed, 2 already in the evaluation");
        QTRY_VERIFY(readAtHome(desk.run, "Read throughput").contains(QRegularExpression("Vendor B .*Vendor A \\d")));
        QCOMPARE(desk.errors, QStringList());
    }

    void runsGoWhereTheUserSays()
    {
        Desk desk;
        writePlan(desk.plan, reads("300ms"));
        Desk::turnTo(desk.run);
        desk.documents.open(desk.plan);
        click(desk.run, "Change the evaluation");
        typeFileName(desk.run, desk.folder / "elsewhere");
        VERIFY_SHOWS(desk.run, "elsewhere.feedgauge");
        click(desk.run, "Start");
        VERIFY_SHOWS(desk.run, "✓ Finished");
        QVERIFY(std::filesystem::exists(desk.folder / "elsewhere.feedgauge"));
        QVERIFY(!std::filesystem::exists(desk.evaluation));

        // What is still to do follows the evaluation.
        writePlan(desk.plan, reads("300ms") + reads("300ms", "slower", 400));
        desk.documents.open(desk.plan);
        VERIFY_SHOWS(desk.run, "\n4 runs\n");
        click(desk.run, "Change the evaluation");
        typeFileName(desk.run, desk.folder / "elsewhere");
        VERIFY_SHOWS(desk.run, "2 of 4 runs to do");
        find(desk.run, "Resume");
    }

    void missingMountIsAnErrorAndNotAResult()
    {
        Desk desk;
        writePlan(desk.plan, reads("300ms"));
        std::filesystem::remove(desk.folder / "b");
        desk.startPlan();
        VERIFY_SHOWS(desk.run, "✕ Failed");
        VERIFY_CONTAINS(desk.errors.join('\n'), pathText(desk.folder / "b"));
    }

    void hostKeyAndPassphraseAreAskedInDialogs()
    {
        REQUIRE_SSHD();
        const lab::Sshd sshd({.known = false, .passphrase = "open sesame"});
        Desk desk;
        writePlan(desk.plan, reads("300ms"), nodeBehind(sshd));
        const std::string listing = lab::run({"ssh-keygen", "-lf", sshd.hostKey().string() + ".pub"}).output;

        // Enter declines.
        desk.startPlan();
        VERIFY_SHOWS(dialogOf<Question>(desk.dialogs), qs(listing).section(' ', 1, 1));
        QTest::keyClick(&dialogOf<Question>(desk.dialogs), Qt::Key_Return);
        VERIFY_SHOWS(desk.run, "✕ Failed");
        VERIFY_CONTAINS(desk.errors.join('\n'), "node1");
        QCOMPARE(lab::readFile(sshd.knownHosts()), "");

        // Stopping takes the question away.
        click(desk.run, "Start");
        dialogOf<Question>(desk.dialogs);
        click(desk.run, "Stop");
        VERIFY_SHOWS(desk.run, "Stopped");
        QTRY_VERIFY(allInSight<Question>(desk.dialogs).isEmpty());

        click(desk.run, "Start");
        click(dialogOf<Question>(desk.dialogs), "Trust and connect");
        auto* field = dialogOf<Question>(desk.dialogs).findChild<QLineEdit*>();
        QVERIFY(field != nullptr);
        QTest::keyClicks(field, "open sesame");
        QVERIFY(!field->displayText().contains("sesame"));
        QTest::keyClick(field, Qt::Key_Return);
        VERIFY_SHOWS(desk.run, "✓ Finished");
        VERIFY_CONTAINS(lab::readFile(sshd.knownHosts()), "ssh-ed25519");
    }

    void aMemberOfAMixIsPicked()
    {
        Desk desk;
        writePlan(desk.plan, reads("200ms") + reads("200ms", "neighbour", 50) +
                                 "[[workload]]\nname = 'both'\nmix = ['reads', 'neighbour']\nduration = '1h'\n");
        desk.startPlan();
        auto& members = find<QComboBox>(desk.run, "Member of the mix");
        VERIFY_SHOWS(desk.run, "reads · node · repeat 1");
        QTest::keyClick(&members, Qt::Key_Down);
        VERIFY_SHOWS(desk.run, "neighbour · node · repeat 1");
    }

    void aRefusalToStayAwakeIsMentionedAndStopsNothing()
    {
        lab::writeScript(home_ / "systemd-inhibit", "echo 'Failed to inhibit: Access denied' >&2\nexit 1");
        Desk desk;
        writePlan(desk.plan, reads("300ms"));
        desk.startPlan();
        VERIFY_SHOWS(desk.run, "✓ Finished");
        VERIFY_SHOWS(desk.run, "Nothing keeps this machine awake (systemd-inhibit said \"Failed to inhibit: Access");

        qputenv("FEEDGAUGE_INHIBIT", (home_ / "absent").c_str());
        std::filesystem::remove(desk.evaluation);
        const lab::Outcome outcome = lab::run(desk.command());
        QCOMPARE(outcome.status, 0);
        QCOMPARE(qs(outcome.errors).count("Nothing keeps this machine awake (cannot start"), 1);
    }

    void anotherProcessIsFollowedUntilItIsKilled()
    {
        Desk desk;
        writePlan(desk.plan, reads("300ms") + reads("1h", "long", 400));
        lab::Process writer(desk.command(), leavingNoAgent);
        QVERIFY(writer.waitFor("IOPS) · long"));
        Desk::turnTo(desk.run);
        desk.documents.open(desk.evaluation);
        VERIFY_SHOWS(desk.run, "Another feedgauge is writing");
        VERIFY_SHOWS(desk.run, "✓ Done: reads · node · Vendor B · repeat 1\n▶ Running: long · node · Vendor B · "
                               "repeat 1\n○ To come: long · node · Vendor A · repeat 1");
        VERIFY_SHOWS(desk.run, "Run 3 of 4 · 1:59:");
        VERIFY_SHOWS(desk.run, "1 working");
        QCOMPARE(desk.liveOpenings, 1);
        QVERIFY(!inSight<QPushButton>(desk.run, "Stop") && !inSight<QPushButton>(desk.run, "Start"));

        QTest::keyClicks(&find<QLineEdit>(desk.run, "Note"), "pulled a cable");
        click(desk.run, "Add the note");
        VERIFY_SHOWS(desk.run, "\npulled a cable");

        // What kept the machine awake must not outlive it.
        const std::string asked = lab::readFile(home_ / "asked");
        const std::string inhibitor = "/proc/" + asked.substr(0, asked.find(' ')) + "/cmdline";
        VERIFY_CONTAINS(lab::readFile(inhibitor), "systemd-inhibit");
        writer.signal(SIGKILL);
        VERIFY_SHOWS(desk.run, "has closed the evaluation, with 1 run not begun.");
        VERIFY_SHOWS(desk.run, "⚠ Interrupted: long · node · Vendor B");
        QTRY_VERIFY(lab::readFile(inhibitor).empty());
        QCOMPARE(desk.errors, QStringList());
    }

    void aWriterThatComesLaterRefreshesThePages()
    {
        Desk desk;
        writePlan(desk.plan, reads("1s"));
        desk.documents.open(desk.plan);
        Desk::turnTo(desk.overview);
        VERIFY_SHOWS(desk.overview, "2 not run");
        VERIFY_SHOWS(desk.overview, "Vendor B: 1 run missing, about 1 s to run");

        const lab::Process writer(desk.command(), leavingNoAgent);
        VERIFY_SHOWS(desk.overview, "Vendor B: nothing is missing");
        VERIFY_CONTAINS(cellText(find<QTableWidget>(desk.overview, "Standings"), 0, 2), "1 repeat");
        QCOMPARE(desk.liveOpenings, 0);
        QCOMPARE(desk.errors, QStringList());
    }

    void aFollowedFileThatIsLostGetsOneMessage_data()
    {
        QTest::addColumn<QString>("message");
        QTest::newRow("vanished") << "the file has gone";
        QTest::newRow("overwritten") << "trial.feedgauge";
    }

    void aFollowedFileThatIsLostGetsOneMessage()
    {
        QFETCH(QString, message);
        Desk desk;
        writePlan(desk.plan, reads("1h"));
        lab::Process writer(desk.command(), leavingNoAgent);
        QVERIFY(writer.waitFor("IOPS)"));
        Desk::turnTo(desk.run);
        desk.documents.open(desk.evaluation);
        VERIFY_SHOWS(desk.run, "1 working");

        if (message.contains("gone")) {
            std::filesystem::remove(desk.evaluation);
        } else {
            writer.signal(SIGSTOP);
            for (const char* suffix : {"-wal", "-shm"}) {
                std::filesystem::remove(desk.evaluation.string() + suffix);
            }
            lab::writeFile(desk.evaluation, std::string(8192, 'x'));
        }
        VERIFY_SHOWS(desk.run, "Not following");
        QTest::qWait(1200);
        QCOMPARE(desk.errors.size(), 1);
        VERIFY_CONTAINS(desk.errors.front(), message);
        QVERIFY(allInSight<CardView>(desk.run).isEmpty());
    }

    void anEvaluationRenamedDuringARunIsReportedAndKeepsItsRuns()
    {
        Desk desk;
        writePlan(desk.plan, reads("300ms") + reads("1h", "long", 400));
        desk.startPlan();
        VERIFY_SHOWS(desk.run, "long · node · repeat 1");
        QTRY_COMPARE(desk.documents.contents().candidates.size(), 2U);
        const std::filesystem::path renamed = desk.folder / "renamed.feedgauge";
        std::filesystem::rename(desk.evaluation, renamed);
        click(desk.run, "Stop");
        VERIFY_SHOWS(desk.run, "Stopped");
        QTRY_VERIFY(desk.errors.join('\n').contains("trial.feedgauge: it has been moved, renamed or deleted"));
        QCOMPARE(desk.documents.contents().candidates.size(), 2U);
        QCOMPARE(StoreReader(renamed).runs().size(), 3U);

        Desk::turnTo(desk.overview);
        VERIFY_SHOWS(desk.overview, "The evaluation's file has gone");
    }

    void anEvaluationDeletedWhileOpenIsReportedAndNotTakenForANewOne()
    {
        Desk desk;
        lab::generateEvaluation(desk.evaluation, {.candidates = 1, .ticks = 20});
        Desk::turnTo(desk.overview);
        desk.documents.open(desk.evaluation);
        VERIFY_SHOWS(desk.overview, "Array A: nothing is missing");
        std::filesystem::remove(desk.evaluation);
        QTRY_VERIFY_WITH_TIMEOUT(!desk.errors.isEmpty(), 20'000);
        VERIFY_CONTAINS(desk.errors.front(), "trial.feedgauge");
        desk.documents.refresh();
        QTRY_VERIFY(desk.errors.join('\n').contains("The runs are in the file, wherever it is now"));
        QCOMPARE(desk.documents.contents().candidates.size(), 1U);
    }

    void everyNodeHasATileInSight_data()
    {
        QTest::addColumn<int>("nodes");
        for (const int nodes : {1, 8, 24, 64, 256}) {
            QTest::addRow("%d", nodes) << nodes;
        }
    }

    void everyNodeHasATileInSight()
    {
        QFETCH(int, nodes);
        std::vector<NodeTile> all(nodes, {"gpu", NodeState::Working, "working"});
        all.back() = {"last", NodeState::Frozen, "frozen for 4 s"};
        NodeTiles tiles;
        tiles.setRoom(150);
        tiles.resize(700, 150);
        tiles.show();
        tiles.setTiles(all);
        QVERIFY(tiles.height() <= 150);
        const QRect last = tiles.rectOf(nodes - 1);
        QVERIFY(tiles.rect().contains(last) && last.height() >= 12);
        QTest::mouseMove(tiles.windowHandle(), last.center());
        QTRY_COMPARE(tiles.accessibleDescription(), "last: frozen for 4 s · – · –");
        QTest::keyClick(&tiles, Qt::Key_Left);
        QCOMPARE(tiles.accessibleDescription().startsWith("gpu: working"), nodes > 1);
    }

    void overviewOpensComparisonsMergesAndSlims()
    {
        Desk desk;
        lab::generateEvaluation(desk.evaluation, {.candidates = 1, .ticks = 20, .repeats = 2, .smallerScales = {1}});
        lab::generateEvaluation(desk.folder / "theirs.feedgauge", {.candidates = 1, .ticks = 20, .names = {"<i>B"}});
        Desk::turnTo(desk.overview);
        VERIFY_SHOWS(desk.overview, "Nothing is planned or measured yet");
        desk.documents.open(desk.evaluation);
        VERIFY_SHOWS(desk.overview, "Array A: nothing is missing");

        std::vector<std::string> opened;
        connect(&desk.overview, &OverviewPage::comparisonWanted,
                [&](const std::string& key) { opened.push_back(key); });
        auto& table = find<QTableWidget>(desk.overview, "Standings");
        VERIFY_CONTAINS(cellText(table, 1, 1), "simulated\n2 repeats");
        VERIFY_SHOWS(desk.overview, "2 complete. ");
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualItemRect(table.item(1, 1)).center());
        QTest::keyClick(&table, Qt::Key_Up);
        QTest::keyClick(&table, Qt::Key_Return);
        const std::vector<Choice> choices = desk.documents.contents().choices;
        QCOMPARE(opened, (std::vector{choices.at(1).key, choices.at(0).key}));

        lab::writeFile(desk.folder / "letter.feedgauge", "Dear vendor, this is not a database.\n");
        click(desk.overview, "Merge a colleague's evaluation…");
        typeFileName(desk.overview, desk.folder / "letter.feedgauge");
        VERIFY_SHOWS(desk.overview, "it is not a feedgauge evaluation");
        click(desk.overview, "Merge a colleague's evaluation…");
        typeFileName(desk.overview, desk.folder / "theirs.feedgauge");
        VERIFY_SHOWS(desk.overview, "<i>B: 3 runs missing, about 1 min 9 s to run");
        QCOMPARE(cellText(table, 0, 2), "not run");

        click(desk.overview, "Save a slim copy…");
        typeFileName(desk.overview, desk.folder / "small");
        VERIFY_SHOWS(desk.overview, "✓ Saved ");
        QCOMPARE(StoreReader(desk.folder / "small.feedgauge").runs().size(), 5U);
        QCOMPARE(desk.errors, QStringList());
    }

    void longWorkShowsProgressAndIsCancelled()
    {
        FileJob job;
        job.start("Copying", "Nothing was kept.", [](const std::stop_token& stop, const auto& progress) -> std::string {
            progress(0.25);
            lab::eventually([&] { return stop.stop_requested(); });
            throw Cancelled();
        });
        QTRY_COMPARE(find(job, "Progress").property("text").toString(), "25%");
        click(job, "Cancel");
        QTRY_VERIFY(textOf(job).contains("Nothing was kept."));
    }

    void theExampleOpensAsACopyThatKeepsItsBookmarks()
    {
        StartPage start;
        Desk::turnTo(start);
        std::vector<std::filesystem::path> files;
        connect(&start, &StartPage::fileWanted, [&](const std::filesystem::path& file) { files.push_back(file); });
        click(start, "Open the example");
        QTRY_COMPARE(files.size(), 1U);
        QVERIFY(files[0].string().starts_with((home_ / "feedgauge").string()));
        const std::vector<CandidateEntry> candidates = readContents(files[0]).candidates;
        QCOMPARE(std::ranges::count(candidates, true, &CandidateEntry::simulated), 3);

        saveBookmark(files[0], {.note = "mine"});
        click(start, "Open the example");
        QTRY_COMPARE(files.size(), 2U);
        QCOMPARE(qs(StoreReader(files[1]).bookmarks().back().note), "mine");

        bool wanted = false;
        connect(&start, &StartPage::newEvaluationWanted, [&] { wanted = true; });
        click(start, "New evaluation…");
        QVERIFY(wanted);
    }

private:
    lab::TempDir home_;
};

QTEST_MAIN(RunningTest)
#include "running_test.moc"
