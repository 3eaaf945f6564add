#include "app/report/formats.h"
#include "app/report/pages.h"
#include "tests/app/report/poppler.h"
#include "tests/lab/files.h"
#include "tests/lab/require.h"

#include <QApplication>
#include <QBuffer>
#include <QPainter>
#include <QRegularExpression>

#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>

#include <random>
#include <thread>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

using Kind = doc::Column::Kind;

/// "t7w0 t7w1 ...": words that can each be found again.
std::string wordsOf(const std::string& tag, int count)
{
    std::string text;
    for (int word = 0; word < count; ++word) {
        text += fmt::format("{}{}w{}", word == 0 ? "" : " ", tag, word);
    }
    return text;
}

doc::Table gridOf(int rows, int columns)
{
    doc::Table table{.title = "Grid"};
    table.rows.resize(rows);
    for (int column = 0; column < columns; ++column) {
        table.columns.push_back({fmt::format("head{}x", column), column == 0 ? Kind::Words : Kind::Figures});
        for (int row = 0; row < rows; ++row) {
            table.rows[row].cells.push_back({.text = fmt::format("r{}c{}x", row, column)});
        }
    }
    return table;
}

doc::Document documentOf(doc::Blocks blocks)
{
    return {.title = "Trial", .sections = {{"first", "1", "Opening", std::move(blocks)}}};
}

/// Blocks of every kind and of many sizes. Each word that must be printed once is added to `words`.
class Jumble {
public:
    explicit Jumble(unsigned seed) : random_(seed) {}

    doc::Document document()
    {
        doc::Document made{.title = "Trial", .marks = {"Simulated data"}, .letterPaper = upTo(2) == 1};
        for (int number = 1; number <= 6; ++number) {
            doc::Section& section = made.sections.emplace_back();
            section = {fmt::format("s{}", number), std::to_string(number), fmt::format("Chapter{}x", number), {}};
            for (int count = upTo(5); count > 0; --count) {
                section.blocks.emplace_back(doc::Heading{"Heading " + text(1)});
                section.blocks.push_back(block());
            }
        }
        return made;
    }

    QStringList words;

private:
    int upTo(int most) { return 1 + static_cast<int>(random_() % static_cast<unsigned>(most)); }

    std::string text(int most)
    {
        std::string made = wordsOf(fmt::format("t{}", words.size()), upTo(most));
        words += QString::fromStdString(made).split(' ');
        return made;
    }

    doc::Table table()
    {
        doc::Table made{.columns = {{"Name"}, {"Figure", Kind::Figures}, {"Remark"}}, .caption = text(30)};
        for (int row = upTo(25); row > 0; --row) {
            made.rows.push_back({{{text(3)}, {text(1), text(3)}, {text(upTo(30) == 1 ? 700 : 15)}}, upTo(4) == 1});
        }
        return made;
    }

    doc::Block block()
    {
        switch (upTo(6)) {
        case 1:
            return doc::List{{text(40), text(5), text(90)}, true};
        case 2:
            return doc::Tiles{{{text(2), 0, {text(1)}, {text(9)}}, {text(5), 1, {text(2)}, {text(20), text(3)}}}};
        case 3:
            return doc::Signatures{{text(3), text(3)}, upTo(4)};
        case 4:
            return doc::Text{text(400), static_cast<doc::Text::Style>(upTo(5) - 1),
                             static_cast<doc::Tone>(upTo(5) - 1)};
        default:
            return table();
        }
    }

    std::mt19937 random_;
};

std::string uriOf(const std::string& type, const QByteArray& bytes)
{
    return "data:image/" + type + ";base64," + bytes.toBase64().toStdString();
}

QByteArray encoded(QSize size, const char* format, QImage::Format depth = QImage::Format_RGB32)
{
    QImage image(size, depth);
    image.fill(Qt::red);
    QBuffer buffer;
    image.save(&buffer, format);
    return buffer.data();
}

std::string svgWith(const std::string& content, const std::string& prologue = "")
{
    return uriOf("svg+xml", QByteArray::fromStdString(prologue +
                                                      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 30 10' "
                                                      "xmlns:xlink='http://www.w3.org/1999/xlink'>" +
                                                      content + "</svg>"));
}

QImage imageOf(const Pages& pages, int dotsPerMetre = 3780)
{
    QImage image(pages.size().toSize(), QImage::Format_RGB32);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
    image.fill(Qt::white);
    QPainter painter(&image);
    pages.paint(painter, 0);
    painter.end();
    return image;
}

QString refusalOf(const doc::Document& document, const fs::path& file)
{
    try {
        saveReports(document, {}, std::array{file});
    } catch (const Error& error) {
        return error.what();
    }
    return "saved";
}

std::ptrdiff_t filesIn(const fs::path& folder)
{
    return std::distance(fs::directory_iterator(folder), {});
}

} // namespace

#define VERIFY_HAS(text, part) QVERIFY2((text).contains(part), qPrintable(text))

class PdfTest : public QObject {
    Q_OBJECT

    lab::TempDir folder_;

    fs::path print(const doc::Document& document)
    {
        DrawnPictures pictures;
        for (const doc::Picture* picture : picturesIn(document)) {
            pictures.emplace(picture, draw(*picture));
        }
        const fs::path file = folder_ / "report.pdf";
        saveReports(document, pictures, std::array{file});
        return file;
    }

private slots:
    void paperIsA4OrLetter()
    {
        doc::Document document = documentOf({});
        VERIFY_HAS(outputOf({"pdfinfo", print(document)}), "595 x 842 pts (A4)");
        document.letterPaper = true;
        VERIFY_HAS(outputOf({"pdfinfo", print(document)}), "612 x 792 pts (letter)");
    }

    void metadataHasTheTitleAndTheDigestsButNoPath()
    {
        doc::Document document = documentOf({});
        document.title = "Müller & Söhne <script> (a)";
        document.digests = {"0b1c2d3e-0000-4000-8000-123456789abc 00112233445566778899aabbccddeeff-ffeeddccbbaa"};
        const fs::path file = print(document);
        const QString info = outputOf({"pdfinfo", file}).simplified();
        VERIFY_HAS(info, "Title: Müller & Söhne <script> (a) Creator: feedgauge");
        VERIFY_HAS(outputOf({"pdfinfo", "-meta", file}), "Müller &amp; Söhne &lt;script&gt;");
        QVERIFY(lab::readFile(file).find(document.digests[0]) != std::string::npos);
        QVERIFY(lab::readFile(file).find(folder_.path().filename()) == std::string::npos);
    }

    void textComesOutAsItWentIn_data()
    {
        QTest::addColumn<QString>("text");
        for (const char* text :
             {"=1+1", "<script>alert(1)</script>", "Müller & Söhne", "office traffic flow", "4x4",
              "2026-03-21 12:30 A-B (C) 3×4 -> +1.5% ≤ 2.00 µs", "Хранилище", "Δοκιμή", "%1 {} \\n"}) {
            QTest::newRow(text) << QString(text);
        }
    }

    void textComesOutAsItWentIn()
    {
        QFETCH(QString, text);
        const std::string name = text.toStdString();
        doc::Document document = documentOf({doc::Heading{name}, doc::Text{name}, doc::List{{name}},
                                             doc::Table{.columns = {{name}}, .rows = {{{{name, name}}}}}});
        document.title = name;
        const QString printed = textOf(print(document));
        QEXPECT_FAIL("Δοκιμή", "Inter has one glyph for the Greek and the Latin iota, and Qt names the latter",
                     Continue);
        QVERIFY2(printed.count(text) == 7, qPrintable(printed));
    }

    void digestsStayWholeBesideTheirRuns()
    {
        const std::string uuid = "0b1c2d3e-1111-4000-8000-123456789abc";
        const std::string digest = "00112233445566778899aabbccddeeff-ffeeddccbbaa99887766554433221100";
        const doc::Table table{.columns = {{"Run", Kind::Figures}, {"UUID", Kind::Code}, {"Digest", Kind::Code}},
                               .rows = {{{{"117"}, {uuid}, {digest}}}}};
        VERIFY_HAS(pagesOf(print(documentOf({table})))[0].simplified(), ("117 " + uuid + ' ' + digest).c_str());
    }

    void aLongTableRepeatsItsHeadAndLosesNoCell()
    {
        const QStringList pages = pagesOf(print(documentOf({gridOf(150, 4)})));
        QVERIFY(pages.size() >= 4);
        for (const QString& page : pages) {
            VERIFY_HAS(page.simplified(), "head0x head1x head2x head3x");
            QCOMPARE(page.contains("Grid, continued"), &page != pages.data());
            QVERIFY(page.count("c0x") >= 2);
        }
        const QString all = pages.join(' ').simplified();
        for (int row = 0; row < 150; ++row) {
            QCOMPARE(all.count(QString("r%1c0x r%1c1x r%1c2x r%1c3x").arg(row)), 1);
        }
    }

    void aWideTableIsSplitWithItsFirstColumnRepeated()
    {
        const QString all = pagesOf(print(documentOf({gridOf(5, 30)}))).join('\n');
        QVERIFY(all.count("head0x") >= 3);
        for (int row = 0; row < 5; ++row) {
            for (int column = 1; column < 30; ++column) {
                QCOMPARE(all.count(QString("r%1c%2x").arg(row).arg(column)), 1);
                VERIFY_HAS(all, QRegularExpression(QString("r%1c0x .*r%1c%2x").arg(row).arg(column)));
            }
        }
    }

    void groupsOfRowsStayOnOnePage()
    {
        doc::Table table = gridOf(140, 2);
        for (std::size_t row = 0; row < table.rows.size(); row += 7) {
            table.rows[row].startsGroup = true;
        }
        const QStringList pages = pagesOf(print(documentOf({table})));
        QVERIFY(pages.size() > 2);
        for (const QString& page : pages) {
            QCOMPARE(page.count("c1x") % 7, 0);
        }
    }

    void aTableKeepsItsHeadingAndLeadIn()
    {
        // They fall at every height of a page.
        doc::Blocks blocks;
        for (int place = 0; place < 24; ++place) {
            blocks.insert(blocks.end(),
                          {doc::Heading{"Heading"}, doc::Text{wordsOf("lead", 30), doc::Text::Style::Lead},
                           doc::Text{wordsOf("body", 45)}, gridOf(4 + (place * 5 % 14), 2)});
        }
        const QStringList pages = pagesOf(print(documentOf(blocks)));
        QVERIFY(pages.size() > 8);
        for (const QString& page : pages) {
            QCOMPARE(page.count("Heading"), page.count("r0c1x"));
        }
    }

    void aNameWithoutSpacesWraps()
    {
        const std::string name(900, 'Q');
        doc::Document document = documentOf({doc::Text{name}, doc::Tiles{{{name, 0, {"1"}, {}}}},
                                             doc::Table{.columns = {{"a"}, {"b"}}, .rows = {{{{name}, {name}}}}}});
        // Poppler leaves out what lies beyond the page's edge.
        QCOMPARE(textOf(print(document)).count('Q'), 4 * 900);
    }

    void anyDocumentIsPrintedWholeAndBreaksWell_data()
    {
        QTest::addColumn<unsigned>("seed");
        for (unsigned seed = 1; seed <= 5; ++seed) {
            QTest::addRow("seed %u", seed) << seed;
        }
    }

    void anyDocumentIsPrintedWholeAndBreaksWell()
    {
        QFETCH(unsigned, seed);
        Jumble jumble(seed);
        const doc::Document document = jumble.document();
        const fs::path file = print(document);

        // Only what lies within the margins.
        QStringList printed = outputOf({"pdftotext", "-raw", "-x", "55", "-y", "70", "-W", "494", "-H",
                                        document.letterPaper ? "657" : "707", file, "-"})
                                  .simplified()
                                  .split(' ')
                                  .filter(QRegularExpression("^t\\d+w\\d+$"));
        printed.sort();
        jumble.words.sort();
        QCOMPARE(printed, jumble.words);

        const QStringList pages = pagesOf(file);
        for (int page = 0; page < pages.size(); ++page) {
            const QString text = pages[page].simplified();
            QVERIFY(text.endsWith(QString("Page %1 of %2").arg(page + 1).arg(pages.size())));
            VERIFY_HAS(text, "Simulated data");
            QVERIFY2(!text.contains(QRegularExpression("(Heading \\w+|Chapter\\dx|Remark) Page")), qPrintable(text));
            QCOMPARE(text.count("Name Date Signature"), text.count(QRegularExpression("w\\d+ Name Date Signature")));
        }
        const Pages laidOut(document, {});
        for (const doc::Section& section : document.sections) {
            const QString heading = QString::fromStdString(section.number + " +" + section.title);
            const int page = QRegularExpression(heading + " +(\\d+)\n").match(pages.join("")).captured(1).toInt();
            VERIFY_HAS(pages.value(page - 1), QRegularExpression(heading + "\n"));
            QCOMPARE(laidOut.pageOf(section.name), page - 1);
        }
    }

    void aFirstSectionThatIsALittleTooLongIsTightened()
    {
        doc::Document document = documentOf({});
        document.sections.push_back({"second", "2", "Sequel", {}});
        // 50 lines of body text are 710 points, and A4 has 704 between its margins.
        document.sections[0].blocks = {doc::Text{std::string(48, '\n').insert(0, "top").append("\nbottom")}};
        const QStringList pages = pagesOf(print(document));
        VERIFY_HAS(pages[0], "bottom");
        VERIFY_HAS(pages[1], "Contents");
    }

    void plotsAreVectorsInEmbeddedFontsAndHalvesPairUp()
    {
        const doc::Repeats repeats{.lines = {{.name = "Quokka", .values = {1e6, 2e6, 3e6}}}};
        const fs::path file = print(
            documentOf({doc::Picture{"Left", "Port", repeats, true}, doc::Picture{"Right", "Starboard", repeats, true},
                        doc::Picture{"Whole", "Astern", repeats}}));
        const QString page = pagesOf(file)[0];
        VERIFY_HAS(page, QRegularExpression("Left +Right\n"));
        VERIFY_HAS(page, QRegularExpression("Port +Starboard\n"));
        QVERIFY(page.count("Quokka") >= 3);
        constexpr int headLines = 2;
        QCOMPARE(outputOf({"pdfimages", "-list", file}).count('\n'), headLines);
        const QString fonts = outputOf({"pdffonts", file});
        VERIFY_HAS(fonts, "Inter");
        QCOMPARE(fonts.count(QRegularExpression("Identity-H +yes")), fonts.count('\n') - headLines);
    }

    void pagesLookTheSameInAnyThemeResolutionAndThread()
    {
        doc::Table table = gridOf(8, 3);
        for (std::size_t row = 0; row < 8; ++row) {
            table.rows[row].cells[0].candidate = row;
        }
        const doc::Document document = documentOf({table});
        const QImage plain = imageOf(Pages(document, {}));

        const QPalette palette = QApplication::palette();
        QApplication::setPalette(QPalette(Qt::black));
        QImage other;
        std::optional<Pages> pages;
        std::thread([&] { pages.emplace(document, DrawnPictures()); }).join();
        std::thread([&] { other = imageOf(*pages, 12'000); }).join();
        QApplication::setPalette(palette);
        QVERIFY(plain == other);
    }

    void aLogoIsPrinted()
    {
        for (const std::string& logo :
             {uriOf("png", encoded({3000, 1000}, "png")), uriOf("png", encoded({30, 10}, "jpeg")),
              svgWith("<defs><rect id='r' width='30' height='10' fill='red'/></defs><use xlink:href='#r'/>")}) {
            doc::Document document = documentOf({});
            document.logo = logo;
            const fs::path shot = folder_ / "shot";
            outputOf({"pdftoppm", "-r", "72", "-singlefile", print(document), shot});
            const QColor corner = QImage(QString::fromStdString(shot.string() + ".ppm")).pixelColor(500, 90);
            QVERIFY(corner.red() > 240 && corner.green() < 20);
        }
    }

    void aBadLogoIsRefusedAndTheEarlierReportKept()
    {
        const lab::TempDir folder;
        const std::string other = folder_ / "other.png";
        lab::writeFile(other, encoded({9, 9}, "png").toStdString());
        lab::writeFile(folder / "r.pdf", "earlier");
        for (const auto& [logo, cause] : std::vector<std::pair<std::string, const char*>>{
                 {other, "not a picture"},
                 {uriOf("png", "words"), "not a PNG, JPEG or SVG"},
                 {uriOf("png", encoded({300, 300}, "png").left(100)), "damaged"},
                 {uriOf("png", encoded({6000, 6000}, "png", QImage::Format_Mono)), "25 million pixels"},
                 {svgWith("<image width='9' height='9' xlink:href='" + other + "'/>"), "another file"},
                 {svgWith("", "<?xml-stylesheet type='text/css' href='" + other + "'?>"), "another file"}}) {
            doc::Document document = documentOf({});
            document.logo = logo;
            VERIFY_HAS(refusalOf(document, folder / "r.pdf"), cause);
        }
        QCOMPARE(lab::readFile(folder / "r.pdf"), "earlier");
        QCOMPARE(filesIn(folder.path()), 1);
    }

    void placesThatCannotTakeAReportAreNamed()
    {
        const lab::TempDir folder;
        const doc::Document document = documentOf({});
        lab::writeFile(folder / "e.feedgauge", "SQLite format 3");
        fs::create_symlink("e.feedgauge", folder / "link.pdf");
        VERIFY_HAS(refusalOf(document, folder.path()), "it is a folder");
        VERIFY_HAS(refusalOf(document, folder / "gone/r.pdf"), "there is no folder");
        VERIFY_HAS(refusalOf(document, folder / "r.docx"), "End it in one of .pdf");
        VERIFY_HAS(refusalOf(document, folder / "link.pdf"), "it is an evaluation");
        QCOMPARE(filesIn(folder.path()), 2);
    }

    void aReplacedReportKeepsItsPermissionsAndLinks()
    {
        const lab::TempDir folder;
        lab::writeFile(folder / "private", "earlier");
        fs::permissions(folder / "private", fs::perms(0600));
        fs::create_symlink("private", folder / "R.PDF");
        saveReports(documentOf({}), {}, std::array{folder / "R.PDF"});
        QVERIFY(lab::readFile(folder / "private").starts_with("%PDF-"));
        QVERIFY(fs::status(folder / "private").permissions() == fs::perms(0600));
    }

    void aFullOrReadOnlyDiskLeavesTheEarlierReportWhole()
    {
        const lab::TempDir folder;
        const char* path = folder.path().c_str();
        // The mount is this process's alone, so it goes when the test does, however that ends.
        const bool mounted = unshare(CLONE_NEWNS) == 0 &&
                             mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                             mount("tmpfs", path, "tmpfs", 0, "size=8k") == 0;
        REQUIRE_LAB(mounted ? "" : "this test needs root, to mount a small file system");
        const auto unmount = qScopeGuard([&] { umount(path); });
        lab::writeFile(folder / "r.pdf", "earlier");
        const doc::Document document = documentOf({gridOf(50, 4)});

        VERIFY_HAS(refusalOf(document, folder / "r.pdf"), "No space left on device");
        QCOMPARE(mount(nullptr, path, nullptr, MS_REMOUNT | MS_RDONLY, nullptr), 0);
        VERIFY_HAS(refusalOf(document, folder / "r.pdf"), "Read-only file system");
        QCOMPARE(lab::readFile(folder / "r.pdf"), "earlier");
        QCOMPARE(filesIn(folder.path()), 1);
    }
};

QTEST_MAIN(PdfTest)
#include "pdf_test.moc"
