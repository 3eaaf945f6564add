#include "core/decision/topics.h"
#include "tests/app/report/workbook.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"
#include "tests/support/priced_evaluation.h"

#include <QStandardPaths>

using namespace fg;
using test::Workbook;

namespace {

/// Without it, LibreOffice shows the values that the file has cached.
constexpr const char* alwaysRecalculate =
    "<oor:items xmlns:oor='http://openoffice.org/2001/registry'><item "
    "oor:path='/org.openoffice.Office.Calc/Formula/Load'>"
    "<prop oor:name='OOXMLRecalcMode' oor:op='fuse'><value>0</value></prop></item></oor:items>";

doc::Document costReport(const test::PricedEvaluation& evaluation)
{
    const doc::Table elsewhere{
        "Other sheet", {{"Half", doc::Column::Kind::Figures}}, {{{{.formula = "{cost.0.total}/2"}}}}};
    return {.sections = {{"cost", "10", "Buyer's cost", costTopic(Grounds(evaluation.file)).blocks}},
            .data = {elsewhere}};
}

/// As someone who types into the cell: what follows from it keeps its cached value.
void type(doc::Document& document, std::string_view name, std::optional<double> value)
{
    for (doc::Block& block : document.sections.front().blocks) {
        auto* table = std::get_if<doc::Table>(&block);
        for (std::size_t row = 0; table != nullptr && row < table->rows.size(); ++row) {
            for (doc::Cell& cell : table->rows[row].cells) {
                if (cell.name == name) {
                    cell.text.clear();
                    cell.number = value ? std::optional(doc::Number{*value}) : std::nullopt;
                }
            }
        }
    }
}

/// What the cells with formulas hold, in the order of their rows. Notes come and go, and move them down.
QStringList resultsIn(const Workbook& book)
{
    std::map<std::pair<int, QChar>, QString> results;
    for (const auto& [address, cell] : book.sheets.front().toStdMap()) {
        if (!cell.formula.isEmpty()) {
            results[{address.mid(1).toInt(), address.front()}] = cell.value;
        }
    }
    QStringList values;
    for (const auto& [place, value] : results) {
        values << value;
    }
    return values;
}

} // namespace

class RecalculationTest : public QObject {
    Q_OBJECT

private slots:
    void libreOfficeArrivesAtTheSameFigures()
    {
        REQUIRE_LAB(QStandardPaths::findExecutable("soffice").isEmpty() ? "LibreOffice Calc is not installed" : "");
        const test::PricedEvaluation evaluation;
        const lab::TempDir& folder = evaluation.folder;
        evaluation.setSharedPrices();
        evaluation.setQuote("Array A", "1M", "10%");
        evaluation.setQuote("Array B", "2M", "");
        evaluation.setQuote("Array C", "", "100%");
        evaluation.set("quote", {{"candidate", "Array B"}, {"egress", "150TB"}, {"egress_price", "0.05"}});
        doc::Document typed = costReport(evaluation);
        test::writeWorkbook(typed, folder / "same.xlsx");
        test::writeWorkbook(typed, folder / "expected/same.xlsx");

        type(typed, "cost.gpu_hour", 4);
        type(typed, "cost.2.appliance", 500'000);
        type(typed, "cost.1.support", std::nullopt);
        test::writeWorkbook(typed, folder / "changed.xlsx");
        evaluation.set("cost", {{"gpu_hour", "4"}});
        evaluation.set("quote", {{"candidate", "Array C"}, {"appliance", "500k"}});
        evaluation.set("quote", {{"candidate", "Array B"}, {"support", ""}});
        test::writeWorkbook(costReport(evaluation), folder / "expected/changed.xlsx");

        lab::writeFile(folder / "profile/user/registrymodifications.xcu", alwaysRecalculate);
        const lab::Outcome outcome = lab::run(
            {"soffice", "-env:UserInstallation=file://" + (folder / "profile").string(), "--headless", "--convert-to",
             "xlsx", "--outdir", folder / "out", folder / "same.xlsx", folder / "changed.xlsx"},
            {}, 240s);
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());

        for (const char* name : {"same.xlsx", "changed.xlsx"}) {
            const QStringList theirs = resultsIn(Workbook(folder / "out" / name));
            const QStringList ours = resultsIn(Workbook(folder / "expected" / name));
            QCOMPARE(ours.size(), 3 * 14);
            QCOMPARE(theirs.size(), ours.size());
            for (qsizetype place = 0; place < ours.size(); ++place) {
                bool isNumber = false;
                const double value = theirs[place].toDouble(&isNumber);
                QCOMPARE(isNumber ? "a number" : theirs[place], ours[place] == "unknown" ? "unknown" : "a number");
                QCOMPARE(value, ours[place].toDouble());
            }
        }
        // 1,837,560, and three years of 897,024 at 4.00 in place of 2.50.
        const Workbook changed(folder / "out/changed.xlsx");
        QCOMPARE(changed.beside(0, "Total", "B").value.toDouble(), 6'143'275.2);
        QCOMPARE(changed.beside(0, "Total", "C").value, "unknown");
        QCOMPARE(changed.sheets.at(1).value("A4").value.toDouble(), 6'143'275.2 / 2);
    }
};

QTEST_GUILESS_MAIN(RecalculationTest)
#include "recalculation_test.moc"
