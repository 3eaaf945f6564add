#include "plots/load_plot.h"
#include "tests/support/checks.h"

#include <QSignalSpy>

using namespace fg;

namespace {

constexpr double ms = 1e6;

LoadLine lineOf(std::size_t candidate, const std::vector<Point>& points, std::optional<std::size_t> knee)
{
    return {{candidate == 0 ? "A" : "B", candidate, points}, points, points, {2}, knee};
}

/// A's throughput falls again at the last value, and B lacks that one.
LoadFigure figure()
{
    return {.key = "queue_depth",
            .values = {"1", "8", "64"},
            .lines = {lineOf(0, {{1.0 * mib, ms}, {8.0 * mib, ms}, {4.0 * mib, 16 * ms}}, 1),
                      lineOf(1, {{0.5 * mib, 2 * ms}, {2.0 * mib, 4 * ms}, {NAN, NAN}}, std::nullopt)}};
}

void show(LoadPlot& plot, const LoadFigure& shown)
{
    plot.plot(shown);
    plot.resize(900, 500);
    plot.show();
    QVERIFY(QTest::qWaitForWindowActive(&plot));
}

bool isBlueNear(const QImage& picture, QPointF spot)
{
    const QImage patch = picture.copy(QRect(spot.toPoint() - QPoint(2, 2), QSize(5, 5)));
    for (int at = 0; at < 25; ++at) {
        if (const QColor colour = patch.pixelColor(at % 5, at / 5); colour.blue() - colour.red() > 80) {
            return true;
        }
    }
    return false;
}

} // namespace

class LoadPlotTest : public QObject {
    Q_OBJECT

private slots:
    void theLineFollowsTheValuesEvenWhereThroughputFalls()
    {
        LoadPlot plot;
        LoadFigure shown = figure();
        show(plot, shown);
        const auto between = [&](std::size_t one, std::size_t other) {
            const std::vector<Point>& points = shown.lines[0].pooled.points;
            return (plot.positionOf(points[one]) + plot.positionOf(points[other])) / 2;
        };
        QVERIFY(isBlueNear(plot.grab().toImage(), between(0, 1)));
        QVERIFY(!isBlueNear(plot.grab().toImage(), between(0, 2)));
        QVERIFY(isBlueNear(plot.grab().toImage(), between(1, 2)));

        shown.continuous = false;
        plot.plot(shown);
        QTRY_VERIFY(!isBlueNear(plot.grab().toImage(), between(1, 2)));
    }

    void theKneeIsRingedAndNamed()
    {
        LoadPlot plot;
        show(plot, figure());
        const QImage picture = plot.grab().toImage();
        QVERIFY(isBlueNear(picture, plot.positionOf({8.0 * mib, ms}) + QPointF(0, 11)));
        QVERIFY(!isBlueNear(picture, plot.positionOf({1.0 * mib, ms}) + QPointF(0, 11)));
        QStringList texts;
        for (const LoadPlot::Label& label : plot.labels()) {
            texts << label.text;
        }
        QCOMPARE(texts, QStringList({"knee: 8", "1", "64", "1", "8"}));
    }

    void labelsOfCrowdedPointsNeverOverlap()
    {
        LoadFigure crowded{.key = "rate"};
        std::vector<Point> points;
        for (int value = 1; value <= 100; ++value) {
            crowded.values.push_back(std::to_string(value * 1000));
            points.push_back({value * 1e6, (1 + (value / 50.0)) * ms});
        }
        crowded.lines = {lineOf(0, points, 60), lineOf(1, points, std::nullopt)};
        LoadPlot plot;
        show(plot, crowded);
        QCOMPARE(plot.labels().at(0).text, "knee: 61000");
        QVERIFY(plot.labels().size() > 10);
        for (const LoadPlot::Label& one : plot.labels()) {
            QVERIFY(QRectF(plot.rect()).contains(one.box));
            QCOMPARE(
                std::ranges::count_if(plot.labels(), [&](const auto& other) { return other.box.intersects(one.box); }),
                1);
        }
    }

    void pointingReadsOutEveryCandidateAndAClickPicksTheValue()
    {
        LoadPlot plot;
        show(plot, figure());
        const QSignalSpy picked(&plot, &LoadPlot::valuePicked);
        const QPoint nearB = plot.positionOf({2.0 * mib, 4 * ms}).toPoint() + QPoint(6, 6);
        QTest::mouseMove(&plot, nearB);
        QTRY_COMPARE(plot.accessibleDescription(), "queue_depth = 8, A 8.00 MiB/s · 1.00 ms, B 2.00 MiB/s · 4.00 ms");
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.area().topLeft());
        QTest::mouseClick(&plot, Qt::LeftButton, {}, nearB);
        QCOMPARE(picked.size(), 1);
        QCOMPARE(picked[0][0].toInt(), 1);
    }

    void keysWalkTheValuesAndEnterPicksOne()
    {
        LoadPlot plot;
        show(plot, figure());
        const QSignalSpy picked(&plot, &LoadPlot::valuePicked);
        for (const Qt::Key key : {Qt::Key_Escape, Qt::Key_Return, Qt::Key_Right, Qt::Key_Left, Qt::Key_Return,
                                  Qt::Key_End, Qt::Key_Right, Qt::Key_Return}) {
            QTest::keyClick(&plot, key);
        }
        QCOMPARE(plot.accessibleDescription(), "queue_depth = 64, A 4.00 MiB/s · ≥ 16.0 ms, B –");
        QCOMPARE(picked.size(), 2);
        QCOMPARE(picked[0][0].toInt(), 0);
        QCOMPARE(picked[1][0].toInt(), 2);
    }
};

QTEST_MAIN(LoadPlotTest)
#include "load_plot_test.moc"
