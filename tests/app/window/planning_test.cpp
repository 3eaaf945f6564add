#include "app/window/pages/plan_page.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/question.h"
#include "app/window/parts/text.h"
#include "app/window/plan/before_running.h"
#include "app/window/plan/new_evaluation.h"
#include "app/window/plan/saving.h"
#include "app/window/work/runner.h"
#include "core/measure/text.h"
#include "core/store/terms.h"
#include "tests/app/window/gestures.h"
#include "tests/lab/require.h"
#include "tests/lab/sshd.h"
#include "tests/support/web_page.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTreeWidget>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

const std::string smallPlan = "# Bought in 2027\ntitle = 'Trial'\n\n[[node]]\nhost = 'local'\n\n"
                              "[[candidate]]\nname = 'Vendor A'\npath = 'FOLDER/a'\n\n"
                              "[run]\nrepeats = 1\ninterval = '100ms'\n\n"
                              "[[workload]]\nname = 'reads'\nkind = 'block'\nqueue_depth = 4  # as quoted\nrate = 200\n"
                              "cache = 'warm'\ndataset_size = '1MiB'\nwarmup = '0s'\nduration = '200ms'\n";

/// The Plan page on its own, and a folder for its files.
struct Desk {
    lab::TempDir folder;
    fs::path file = folder / "trial.toml";
    Documents documents;
    QFrame window;
    Runner runner{window};
    PlanPage* page = new PlanPage(documents, runner);
    QString failure;

    Desk()
    {
        fs::create_directory(folder / "a");
        setRole(window, "page");
        window.setStyleSheet(windowStyleSheet());
        makeColumn(0, &window)->addWidget(page);
        QObject::connect(&documents, &Documents::failed, &window, [this](const QString& text) { failure = text; });
        window.resize(1176, 740);
        window.show();
        activate();
    }

    void activate()
    {
        window.activateWindow();
        (void)QTest::qWaitForWindowActive(&window);
    }

    void open(const std::string& text)
    {
        lab::writeFile(file, replaceAll(text, "FOLDER", folder.path().string()));
        documents.open(file);
        editor();
    }

    QPlainTextEdit& editor() const { return find<QPlainTextEdit>(window, "Plan text"); }
    [[nodiscard]] QString text() const { return editor().toPlainText(); }

    /// As the Run page does it.
    void start()
    {
        whenReadyToRun(window, documents, [this](const Plan& plan, const std::vector<std::string>& allowed) {
            runner.start([plan, allowed, evaluation = documents.evaluation()](const Conduct& conduct) {
                Conduct lent = conduct;
                lent.allowedCommands = allowed;
                return runPlan(plan, evaluation, lent);
            });
        });
    }

    /// The runs that it completed.
    std::size_t awaitEnd() const
    {
        std::optional<std::size_t> completed;
        const QObject listener;
        QObject::connect(&runner, &Runner::ended, &listener,
                         [&](const Ending& end) { completed = end.outcome.completed; });
        (void)QTest::qWaitFor([&] { return completed.has_value(); }, 60'000);
        return completed.value_or(0);
    }
};

} // namespace

class PlanningTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { moveIn(home_); }

    void newcomerGetsFromNothingToASoundPlan()
    {
        Desk desk;
        VERIFY_SHOWS(desk.window, "No plan is open");
        auto* guide = new NewEvaluation(&desk.window);
        connect(guide, &NewEvaluation::created, &desk.documents, &Documents::open);
        guide->open();
        const auto enter = [&] { QTest::keyClick(guide->focusWidget(), Qt::Key_Return); };
        fill(*guide, "Title", "R&D \"2027\"");
        enter();
        VERIFY_SHOWS(*guide, "Nodes is empty");
        fill(*guide, "Nodes", "gpu[01-04].example");
        enter();
        fill(*guide, "Name 1", "Vendor A");
        fill(*guide, "Folder 1", "mnt/a");
        enter();
        VERIFY_SHOWS(*guide, "is not absolute");
        fill(*guide, "Folder 1", "/mnt/a");
        enter();
        // The eight workloads of the first suite, on one node and on all, three times.
        VERIFY_SHOWS(*guide, "48 runs");
        QVERIFY(textOf(*guide).contains(QRegularExpression("which take \\d+ (h|min) ")));
        click(*guide, "Training");
        QTest::keyClick(&find(*guide, "resnet50-h100"), Qt::Key_Space);
        fill(*guide, "Shrink", "100");
        VERIFY_SHOWS(*guide, "54 runs");
        enter();

        const fs::path taken = home_ / "r-d-2027.toml";
        QCOMPARE(find<QLineEdit>(*guide, "File").text(), pathText(taken));
        lab::writeFile(taken, "# last year's");
        enter();
        VERIFY_SHOWS(*guide, "such a file already");
        QCOMPARE(lab::readFile(taken), "# last year's");
        fill(*guide, "File", pathText(desk.folder / "trial"));
        enter();
        VERIFY_SHOWS(desk.window, "4 nodes: gpu01.example");
        const Plan plan = loadPlan(desk.file);
        QCOMPARE(plan.title, "R&D \"2027\"");
        QCOMPARE(plan.workloads.back().settings.count("shrink"), 100U);
    }

    void guideFillsInTheNodesOfAFileAndKeepsTheirRacks()
    {
        Desk desk;
        auto* guide = new NewEvaluation(&desk.window);
        connect(guide, &NewEvaluation::created, &desk.documents, &Documents::open);
        guide->open();
        const auto enter = [&] { QTest::keyClick(guide->focusWidget(), Qt::Key_Return); };
        lab::writeFile(desk.folder / "hosts.csv", "host,rack\nlogin.example,\ng1.example,r1\ng2.example,r2\n");
        click(*guide, "From a file…");
        typeFileName(*guide, desk.folder / "hosts.csv");
        VERIFY_SHOWS(*guide, "3 nodes from hosts.csv");
        QCOMPARE(find<QLineEdit>(*guide, "Nodes").text(), "login.example,g[1-2].example");
        fill(*guide, "Nodes", "g[1-2].example");
        enter();
        fill(*guide, "Name 1", "A");
        fill(*guide, "Folder 1", "/mnt/a");
        enter();
        VERIFY_SHOWS(*guide, "48 runs");
        enter();
        fill(*guide, "File", pathText(desk.file));
        enter();
        VERIFY_SHOWS(desk.window, "1 node: g2.example");
        const Plan plan = loadPlan(desk.file);
        QCOMPARE(plan.nodes.size(), 2U);
        QCOMPARE(plan.nodes[1].rack, "r2");
    }

    void formsAndTextKeepInStepAndShareTheirUndo()
    {
        Desk desk;
        const std::string windows = "\ufeff" + replaceAll(smallPlan, "\n", "\r\n");
        desk.open(windows);
        const QString original = desk.text();
        QVERIFY(!desk.documents.hasUnsavedEdits());
        click(desk.window, "Workloads");
        QCOMPARE(find<QLineEdit>(desk.window, "Block size").placeholderText(), "4KiB");
        fill(desk.window, "Queue depth", "1, 8, 64");
        const QString swept = QString(original).replace("= 4  #", "= [1, 8, 64]  #");
        QCOMPARE(desk.text(), swept);
        VERIFY_SHOWS(desk.window, "3 workloads");

        desk.editor().setFocus();
        QTest::keyClick(&desk.editor(), Qt::Key_End, Qt::ControlModifier);
        QTest::keyClicks(&desk.editor(), "workers = 2");
        auto& workers = find<QLineEdit>(desk.window, "Workers");
        QCOMPARE(workers.text(), "2");
        QTest::keyClick(&workers, Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(desk.text(), swept);
        QCOMPARE(workers.text(), "");
        QTest::keyClick(&desk.editor(), Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(desk.text(), original);
        QCOMPARE(find<QLineEdit>(desk.window, "Queue depth").text(), "4");
        QVERIFY(!desk.documents.hasUnsavedEdits());
        click(desk.window, "Redo");

        QTest::keyClick(&desk.editor(), Qt::Key_S, Qt::ControlModifier);
        QTRY_VERIFY(!desk.documents.hasUnsavedEdits());
        QCOMPARE(lab::readFile(desk.file),
                 replaceAll(replaceAll(windows, "FOLDER", desk.folder.path().string()), "= 4  #", "= [1, 8, 64]  #"));

        QTest::keyClick(&find<QLineEdit>(desk.window, "Pattern"), Qt::Key_Down);
        auto& menu = dialogOf<QMenu>(desk.window);
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_Return}) {
            QTest::keyClick(&menu, key);
        }
        VERIFY_CONTAINS(desk.text(), "duration = '200ms'\npattern = \"sequential\"\n");
    }

    void tablesAreAddedAndRemovedByKeyboard()
    {
        Desk desk;
        desk.open(smallPlan);
        click(desk.window, "Candidates");
        QTest::keyClick(&find(desk.window, "Add a candidate"), Qt::Key_Space);
        QTest::keyClicks(QApplication::focusWidget(), "Vendor B");
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        QTest::keyClicks(QApplication::focusWidget(), "/mnt/b");
        VERIFY_CONTAINS(desk.text(), "[[candidate]]\nname = \"Vendor B\"\npath = \"/mnt/b\"\n\n[run]");
        click(desk.window, "Remove Vendor A");
        QVERIFY(!desk.text().contains("Vendor A"));
        QCOMPARE(find<QLineEdit>(desk.window, "Path").text(), "/mnt/b");

        click(desk.window, "Workloads");
        click(desk.window, "Add workloads…");
        auto& gallery = dialogOf<Question>(desk.window);
        click(gallery, "Checkpoints");
        QTest::keyClick(&find(gallery, "llama3-70b"), Qt::Key_Space);
        click(gallery, "Add");
        QCOMPARE(find<QLineEdit>(find(desk.window, "workload 2"), "Size").placeholderText(), "911GiB");
        VERIFY_SHOWS(desk.window, "2 workloads");
    }

    void aReadyMadeScenarioIsOneClick()
    {
        Desk desk;
        desk.open(smallPlan);
        const QString original = desk.text();
        click(desk.window, "Scenarios");
        for (const char* offer : {"Add checkpoint impact", "Add noisy neighbour", "Add pull a link"}) {
            click(desk.window, offer);
        }
        VERIFY_SHOWS(desk.window, "1 workload, 3 scenarios");
        // One plain run, two halves twice, and a failure.
        VERIFY_SHOWS(desk.window, "6 runs");
        click(desk.window, "Add pull a link");
        VERIFY_CONTAINS(desk.text(), "name = \"pull a link 2\"\npreset = \"pull-a-link\"\n");
        for (int step = 0; step < 4; ++step) {
            click(desk.window, "Undo");
        }
        QCOMPARE(desk.text(), original);
    }

    void aFaultIsFilledInAndItsMistakeShowsAtItsField()
    {
        Desk desk;
        desk.open(smallPlan);
        click(desk.window, "Scenarios");
        click(desk.window, "Add failure");
        VERIFY_CONTAINS(desk.text(), "kind = \"failure\"\nworkload = \"reads\"\n");
        QWidget& card = find(desk.window, "scenario 1");
        fill(card, "At", "2s");
        click(card, "6 more settings");
        fill(card, "Start command", "touch 'a b'");
        QTRY_VERIFY(find<QLineEdit>(card, "Stop command").accessibleDescription().contains("made and undone"));
        fill(card, "Stop command", "rm 'a b'");
        VERIFY_SHOWS(desk.window, "1 workload, 1 scenario");
        const PlannedFault fault = parsePlan(desk.text().toStdString(), desk.file)
                                       .workloads.back()
                                       .scenario.value_or(ScenarioPart{})
                                       .fault.value_or(PlannedFault{});
        QCOMPARE(fault.at, 2s);
        QCOMPARE(fault.stop, "rm 'a b'");
    }

    void reachClientsAndScalesHaveFields()
    {
        Desk desk;
        desk.open(replaceAll(smallPlan, "'local'", "'gpu[1-8].example'"));
        fill(desk.window, "Reach by", "slurm");
        fill(desk.window, "Slurm job", "77");
        VERIFY_CONTAINS(desk.text(), "[reach]\nby = \"slurm\"\njob = \"77\"\n");
        click(desk.window, "Candidates");
        fill(desk.window, "Clients", "gpu[6-9].example");
        VERIFY_SHOWS(find(desk.window, "candidate 1"), "is not a node of this plan");
        fill(desk.window, "Clients", "gpu[6-8].example");
        click(desk.window, "Options");
        fill(desk.window, "Scales", "2, each");
        VERIFY_CONTAINS(desk.text(), "scales = [2, \"each\"]");
        VERIFY_SHOWS(desk.window, "4 runs");
    }

    void telemetryIsSetByFormAndTheRunIsServed()
    {
        const lab::ReservedPort port;
        const WebPage appliance("depth 7\n");
        Desk desk;
        desk.open(replaceAll(smallPlan, "'200ms'", "'3s'"));
        click(desk.window, "Options");
        fill(desk.window, "Without", "nvmee");
        VERIFY_SHOWS(desk.window, "is not a probe");
        fill(desk.window, "Without", "nvme, gds");
        fill(desk.window, "Serve /metrics", QString::number(port.port()));
        click(desk.window, "Add an endpoint");
        QWidget& card = find(desk.window, "endpoint 1");
        fill(card, "Name", "array");
        fill(card, "URL", qs(appliance.url()));
        fill(card, "Queue", "depth");
        desk.start();
        QTRY_VERIFY_WITH_TIMEOUT(qs(bodyOf(port.port(), "/metrics")).contains("\nfeedgauge_operations_total{"), 60'000);
        QCOMPARE(desk.awaitEnd(), 1U);
        QCOMPARE(loadPlan(desk.file).probing.endpoints.at(0), (Endpoint{"array", appliance.url(), {}, "depth"}));
    }

    void termsAreAddedByFormAndReachTheEvaluation()
    {
        Desk desk;
        desk.open(smallPlan);
        click(desk.window, "Requirements");
        click(desk.window, "Add a requirement");
        fill(desk.window, "Metric", "read.p99");
        fill(desk.window, "At most", "2GB/s");
        VERIFY_SHOWS(find(desk.window, "requirement 1"), "is not a time");
        fill(desk.window, "At most", "2500us");
        VERIFY_SHOWS(desk.window, "Read as 2.50 ms.");
        desk.start();
        QCOMPARE(desk.awaitEnd(), 1U);
        const Term requirement = termIn(termsOf(desk.documents.evaluation()), "requirement");
        QCOMPARE(requirement.text("workload"), "reads");
        QCOMPARE(requirement.lastRun, 0);

        click(desk.window, "Remove reads: read p99 ≤ 2500us");
        click(desk.window, "Terms");
        click(desk.window, "Add a term…");
        auto& menu = dialogOf<QMenu>(desk.window);
        const QList<QAction*> offers = menu.actions();
        menu.setActiveAction(*std::ranges::find(offers, "Report", &QAction::text));
        QTest::keyClick(&menu, Qt::Key_Return);
        fill(desk.window, "Decision", "Buy A.");
        QTest::keyClick(&find<QLineEdit>(desk.window, "Decision"), Qt::Key_Return);
        QTest::keyClicks(&find<QLineEdit>(desk.window, "Decision"), "Soon.");
        click(desk.window, "Save");
        QTRY_VERIFY(!desk.documents.hasUnsavedEdits());
        const Terms saved = termsOf(desk.documents.evaluation());
        QCOMPARE(saved.size(), 1U);
        QCOMPARE(saved[0].text("decision"), "Buy A.\nSoon.");
        QCOMPARE(desk.failure, "");
    }

    void planWithAMistakeOpensAtItsField()
    {
        Desk desk;
        desk.open(smallPlan + "block_size = '4kB'\n");
        VERIFY_SHOWS(find(desk.window, "Problem"), "Line 24: block_size");
        auto& field = find<QLineEdit>(desk.window, "Block size");
        VERIFY_SHOWS(*field.parentWidget(), "not a multiple of 512");
        desk.start();
        QTRY_VERIFY(desk.failure.contains("trial.toml:24"));
        QVERIFY(!desk.runner.running());

        click(desk.window, "Nodes");
        click(desk.window, "Show the problem");
        QVERIFY(field.hasFocus());
        fill(desk.window, "Block size", "4KiB");
        VERIFY_SHOWS(desk.window, "1 run\n");
        QVERIFY(!textOf(desk.window).contains("✕"));

        QTest::keyClicks(&desk.editor(), "[");
        VERIFY_SHOWS(find(desk.window, "Problem"), "Line 24: this is not valid TOML");
        QVERIFY(!field.isEnabled());
        click(desk.window, "Undo");
        QVERIFY(field.isEnabled());
    }

    void aFieldTakesAValueWithOrWithoutQuotes()
    {
        Desk desk;
        desk.open(smallPlan);
        click(desk.window, "Workloads");
        for (const char* typed : {"8s", "\"8s\"", " '8s' "}) {
            fill(desk.window, "Duration", typed);
            VERIFY_CONTAINS(desk.text(), "duration = \"8s\"\n");
        }
        fill(desk.window, "Block size", "\"4KiB\", \"64KiB\"");
        VERIFY_CONTAINS(desk.text(), "block_size = [\"4KiB\", \"64KiB\"]");
        fill(desk.window, "Block size", "\"4KiB:70, 64KiB:30\"");
        VERIFY_CONTAINS(desk.text(), "block_size = \"4KiB:70, 64KiB:30\"");
        fill(desk.window, "Name", "\"hot\" or \"cold\"");
        VERIFY_CONTAINS(desk.text(), "name = \"\\\"hot\\\" or \\\"cold\\\"\"");
    }

    void theTimeToRunHasUnits()
    {
        Desk desk;
        desk.open(smallPlan);
        click(desk.window, "Workloads");
        for (const auto& [typed, shown] : {std::pair("8s", "8 s"),
                                           {"90s", "1 min 30 s"},
                                           {"420s", "7 min"},
                                           {"3599s", "1 h"},
                                           {"80min", "1 h 20 min"}}) {
            fill(desk.window, "Duration", typed);
            VERIFY_SHOWS(desk.window, QString("\n%1 to run").arg(shown));
        }
    }

    void nobodysEditsAreLost()
    {
        Desk desk;
        desk.open(smallPlan);
        fill(desk.window, "Rack", "mine");
        const std::string theirs = lab::readFile(desk.file) + "# theirs\n";
        lab::writeFile(desk.file, theirs);

        bool wentOn = false;
        const auto leave = [&](const QString& answer) {
            whenEditsAreSettled(desk.window, desk.documents, [&] { wentOn = true; });
            click(dialogOf<Question>(desk.window), answer);
        };
        leave("Cancel");
        leave("Save");
        QTRY_VERIFY(desk.failure.contains("something else has changed the file"));
        QVERIFY(!wentOn);
        QCOMPARE(lab::readFile(desk.file), theirs);
        leave("Discard");
        QVERIFY(std::exchange(wentOn, false));

        click(desk.window, "Reload");
        QTRY_COMPARE(desk.text(), qs(theirs));
        click(desk.window, "Undo");
        leave("Save");
        QTRY_VERIFY(wentOn);
        QCOMPARE(loadPlan(desk.file).nodes.at(0).rack, "mine");
    }

    void whatIsSeenIsRunAndCanBeRunAgainElsewhere()
    {
        Desk desk;
        desk.open(smallPlan);
        click(desk.window, "Options");
        fill(desk.window, "Repeats", "2");
        desk.start();
        QTRY_VERIFY(desk.editor().isReadOnly());
        QCOMPARE(desk.awaitEnd(), 2U);
        QCOMPARE(loadPlan(desk.file).repeats, 2);

        Desk later;
        later.documents.open(desk.documents.evaluation());
        click(later.window, "Run again");
        QCOMPARE(later.text(), desk.text());
        click(later.window, "Candidates");
        fill(later.window, "Name", "Vendor B");
        fill(later.window, "Path", pathText(later.folder / "a"));
        later.start();
        auto* name = dialogOf<QFileDialog>(later.window).findChild<QLineEdit*>("fileNameEdit");
        name->setText(pathText(later.file));
        QTest::keyClick(name, Qt::Key_Return);
        QCOMPARE(later.awaitEnd(), 2U);
        QCOMPARE(readContents(desk.documents.evaluation()).candidates.size(), 2U);
    }

    void checkAsksBeforeCommandsAndGivesRemedies()
    {
        REQUIRE_SSHD();
        Desk desk;
        const fs::path ran = desk.folder / "ran";
        const std::string command = "Match exec \"touch " + ran.string() + "\"";
        const lab::Sshd sshd({.known = false});
        lab::writeFile(desk.folder / "ssh_config", lab::readFile(sshd.config()) + "\n" + command + "\n");
        desk.open(replaceAll(smallPlan, "'local'", "'node1'") +
                  "[[candidate]]\nname = 'Vendor B'\npath = 'FOLDER/b'\n[ssh]\nconfig = 'ssh_config'\n");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { checkPlan(loadPlan(desk.file), {}); }), command);

        click(desk.window, "Check nodes");
        VERIFY_SHOWS(dialogOf<Question>(desk.window), qs(command));
        QTest::keyClick(&dialogOf<Question>(desk.window), Qt::Key_Return);
        VERIFY_SHOWS(desk.window, "Not checked yet");
        QVERIFY(!fs::exists(ran));

        click(desk.window, "Check nodes");
        click(desk.window, "Allow");
        find(desk.window, "Trust and connect");
        QVERIFY(fs::exists(ran));
        click(desk.window, "Stop checking");
        VERIFY_SHOWS(desk.window, "Not checked yet");
        QTRY_VERIFY(allInSight<Question>(desk.window).isEmpty());

        click(desk.window, "Check nodes");
        click(desk.window, "Trust and connect");
        VERIFY_SHOWS(desk.window, "1 of 1 node failed");
        VERIFY_CONTAINS(find<QTextEdit>(desk.window, "Remedies").toPlainText(), pathText(desk.folder / "b"));
        QCOMPARE(find<QTreeWidget>(desk.window, "Findings").topLevelItem(0)->text(2), "Vendor B");
        fs::create_directory(desk.folder / "b");
        click(desk.window, "Check nodes");
        VERIFY_SHOWS(desk.window, "It can run, but");
        VERIFY_CONTAINS(find<QTextEdit>(desk.window, "Remedies").toPlainText(), "lie on the same file system");
        click(desk.window, "Inspect the node…");
        VERIFY_SHOWS(find(desk.window, "What the node has"), "Not collected");
        click(desk.window, "Close");
        click(desk.window, "Nodes");
        fill(desk.window, "Rack", "r1");
        click(desk.window, "Check");
        VERIFY_SHOWS(desk.window, "changed since this check");
    }

    void cleaningAsksFirstAndSaysWhatItFreed()
    {
        Desk desk;
        desk.open(smallPlan);
        lab::writeFile(desk.folder / "a" / "mine", "precious");
        const auto entries = [&] { return std::distance(fs::recursive_directory_iterator(desk.folder / "a"), {}); };
        desk.start();
        QTRY_VERIFY(!find(desk.window, "Clean nodes…").isEnabled());
        QCOMPARE(desk.awaitEnd(), 1U);

        // Enter declines.
        click(desk.window, "Clean nodes…");
        VERIFY_SHOWS(dialogOf<Question>(desk.window), "on: Vendor A.");
        QTest::keyClick(&dialogOf<Question>(desk.window), Qt::Key_Return);
        VERIFY_SHOWS(desk.window, "Not checked yet");
        QVERIFY(entries() > 1);

        click(desk.window, "Clean nodes…");
        click(desk.window, "Only stop agents");
        VERIFY_SHOWS(desk.window, "✓ No agent is left");
        QVERIFY(entries() > 1);

        click(desk.window, "Clean nodes…");
        click(desk.window, "Remove them");
        VERIFY_SHOWS(desk.window, "✓ Cleaned\nFreed 1.00 MiB");
        QCOMPARE(entries(), 1);
        QCOMPARE(lab::readFile(desk.folder / "a" / "mine"), "precious");

        click(desk.window, "Candidates");
        fill(desk.window, "Path", pathText(desk.folder / "unmounted"));
        click(desk.window, "Clean nodes…");
        click(desk.window, "Remove them");
        VERIFY_SHOWS(desk.window, "✕ Not everything was removed");
        VERIFY_CONTAINS(find<QTextEdit>(desk.window, "Remedies").toPlainText(), pathText(desk.folder / "unmounted"));
    }

    void cleaningAsksBeforeCommandsAndCanBeStopped()
    {
        REQUIRE_SSHD();
        Desk desk;
        const fs::path ran = desk.folder / "ran";
        const lab::Sshd sshd({.known = false});
        lab::writeFile(desk.folder / "ssh_config",
                       lab::readFile(sshd.config()) + "\nMatch exec \"touch " + ran.string() + "\"\n");
        desk.open(replaceAll(smallPlan, "'local'", "'node1'") + "[ssh]\nconfig = 'ssh_config'\n");
        click(desk.window, "Clean nodes…");
        click(desk.window, "Allow");
        find(desk.window, "Remove them");
        QVERIFY(!fs::exists(ran));
        click(desk.window, "Remove them");
        find(desk.window, "Trust and connect");
        QVERIFY(fs::exists(ran));
        click(desk.window, "Stop cleaning");
        VERIFY_SHOWS(desk.window, "Cleaning was stopped");
        QTRY_VERIFY(allInSight<Question>(desk.window).isEmpty());
    }

private:
    lab::TempDir home_;
};

QTEST_MAIN(PlanningTest)
#include "planning_test.moc"
