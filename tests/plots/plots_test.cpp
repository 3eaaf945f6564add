#include "plots/marker.h"
#include "plots/percentile_plot.h"
#include "plots/readout.h"
#include "plots/reduce.h"
#include "plots/theme.h"
#include "plots/time_plot.h"
#include "tests/support/checks.h"

#include <QApplication>

#include <array>

using namespace fg;

namespace {

constexpr double gap = std::numeric_limits<double>::quiet_NaN();
constexpr double ms = 1e6;

/// One point a second, from 1 s on.
Series seriesOf(const std::vector<double>& values, std::size_t candidate = 0)
{
    Series series{.name = std::string(1, static_cast<char>('A' + candidate)), .candidate = candidate};
    for (const double value : values) {
        series.points.push_back({.x = static_cast<double>(series.points.size() + 1), .y = value});
    }
    return series;
}

QString labelsOf(const Axis& axis)
{
    QStringList labels;
    for (const Tick& tick : axis.ticks) {
        labels << test::qs(tick.label);
    }
    return labels.join(", ");
}

/// Showing draws at once.
QImage pictureOf(Chart& chart)
{
    chart.hide();
    chart.resize(900, 240);
    chart.show();
    return chart.grab().toImage();
}

/// Whether the first candidate's blue is within two pixels of a spot.
bool hasInkNear(const QImage& picture, QPointF spot)
{
    const QPoint centre = spot.toPoint();
    for (int y = centre.y() - 2; y <= centre.y() + 2; ++y) {
        for (int x = centre.x() - 2; x <= centre.x() + 2; ++x) {
            if (const QColor colour = picture.pixelColor(x, y); colour.blue() - colour.red() > 80) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

class PlotsTest : public QObject {
    Q_OBJECT

private slots:
    void latencyIsLabelledInHumanUnits()
    {
        QCOMPARE(labelsOf(latencyAxis({{seriesOf({0.3 * ms, 70 * ms})}}, 5)), "100 µs, 1 ms, 10 ms, 100 ms");
        QCOMPARE(labelsOf(latencyAxis({{seriesOf({2.1 * ms, 2.2 * ms})}}, 5)), "1 ms, 2 ms, 5 ms, 10 ms");
        QCOMPARE(labelsOf(latencyAxis({{seriesOf({150, 9e10})}}, 4)), "100 ns, 100 µs, 100 ms, 100 s");
    }

    void throughputStartsAtZeroInRoundBinarySteps()
    {
        QCOMPARE(labelsOf(throughputAxis({{seriesOf({410.0 * gib, 412.0 * gib})}}, 4)),
                 "0, 200 GiB/s, 400 GiB/s, 600 GiB/s");
        QCOMPARE(labelsOf(throughputAxis({{seriesOf({1.2 * mib})}}, 4)), "0, 0.5 MiB/s, 1 MiB/s, 1.5 MiB/s");
    }

    void axesHoldEveryValueWithLabelsThatFit()
    {
        for (int room = 3; room <= 7; ++room) {
            for (int step = 0; step < 60; ++step) {
                const double least = std::pow(1.6, step);
                const double most = least * std::pow(1.9, step % 13);
                const std::vector series{seriesOf({least, gap, 0, most})};
                for (const Axis& axis : {latencyAxis(series, room), throughputAxis(series, room)}) {
                    QVERIFY(axis.low <= least && axis.high >= most);
                    VERIFY_BETWEEN(axis.ticks.size(), 2, room);
                }
            }
        }
    }

    void timeIsLabelledAsAClock()
    {
        QCOMPARE(labelsOf(timeAxis(-10, 150, 5)), "0:00, 1:00, 2:00");
        QCOMPARE(labelsOf(timeAxis(-2, 3, 9)), "-0:02, -0:01, 0:00, 0:01, 0:02, 0:03");
        QCOMPARE(labelsOf(timeAxis(0, 86400, 3)), "0:00:00, 12:00:00, 24:00:00");
        QCOMPARE(labelsOf(timeAxis(3300, 3900, 3)), "0:55:00, 1:00:00, 1:05:00");
        QCOMPARE(labelsOf(timeAxis(0, 0.6, 4)), "0:00.0, 0:00.2, 0:00.4, 0:00.6");
        QCOMPARE(labelsOf(timeAxis(59.9, 60, 3)), "0:59.90, 0:59.95, 1:00.00");
    }

    void eachNineGetsTheSameWidth()
    {
        PercentilePlot plot;
        plot.plot({{.points = {{50, 1 * ms}, {90, 1 * ms}, {99, 3 * ms}, {99.9, 40 * ms}}}});
        const QImage picture = pictureOf(plot);
        QVERIFY(hasInkNear(picture, plot.positionOf({2, 3 * ms})));
        QVERIFY(hasInkNear(picture, {1.0 * plot.area().right(), plot.positionOf({0, 40 * ms}).y()}));
        QCOMPARE(labelsOf(ninesAxis({{{.points = {{ninesOf(99.9), 1}}}}})), "p50, p90, p99, p99.9");
    }

    void oneSecondInADayStaysVisible()
    {
        std::vector<double> values(86400, 2 * ms);
        values[40000] = 900 * ms;
        values[60000] = 0.03 * ms;
        const Series series = seriesOf(values);
        VERIFY_BETWEEN(reduceToColumns(series.points, 0, 86400, 800).size(), 800, 1602);

        TimeCursor cursor;
        TimePlot plot(Unit::Nanoseconds, cursor);
        plot.plot({series}, 0, 86400);
        const QImage picture = pictureOf(plot);
        QVERIFY(hasInkNear(picture, plot.positionOf({40001, 900 * ms})));
        QVERIFY(hasInkNear(picture, plot.positionOf({60001, 0.03 * ms})));
        QVERIFY(!hasInkNear(picture, plot.positionOf({20000, 900 * ms})));
    }

    void missingDataIsAGapAndALonePointShows()
    {
        TimeCursor cursor;
        TimePlot plot(Unit::Percent, cursor);
        plot.plot({seriesOf({40, 40, gap, gap, 40, gap, gap, 40, 40})}, 0, 9);
        const QImage picture = pictureOf(plot);
        QVERIFY(hasInkNear(picture, plot.positionOf({1.5, 40})));
        QVERIFY(hasInkNear(picture, plot.positionOf({5, 40})));
        QVERIFY(!hasInkNear(picture, plot.positionOf({3.5, 40})));
        QVERIFY(!hasInkNear(picture, plot.positionOf({3, 0})));
    }

    void noStallIsALineAndNotAnEmptyPlot()
    {
        TimeCursor cursor;
        TimePlot plot(Unit::Percent, cursor);
        plot.plot({seriesOf({0, 0})}, 0, 2);
        const QColor onTheAxis = pictureOf(plot).pixelColor(plot.area().right() - 100, plot.area().bottom());
        QCOMPARE(onTheAxis, candidateColour(0));
    }

    void gapNarrowerThanAPixelSurvivesReducing()
    {
        const std::vector<Point> reduced = reduceToColumns(seriesOf({5, 1, gap, 9, 5}).points, 0, 100, 1);
        QCOMPARE(reduced.size(), 3U);
        QCOMPARE(reduced[0].y, 1);
        QVERIFY(std::isnan(reduced[1].y));
        QCOMPARE(reduced[2].y, 9);
    }

    void checkpointsAreOneWashUnderAStripPerCandidate()
    {
        TimeCursor cursor;
        TimePlot plot(Unit::Percent, cursor);
        std::vector series{seriesOf(std::vector(10, 0.0)), seriesOf(std::vector(10, 0.0), 1)};
        series[0].bands = {{2, 4}};
        series[1].bands = {{3, 6}};
        plot.plot(series, 0, 10);
        const QImage picture = pictureOf(plot);
        const auto washAt = [&](double time) { return picture.pixelColor(plot.positionOf({time, 60}).toPoint()); };
        QCOMPARE(washAt(1.9), theme().page);
        QVERIFY(washAt(2.1) != theme().page);
        QCOMPARE(washAt(3.5), washAt(2.1));
        QCOMPARE(washAt(5.9), washAt(2.1));
        QCOMPARE(washAt(6.1), theme().page);
        const auto x = static_cast<int>(plot.positionOf({3.5, 0}).x());
        QCOMPARE(picture.pixelColor(x, plot.area().top() - 5), candidateColour(0));
        QCOMPARE(picture.pixelColor(x, plot.area().top() - 2), candidateColour(1));

        const auto restore = qScopeGuard([light = QApplication::palette()] { QApplication::setPalette(light); });
        QApplication::setPalette(QPalette(QColor(40, 40, 40)));
        const auto shownAt = [&](double time) {
            return plot.grab().toImage().pixelColor(plot.positionOf({time, 60}).toPoint());
        };
        QTRY_COMPARE(shownAt(1.9), theme().page);
        QVERIFY(shownAt(2.1).lightness() > theme().page.lightness() + 10 && shownAt(2.1).lightness() < 60);

        // A point stands for the tick that ends at it.
        QCOMPARE(readoutAt(2, series, Unit::Percent).text(), "0:02, A 0.0%, B 0.0%");
        QCOMPARE(readoutAt(3, series, Unit::Percent).text(), "0:03, A 0.0% in a checkpoint, B 0.0%");
        QCOMPARE(readoutAt(6, series, Unit::Percent).text(), "0:06, A 0.0%, B 0.0% in a checkpoint");
    }

    void bandsNarrowerThanAPixelSurviveReducing()
    {
        const std::vector<Band> bands{{100, 101}, {105, 106}, {500, 501}};
        QCOMPARE(reduceToColumns(bands, 0, 1000, 100), (std::vector<Band>{{100, 110}, {500, 510}}));
    }

    void ratesStartAtZeroInThousands()
    {
        QCOMPARE(labelsOf(rateAxis(std::vector{seriesOf({2800})}, 4)), "0, 1k/s, 2k/s, 3k/s");
        QCOMPARE(labelsOf(rateAxis(std::vector{seriesOf({28})}, 4)), "0, 10/s, 20/s, 30/s");
    }

    void warmUpIsShaded()
    {
        TimeCursor cursor;
        TimePlot plot(Unit::Percent, cursor);
        plot.plot({seriesOf({1, 1})}, -10, 10);
        const QImage picture = pictureOf(plot);
        QCOMPARE(picture.pixelColor(plot.positionOf({-1, 40}).toPoint()), theme().side);
        QCOMPARE(picture.pixelColor(plot.positionOf({1, 40}).toPoint()), theme().page);
    }

    void readoutNeverInventsAValue()
    {
        const std::vector series{seriesOf({0.8 * ms, gap, 3 * ms}), seriesOf({66 * ms, 67 * ms}, 1)};
        QCOMPARE(readoutAt(1, series, Unit::Nanoseconds).text(), "0:01, A 800 µs, B 66.0 ms");
        QCOMPARE(readoutAt(2, series, Unit::Nanoseconds).text(), "0:02, A –, B 67.0 ms");
        QCOMPARE(readoutAt(3, series, Unit::Nanoseconds).text(), "0:03, A 3.00 ms, B –");
        QCOMPARE(readoutAt(-0.5, series, Unit::Nanoseconds).text(), "-0:00.5, A –, B –");
    }

    void crampedReadoutKeepsWhatTellsNamesApart()
    {
        const Readout readout{.place = "0:01",
                              .readings = {{.name = "Storage vendor A all-flash", .value = "1 ms"},
                                           {.name = "Storage vendor B all-flash", .value = "2 ms"}}};
        QCOMPARE(fitted(readout, 300).text(), "0:01, A 1 ms, B 2 ms");
        const Readout brief{.place = "0:01", .readings = {{.name = "Vendor A"}, {.name = "Vendor B"}}};
        QCOMPARE(fitted(brief, 300).text(), brief.text());
    }

    void eightCandidatesDifferInColourAndInShape()
    {
        for (std::size_t one = 0; one < 8; ++one) {
            for (std::size_t other = 0; other < one; ++other) {
                QVERIFY(candidateColour(one) != candidateColour(other));
                QVERIFY(candidateShape(one, 10) != candidateShape(other, 10));
            }
        }
    }

    void linesThatCoincideAllShow()
    {
        TimeCursor cursor;
        TimePlot plot(Unit::Percent, cursor);
        plot.plot({seriesOf({50, 50}, 0), seriesOf({50, 50}, 1), seriesOf({50, 50}, 2)}, 1, 2);
        const QImage picture = pictureOf(plot);
        std::array<int, 3> pixels{};
        for (int x = plot.area().left(); x < plot.area().right(); ++x) {
            const QColor seen = picture.pixelColor(x, static_cast<int>(plot.positionOf({1, 50}).y()));
            const auto away = [&](std::size_t candidate) {
                return std::abs(seen.hue() - candidateColour(candidate).hue());
            };
            const std::size_t nearest = std::ranges::min({0U, 1U, 2U}, {}, away);
            pixels.at(nearest) += away(nearest) < 15 ? 1 : 0;
        }
        const int fifth = plot.area().width() / 5;
        for (const int count : pixels) {
            VERIFY_BETWEEN(count, fifth, plot.area().width());
        }
    }
};

QTEST_MAIN(PlotsTest)
#include "plots_test.moc"
