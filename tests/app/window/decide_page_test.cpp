#include "app/window/decide/blocks_view.h"
#include "app/window/main_window.h"
#include "app/window/pages/decide_page.h"
#include "app/window/plan/plan_text.h"
#include "app/window/terms/settling.h"
#include "app/window/terms/term_form.h"
#include "app/window/work/documents.h"
#include "app/window/work/example.h"
#include "app/window/work/term_book.h"
#include "core/store/terms.h"
#include "core/terms/identity.h"
#include "tests/app/window/gestures.h"
#include "tests/app/window/plans.h"
#include "tests/lab/generated.h"

#include <QCheckBox>
#include <QClipboard>
#include <QPushButton>
#include <QScrollBar>
#include <QSignalSpy>

using namespace fg;
using namespace fg::test;

namespace {

constexpr int patience = 20'000;

QString tablesOf(const QWidget& root)
{
    QString text;
    for (const QTableView* table : allInSight<QTableView>(root)) {
        for (int row = 0; row < table->model()->rowCount(); ++row) {
            for (int column = 0; column < table->model()->columnCount(); ++column) {
                text += table->model()->index(row, column).data().toString() + '|';
            }
            text += '\n';
        }
    }
    return text;
}

/// Clicks the first cell that starts so, once there is one.
void clickCell(const QWidget& root, const QString& start)
{
    const auto clicked = [&] {
        for (const QTableView* table : allInSight<QTableView>(root)) {
            for (int column = 0; column < table->model()->columnCount(); ++column) {
                const QModelIndexList found =
                    table->model()->match(table->model()->index(0, column), Qt::DisplayRole, start);
                if (!found.isEmpty()) {
                    QTest::mouseClick(table->viewport(), Qt::LeftButton, {}, table->visualRect(found.front()).center());
                    return true;
                }
            }
        }
        return false;
    };
    if (!QTest::qWaitFor(clicked, patience)) {
        throw std::runtime_error("no such cell: " + start.toStdString() + " in " + tablesOf(root).toStdString());
    }
}

/// The page, with as much room as the window gives it on a screen of 1366x768.
struct Desk {
    Documents documents;
    TermBook book{documents};
    DecidePage page{documents, book};

    explicit Desk(const std::filesystem::path& file)
    {
        page.setStyleSheet(windowStyleSheet());
        page.resize(1174, 700);
        page.show();
        (void)QTest::qWaitForWindowActive(&page);
        documents.open(file);
        (void)QTest::qWaitFor([&] { return !documents.evaluation().empty() && !book.busy(); }, patience);
    }

    void enter(const QString& name, const QString& text) const
    {
        fill(page, name, text);
        QTest::keyClick(&find<QLineEdit>(page, name), Qt::Key_Return);
    }

    /// What the file has, once nothing more is on its way there.
    [[nodiscard]] Terms stored() const
    {
        (void)QTest::qWaitFor([&] { return !book.busy(); }, patience);
        return termsOf(documents.evaluation());
    }

    [[nodiscard]] QString stored(const std::string& table, const std::string& key,
                                 const std::string& candidate = {}) const
    {
        return qs(termIn(stored(), table, candidate).text(key));
    }

    void require(const QString& limit) const
    {
        click(page, "Add a requirement");
        pick(page, "Workload", "training");
        enter("Metric", "read.p50");
        enter("At most", limit);
    }
};

} // namespace

#define VERIFY_TABLES_SHOW(root, words)                                                                                \
    do {                                                                                                               \
        (void)QTest::qWaitFor([&] { return tablesOf(root).contains(words); }, patience);                               \
        VERIFY_CONTAINS(tablesOf(root), words);                                                                        \
    } while (false)

class DecidePageTest : public QObject {
    Q_OBJECT

    lab::TempDir home_;
    std::filesystem::path file_;

private slots:
    void initTestCase()
    {
        moveIn(home_);
        lab::generateEvaluation(
            home_ / "made.feedgauge",
            {.nodes = 2, .ticks = 8, .repeats = 3, .names = {"<b>x</b>", "A & B", "=1+1"}, .checkpointEvery = 0});
    }

    void init()
    {
        file_ = home_ / (std::string(QTest::currentTestFunction()) + ".feedgauge");
        std::filesystem::copy_file(home_ / "made.feedgauge", file_);
    }

    void requirementGetsItsVerdictAndLeadsToItsRuns()
    {
        Desk desk(file_);
        VERIFY_SHOWS(desk.page, "What must the storage do?");
        click(desk.page, "Set the first requirement");
        pick(desk.page, "Workload", "training");
        VERIFY_SHOWS(desk.page, "Not saved until “Metric” is filled in");
        QVERIFY(desk.stored().empty());

        // The list has what this workload measured, and its governing metric first.
        QTest::keyClick(&find<QLineEdit>(desk.page, "Metric"), Qt::Key_Down);
        QWidget* menu = QApplication::activePopupWidget();
        QVERIFY(menu != nullptr);
        QCOMPARE(menu->actions().front()->text(), "GPU stall");
        QTest::keyClick(menu, Qt::Key_Down);
        QTest::keyClick(menu, Qt::Key_Down);
        QTest::keyClick(menu, Qt::Key_Return);
        QTRY_COMPARE(find<QLineEdit>(desk.page, "Metric").text(), "read.p50");

        // No made-up read takes ten seconds, and none as little as a microsecond.
        desk.enter("At most", "10s");
        VERIFY_TABLES_SHOW(desk.page, "pass");
        VERIFY_CONTAINS(tablesOf(desk.page), "<b>x</b>");
        desk.enter("At most", "1us");
        VERIFY_TABLES_SHOW(desk.page, "|fail");
        QVERIFY(!tablesOf(desk.page).contains("|pass"));

        std::string key;
        connect(&desk.page, &DecidePage::comparisonWanted, [&](const std::string& wanted) { key = wanted; });
        clickCell(desk.page, "fail");
        QCOMPARE(qs(key), qs(desk.documents.contents().choices.at(0).key));
    }

    void pauseSavesAValueAndWaitsForAUnit()
    {
        const Desk desk(file_);
        click(desk.page, "Growth topic");
        fill(desk.page, "Data now", "6");
        QTest::qWait(1300);
        QVERIFY(desk.stored().empty());
        QVERIFY(desk.book.unsaved().empty());
        QTest::keyClicks(&find<QLineEdit>(desk.page, "Data now"), "00TB");
        QTRY_COMPARE_WITH_TIMEOUT(desk.stored("growth", "data"), "600TB", patience);
    }

    void pricesAreReadBackOrTheirAmbiguityIsNamed()
    {
        Desk desk(file_);
        click(desk.page, "Cost topic");
        click(desk.page, "Quotes");
        desk.enter("Appliance", "1.250.000,00");
        VERIFY_SHOWS(desk.page, "1,250,000.00");
        desk.enter("Fabric and adapters", "$1.25M");
        const Term quote = termIn(desk.stored(), "quote", "<b>x</b>");
        QCOMPARE(quote.number("appliance"), 1'250'000);
        QCOMPARE(quote.number("fabric"), 1'250'000);

        desk.enter("Appliance", "1.250");
        VERIFY_SHOWS(desk.page, "Not saved until “Appliance” is mended");
        VERIFY_CONTAINS(find<QLineEdit>(desk.page, "Appliance").accessibleDescription(), "1250");
        QCOMPARE(desk.stored("quote", "appliance", "<b>x</b>"), "1.250.000,00");

        // It waits, through another candidate and another topic.
        pick(desk.page, "Quote for", "A & B · nothing entered");
        QCOMPARE(find<QLineEdit>(desk.page, "Appliance").text(), "");
        click(desk.page, "Fit topic");
        click(desk.page, "✕ 1 not saved");
        QCOMPARE(find<QLineEdit>(desk.page, "Appliance").text(), "1.250");
        QCOMPARE(desk.page.focusWidget(), &find<QLineEdit>(desk.page, "Appliance"));

        bool closed = false;
        whenTermsAreSettled(desk.page, desk.book, [&] { closed = true; });
        VERIFY_SHOWS(dialogOf<Question>(desk.page), "Quote “<b>x</b>”: Appliance:");
        click(desk.page, "Go back");
        QVERIFY(!closed);
        click(desk.page, "Discard what is not saved");
        QCOMPARE(find<QLineEdit>(desk.page, "Appliance").text(), "1.250.000,00");
        whenTermsAreSettled(desk.page, desk.book, [&] { closed = true; });
        QVERIFY(closed);

        click(desk.page, "Remove this quote");
        click(dialogOf<Question>(desk.page), "Remove");
        QVERIFY(desk.stored().empty());
    }

    void tenPercentStallOn512GpusLoses897024AYear()
    {
        const Desk desk(file_);
        click(desk.page, "Cost topic");
        desk.enter("GPUs", "512");
        desk.enter("Price of a GPU-hour", "2.50");
        desk.enter("GPUs in use", "80%");
        click(desk.page, "Quotes");
        desk.enter("GPU stall", "10%");
        VERIFY_TABLES_SHOW(desk.page, "897,024");

        QScrollBar& bar = *find<QScrollArea>(desk.page, "Cost figures").verticalScrollBar();
        QTRY_VERIFY(bar.maximum() > 200);
        bar.setValue(200);
        desk.enter("GPU stall", "20%");
        VERIFY_TABLES_SHOW(desk.page, "1,794,048");
        QCOMPARE(bar.value(), 200);
        QCOMPARE(desk.page.focusWidget(), &find<QLineEdit>(desk.page, "GPU stall"));

        clickCell(desk.page, "2.50");
        QCOMPARE(desk.page.focusWidget(), &find<QLineEdit>(desk.page, "Price of a GPU-hour"));

        click(desk.page, "Copy");
        const QString copied = QGuiApplication::clipboard()->text();
        VERIFY_CONTAINS(copied, "\t1,794,048");
        VERIFY_CONTAINS(copied, "\t'=1+1");
        QVERIFY(!copied.contains("\t=") && !copied.contains("\n="));
    }

    void everythingIsThereOnReopening()
    {
        {
            Desk desk(file_);
            desk.require("10s");
            click(desk.page, "Fit topic");
            desk.enter("Weight of Snapshots", "3");
            desk.enter("Snapshots, A & B", "4");
            pressKey(desk.page, Qt::Key_Down);
            pressKey(desk.page, Qt::Key_2);
            pressKey(desk.page, Qt::Key_F2);
            QTest::keyClicks(desk.page.focusWidget(), "Async only");
            click(desk.page, "Brief topic");
            // Neither Enter nor a pause, and the window goes.
            fill(desk.page, "Firmware, quoted", "9.1 <beta>");
        }
        const Desk desk(file_);
        VERIFY_TABLES_SHOW(desk.page, "pass");
        click(desk.page, "Fit topic");
        QCOMPARE(find<QLineEdit>(desk.page, "Weight of Snapshots").text(), "3");
        QCOMPARE(find<QLineEdit>(desk.page, "Snapshots, A & B").text(), "4");
        QCOMPARE(find<QLineEdit>(desk.page, "Replication, A & B").text(), "2");
        find<QLineEdit>(desk.page, "Replication, A & B").setFocus();
        QTRY_COMPARE(find<QLineEdit>(desk.page, "Note").text(), "Async only");
        click(desk.page, "Brief topic");
        QCOMPARE(find<QLineEdit>(desk.page, "Firmware, quoted").text(), "9.1 <beta>");
    }

    void whatWasTypedStaysWithItsEvaluation()
    {
        Desk desk(file_);
        const std::filesystem::path other = home_ / "other.feedgauge";
        std::filesystem::copy_file(file_, other);
        click(desk.page, "Growth topic");
        fill(desk.page, "Data now", "6TB");
        desk.documents.open(other);
        QTRY_VERIFY_WITH_TIMEOUT(desk.documents.evaluation() == other, patience);
        QVERIFY(desk.stored().empty());
        QCOMPARE(find<QLineEdit>(desk.page, "Data now").text(), "");
        QCOMPARE(qs(termIn(termsOf(file_), "growth").text("data")), "6TB");
    }

    void saveLeavesWhatSomethingElseWroteMeanwhile()
    {
        const Desk desk(file_);
        click(desk.page, "Cost topic");
        saveTerm(file_, {.table = "cost", .values = {{"years", "4"}}});
        desk.enter("GPUs", "64");
        QCOMPARE(desk.stored("cost", "years"), "4");
        QCOMPARE(desk.stored("cost", "gpus"), "64");
        QCOMPARE(find<QLineEdit>(desk.page, "Years").text(), "4");
    }

    void duplicateIsSavedOnceItDiffersAndRemovalAsks()
    {
        const Desk desk(file_);
        desk.require("10s");
        click(desk.page, "Duplicate");
        VERIFY_SHOWS(desk.page, "already has");
        QCOMPARE(desk.stored().size(), 1);
        desk.enter("At most", "20s");
        QCOMPARE(desk.stored().size(), 2);

        click(desk.page, "Remove");
        click(dialogOf<Question>(desk.page), "Keep");
        QCOMPARE(desk.stored().size(), 2);
        click(desk.page, "Remove");
        click(dialogOf<Question>(desk.page), "Remove");
        QCOMPARE(desk.stored().size(), 1);
        QCOMPARE(desk.stored("requirement", "at_most"), "10s");
    }

    void requirementThatCameBeforeItsRunsSaysWhatAChangeLoses()
    {
        const Desk desk(file_);
        desk.require("10s");
        QCOMPARE(desk.stored().size(), 1);
        QVERIFY(!textOf(desk.page).contains("press Duplicate"));

        const std::filesystem::path plan = home_ / "early.toml";
        writePlan(plan, reads("1s") + "[[requirement]]\nworkload = 'reads'\nmetric = 'read.p99'\nat_most = '2s'\n");
        MainWindow window;
        window.show();
        window.open(plan);
        VERIFY_SHOWS(window, "R&D trial");
        const PlanText* text = allInSight<PlanText>(window).at(0);
        click(window, "Go to Run");
        click(window, "Start");
        // The plan is locked while it runs, and the end of the run leaves another page alone.
        QTRY_VERIFY_WITH_TIMEOUT(text->isReadOnly(), patience);
        click(window, "Decide page");
        QTRY_VERIFY_WITH_TIMEOUT(!text->isReadOnly(), 3 * patience);
        QVERIFY(inSight<QWidget>(window, "Requirements topic") != nullptr);

        click(window, qs(titleOf(termsOf(home_ / "early.feedgauge").at(0))));
        VERIFY_SHOWS(window, "To try another limit, press Duplicate");
        click(window, "Plan page");
        QVERIFY(!textOf(window).contains("differ from this plan's"));
        click(window, "Decide page");
        fill(window, "At most", "3s");
        QTest::keyClick(&find<QLineEdit>(window, "At most"), Qt::Key_Return);
        QTRY_VERIFY_WITH_TIMEOUT(!textOf(window).contains("press Duplicate"), patience);
        click(window, "Plan page");
        VERIFY_SHOWS(window, "differ from this plan's");
    }

    void discardAsksBeforeRightValuesGo()
    {
        const Desk desk(file_);
        click(desk.page, "Cost topic");
        desk.enter("Years", "many");
        desk.enter("GPUs", "512");
        click(desk.page, "Discard what is not saved");
        VERIFY_SHOWS(dialogOf<Question>(desk.page), "“GPUs” would go too");
        click(dialogOf<Question>(desk.page), "Go back");
        QCOMPARE(find<QLineEdit>(desk.page, "GPUs").text(), "512");
        click(desk.page, "Discard what is not saved");
        click(dialogOf<Question>(desk.page), "Discard only “Years”");
        QCOMPARE(desk.stored("cost", "gpus"), "512");
        QCOMPARE(find<QLineEdit>(desk.page, "Years").text(), "");

        desk.enter("Years", "many");
        desk.enter("GPUs", "64");
        click(desk.page, "Discard what is not saved");
        click(dialogOf<Question>(desk.page), "Discard all");
        QCOMPARE(find<QLineEdit>(desk.page, "GPUs").text(), "512");
    }

    void networkComesIntoSightWithItsFirstValue()
    {
        saveTerm(file_, {.table = "brief", .values = {{"candidate", "A & B"}, {"tested_firmware", "1"}}});
        const Desk desk(file_);
        click(desk.page, "Brief topic");
        VERIFY_TABLES_SHOW(desk.page, "Firmware");
        const auto& view = find<QScrollArea>(desk.page, "Brief figures");
        const auto shows = [&](const QString& words) {
            return std::ranges::any_of(allInSight<QLabel>(view), [&](const QLabel* label) {
                return label->text() == words && !label->visibleRegion().isEmpty();
            });
        };
        click(desk.page, "Network");
        QVERIFY(view.verticalScrollBar()->value() > 0);
        view.verticalScrollBar()->setValue(0);
        desk.enter("Data read", "600TB");
        QTRY_VERIFY_WITH_TIMEOUT(shows("Network"), patience);
        click(desk.page, "Procurement");
        QVERIFY(!shows("Network"));
        click(desk.page, "Network");
        QVERIFY(shows("Network"));
    }

    void emptyCheckBoxShowsInTheDark()
    {
        const auto restore = qScopeGuard([light = QApplication::palette()] { QApplication::setPalette(light); });
        QApplication::setPalette(QPalette(QColor(30, 30, 30)));
        QCheckBox box;
        setRole(box, "check");
        box.setStyleSheet(windowStyleSheet());
        const QImage image = box.grab().toImage();
        int lightest = 0;
        for (int x = 0; x < image.width(); ++x) {
            lightest = std::max(lightest, image.pixelColor(x, image.height() / 2).lightness());
        }
        QVERIFY2(lightest > 120, qPrintable(QString::number(lightest)));
    }

    void ownFeatureComesAndTakesItsRatingsWhenItGoes()
    {
        const Desk desk(file_);
        click(desk.page, "Fit topic");
        desk.enter("New feature", "Tiering");
        desk.enter("Tiering, =1+1", "7");
        VERIFY_SHOWS(desk.page, "Not saved: Score:");
        find<QLineEdit>(desk.page, "Skills, A & B").setFocus();
        VERIFY_SHOWS(desk.page, "Tiering, =1+1: 7 is too high");
        desk.enter("Tiering, =1+1", "5");
        QCOMPARE(desk.stored().size(), 2);
        find<QLineEdit>(desk.page, "Weight of Tiering").setFocus();
        click(desk.page, "Remove the feature");
        click(dialogOf<Question>(desk.page), "Remove");
        QVERIFY(desk.stored().empty());
        QVERIFY(inSight<QLineEdit>(desk.page, "Weight of Tiering") == nullptr);
    }

    void readOnlyEvaluationSaysSoBeforeAnythingIsTyped()
    {
        std::filesystem::permissions(file_, std::filesystem::perms::owner_read);
        const Desk desk(file_);
        VERIFY_SHOWS(desk.page, "it is read-only. Make it writable, or work on a copy.");
        QVERIFY(!find<QPushButton>(desk.page, "Add a requirement").isEnabled());
        click(desk.page, "Cost topic");
        desk.enter("GPUs", "64");
        QCOMPARE(find<QLineEdit>(desk.page, "GPUs").text(), "");
    }

    void saveThatFailsKeepsTheTextForAnotherTry()
    {
        const Desk desk(file_);
        const QSignalSpy failures(&desk.book, &TermBook::failed);
        click(desk.page, "Cost topic");
        std::filesystem::rename(file_, home_ / "away");
        desk.enter("GPUs", "64");
        VERIFY_SHOWS(desk.page, "Not saved");
        QCOMPARE(failures.size(), 1);
        std::filesystem::rename(home_ / "away", file_);
        QTest::keyClick(&find<QLineEdit>(desk.page, "GPUs"), Qt::Key_Return);
        QCOMPARE(desk.stored("cost", "gpus"), "64");
    }

    void firstEditCreatesThePlansEvaluation()
    {
        const std::filesystem::path plan = home_ / "plan.toml";
        writePlan(plan, reads("1s") + "[cost]\nyears = 4\n");
        Desk desk(plan);
        VERIFY_SHOWS(desk.page, "The plan has 1 change");
        click(desk.page, "Cost topic");
        QVERIFY(!std::filesystem::exists(home_ / "plan.feedgauge"));
        desk.enter("GPUs", "64");
        QCOMPARE(desk.stored("cost", "gpus"), "64");
        QCOMPARE(desk.stored("cost", "years"), "4");
        QVERIFY(!textOf(desk.page).contains("The plan has"));

        desk.documents.edit(desk.documents.draft()->text + "currency = 'EUR'\n");
        click(desk.page, "Take it in");
        QCOMPARE(desk.stored("cost", "currency"), "EUR");
        QCOMPARE(find<QLineEdit>(desk.page, "Currency").text(), "EUR");
    }

    void testingAClaimAddsItsWorkloadToTheStoredPlanOnce()
    {
        Desk desk(exampleCopy());
        const QSignalSpy wanted(&desk.page, &DecidePage::planPageWanted);
        click(desk.page, "Claims topic");
        click(desk.page, "Add a claim");
        pick(desk.page, "Candidate", "Array B");
        desk.enter("Name", "A test's claim");
        desk.enter("IOPS", "100000");
        desk.enter("Block size", "16KiB");
        desk.enter("Queue depth", "24");
        click(desk.page, "Test this claim");
        QTRY_COMPARE_WITH_TIMEOUT(wanted.size(), 1, patience);

        const std::string text = desk.documents.draft()->text;
        // The example's plan names one.
        lab::writeFile(home_ / "ssh_config", "");
        const Plan plan = parsePlan(text, home_ / "draft.toml");
        const NamedWorkload& added = plan.workloads.at(wanted.at(0).at(0).toULongLong());
        QCOMPARE(added.settings.count("block_size"), 16 * 1024);
        QCOMPARE(added.settings.count("queue_depth"), 24);
        QVERIFY(desk.documents.hasUnsavedEdits());
        click(desk.page, "Test this claim");
        QCOMPARE(wanted.size(), 2);
        QCOMPARE(wanted.at(1), wanted.at(0));
        QCOMPARE(qs(desk.documents.draft()->text), qs(text));
    }

    void windowLeadsFromAClaimToPlanAndAsksBeforeItLosesText()
    {
        const std::filesystem::path plan = home_ / "window.toml";
        writePlan(plan, reads("1s") + "[[claim]]\ncandidate = 'Vendor A'\nname = 'Peak'\niops = 5000\nworkers = 7\n");
        MainWindow window;
        window.show();
        window.open(plan);
        VERIFY_SHOWS(window, "R&D trial");
        click(window, "Decide page");
        click(window, "Take it in");
        click(window, "Cost topic");
        fill(window, "GPUs", "many");
        click(window, "Claims topic");
        click(window, "Vendor A: Peak");
        click(window, "Test this claim");
        QVERIFY(inSight<QWidget>(window, "Claims topic") == nullptr);
        // The focus is in the new workload's form.
        QCOMPARE(find<QLineEdit>(*window.focusWidget()->parentWidget()->parentWidget(), "Workers").text(), "7");

        QVERIFY(!window.close());
        VERIFY_SHOWS(dialogOf<Question>(window), "many");
        click(dialogOf<Question>(window), "Discard");
        VERIFY_SHOWS(window, "Save the plan?");
        click(dialogOf<Question>(window), "Discard");
        QTRY_VERIFY(!window.isVisible());
    }

    void formTakesProseAndAPicture()
    {
        Desk desk(file_);
        TermForm form(desk.book, {.table = "report"}, {.only = {"decision", "logo"}});
        form.show();
        auto& prose = find<QTextEdit>(form, "Decision");
        QTest::keyClicks(&prose, "Buy <b>x</b>.");
        QTest::keyClick(&prose, Qt::Key_Return);
        QTest::keyClicks(&prose, "Soon.");

        lab::writeFile(home_ / "words.png", "not a picture");
        click(form, "Choose the logo");
        typeFileName(form, home_ / "words.png");
        VERIFY_SHOWS(form, "✕");
        QImage logo(40, 20, QImage::Format_RGB32);
        logo.fill(Qt::red);
        QVERIFY(logo.save(pathText(home_ / "logo.png")));
        click(form, "Choose the logo");
        typeFileName(form, home_ / "logo.png");
        QCOMPARE(find<QLabel>(form, "Logo, as chosen").pixmap().toImage().pixelColor(5, 5), QColor(Qt::red));
        QVERIFY(desk.stored("report", "logo").startsWith("data:image/png;base64,"));
        click(form, "Remove the logo");
        QCOMPARE(desk.stored("report", "logo"), "");
        QCOMPARE(desk.stored("report", "decision"), "Buy <b>x</b>.\nSoon.");
    }

    void keyboardAloneReachesALinkAndEveryControlHasAName()
    {
        Desk desk(file_);
        desk.require("10s");
        VERIFY_TABLES_SHOW(desk.page, "pass");
        int comparisons = 0;
        connect(&desk.page, &DecidePage::comparisonWanted, [&] { ++comparisons; });
        desk.page.setFocus();
        for (int step = 0; step < 20 && dynamic_cast<QTableView*>(desk.page.focusWidget()) == nullptr; ++step) {
            pressKey(desk.page, Qt::Key_Tab);
        }
        for (const Qt::Key key : {Qt::Key_Down, Qt::Key_Down, Qt::Key_End, Qt::Key_Return}) {
            pressKey(desk.page, key);
        }
        QCOMPARE(comparisons, 1);
        pressKey(desk.page, Qt::Key_Tab, Qt::ShiftModifier);
        QCOMPARE(desk.page.focusWidget()->accessibleName(), "Requirements figures");

        for (const char* topic : {"Requirements", "Claims", "Cost", "Growth", "Fit", "Brief"}) {
            click(desk.page, topic + QString(" topic"));
            for (const QWidget* widget : allInSight<QWidget>(desk.page)) {
                const bool isNamed =
                    !widget->accessibleName().isEmpty() || !widget->property("text").toString().isEmpty();
                QVERIFY2(isNamed || (widget->focusPolicy() & Qt::TabFocus) == 0 || widget->focusProxy() != nullptr,
                         widget->metaObject()->className());
            }
            QVERIFY(desk.page.minimumSizeHint().width() <= 1000 - 192);
        }
    }

    void wideTableIsSplitEvenlyAndRepeatsItsFirstColumn()
    {
        doc::Table table{.rows = {{}}};
        for (const char* name : {"line", "a", "b", "c", "d", "e"}) {
            table.columns.push_back({name});
            table.rows[0].cells.push_back({name});
        }
        const auto splitAt = [&](int room) {
            QString text;
            for (const doc::Table& part : splitToFit(table, std::vector(6, 100), room)) {
                for (std::size_t column = 0; column < part.columns.size(); ++column) {
                    text +=
                        qs(part.columns[column].title == part.rows[0].cells.at(column).text ? part.columns[column].title
                                                                                            : "?");
                }
                text += ' ';
            }
            return text;
        };
        QCOMPARE(splitAt(600), "lineabcde ");
        QCOMPARE(splitAt(599), "lineabc linede ");
        QCOMPARE(splitAt(50), "linea lineb linec lined linee ");
    }

    void narrowColumnsStayWholeAndTheRestShareTheRoom()
    {
        QCOMPARE(shareWidth({40, 40, 40}, {50, 500, 500}, 450), (std::vector{50, 200, 200}));
        QCOMPARE(shareWidth({40, 40}, {50, 70}, 140), (std::vector{60, 80}));
        QCOMPARE(shareWidth({90, 90}, {100, 100}, 150), (std::vector{90, 90}));
    }
};

QTEST_MAIN(DecidePageTest)
#include "decide_page_test.moc"
