#include "plots/export.h"
#include "plots/heat_plot.h"
#include "plots/scale_plot.h"
#include "plots/theme.h"
#include "plots/time_plot.h"
#include "tests/support/checks.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QSignalSpy>
#include <QTemporaryDir>
#include <QXmlStreamReader>

#include <numeric>
#include <random>

using namespace fg;

namespace {

constexpr double ms = 1e6;
constexpr int seconds = 100;

/// 2 ms each second, but for 900 ms in the 80th.
Series spiky(const std::string& name)
{
    Series series{.name = name};
    for (int second = 1; second <= seconds; ++second) {
        series.points.push_back({1.0 * second, (second == 80 ? 900 : 2) * ms});
    }
    return series;
}

/// 1 ms everywhere, but for 50 ms on gpu142.
Heat nodes()
{
    Heat heat{.edges = std::vector<double>(seconds + 1), .candidate = "A"};
    std::iota(heat.edges.begin(), heat.edges.end(), 0);
    for (int node = 1; node <= 256; ++node) {
        heat.rows.push_back("gpu" + std::to_string(node));
        heat.values.insert(heat.values.end(), seconds, node == 142 ? 50e6F : 1e6F);
    }
    return heat;
}

/// A line and a heat map on one cursor, in a window that counts the keys that they leave.
struct Desk : QWidget {
    TimeCursor time;
    TimePlot* line = new TimePlot(Unit::Nanoseconds, time);
    HeatPlot* map = new HeatPlot(time);
    QList<int> keysLeft;

    Desk()
    {
        std::vector<double> stops(seconds);
        std::iota(stops.begin(), stops.end(), 1);
        time.setStops(stops);
        time.setExtent({0, seconds});
        line->setTitle("Read p99");
        line->plot({spiky("A")}, 0, seconds);
        map->plot(nodes(), 0, seconds);
        auto* column = new QVBoxLayout(this);
        column->addWidget(line);
        column->addWidget(map);
        resize(900, 400);
        show();
        (void)QTest::qWaitForWindowActive(this);
    }

protected:
    void keyPressEvent(QKeyEvent* event) override { keysLeft << event->key(); }
};

QPoint at(const Chart& chart, double time)
{
    return {static_cast<int>(chart.positionOf({.x = time}).x()), chart.area().center().y()};
}

void drag(Chart& chart, double from, double to)
{
    const QPoint end = at(chart, to);
    QTest::mousePress(&chart, Qt::LeftButton, {}, at(chart, from));
    QTest::mouseMove(&chart, end);
    QTest::mouseRelease(&chart, Qt::LeftButton, {}, end);
}

/// Whether the chart took it.
bool turnWheel(Chart& chart, double time, Qt::KeyboardModifiers keys)
{
    QWheelEvent event(at(chart, time), chart.mapToGlobal(at(chart, time)), {}, {0, 120}, {}, keys, Qt::NoScrollPhase,
                      false);
    QApplication::sendEvent(&chart, &event);
    return event.isAccepted();
}

/// Through the menu, by keyboard.
void pick(Chart& chart, Qt::Key key)
{
    QContextMenuEvent event(QContextMenuEvent::Keyboard, {}, chart.mapToGlobal(QPoint()));
    QApplication::sendEvent(&chart, &event);
    QVERIFY(QApplication::activePopupWidget() != nullptr);
    QTest::keyClick(QApplication::activePopupWidget(), key);
}

QStringList wordsIn(const QByteArray& svg)
{
    QStringList words;
    QXmlStreamReader reader(svg);
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text") {
            words << reader.readElementText();
        }
    }
    return reader.hasError() ? QStringList(reader.errorString()) : words;
}

} // namespace

class GesturesTest : public QObject {
    Q_OBJECT

private slots:
    void draggingOnOneFigureZoomsAllAndCanBeUndone()
    {
        const Desk desk;
        drag(*desk.map, 40, 20);
        VERIFY_NEAR(desk.time.window().from, 20, 0.2);
        VERIFY_NEAR(desk.time.window().to, 40, 0.2);
        VERIFY_NEAR(at(*desk.line, 30).x(), desk.line->area().center().x(), 8);
        // With the spike out of sight, 10 ms is the top of the scale.
        VERIFY_NEAR(desk.line->positionOf({30, 10 * ms}).y(), desk.line->area().top(), 2);

        QTest::keyClick(desk.line, Qt::Key_Backspace);
        QVERIFY(!desk.time.selection());
        QVERIFY(desk.line->positionOf({30, 10 * ms}).y() > desk.line->area().center().y());
        QTest::keyClick(desk.line, Qt::Key_Backspace, Qt::ShiftModifier);
        VERIFY_NEAR(desk.time.window().to, 40, 0.2);
        QTest::mouseDClick(desk.line, Qt::LeftButton);
        QVERIFY(!desk.time.selection());
    }

    void escapeCallsOffADrag()
    {
        const Desk desk;
        QTest::mousePress(desk.line, Qt::LeftButton, {}, at(*desk.line, 10));
        QTest::mouseMove(desk.line, at(*desk.line, 50));
        QTest::keyClick(desk.line, Qt::Key_Escape);
        QTest::mouseRelease(desk.line, Qt::LeftButton, {}, at(*desk.line, 50));
        QVERIFY(!desk.time.selection());
    }

    void theWheelZoomsOnlyWithControlAndABurstIsOneStep()
    {
        Desk desk;
        QVERIFY(!turnWheel(*desk.line, 80, {}));
        QVERIFY(!desk.time.selection());
        const int before = at(*desk.line, 80).x();
        for (int notch = 0; notch < 3; ++notch) {
            turnWheel(*desk.line, 80, Qt::ControlModifier);
        }
        VERIFY_NEAR(desk.time.window().to - desk.time.window().from, 51.2, 0.01);
        VERIFY_NEAR(at(*desk.line, 80).x(), before, 2);
        desk.time.undo();
        QVERIFY(!desk.time.selection() && !desk.time.canUndo());
    }

    void keysAloneSelectZoomAndPan()
    {
        const Desk desk;
        QTest::keyClick(desk.line, Qt::Key_Plus);
        QCOMPARE(desk.time.window(), (Band{25, 75}));
        QTest::keyClick(desk.line, Qt::Key_Right, Qt::ControlModifier);
        QCOMPARE(desk.time.window(), (Band{37.5, 87.5}));
        QTest::keyClick(desk.line, Qt::Key_Home);
        QTest::keyClick(desk.line, Qt::Key_Right, Qt::ShiftModifier);
        QTest::keyClick(desk.line, Qt::Key_BracketRight);
        QCOMPARE(desk.time.window(), (Band{37.5, 48}));
        QTest::keyClick(desk.line, Qt::Key_0);
        QVERIFY(!desk.time.selection());
    }

    void theWindowNeverLeavesTheExtentAndUndoingRestoresIt()
    {
        std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
        std::uniform_real_distribution<double> any(-50, 150);
        TimeCursor cursor;
        cursor.setExtent({-10, 100});
        cursor.setSmallestWindow(2);
        for (int step = 0; step < 3000; ++step) {
            const double one = any(random);
            const double other = any(random);
            if (step % 7 == 0) {
                cursor.select(Band{one, step % 2 == 0 ? other : one});
            } else if (step % 2 == 0) {
                cursor.zoomBy(std::exp(one / 50), other);
            } else {
                cursor.panBy(one / 50);
            }
            const auto [from, to] = cursor.window();
            QVERIFY(from >= -10 && to <= 100 && to - from > 1.9999);
        }
        while (cursor.canUndo()) {
            cursor.undo();
        }
        QVERIFY(!cursor.selection());
    }

    void aNewExtentDropsOnlyASelectionThatNoLongerFits()
    {
        TimeCursor cursor;
        cursor.setExtent({0, 100});
        cursor.select(Band{40, 60});
        const QSignalSpy changes(&cursor, &TimeCursor::windowChanged);
        cursor.setExtent({0, 100});
        QCOMPARE(changes.size(), 0);
        cursor.setExtent({0, 200});
        QCOMPARE(cursor.window(), (Band{40, 60}));
        cursor.setExtent({0, 50});
        QCOMPARE(cursor.window(), (Band{0, 50}));
        QVERIFY(!cursor.canUndo());
    }

    void thePlayheadRulesTheReadoutAndCostsNoReplot()
    {
        Desk desk;
        desk.grab();
        const int replots = desk.line->replots() + desk.map->replots();
        const QSignalSpy sought(&desk.time, &TimeCursor::sought);
        desk.time.setPlayhead(79.25);
        QTest::mouseClick(desk.line, Qt::LeftButton, {}, at(*desk.line, 10));
        QTest::keyClick(desk.map, Qt::Key_Left);
        QTest::keyClick(desk.line, Qt::Key_Space);
        QTest::keyClick(desk.line, Qt::Key_Escape);

        QCOMPARE(desk.line->accessibleDescription(), "1:20, A 900 ms");
        QCOMPARE(sought.size(), 2);
        VERIFY_NEAR(sought[0][0].toDouble(), 10, 0.2);
        QCOMPARE(sought[1][0].toDouble(), 79);
        QCOMPARE(desk.keysLeft, QList<int>({Qt::Key_Space, Qt::Key_Escape}));
        const QPoint top(at(*desk.line, 79.25).x(), desk.line->area().top());
        QCOMPARE(desk.line->grab().toImage().pixelColor(top), theme().text);
        desk.grab();
        QCOMPARE(desk.line->replots() + desk.map->replots(), replots);
    }

    void oneBadNodeShowsAtAnyHeightAndIsNamed()
    {
        TimeCursor cursor;
        cursor.setStops({10});
        HeatPlot map(cursor);
        map.plot(nodes(), 0, seconds);
        for (int height = 100; height < 400; height += 23) {
            map.resize(400, height);
            const QImage picture = map.grab().toImage();
            int darkest = 255;
            for (int y = map.area().top(); y <= map.area().bottom(); ++y) {
                darkest = std::min(darkest, picture.pixelColor(map.area().center().x(), y).lightness());
            }
            QVERIFY(darkest < picture.pixelColor(map.area().center().x(), map.area().top()).lightness() - 80);
        }
        QVERIFY(wordsIn(exported(map, FigureFormat::Svg)).contains("gpu142"));
        QTest::keyClick(&map, Qt::Key_End);
        QCOMPARE(map.accessibleDescription(), "0:10 · worst, gpu142 50.0 ms");
        QTest::keyClick(&map, Qt::Key_Down);
        QCOMPARE(map.accessibleDescription(), "0:10, gpu1 1.00 ms");
    }

    void theWorstRateIsTheLowestAndAGapIsBlank()
    {
        TimeCursor cursor;
        cursor.setStops({1});
        HeatPlot map(cursor);
        map.plot({{"a", "b"}, {0, 1, 2}, {9000, NAN, 20, 9000}, Unit::PerSecond}, 0, 2);
        map.resize(400, 200);
        const QImage picture = map.grab().toImage();
        const auto colourAt = [&](double time, double height) {
            return picture.pixelColor(map.positionOf({time, height}).toPoint());
        };
        QCOMPARE(colourAt(1.5, 1.5), theme().page);
        QVERIFY(colourAt(0.5, 0.5).lightness() < colourAt(0.5, 1.5).lightness() - 80);
        QTest::keyClick(&map, Qt::Key_End);
        QCOMPARE(map.accessibleDescription(), "0:01 · worst, b 20/s");
    }

    void columnsShareAScaleAndKeepTheirRoom()
    {
        TimeCursor cursor;
        TimePlot first(Unit::Nanoseconds, cursor);
        TimePlot second(Unit::Nanoseconds, cursor);
        first.plot({spiky("A")}, 0, seconds);
        second.plot({{.points = {{1, 3 * ms}}}}, 0, seconds);
        second.setSharedScale({spiky("A")});
        second.setLabelled(false);
        first.resize(140 + Chart::labelWidth(), 100);
        second.resize(140, 100);
        first.show();
        second.show();
        QCOMPARE(second.size(), QSize(140, 100));
        QCOMPARE(second.area().size(), first.area().size());
        QVERIFY(second.area().width() >= 100 && second.area().height() >= 40);
        QCOMPARE(second.positionOf({1, 30 * ms}).y(), first.positionOf({1, 30 * ms}).y());
    }

    void aLargerTextScaleTakesEffectWithTheStyle()
    {
        Desk desk;
        const int left = desk.line->area().left();
        const auto restore = qScopeGuard([] { setTextScale(1); });
        setTextScale(1.5);
        desk.grab();
        const int replots = desk.line->replots();
        desk.setStyleSheet("QLabel { color: red; }");
        desk.grab();
        QVERIFY(desk.line->replots() > replots);
        VERIFY_NEAR(desk.line->area().left(), 1.5 * left, 2);
    }

    void scalesAreReadOutByKeyboard()
    {
        ScalePlot plot;
        plot.plot({{"A", 0, {{1, 4.0 * gib}, {64, 3.0 * gib}}}, {"B", 1, {{8, 2.0 * gib}}}}, Unit::BytesPerSecond);
        QTest::keyClick(&plot, Qt::Key_Left);
        QCOMPARE(plot.accessibleDescription(), "64 nodes, A 3.00 GiB/s, B –");
        QCOMPARE(plot.table().text(','), "Nodes,A (B/s),B (B/s)\n1,4294967296,\n8,,2147483648\n64,3221225472,\n");
    }

    void exportsAreVectorAndSayWhatTheyShow()
    {
        const Desk desk;
        Series series = spiky("R&D <b>存储</b>");
        series.simulated = true;
        desk.line->plot({series}, 0, seconds);
        desk.line->setLabelled(false);
        const QRect area = desk.line->area();
        const QStringList words = wordsIn(exported(*desk.line, FigureFormat::Svg));
        // A name in two fonts is written in pieces.
        VERIFY_CONTAINS(words.join(""), "R&D <b>存储</b> (simulated)");
        for (const char* word : {"Read p99, simulated", "1 s", "1:00"}) {
            QVERIFY2(words.contains(word), qPrintable(words.join('|')));
        }
        for (Chart* chart : std::initializer_list<Chart*>{desk.line, desk.map}) {
            QVERIFY(!exported(*chart, FigureFormat::Svg).contains("<image"));
            const QByteArray pdf = exported(*chart, FigureFormat::Pdf);
            QVERIFY(pdf.startsWith("%PDF") && pdf.contains("/FontFile") && !pdf.contains("/Subtype /Image"));
        }
        QCOMPARE(desk.line->area(), area);
    }

    void dataIsWhatIsInSightAndNamesStayText()
    {
        Desk desk;
        Series gappy = spiky("B, \"new\"");
        gappy.points[78].y = NAN;
        desk.line->plot({spiky("=1+1"), gappy}, 0, seconds);
        desk.time.select(Band{79, 80});
        QCOMPARE(exported(*desk.line, FigureFormat::Csv),
                 QByteArray("\xEF\xBB\xBFTime (s),'=1+1: Read p99 (ns),\"B, \"\"new\"\": Read p99 (ns)\"\n"
                            "79,2000000,\n80,900000000,900000000\n"));
        pick(*desk.line, Qt::Key_D);
        VERIFY_CONTAINS(QApplication::clipboard()->text(), "\n80\t900000000\t900000000\n");
        pick(*desk.map, Qt::Key_I);
        QVERIFY(QApplication::clipboard()->image().width() >= 2 * desk.map->width());
    }

    void savingAsksWhereAndSaysWhyItFailed()
    {
        const Desk desk;
        const QTemporaryDir folder;
        pick(*desk.line, Qt::Key_P);
        QDialog* dialog = desk.line->findChild<QFileDialog*>();
        QVERIFY(dialog != nullptr);
        auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
        QCOMPARE(name->text(), "read-p99.png");
        name->setText(folder.filePath("figure"));
        dialog->accept();
        QCOMPARE(QImage(folder.filePath("figure.png")).size(), desk.line->exportSize() * 2);

        const QSignalSpy failures(desk.line, &Chart::failed);
        saveAs(*desk.line, FigureFormat::Svg, folder.filePath("gone/figure.svg"));
        QCOMPARE(failures.size(), 1);
        VERIFY_CONTAINS(failures[0][0].toString(), "gone/figure.svg: No such file or directory. Choose another");
    }
};

QTEST_MAIN(GesturesTest)
#include "gestures_test.moc"
