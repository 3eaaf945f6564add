#include "core/decision/topics.h"
#include "core/report/printed_digests.h"
#include "tests/app/report/workbook.h"
#include "tests/support/checks.h"
#include "tests/support/priced_evaluation.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>

#include <sys/resource.h>

using namespace fg;
using test::Workbook;

namespace {

Workbook workbookOf(const doc::Document& document)
{
    const lab::TempDir folder;
    test::writeWorkbook(document, folder / "report.xlsx");
    return Workbook(folder / "report.xlsx");
}

doc::Table figures(const std::vector<doc::Cell>& cells)
{
    doc::Table table{"Figures", {{"Name"}, {"Value", doc::Column::Kind::Figures}}};
    for (const doc::Cell& cell : cells) {
        table.rows.push_back({{{"row " + std::to_string(table.rows.size())}, cell}});
    }
    return table;
}

doc::Document withTextEverywhere(const std::string& text)
{
    const doc::Table table{text, {{text}, {text}}, {{{{text, text}, {"1", "", doc::Number{1, text}}}}}, text};
    const doc::Blocks blocks{doc::Heading{text},
                             doc::Text{text},
                             doc::List{{text}},
                             table,
                             doc::Tiles{{{text, {}, {text}, {text}}}},
                             doc::Picture{text, text},
                             doc::Signatures{{text}}};
    return {.title = text,
            .subtitle = text,
            .author = text,
            .date = "2026-03-21",
            .marks = {text},
            .sections = {{"one", "", text, blocks}, {"two", "", text, blocks}},
            .data = {table}};
}

} // namespace

class XlsxTest : public QObject {
    Q_OBJECT

private slots:
    void numbersAreNumbersWithTheirUnitsAndMarks()
    {
        const doc::Table table = figures({{"≥ 1.90 s*", "", doc::Number{1900.25, "ms", 4}},
                                          {"80%", "", doc::Number{80, "%", 1}},
                                          {"unknown", "needs a price"},
                                          {"∞", "", doc::Number{INFINITY}}});
        const Workbook book =
            workbookOf({.marks = {"Simulated data"}, .sections = {{"a", "1", "Results", {table}}}, .data = {table}});
        QCOMPARE(book.names, QStringList({"1 Results", "Figures"}));
        for (const int sheet : {0, 1}) {
            const Workbook::Cell latency = book.beside(sheet, "row 0", "B");
            QVERIFY(!latency.isText);
            QCOMPARE(latency.value, "1900.25");
            QCOMPARE(latency.format, "\"≥ \"#,##0.0000\" ms\"\"*\"");
            QCOMPARE(book.beside(sheet, "row 1", "B").format, "#,##0.0\"%\"");
            QCOMPARE(book.beside(sheet, "row 2", "B").value, "unknown");
            QCOMPARE(book.beside(sheet, "row 3", "B").value, "∞");
            QCOMPARE(book.beside(sheet, "Simulated data", "A").value, "Simulated data");
        }
        QCOMPARE(book.beside(1, "row 2", "C").value, "needs a price");
        VERIFY_CONTAINS(book.part("xl/worksheets/sheet2.xml"), "<autoFilter ref=\"A3:C7\"/>");
        VERIFY_CONTAINS(book.part("xl/worksheets/sheet2.xml"), "topLeftCell=\"B4\"");
    }

    void textStaysText_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("read");
        for (const char* text : {"=1+1", "+x", "@y", "-2", "<script>", "<r>x</r>", "Müller & Söhne", "R&G &[Picture]",
                                 "'a/b:[c]*?'", "\";[Red]0;\\", "History", "存储阵列"}) {
            QTest::newRow(text) << QByteArray(text) << QString(text);
        }
        QTest::newRow("an escape") << QByteArray("_x0041_") << "_x005F_x0041_";
        QTest::newRow("controls") << QByteArray("a\0b\x1b\xff\xef\xbf\xbf\tc", 10) << "a?b?? c";
        QTest::newRow("ampersands") << QByteArray(300, '&') << QString(300, '&');
        QTest::newRow("too long") << QByteArray("😀").repeated(20'000) << QString("😀").repeated(16'383) + "…";
    }

    void textStaysText()
    {
        QFETCH(QByteArray, text);
        QFETCH(QString, read);
        const Workbook book = workbookOf(withTextEverywhere(text.toStdString()));
        QCOMPARE(QSet(book.names.begin(), book.names.end()).size(), 3);
        for (const QString& name : book.names) {
            QVERIFY2(QRegularExpression("^[^':*?/\\\\\\[\\]]+$").match(name).hasMatch() && name.size() <= 31,
                     qPrintable(name));
        }
        QVERIFY(!book.everything.contains("<f>"));
        const Workbook::Cell name = book.sheets.at(2).value("A4");
        QVERIFY(name.isText);
        QCOMPARE(name.value, read);
        const QString format = book.sheets.at(2).value("C4").format;
        QVERIFY2(QRegularExpression("^#,##0\"[^\"\\\\]+\"$").match(format).hasMatch(), qPrintable(format));
        QString header = book.part("xl/worksheets/sheet1.xml").section("oddHeader>", 1, 1).replace("&amp;", "&");
        QCOMPARE(header.remove("&&").remove("&lt;").remove("&gt;").count('&'), 2);
    }

    void costIsLiveWithItsValuesCached()
    {
        const test::PricedEvaluation evaluation;
        evaluation.setSharedPrices();
        evaluation.setQuote("Array A", "1M", "10%");
        const Workbook book =
            workbookOf({.sections = {{"cost", "1", "Cost", costTopic(Grounds(evaluation.file)).blocks}}});
        const Workbook::Cell total = book.beside(0, "Total", "B");
        QCOMPARE(total.value.toDouble(), 4'528'632.0);
        QCOMPARE(total.formula.count('+'), 7);
        QCOMPARE(total.format, "#,##0\" USD\"");
        QCOMPARE(book.beside(0, "Total", "C").value, "unknown");
        QCOMPARE(book.beside(0, "Total", "C").formula.count('+'), 7);
        QVERIFY(book.beside(0, "Price of a GPU-hour", "B").formula.isEmpty());
    }

    void aFormulaWhoseInputIsLeftOutKeepsItsValue()
    {
        const Workbook book = workbookOf({.data = {figures({{.number = doc::Number{6}, .formula = "{absent}*2"}})}});
        QCOMPARE(book.beside(1, "row 0", "B").value, "6");
        QVERIFY(!book.everything.contains("<f>"));
    }

    void itHoldsTheDigestsAndNoPath()
    {
        const std::string half(digestHalfLength, 'a');
        const std::string uuid = "01234567-89ab-cdef-0123-456789abcdef";
        const lab::TempDir folder;
        test::writeWorkbook({.digests = {uuid + " " + half + "-" + half}}, folder / "report.xlsx");
        QCOMPARE(digestsInFile(folder / "report.xlsx").at(0).uuid, uuid);
        const Workbook book(folder / "report.xlsx");
        QVERIFY(!book.everything.contains(QDir::tempPath() + "/"));
        VERIFY_CONTAINS(book.part("docProps/core.xml"), "<dc:creator></dc:creator>");
    }

    void aSheetThatIsCutShortIsAnError()
    {
        const doc::Document document{.data = {figures(std::vector<doc::Cell>(3000, {"1", "", doc::Number{1}}))}};
        rlimit limit{};
        getrlimit(RLIMIT_FSIZE, &limit);
        std::string error;
        {
            const auto handler = signal(SIGXFSZ, SIG_IGN);
            const auto restore = qScopeGuard([&] {
                setrlimit(RLIMIT_FSIZE, &limit);
                signal(SIGXFSZ, handler);
            });
            // Room for the packed workbook, and not for its sheet.
            const rlimit small{150'000, limit.rlim_max};
            setrlimit(RLIMIT_FSIZE, &small);
            error = test::errorOf([&] { xlsxOf(document, {}); });
        }
        VERIFY_CONTAINS(error, "it could not be written in full. Make room there");
    }
};

QTEST_GUILESS_MAIN(XlsxTest)
#include "xlsx_test.moc"
