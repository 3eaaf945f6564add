#include "plots/export.h"
#include "plots/pictures.h"
#include "plots/theme.h"
#include "plots/time_plot.h"
#include "tests/plots/made_up_pictures.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QSignalSpy>
#include <QTest>

using namespace fg;

namespace {

std::unique_ptr<Chart> shown(const doc::Picture& picture)
{
    std::unique_ptr<Chart> chart(makeChart(picture, nullptr));
    chart->resize(900, 400);
    chart->show();
    QCoreApplication::processEvents();
    return chart;
}

QString readoutAt(Chart& chart, QPointF position)
{
    QMouseEvent move(QEvent::MouseMove, position, position, Qt::NoButton, {}, {});
    QCoreApplication::sendEvent(&chart, &move);
    return chart.accessibleDescription();
}

int pixelsOf(const QColor& colour, const QImage& image, const QRect& box)
{
    int count = 0;
    for (int y = box.top(); y <= box.bottom(); ++y) {
        for (int x = box.left(); x <= box.right(); ++x) {
            count += image.pixelColor(x, y) == colour ? 1 : 0;
        }
    }
    return count;
}

QAction* pinActionOf(Chart& chart)
{
    qDeleteAll(chart.findChildren<QMenu*>());
    QContextMenuEvent asked(QContextMenuEvent::Keyboard, {}, {});
    QCoreApplication::sendEvent(&chart, &asked);
    QAction* first = chart.findChild<QMenu*>()->actions().front();
    return first->text() == "&Add to report" ? first : nullptr;
}

} // namespace

class PicturesTest : public QObject {
    Q_OBJECT

private slots:
    void everyKindHasItsTitleItsDataAndValuesToPointAt()
    {
        for (const doc::Picture& picture : made_up::everyKind({"A", "B"})) {
            const auto chart = shown(picture);
            QCOMPARE(chart->accessibleName().toStdString(), picture.title);
            QVERIFY(!chart->table().rows.empty());
            QVERIFY(exported(*chart, FigureFormat::Svg).contains(picture.title.c_str()));
            const std::vector<Spot> spots = chart->spots();
            QVERIFY(!spots.empty());
            const Spot& last = spots.back();
            const QString said = readoutAt(*chart, {last.x.value_or(last.area.center().x()), last.area.center().y()});
            QVERIFY2(said.contains(last.readout.readings.front().name), qPrintable(said));
        }
    }

    void axisReachesARequirementFarAboveTheLines()
    {
        const auto chart = shown(made_up::overTime({"A"}));
        const QRect area = chart->area();
        const auto y = static_cast<int>(chart->positionOf({.y = 2e8}).y());
        const QRect line(area.left(), y, area.width(), 1);
        QVERIFY(y > area.top());
        QVERIFY(pixelsOf(theme().bad, chart->grab().toImage(), line) > area.width() / 2);

        qobject_cast<TimePlot*>(chart.get())->setLimits({});
        QVERIFY(chart->positionOf({.y = 2e8}).y() <= area.top());
        QCOMPARE(pixelsOf(theme().bad, chart->grab().toImage(), area), 0);
    }

    void repeatsLieOnALogarithmicAxisWithTheirLimit()
    {
        const auto chart = shown(made_up::repeats({"A", "=B"}));
        const auto x = [&](double value) { return chart->positionOf({.x = value}).x(); };
        const QRect area = chart->area();
        QVERIFY(std::abs((x(2e6) - x(1e6)) - (x(2e7) - x(1e7))) < 0.01);
        QVERIFY(x(2e7) < area.right());
        const QRect line(static_cast<int>(x(2e7)), area.top(), 1, area.height());
        QVERIFY(pixelsOf(theme().bad, chart->grab().toImage(), line) > area.height() / 2);

        QTest::keyClick(chart.get(), Qt::Key_Escape);
        QTest::keyClick(chart.get(), Qt::Key_Right);
        QTest::keyClick(chart.get(), Qt::Key_Right);
        QCOMPARE(chart->accessibleDescription(),
                 "=B, 3 repeats 1.80 ms, 2.00 ms, 2.20 ms, 95% interval 1.50 ms to 2.50 ms");
        QVERIFY(chart->table().text(',').endsWith("\n'=B (simulated),3,2200000,1500000,2500000\n"));
    }

    void partsOfABarFollowEachOtherAndAnUnknownOneIsNotZero()
    {
        const auto chart = shown(made_up::bars({"A", "B"}));
        const auto at = [&](double amount, int quarter) {
            return readoutAt(*chart, QPointF(chart->positionOf({.x = amount}).x(),
                                             chart->area().top() + (chart->area().height() * quarter / 4.0)));
        };
        QCOMPARE(at(1.2e6, 1), "A, Appliance 1,250,000 USD");
        QCOMPARE(at(1.5e6, 1), "A, Support 400,000 USD");
        QCOMPARE(at(1.5e6, 3), "B, Power 150,000 USD");
        QVERIFY(chart->table().text(',').contains("\nB,1250000,200000,,150000,"));
    }

    void yearsBeyondTheMeasuredAreShadedAndSaySo()
    {
        const auto chart = shown(made_up::byYear());
        const QImage image = chart->grab().toImage();
        QCOMPARE(image.pixelColor(chart->positionOf({3.2, 5e5}).toPoint()), theme().page);
        QCOMPARE(image.pixelColor(chart->positionOf({3.9, 5e5}).toPoint()), theme().side);
        QCOMPARE(readoutAt(*chart, chart->positionOf({4, 0})),
                 "year 4 · extrapolated, Converged 4,000,000 USD, Disaggregated 3,100,000 USD");
        QVERIFY(chart->table().text(',').contains("\n3,3000000,2700000,\n4,4000000,3100000,extrapolated\n"));
    }

    void menuOffersTheReportOnlyWhereThePageAsks()
    {
        const auto chart = shown(made_up::byYear());
        const QSignalSpy wanted(chart.get(), &Chart::pinWanted);
        QVERIFY(pinActionOf(*chart) == nullptr);
        chart->setPinnable(true);
        QAction* pin = pinActionOf(*chart);
        QVERIFY(pin != nullptr);
        pin->trigger();
        QCOMPARE(wanted.count(), 1);
    }
};

QTEST_MAIN(PicturesTest)
#include "pictures_test.moc"
