#include "app/window/main_window.h"
#include "app/window/pages/compare_page.h"
#include "app/window/pages/report_page.h"
#include "app/window/report/preview.h"
#include "core/report/verification.h"
#include "core/store/terms.h"
#include "plots/heat_plot.h"
#include "tests/app/window/gestures.h"
#include "tests/lab/generated.h"
#include "tests/lab/process.h"

#include <QCheckBox>
#include <QContextMenuEvent>
#include <QMenu>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

/// A window on its own copy of an evaluation.
struct Desk {
    lab::TempDir folder;
    fs::path file = folder / "Zephyr against Boreal.feedgauge";
    MainWindow window;
    ReportPage* page = window.findChild<ReportPage*>();

    explicit Desk(const fs::path& original)
    {
        fs::copy_file(original, file);
        window.resize(1366, 768);
        window.open(file);
        window.show();
        find<TimePlot>(window, "Read p99, simulated");
    }

    void turnToReport()
    {
        click(window, "Report page");
        settle();
    }

    void settle() const
    {
        if (!QTest::qWaitFor([this] { return !page->busy(); }, 60'000)) {
            throw std::runtime_error("the report is still being set");
        }
    }

    void exportTo(const QString& format, const fs::path& output) const
    {
        click(window, "Export " + format + "…");
        typeFileName(window, output);
        settle();
    }

    /// With all white space as single spaces.
    [[nodiscard]] QString exportedText(const std::string& name) const
    {
        exportTo("PDF", folder / name);
        return qs(lab::run({"pdftotext", (folder / name).string(), "-"}).output).simplified();
    }

    void pin(Chart& chart, const QString& caption) const
    {
        (void)QTest::qWaitFor([&] { return chart.hasValues(); }, 20'000);
        QContextMenuEvent opening(QContextMenuEvent::Keyboard, {}, chart.mapToGlobal(chart.area().center()));
        QApplication::sendEvent(&chart, &opening);
        QTest::keyClick(&dialogOf<QMenu>(chart), Qt::Key_A);
        answer(window, caption);
        (void)QTest::qWaitFor([&] { return hasPin(caption); }, 20'000);
    }

    [[nodiscard]] bool hasPin(const QString& caption) const
    {
        return std::ranges::any_of(termsOf(file),
                                   [&](const Term& term) { return qs(term.text("caption")) == caption; });
    }
};

} // namespace

class ReportPageTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        moveIn(home_);
        lab::generateEvaluation(original_, {.candidates = 2,
                                            .nodes = 2,
                                            .ticks = 30,
                                            .repeats = 2,
                                            .names = {"Zephyr", "Boreal"},
                                            .checkpointEvery = 20});
    }

    void lookingChangesNothingAndTheKeysTurnThePages()
    {
        Desk desk(original_);
        desk.turnToReport();
        auto& preview = find<Preview>(desk.window, "Preview");
        VERIFY_SHOWS(desk.window, QString("Page 1 of %1").arg(preview.count()));
        QTest::keyClick(&preview, Qt::Key_End);
        VERIFY_SHOWS(desk.window, QString("Page %1 of %1").arg(preview.count()));

        desk.exportTo("PDF", desk.folder / "r.pdf");
        const QString info = qs(lab::run({"pdfinfo", (desk.folder / "r.pdf").string()}).output).simplified();
        VERIFY_CONTAINS(info, QString("Pages: %1 ").arg(preview.count()));
        QVERIFY(lab::readFile(desk.file) == lab::readFile(original_));
    }

    void whatWasJustTypedIsInTheExport()
    {
        Desk desk(original_);
        desk.turnToReport();
        auto& decision = find<QTextEdit>(desk.window, "Decision");
        decision.setFocus();
        QTest::keyClicks(&decision, "Buy <b>Zephyr</b> for =1+1 reasons.");
        VERIFY_CONTAINS(desk.exportedText("r.pdf"), "Buy <b>Zephyr</b> for =1+1 reasons.");
        VERIFY_SHOWS(desk.window, "Wrote ");
    }

    void everyFormatVerifiesItsEvaluation()
    {
        Desk desk(original_);
        desk.turnToReport();
        for (const auto& [format, name] : {std::pair("PDF", "r.pdf"), {"HTML", "r.html"}, {"XLSX", "r.xlsx"}}) {
            desk.exportTo(format, desk.folder / name);
            VERIFY_CONTAINS(verify(desk.file, digestsInFile(desk.folder / name)).summary, "4 runs: 4 intact.");
        }
    }

    void aVendorsCopyHasNoRivalEvenInItsSuggestedName()
    {
        Desk desk(original_);
        desk.turnToReport();
        pick(desk.window, "Copy", "Copy for Boreal");
        desk.settle();
        click(desk.window, "Export PDF…");
        auto& dialog = dialogOf<QFileDialog>(desk.window);
        QCOMPARE(dialog.findChild<QLineEdit*>("fileNameEdit")->text(), "Report for Boreal.pdf");
        dialog.reject();
        const QString text = desk.exportedText("r.pdf");
        VERIFY_CONTAINS(text, "Boreal");
        VERIFY_CONTAINS(text, "gpu0");
        QVERIFY(!text.contains("Zephyr", Qt::CaseInsensitive));

        QTest::keyClick(&find<QCheckBox>(desk.window, "Hide host names"), Qt::Key_Space);
        desk.settle();
        QVERIFY(!desk.exportedText("hidden.pdf").contains("gpu0"));
    }

    void aSectionThatIsLeftOutStaysOut()
    {
        Desk desk(original_);
        desk.turnToReport();
        click(desk.window, "Sections");
        const QString title = qtText(std::ranges::find(sections_, "checkpoints", &SectionName::name)->title);
        auto& link = find<QAbstractButton>(desk.window, "Go to " + title);
        link.click();
        QCOMPARE(link.text(), QString("p. %1").arg(find<Preview>(desk.window, "Preview").page() + 1));

        QTest::keyClick(&find<QCheckBox>(desk.window, title), Qt::Key_Space);
        QTRY_COMPARE_WITH_TIMEOUT(link.text(), "left out", 60'000);
        QCOMPARE(qs(termIn(termsOf(desk.file), "report").text("without")), "checkpoints");
    }

    void pinnedFiguresArePrintedWithTheirCaptions()
    {
        Desk desk(original_);
        auto& latency = find<TimePlot>(desk.window, "Read p99, simulated");
        drag(latency, 8, 16);
        desk.pin(latency, "First words");
        desk.pin(latency, "Reads queue behind the checkpoint");
        click(desk.window, "Evidence page");
        (void)QTest::qWaitFor([&] { return !allInSight<HeatPlot>(desk.window).isEmpty(); }, 20'000);
        desk.pin(*allInSight<HeatPlot>(desk.window).at(0), "No node lags here");

        const Terms terms = termsOf(desk.file);
        const std::vector<const Term*> pins = termsIn(terms, "figure");
        QCOMPARE(pins.size(), 2);
        QCOMPARE(qs(pins[0]->text("shows")), "tail");
        VERIFY_NEAR(pins[0]->number("from").value_or(0), 8e9, 1e9);
        QCOMPARE(qs(pins[1]->text("shows")), "run nodes");
        desk.turnToReport();
        const QString text = desk.exportedText("r.pdf");
        VERIFY_CONTAINS(text, "Reads queue behind the checkpoint");
        VERIFY_CONTAINS(text, "No node lags here");
        QVERIFY(!text.contains("First words"));
    }

    void aNameThatWasChosenForOneCopyIsNotGivenToAnother()
    {
        Desk desk(original_);
        desk.turnToReport();
        pick(desk.window, "Copy", "Copy for Boreal");
        desk.settle();
        click(desk.window, "Export PDF…");
        const fs::path other = desk.folder / "other.feedgauge";
        fs::copy_file(original_, other);
        desk.window.open(other);
        find<TimePlot>(desk.window, "Read p99, simulated");
        typeFileName(desk.window, desk.folder / "for Boreal.pdf");
        VERIFY_SHOWS(desk.window, "Nothing was exported");
        QVERIFY(!fs::exists(desk.folder / "for Boreal.pdf"));
    }

    void aFailedExportSaysWhy()
    {
        Desk desk(original_);
        desk.turnToReport();
        desk.exportTo("PDF", desk.folder / "r.docx");
        VERIFY_SHOWS(desk.window, "✕");
        VERIFY_SHOWS(desk.window, ".xlsx");
        QVERIFY(!fs::exists(desk.folder / "r.docx"));
    }

private:
    lab::TempDir home_;
    fs::path original_ = home_ / "original.feedgauge";
    std::vector<SectionName> sections_ = reportSections();
};

QTEST_MAIN(ReportPageTest)
#include "report_page_test.moc"
