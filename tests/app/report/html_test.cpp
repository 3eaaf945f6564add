#include "app/report/formats.h"
#include "core/measure/error.h"
#include "plots/theme.h"
#include "tests/app/report/every_block.h"

#include <QApplication>
#include <QPainter>
#include <QPdfWriter>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>
#include <QXmlStreamReader>

#include <future>

using namespace fg;

namespace {

QString pageOf(const doc::Document& document)
{
    const DrawnPictures pictures = made_up::drawAll(document);
    return std::async(std::launch::async, [&] { return htmlOf(document, pictures); }).get();
}

QStringList matches(const QString& text, const QString& pattern)
{
    QStringList found;
    for (const QRegularExpressionMatch& match : QRegularExpression(pattern).globalMatch(text)) {
        found << match.captured(1);
    }
    return found;
}

/// The names of its elements and their attributes, without those of the pictures, whose labels depend on the room.
QStringList skeletonOf(QString page)
{
    page.remove(QRegularExpression("<(path|text) [^<>]*>|</text>"));
    page.remove(QRegularExpression("=\"[^\"]*\""));
    return matches(page, "<([^>]*)>");
}

/// Nothing unless it is well-formed, and each has 7 points or more and lies inside the picture.
QStringList labelsOf(const DrawnPicture& drawn)
{
    constexpr double pixelsPerPoint = 4.0 / 3;
    QStringList labels;
    QXmlStreamReader reader(drawn.svg);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text") {
            const auto number = [&](const char* name) { return reader.attributes().value(name).toDouble(); };
            const double size = number("font-size");
            const QRectF box(number("x"), number("y") - (0.7 * size), number("textLength"), 0.7 * size);
            labels << reader.readElementText();
            if (size < 7 * pixelsPerPoint || !QRectF({-1, -1}, drawn.size + QSizeF(2, 2)).contains(box)) {
                qWarning() << labels.back() << size << box;
                reader.raiseError();
            }
        }
    }
    return reader.hasError() ? QStringList() : labels;
}

bool anySpotSays(const DrawnPicture& drawn, const QString& text)
{
    return std::ranges::any_of(drawn.spots, [&](const DrawnPicture::Spot& spot) { return spot.text.contains(text); });
}

QString outputOf(const QString& program, const QStringList& arguments)
{
    QProcess process;
    process.start(program, arguments);
    process.waitForFinished();
    return process.readAllStandardOutput();
}

} // namespace

class HtmlTest : public QObject {
    Q_OBJECT

private slots:
    void labelsAreLegibleAndInsideThePictureAtEitherWidth()
    {
        const made_up::Names names{made_up::markupName, "Array B", "存储阵列", "مصفوفة", "bell\a", "=1+1", "G", "H"};
        for (doc::Picture& picture : made_up::everyKind(names)) {
            for (const bool half : {false, true}) {
                picture.half = half;
                const DrawnPicture drawn = draw(picture);
                QCOMPARE(drawn.size.width(), half ? 310 : 640);
                QVERIFY2(labelsOf(drawn).size() > 5, picture.title.c_str());
            }
        }
    }

    void figuresWithoutValuesSaySo()
    {
        for (const auto& figure : std::vector<decltype(doc::Picture::figure)>{
                 doc::OverTime{}, doc::ByPercentile{}, doc::ByScale{}, doc::Busy{}, LoadFigure{}, Heat{},
                 doc::Repeats{}, doc::Bars{}, doc::ByYear{}}) {
            const DrawnPicture drawn = draw({.figure = figure});
            QVERIFY(labelsOf(drawn).join(' ').contains(QRegularExpression("yet|Nothing|Too few")));
            QVERIFY(drawn.spots.empty());
        }
    }

    void pictureIgnoresTheWindowsThemeAndTextSize()
    {
        const doc::Picture picture = made_up::bars({"A", "B", "C", "D", "E", "F", "G"});
        const QByteArray usual = draw(picture).svg;
        const QPalette palette = QApplication::palette();
        QApplication::setPalette(QPalette(Qt::black));
        setTextScale(1.5);
        const QByteArray inTheDark = draw(picture).svg;
        const bool stillDark = theme().page.lightness() < 128 && scaled(10) == 15;
        setTextScale(1);
        QApplication::setPalette(palette);
        QCOMPARE(inTheDark, usual);
        QVERIFY(stillDark);
    }

    void aDayIsSmallAndKeepsItsOneSlowSecond()
    {
        const DrawnPicture lines = draw(made_up::overTime({"A", "B", "C"}, 86400));
        const DrawnPicture heat = draw(made_up::heat("A", 16, 86400));
        QVERIFY(lines.svg.size() < 100'000 && lines.spots.size() < 200);
        QVERIFY(heat.svg.size() < 100'000 && heat.spots.size() < 1200);
        QVERIFY(anySpotSays(lines, "0:37\nA\t66.0 ms"));
        QVERIFY(anySpotSays(heat, "0:37\ngpu2\t66.0 ms"));
    }

    void anotherThreadPaintsVectorsAndTextThatCanBeFound()
    {
        const QTemporaryDir folder;
        const QString file = folder.filePath("pictures.pdf");
        std::vector<DrawnPicture> all;
        std::ranges::transform(made_up::everyKind({"Müller & Söhne", "B"}), std::back_inserter(all), draw);
        std::async(std::launch::async, [&] {
            QPdfWriter pdf(file);
            QPainter painter(&pdf);
            for (const DrawnPicture& drawn : all) {
                drawn.paint(painter, {{}, drawn.size * 12});
                pdf.newPage();
            }
        }).get();
        const QString text = outputOf("pdftotext", {"-raw", file, "-"});
        for (const char* words : {"Müller & Söhne", "B (simulated)", "required ≤ 200 ms", "1:30", "3,397,024 USD",
                                  "GPU time lost", "cross at year 2.5", "extrapolated"}) {
            QVERIFY2(text.contains(words), words);
        }
        // Its two lines of headings, and no image.
        QCOMPARE(outputOf("pdfimages", {"-list", file}).count('\n'), 2);
    }

    void noTextChangesThePagesStructure()
    {
        const QString page = pageOf(made_up::documentWith(made_up::markupName));
        QCOMPARE(skeletonOf(page), skeletonOf(pageOf(made_up::documentWith(std::string(40, 'x')))));
        QVERIFY(page.contains("window.ran=1&gt; Müller &amp; Söhne</h1>"));
    }

    void contentsFollowTheFirstSectionAndLeadToEach()
    {
        const QString page = pageOf(made_up::documentWith("Name"));
        QCOMPARE(matches(page, "<(section|nav)").join(' '), "section nav section section");
        QCOMPARE(matches(page, " id=.([a-z]*)").join(' '), "decision results method");
        QCOMPARE(matches(page, " href=.([#:,a-z]*)").join(' '), "data:, #decision #results #method");
        QCOMPARE(matches(page, "<th scope=.([a-z]*)").join(' '), "col col col col row row");
        QCOMPARE(page.count("<tbody>"), 2);
        QCOMPARE(matches(page, "rowspan=.2[^>]*>([^<]*)").join(' '), "Read p99");
        QCOMPARE(page.count("<td"), 9);
        QCOMPARE(page.count("role=\"img\""), 9);
        QCOMPARE(page.count("class=\"pair\""), 1);
        QVERIFY(page.contains("<meta name=\"feedgauge-digests\" content=\"first 0a-0b;second 1a-1b\">"));
    }

    void logoThatIsNoEmbeddedPictureIsRefused()
    {
        for (const char* logo : {"logo.png", "data:text/html;base64,AAAA", "data:image/png;base64,AA\" x=\""}) {
            QVERIFY_THROWS_EXCEPTION(BadInput, htmlOf({.logo = logo}, {}));
        }
    }
};

QTEST_MAIN(HtmlTest)
#include "html_test.moc"
