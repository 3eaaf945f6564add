#include "app/window/decide/blocks_copy.h"
#include "app/window/decide/blocks_view.h"
#include "app/window/main_window.h"
#include "app/window/plan/new_evaluation.h"
#include "app/window/transfer/convert_dialog.h"
#include "app/window/transfer/export_dialog.h"
#include "app/window/transfer/import_dialog.h"
#include "core/plan/plan.h"
#include "core/store/reader.h"
#include "core/store/writer.h"
#include "tests/app/window/dropping.h"
#include "tests/app/window/foreign_files.h"
#include "tests/app/window/gestures.h"
#include "tests/app/window/plans.h"
#include "tests/core/transfer/exported.h"
#include "tests/lab/generated.h"

#include <QCheckBox>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>

#include <thread>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

struct Desk {
    lab::TempDir folder;
    fs::path plan = folder / "trial.toml";
    fs::path evaluation = folder / "trial.feedgauge";
    MainWindow window;

    Desk()
    {
        window.resize(1366, 768);
        window.show();
        (void)QTest::qWaitForWindowActive(&window);
    }

    [[nodiscard]] fs::path file(const std::string& name, std::string_view text) const
    {
        lab::writeFile(folder / name, text);
        return folder / name;
    }

    void openGenerated()
    {
        lab::generateEvaluation(evaluation, {.candidates = 2, .nodes = 2, .ticks = 5, .gpus = 0});
        drop(window, {evaluation});
        (void)QTest::qWaitFor([&] { return textOf(window).contains("Array B"); }, 20'000);
    }

    void openPlan()
    {
        writePlan(plan, reads("1s"));
        drop(window, {plan});
        find(window, "Plan text");
    }

    /// Into a new evaluation.
    ImportDialog& importFor(const QString& candidate)
    {
        auto& dialog = dialogOf<ImportDialog>(window);
        fill(dialog, "Candidate", candidate);
        fill(dialog, "Evaluation", pathText(evaluation));
        click(dialog, "Import");
        find(dialog, "Close");
        return dialog;
    }

    [[nodiscard]] QString planText() const { return find<QPlainTextEdit>(window, "Plan text").toPlainText(); }
};

/// With its tables, once `button` has come into sight.
QString detailsOf(const QWidget& dialog, const QString& button)
{
    find(dialog, button);
    return tabbedText(dynamic_cast<BlocksView&>(find(dialog, "Details")).blocks());
}

/// Work that lasts until it is cancelled.
class EndlessDialog : public TransferDialog {
public:
    EndlessDialog(QWidget& parent, bool reads) : TransferDialog(parent, "Endless", {})
    {
        const FileJob::Work work = [](const std::stop_token& stop, const FileJob::Progress& progress) -> std::string {
            progress(0.25);
            while (!stop.stop_requested()) {
                std::this_thread::sleep_for(5ms);
            }
            throw Cancelled();
        };
        reads ? read("Reading…", work, {}) : perform("Working…", "Cancelled. Nothing was done.", work, {});
        open();
    }
};

} // namespace

class TransferWindowTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { moveIn(home_); }

    void resultsDroppedOnStartBecomeANewEvaluation()
    {
        Desk desk;
        QCOMPARE(drop(find(desk.window, "Try this machine"), {desk.file("no ending", fioResult)}), Qt::CopyAction);
        auto& dialog = dialogOf<ImportDialog>(desk.window);
        for (const char* part : {"vendor-reads", "fio 3.33", "39.1 MiB/s", "250 µs"}) {
            VERIFY_CONTAINS(detailsOf(dialog, "Import"), part);
        }
        click(dialog, "Import");
        VERIFY_SHOWS(dialog, "Candidate is empty");
        QVERIFY(!fs::exists(desk.evaluation));

        desk.importFor("<b>Vendor</b> & Co");
        VERIFY_SHOWS(dialog, "Imported 1 run.");
        QCOMPARE(StoreReader(desk.evaluation).runs().at(0).candidate, "<b>Vendor</b> & Co");
        QTRY_VERIFY(desk.window.windowTitle().startsWith("trial"));
        click(dialog, "Show the run");

        click(desk.window, "Save the source…");
        auto& saving = dialogOf<ExportDialog>(desk.window);
        click(saving, "Export");
        VERIFY_SHOWS(saving, "Wrote");
        QCOMPARE(lab::readFile(desk.folder / "trial-sources/no ending"), fioResult);
    }

    void aFolderJoinsTheOpenEvaluationOnce()
    {
        Desk desk;
        desk.openGenerated();
        const fs::path results = desk.file("results/monday/out.json", fioResult).parent_path().parent_path();
        for (const auto& [forecast, outcome] : {std::pair{"It does not match measured run", "Imported 1 run."},
                                                {"imported before, as run 3 of Array B", "nothing to add"}}) {
            drop(desk.window, {results});
            auto& dialog = dialogOf<ImportDialog>(desk.window);
            VERIFY_CONTAINS(detailsOf(dialog, "Import"), forecast);
            pick(dialog, "Known candidates", "Array B");
            click(dialog, "Import");
            VERIFY_SHOWS(dialog, outcome);
            click(dialog, "Close");
        }
        QCOMPARE(StoreReader(desk.evaluation).runs().size(), 3U);
    }

    void aFailedImportCanBeTriedAgain()
    {
        Desk desk;
        desk.openGenerated();
        drop(desk.window, {desk.file("out.json", fioResult)});
        auto& dialog = dialogOf<ImportDialog>(desk.window);
        fill(dialog, "Candidate", "Vendor C");
        {
            const StoreWriter other(desk.evaluation);
            click(dialog, "Import");
            VERIFY_SHOWS(dialog, "✕");
        }
        QCOMPARE(StoreReader(desk.evaluation).runs().size(), 2U);
        click(dialog, "Import");
        VERIFY_SHOWS(dialog, "Imported 1 run.");
        click(dialog, "Close");
        VERIFY_SHOWS(find(desk.window, "Sidebar"), "Vendor C");
    }

    void aFileThatIsCutOffNamesItsLine()
    {
        Desk desk;
        drop(desk.window, {desk.file("cut.json", fioResult.substr(0, fioResult.find("total_ios")))});
        auto& dialog = dialogOf<ImportDialog>(desk.window);
        VERIFY_CONTAINS(detailsOf(dialog, "Close"), "cut.json:4");
        QVERIFY(inSight<QWidget>(dialog, "Import") == nullptr);
    }

    void claimsLeadToDecide()
    {
        Desk desk;
        drop(desk.window, {desk.file("sheet.csv", "Name;Block size;IOPS\r\nPeak reads;4k;2000000\r\n")});
        auto& dialog = desk.importFor("Vendor A");
        QTRY_VERIFY(desk.window.windowTitle().startsWith("trial"));
        click(dialog, "Show the claims");
        QVERIFY(find<QPushButton>(desk.window, "Claims topic").isChecked());
    }

    void profilerTracesAreImportedToo()
    {
        Desk desk;
        drop(desk.window, {desk.file("rank0.json", torchTrace)});
        VERIFY_CONTAINS(detailsOf(dialogOf<ImportDialog>(desk.window), "Import"), "25.0%");
        auto& dialog = desk.importFor("Old storage");
        QTRY_VERIFY(desk.window.windowTitle().startsWith("trial"));
        click(dialog, "Show the stall");
        QVERIFY(find<QPushButton>(desk.window, "Your job page").isChecked());
        QCOMPARE(StoreReader(desk.evaluation).runs().size(), 1U);
    }

    void aJobDroppedOnThePlansTextIsConvertedAndNotPasted()
    {
        Desk desk;
        desk.openPlan();
        const QString before = desk.planText();
        for (int time = 0; time < 2; ++time) {
            drop(find(desk.window, "Plan text"), {desk.file("job.txt", fioJob)});
            auto& dialog = dialogOf<ConvertDialog>(desk.window);
            VERIFY_CONTAINS(detailsOf(dialog, "Add to the plan"), "thinktime=5");
            click(dialog, "Add to the plan");
        }
        const Plan plan = parsePlan(desk.planText().toStdString(), desk.plan);
        QCOMPARE(plan.workloads.size(), 2U);
        QCOMPARE(plan.workloads[1].name, "reads (2)");
        QCOMPARE(plan.workloads[1].settings.texts().at("block_size"), "8KiB");
        QVERIFY(!desk.planText().contains("job.txt"));
        click(desk.window, "Undo");
        QCOMPARE(desk.planText(), before);
    }

    void aJobsVariablesAreAskedForAndItJoinsTheStoredPlan()
    {
        Desk desk;
        writePlan(desk.plan, reads("1s"));
        StoreWriter(desk.evaluation).adoptPlan("Trial", lab::readFile(desk.plan), std::vector<std::string>{"Vendor A"});
        drop(desk.window, {desk.evaluation});
        VERIFY_SHOWS(find(desk.window, "Sidebar"), "Vendor A");
        drop(desk.window, {desk.file("job.fio", "[big]\nrw=read\nsize=1g\nbs=${BS}\n")});
        auto& dialog = dialogOf<ConvertDialog>(desk.window);
        fill(dialog, "BS", "2m");
        click(dialog, "Convert with these values");
        click(dialog, "Add to the plan");
        const Plan plan = parsePlan(desk.planText().toStdString(), desk.plan);
        QCOMPARE(plan.workloads.at(1).settings.texts().at("block_size"), "2MiB");
    }

    void anIologAndADlioWorkloadAreAddedTogether()
    {
        Desk desk;
        desk.openPlan();
        click(desk.window, "Report page");
        drop(desk.window,
             {desk.file("night.log", "fio version 2 iolog\n/d/a add\n/d/a open\n/d/a read 0 4096\n/d/a close\n"),
              desk.file("net.yaml",
                        "model: net\nframework: pytorch\nworkflow:\n  train: True\n"
                        "dataset:\n  num_files_train: 100\n  num_samples_per_file: 1\n  record_length: 4096\n"
                        "reader:\n  batch_size: 2\n  read_threads: 2\ntrain:\n  computation_time: 0.1\n")});
        click(dialogOf<ConvertDialog>(desk.window), "Add to the plan");
        const Plan plan = parsePlan(desk.planText().toStdString(), desk.plan);
        QCOMPARE(plan.workloads.size(), 3U);
        QCOMPARE(plan.workloads[1].settings.kind().name, "trace");
        QCOMPARE(plan.workloads[2].settings.kind().name, "training");
    }

    void aVendorsResultAndJobBeginAPlanThatRunsBesideIt()
    {
        Desk desk;
        drop(desk.window, {desk.file("job.fio", fioJob), desk.file("out.json", fioResult)});
        auto& dialog = desk.importFor("Vendor A");
        QTRY_VERIFY(desk.window.windowTitle().startsWith("trial"));
        click(dialog, "Close");
        click(dialogOf<ConvertDialog>(desk.window), "Begin a plan with this…");

        auto& guide = dialogOf<NewEvaluation>(desk.window);
        fill(guide, "Title", "Their job");
        click(guide, "Only this machine");
        click(guide, "Next");
        fill(guide, "Name 1", "Vendor A");
        fill(guide, "Folder 1", pathText(desk.folder.path()));
        click(guide, "Next");
        VERIFY_SHOWS(guide, "STEP 3 OF 3");
        QCOMPARE(find<QLineEdit>(guide, "File").text(), pathText(desk.plan));
        fill(guide, "File", pathText(desk.folder / "other.toml"));
        click(guide, "Create the plan");
        QCOMPARE(parsePlan(desk.planText().toStdString(), desk.plan).workloads.size(), 1U);
        click(desk.window, "Go to Run");
        VERIFY_SHOWS(desk.window, "trial.feedgauge");
    }

    void onlyLocalFilesThatMayBeCopiedAreWelcome()
    {
        Desk desk;
        const QUrl file = QUrl::fromLocalFile(pathText(desk.file("out.json", fioResult)));
        QVERIFY(!Drag(desk.window, {QUrl("sftp://localhost/out.json")}).isWelcome());
        QVERIFY(!Drag(desk.window, {file}, Qt::MoveAction).isWelcome());
        Drag drag(desk.window, {file});
        QVERIFY(textOf(desk.window).contains("Drop it anywhere"));
        drag.leave();
        QVERIFY(!textOf(desk.window).contains("Drop it anywhere"));

        drop(desk.window, {desk.folder / "out.json", desk.file("trial.toml", "")});
        VERIFY_SHOWS(find(desk.window, "Error"), "trial.toml is a plan or an evaluation");
    }

    void theKeyboardAloneImports()
    {
        Desk desk;
        pressKey(desk.window, Qt::Key_E, Qt::ControlModifier);
        VERIFY_SHOWS(find(desk.window, "Error"), "nothing to export");
        pressKey(desk.window, Qt::Key_I, Qt::ControlModifier);
        typeFileName(desk.window, desk.file("out.json", fioResult));
        auto& dialog = dialogOf<ImportDialog>(desk.window);
        find(dialog, "Import");
        QTest::keyClicks(dialog.focusWidget(), "Vendor A");
        pressKey(dialog, Qt::Key_Tab);
        QTest::keyClicks(dialog.focusWidget(), "their reads");
        pressKey(dialog, Qt::Key_Tab);
        QTest::keyClicks(dialog.focusWidget(), pathText(desk.folder / "trial"));
        pressKey(dialog, Qt::Key_Return);
        find(dialog, "Show the run");
        QCOMPARE(StoreReader(desk.evaluation).runs().at(0).lead().workload, "their reads");
        QTRY_VERIFY(desk.window.windowTitle().startsWith("trial"));
        pressKey(dialog, Qt::Key_Return);
        find(desk.window, "Save the source…");
    }

    void theMenuExportsWhatIsChosen()
    {
        Desk desk;
        desk.openGenerated();
        QMenu& menu = *find<QPushButton>(desk.window, "File").menu();
        menu.popup({});
        QTest::keyClick(&menu, Qt::Key_E);
        auto& dialog = dialogOf<ExportDialog>(desk.window);
        pick(dialog, "Candidate", "Array B");
        QTest::keyClick(&find<QCheckBox>(dialog, "Tick by tick"), Qt::Key_Space);
        click(dialog, "Export");
        VERIFY_SHOWS(dialog, "It holds 1 run, and marks 1 simulated.");
        const auto rows = csvRecords(lab::readFile(desk.folder / "trial.csv"));
        QCOMPARE(cellsOf(rows, {{"metric", "read.p99"}, {"start_s", "4"}}, "candidate"), "Array B");
        click(dialog, "Export");
        VERIFY_SHOWS(dialog, "it is there already");

        for (const ExportFormat& format : exportFormats().subspan(1)) {
            pick(dialog, "Format", qtText(format.title));
            QVERIFY(inSight<QWidget>(dialog, "Tick by tick") == nullptr);
            click(dialog, "Export");
            const std::string name = "trial" + std::string(format.ending);
            VERIFY_SHOWS(dialog, format.name == "sources" ? "keeps none" : qtText(name + " ("));
            QCOMPARE(fs::exists(desk.folder / name), format.name != "sources");
        }
    }

    void longWorkShowsItsProgressAndCanBeCancelled()
    {
        QWidget window;
        window.show();
        const QPointer<QDialog> working = new EndlessDialog(window, false);
        QTRY_COMPARE(find(*working, "Progress").property("value").toInt(), 250);
        click(*working->findChild<FileJob*>(), "Cancel");
        VERIFY_SHOWS(*working, "Nothing was done.");
        working->close();

        const QPointer<QDialog> reading = new EndlessDialog(window, true);
        QTest::keyClick(reading, Qt::Key_Escape);
        QTRY_VERIFY(reading.isNull());
    }

private:
    lab::TempDir home_;
};

QTEST_MAIN(TransferWindowTest)
#include "transfer_window_test.moc"
