#include "app/window/pages/evidence_page.h"
#include "app/window/terms/thresholds_dialog.h"
#include "app/window/work/term_book.h"
#include "core/store/reader.h"
#include "plots/heat_plot.h"
#include "plots/time_plot.h"
#include "tests/app/window/driving.h"
#include "tests/support/hot_drive.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTableView>
#include <QTemporaryDir>
#include <QTextEdit>

using namespace fg;
using namespace fg::test;

namespace {

int columnOf(const QTableView& table, const QString& heading)
{
    for (int column = 0; column < table.model()->columnCount(); ++column) {
        if (table.model()->headerData(column, Qt::Horizontal).toString().startsWith(heading)) {
            return column;
        }
    }
    return -1;
}

/// The column's cells, from the top down.
QString cellsUnder(const QTableView& table, const QString& heading)
{
    QStringList texts;
    for (int row = 0; row < table.model()->rowCount(); ++row) {
        texts << table.model()->index(row, columnOf(table, heading)).data().toString();
    }
    return texts.join(", ");
}

void clickHeading(const QTableView& table, const QString& heading)
{
    const QHeaderView& header = *table.horizontalHeader();
    const int column = columnOf(table, heading);
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      {header.sectionViewportPosition(column) + (header.sectionSize(column) / 2), header.height() / 2});
}

/// The page, with as much room as the window gives it on a screen of 1366x768, on the three runs.
struct Desk {
    QTemporaryDir folder;
    std::filesystem::path file = folder.filePath("three.feedgauge").toStdString();
    Documents documents;
    EvidencePage page{documents};

    explicit Desk(void (*write)(const std::filesystem::path&) = writeThreeRuns)
    {
        write(file);
        page.setStyleSheet(windowStyleSheet());
        page.resize(1174, 700);
        page.show();
        (void)QTest::qWaitForWindowActive(&page);
        documents.open(file);
        (void)QTest::qWaitFor([&] { return textOf(page).contains("Run 1 · A"); }, 20'000);
    }

    [[nodiscard]] QTableView& runs() const { return find<QTableView>(page, "Runs"); }
    void answer(const QString& name, const QString& text) const
    {
        auto& field = find<QLineEdit>(page, name);
        QTest::keyClicks(&field, text);
        QTest::keyClick(&field, Qt::Key_Return);
    }
};

} // namespace

class EvidencePageTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { adoptLook(); }

    void runsSortByValueAndTheChoiceStays()
    {
        const Desk desk;
        QTRY_COMPARE(cellsUnder(desk.runs(), "State"), "complete, complete, ✕ failed");
        QTRY_VERIFY(cellsUnder(desk.runs(), "p99").endsWith("900 µs, 12.0 ms"));
        // As text, 900 µs would come first.
        clickHeading(desk.runs(), "p99");
        QCOMPARE(cellsUnder(desk.runs(), "Run"), "1, 3, 2");
        clickHeading(desk.runs(), "p99");
        QCOMPARE(cellsUnder(desk.runs(), "Run"), "2, 3, 1");
        QCOMPARE(desk.runs().currentIndex().row(), 2);
        QTest::keyClick(&desk.runs(), Qt::Key_Up);
        VERIFY_SHOWS(desk.page, "gpu7: the mount <b>went</b> stale.");
        QCOMPARE(desk.page.size(), QSize(1174, 700));
    }

    void aSearchFindsWordsThatTheListDoesNotShow()
    {
        Desk desk;
        auto& search = find<QLineEdit>(desk.page, "Search the runs");
        QTest::keyClicks(&search, "b");
        QCOMPARE(cellsUnder(desk.runs(), "Run"), "2, 3");
        QTest::keyClicks(&search, " STALE");
        QCOMPARE(cellsUnder(desk.runs(), "Run"), "3");
        QTest::keyClicks(&search, " .*");
        VERIFY_SHOWS(desk.page, "None of 3 runs");

        desk.page.show(2, 0);
        VERIFY_SHOWS(desk.page, "Run 2 · B");
        QCOMPARE(desk.runs().currentIndex().row(), 1);
    }

    void onlyAListedRunCanBeExcluded()
    {
        const Desk desk;
        auto& search = find<QLineEdit>(desk.page, "Search the runs");
        QTest::keyClicks(&search, "zebra");
        QVERIFY(inSight<QAbstractButton>(desk.page, "Exclude…") == nullptr);
        search.clear();
        VERIFY_SHOWS(desk.page, "Run 1 · A");

        search.setText("b");
        VERIFY_SHOWS(desk.page, "Run 2 · B");
        click(desk.page, "Exclude…");
        VERIFY_SHOWS(*find(desk.page, "Reason").window(), "Exclude run 2?\nRun 2 · B · ");
        desk.answer("Reason", "A backup ran");
        QTRY_COMPARE(cellsUnder(desk.runs(), "State"), "⚠ excluded, ✕ failed");
        QVERIFY(StoreReader(desk.file).run(1)->counts());

        // A run can also leave the list by what is done to it.
        search.setText("backup");
        click(desk.page, "Undo the exclusion");
        VERIFY_SHOWS(desk.page, "None of 3 runs");
        QVERIFY(!textOf(desk.page).contains("Run 2 · B"));
    }

    void anExclusionNeedsAReasonAndCanBeUndone()
    {
        const Desk desk;
        click(desk.page, "Exclude…");
        desk.answer("Reason", "  ");
        desk.answer("Reason", "A <i>backup</i> ran");
        VERIFY_SHOWS(desk.page, "Excluded from comparisons\nA <i>backup</i> ran");
        QCOMPARE(cellsUnder(desk.runs(), "State"), "⚠ excluded, complete, ✕ failed");
        QCOMPARE(StoreReader(desk.file).run(1)->exclusion, "A <i>backup</i> ran");

        click(desk.page, "Undo the exclusion");
        QTRY_COMPARE(cellsUnder(desk.runs(), "State"), "complete, complete, ✕ failed");
        QVERIFY(StoreReader(desk.file).run(1)->counts());
    }

    void aVanishedFileIsReportedAndTheReasonKept()
    {
        const Desk desk;
        QTRY_VERIFY(find<HeatPlot>(desk.page, "Read p99 by node").hasValues() &&
                    !textOf(desk.page).contains("reading"));
        const QSignalSpy failures(&desk.page, &EvidencePage::failed);
        std::filesystem::remove(desk.file);
        click(desk.page, "Exclude…");
        desk.answer("Reason", "A long story");
        QTRY_COMPARE(failures.size(), 1);
        VERIFY_CONTAINS(failures[0][0].toString(), "three.feedgauge");
        QVERIFY(!std::filesystem::exists(desk.file));
        click(desk.page, "Exclude…");
        QCOMPARE(find<QLineEdit>(desk.page, "Reason").text(), "A long story");
    }

    void aNoteGoesAtTheCursorAndCanBeRemoved()
    {
        const Desk desk;
        auto& map = find<HeatPlot>(desk.page, "Read p99 by node");
        QTest::keyClick(&map, Qt::Key_Right, Qt::ShiftModifier);
        click(desk.page, "Add a note…");
        desk.answer("Note", "Ask about gpu11");
        VERIFY_SHOWS(desk.page, "▼ 0:10\nAsk about gpu11");
        QCOMPARE(StoreReader(desk.file).notes().at(0).at, Duration(10s));

        click(desk.page, "Remove the note at 0:10");
        click(desk.page, "Remove");
        QTRY_VERIFY(!textOf(desk.page).contains("Ask about gpu11"));
        QVERIFY(StoreReader(desk.file).notes().empty());
    }

    void aTimeSelectedOnAHeatMapIsWhatTheNodesAreJudgedBy()
    {
        const Desk desk;
        auto& map = find<HeatPlot>(desk.page, "Read p99 by node");
        const auto& latency = find<HeatPlot>(desk.page, "Share of operations by latency: read");
        QTest::keyClick(&map, Qt::Key_Right, Qt::ShiftModifier);
        QCOMPARE(map.accessibleDescription(), "0:10 · worst, gpu11 9.00 ms");
        QCOMPARE(latency.accessibleDescription(), "0:10 · most, 1 ms to 1.5 ms 91.7%");
        QTest::keyClick(&map, Qt::Key_BracketRight);
        QTRY_COMPARE(latency.heat().columns(), 10U);

        click(desk.page, "Nodes");
        VERIFY_SHOWS(desk.page, "from 0:00 to 0:10");
        auto& nodes = find<QTableView>(desk.page, "Figures by node");
        QVERIFY(cellsUnder(nodes, "Node").startsWith("gpu11, "));
        click(desk.page, "Whole run");
        QTRY_VERIFY(cellsUnder(nodes, "Node").startsWith("gpu2, gpu11, "));
        clickHeading(nodes, "Node");
        QVERIFY(cellsUnder(nodes, "Node").endsWith("gpu9, gpu10, gpu11, gpu12"));
        QTest::keyClick(&nodes, Qt::Key_C, Qt::ControlModifier);
        QVERIFY(QApplication::clipboard()->text().startsWith("Node\tRack\tRead p99 (ns)\t"));
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\ngpu11\tr1\t9000000\t");

        QTest::keyClick(&find<QComboBox>(desk.page, "Figure by node"), Qt::Key_Down);
        VERIFY_SHOWS(desk.page, "Read p50 from 0:00 to 0:40");
    }

    void theEnvironmentIsSetBesideTheOtherCandidates()
    {
        const Desk desk;
        click(desk.page, "Environment");
        VERIFY_SHOWS(desk.page, "⚠ The clients were not the same as in run 2: they differ in kernel.");
        QTest::keyClick(&find<QComboBox>(desk.page, "Node"), Qt::Key_Down);
        VERIFY_SHOWS(desk.page, "The clients were the same as in run 2");
        click(desk.page, "Settings");
        VERIFY_CONTAINS(cellsUnder(find<QTableView>(desk.page, "Settings of the run"), "Value"),
                        runOf("A", 12, 40).fingerprint);
    }

    void aSlowEpisodeLeadsToTheSignalBehindIt()
    {
        const Desk desk(writeHotAndSound);
        click(desk.page, "Why slow");
        QTRY_COMPARE(cellsUnder(find<QTableView>(desk.page, "Episodes"), "When"), "0:20 to 0:30");
        VERIFY_CONTAINS(find<QTextEdit>(desk.page, "Evidence for the cause").toPlainText(), "nvme3");
        QTRY_VERIFY(allInSight<TimePlot>(desk.page).back()->accessibleName().endsWith("nvme3 on oss-Alpha"));
        QTest::keyClick(&desk.runs(), Qt::Key_Down);
        VERIFY_SHOWS(desk.page, "No episode of stall or long tail");
    }

    void telemetryFollowsTheChosenSignalAndSaysWhatIsMissing()
    {
        const Desk desk(writeHotAndSound);
        click(desk.page, "Telemetry");
        auto& table = find<QTableView>(desk.page, "Signals");
        QTRY_COMPARE(cellsUnder(table, "Peak"), "0.50, 80 °C, 100.0%, ");
        QTest::keyClick(&table, Qt::Key_Down);
        QTest::keyClick(&find<QComboBox>(desk.page, "Run to draw beside"), Qt::Key_Down);
        QTRY_VERIFY(allInSight<TimePlot>(desk.page).back()->accessibleName().endsWith("nvme3 on oss-Alpha"));
        VERIFY_SHOWS(desk.page, "Beside the matched run of Beta");
        QTest::keyClick(&table, Qt::Key_Down);
        QTest::keyClick(&table, Qt::Key_Down);
        VERIFY_SHOWS(desk.page, "its statistics need <b>root</b>.");
        QTest::keyClick(&find<QComboBox>(desk.page, "Watched node"), Qt::Key_End);
        QTRY_COMPARE(cellsUnder(table, "Peak"), "80 °C, 100.0%");
        QCOMPARE(desk.page.size(), QSize(1174, 700));
    }

    void aThresholdThatIsTypedChangesTheAlerts()
    {
        Desk desk(writeHotAndSound);
        TermBook book(desk.documents);
        connect(&desk.page, &EvidencePage::thresholdsWanted, &book, [&] { editThresholds(desk.page, book); });
        VERIFY_SHOWS(desk.page, "Alert: Read p99 over 2 ms");
        click(desk.page, "Alert thresholds…");
        auto& field = find<QLineEdit>(desk.page, "Read p99 over");
        QTest::keyClicks(&field, "soon");
        click(desk.page, "Done");
        QVERIFY(field.isVisible() && field.text() == "soon");
        field.selectAll();
        QTest::keyClicks(&field, "40 ms");
        click(desk.page, "Done");
        VERIFY_SHOWS(desk.page, "Alert: Read p99 over 40 ms");
    }

    void withoutRunsItSaysWhatToDo()
    {
        const QTemporaryDir folder;
        Documents documents;
        EvidencePage page(documents);
        page.show();
        const QSignalSpy wanted(&page, &EvidencePage::evaluationWanted);
        click(page, "Open an evaluation…");
        QCOMPARE(wanted.size(), 1);
        documents.setEvaluation(folder.filePath("new.feedgauge").toStdString());
        VERIFY_SHOWS(page, "This evaluation has no runs yet");
    }
};

QTEST_MAIN(EvidencePageTest)
#include "evidence_page_test.moc"
