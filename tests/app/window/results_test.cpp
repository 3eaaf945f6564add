#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "app/window/results/choice_bar.h"
#include "app/window/results/compare_sheet.h"
#include "app/window/work/background.h"
#include "core/measure/error.h"
#include "plots/theme.h"
#include "tests/app/window/driving.h"

#include <QComboBox>
#include <QScreen>
#include <QSignalSpy>
#include <QTextDocumentFragment>

#include <semaphore>

using namespace fg;
using namespace fg::test;

namespace {

/// Ten seconds in which the value is `step` times the second.
Series ramp(const Card& card, double step)
{
    Series series{.name = card.name, .candidate = card.candidate};
    for (int second = 1; second <= 10; ++second) {
        series.points.push_back({.x = 1.0 * second, .y = step * second * static_cast<double>(card.candidate + 1)});
    }
    return series;
}

CompareView viewOf(const std::vector<std::string>& names)
{
    CompareView view{.matched = true, .finding = "The finding.", .plots = {.operation = "read", .to = 10}};
    for (const std::string& name : names) {
        const Figure figure{.label = "read p99", .value = "1.90 ms", .comparison = "baseline"};
        const Card card{.candidate = view.cards.size(),
                        .name = name,
                        .basis = "3 repeats",
                        .complete = true,
                        .figures = {figure, figure, figure}};
        view.cards.push_back(card);
        view.plots.tail.push_back(ramp(card, 1e6));
        view.plots.throughput.push_back(ramp(card, mib));
        view.plots.stall.push_back(ramp(card, 1));
        view.plots.percentiles.push_back({name, card.candidate, {{50, 1e6}, {99, 2e6}}});
    }
    return view;
}

/// Shows a widget with as much room as the window gives it on a screen of 1366x768.
template <class Widget>
struct Shown {
    Widget* widget = new Widget;
    std::unique_ptr<QScrollArea> frame{makeScrolling(widget)};

    Shown()
    {
        frame->setStyleSheet(windowStyleSheet());
        frame->resize(1174, 660);
        frame->show();
        (void)QTest::qWaitForWindowActive(frame.get());
    }
    Widget* operator->() const { return widget; }
    Widget& operator*() const { return *widget; }
};

QStringList readoutsOf(const QWidget& root)
{
    QStringList readouts;
    for (const TimePlot* plot : allInSight<TimePlot>(root)) {
        readouts << plot->accessibleDescription();
    }
    return readouts;
}

std::vector<Choice> choices()
{
    return {{"s1", "small reads", "node", 1},
            {"s8", "small reads", "rack", 8},
            {"s64", "small reads", "slice", 64},
            {"t1", "R&D <b>loader", "node", 1, true},
            {"t8", "R&D <b>loader", "rack", 8, true}};
}

} // namespace

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { adoptLook(); }

    void pointingAtOnePlotReadsOutAllThree()
    {
        const Shown<CompareSheet> sheet;
        sheet->setView(viewOf({"A", "B"}));
        QTest::qWait(100);
        auto& throughput = find<TimePlot>(*sheet, "Read throughput");
        QTest::mouseMove(&throughput, throughput.positionOf({.x = 4.3}).toPoint());
        QTRY_COMPARE(readoutsOf(*sheet), QStringList({"0:04, A 4.00 ms, B 8.00 ms", "0:04, A 4.00 MiB/s, B 8.00 MiB/s",
                                                      "0:04, A 4.0%, B 8.0%"}));

        // One straight line runs down through all three. The screen is asked, since grab() would paint afresh.
        const auto onScreen = [&] { return sheet->screen()->grabWindow(sheet.frame->winId()).toImage(); };
        const int x = throughput.mapTo(&*sheet, QPoint(static_cast<int>(throughput.positionOf({.x = 4}).x()), 0)).x();
        for (const TimePlot* plot : allInSight<TimePlot>(*sheet)) {
            QTRY_COMPARE(onScreen().pixelColor(x, plot->mapTo(&*sheet, plot->area().topLeft()).y()), theme().text);
        }

        QTest::mouseMove(&find<CardView>(*sheet, "A"));
        QTRY_COMPARE(readoutsOf(*sheet), QStringList({"", "", ""}));
    }

    void titlesAndUnitsAreThoseOfTheKind()
    {
        const Shown<CompareSheet> sheet;
        CompareView view = viewOf({"A"});
        view.plots.operation = "query";
        view.plots.tailLabel = "query p99";
        view.plots.throughputLabel = "query rate";
        view.plots.throughputUnit = Unit::PerSecond;
        view.plots.throughput = {ramp(view.cards[0], 50)};
        sheet->setView(view);
        find(*sheet, "Query latency by percentile");
        QTest::keyClick(&find<TimePlot>(*sheet, "Query p99"), Qt::Key_End);
        QCOMPARE(find<TimePlot>(*sheet, "Query rate").accessibleDescription(), "0:10, A 500/s");
    }

    void aCardSplitsTheStallAndCutsNoLongLabel()
    {
        const Shown<CompareSheet> sheet;
        CompareView view = viewOf({"A", "B"});
        for (Card& card : view.cards) {
            card.figures = {{.label = "GPU stall, emulated", .value = "12.0%"},
                            {.label = "read p99 in checkpoints", .value = "65.0 ms", .fewSamples = true},
                            {.label = "read p99 between checkpoints", .value = "800 µs", .fewSamples = true},
                            {.label = "data stall, emulated", .value = "2.0%"},
                            {.label = "checkpoint stall, emulated", .value = "10.0%"}};
        }
        sheet->setView(view);
        const auto& card = find<CardView>(*sheet, "A");
        VERIFY_SHOWS(card, "2.0% data stall + 10.0% checkpoint stall");
        for (const Line* line : allInSight<Line>(card)) {
            QTRY_COMPARE(line->shownText(), line->text());
        }
    }

    void keysWalkTheCursor()
    {
        const Shown<CompareSheet> sheet;
        sheet->setView(viewOf({"A"}));
        auto& latency = find<TimePlot>(*sheet, "Read p99");
        const auto stallAfter = [&](Qt::Key key) {
            QTest::keyClick(&latency, key);
            return readoutsOf(*sheet).back();
        };
        QCOMPARE(stallAfter(Qt::Key_Right), "0:01, A 1.0%");
        QCOMPARE(stallAfter(Qt::Key_Right), "0:02, A 2.0%");
        QCOMPARE(stallAfter(Qt::Key_End), "0:10, A 10.0%");
        QCOMPARE(stallAfter(Qt::Key_Right), "0:10, A 10.0%");
        QCOMPARE(stallAfter(Qt::Key_Left), "0:09, A 9.0%");
        QCOMPARE(stallAfter(Qt::Key_Escape), "");
    }

    void emptyStallPlotSaysWhy()
    {
        const Shown<CompareSheet> sheet;
        CompareView view = viewOf({"A"});
        sheet->setView(view);
        const auto& stall = find<TimePlot>(*sheet, "GPU stall (emulated)");
        QCOMPARE(stall.shownEmptyText(), "");
        view.plots.stall.clear();
        sheet->setView(view);
        VERIFY_CONTAINS(stall.shownEmptyText(), "no GPUs");
        QTRY_VERIFY(stall.height() < 30);
        sheet->setView(viewOf({"A"}));
        QTRY_VERIFY(stall.height() > 100);
    }

    void readoutLeavesSimulatedToTheTitle()
    {
        CompareView view = viewOf({"A"});
        view.plots.tail[0].simulated = true;
        const Shown<CompareSheet> sheet;
        sheet->setView(view);
        QTest::keyClick(&find<TimePlot>(*sheet, "Read p99, simulated"), Qt::Key_End);
        QCOMPARE(readoutsOf(*sheet).front(), "0:10, A 10.0 ms");
    }

    void wrappedVerdictLeavesTheCardsLevel()
    {
        const Shown<CompareSheet> sheet;
        const auto lastFigureOn = [&](const QString& name) {
            return find<Line>(find<CardView>(*sheet, name), "gpu1: 2 ms").y();
        };
        CompareView view = viewOf({"A", "B", "C"});
        for (Card& card : view.cards) {
            card.figures[2].worstNode = "gpu1: 2 ms";
        }
        const CompareView plain = view;
        sheet->setView(view);
        // Layouts settle in turns of the event loop, and a busy machine takes few of those in any set time.
        for (int turn = 0; turn < 20; ++turn) {
            QTest::qWait(2);
        }
        const int unwrapped = lastFigureOn("A");

        view.cards[2].figures[0].comparison = "+51.7 points (48.0 to 55.4), and words enough to wrap in any font";
        sheet->setView(view);
        QTRY_VERIFY(lastFigureOn("A") > unwrapped);
        QTRY_COMPARE(lastFigureOn("A"), lastFigureOn("C"));
        sheet->setView(plain);
        QTRY_COMPARE(lastFigureOn("A"), unwrapped);
    }

    void sharedCaveatIsSaidOnce()
    {
        CompareView view = viewOf({"A", "B", "C"});
        view.cards[0].caveats = {{"short", "Too short."}};
        view.cards[2].caveats = {{"cache", "Served from a cache."}, {"short", "Too short."}};
        const Shown<CompareSheet> sheet;
        sheet->setView(view);
        const QString notes = find<Notes>(*sheet, "Bear in mind").toPlainText();
        QCOMPARE(notes.count("Too short."), 1);
        VERIFY_CONTAINS(notes.simplified(), "⚠ A, C Too short. ⚠ C Served from a cache.");
    }

    void cardSaysInWordsWhatItsColoursSay()
    {
        CompareView view = viewOf({"A", "B"});
        Card& card = view.cards[1];
        card.simulated = true;
        for (auto* figure : {&view.plots.tail, &view.plots.throughput, &view.plots.stall, &view.plots.percentiles}) {
            figure->at(1).simulated = true;
        }
        card.remarks = {"Staged in 2:10."};
        card.figures[0] = {"read p99", "41.0 ms", true, "gpu03: 90.0 ms", "22×", Verdict::Worse};
        card.figures[1] = {"read throughput", "2 GiB/s", false, "", "1.5×", Verdict::Better};
        view.tables = {{"p99 by operation", {"candidate", "lock"}, {{"B", "7.70 ms"}}}};
        card.caveats = {{"one", "Served from a cache."}, {"two", "Too short."}};
        const Shown<CompareSheet> sheet;
        sheet->setView(view);

        const QString text = textOf(find<CardView>(*sheet, "B"));
        for (const char* words : {"simulated", "3 repeats", "41.0 ms", "read p99, few samples", "worst gpu03: 90.0 ms",
                                  "✕ worse 22×", "✓ better 1.5×", "2 caveats", "Staged in 2:10."}) {
            VERIFY_CONTAINS(text, words);
        }
        QVERIFY(!textOf(find<CardView>(*sheet, "A")).contains("simulated"));
        VERIFY_CONTAINS(find<Notes>(*sheet, "Bear in mind").toPlainText(), "Too short.");
        VERIFY_CONTAINS(find<Notes>(*sheet, "Bear in mind").toPlainText().simplified(),
                        "p99 by operation B lock 7.70 ms");
        for (const Chart* chart : allInSight<Chart>(*sheet)) {
            VERIFY_CONTAINS(chart->accessibleName(), "partly simulated");
        }
    }

    void eightLongNamesFitASmallScreenAsPlainText()
    {
        std::vector<std::string> names;
        for (char letter = 'A'; letter <= 'H'; ++letter) {
            names.push_back(letter + std::string(" <b>R&D</b> Хранилище ") + std::string(200, 'w'));
        }
        CompareView view = viewOf(names);
        view.finding = names[0];
        view.cards[0].caveats = {{"code", "<i>markup</i>"}};
        const Shown<CompareSheet> sheet;
        sheet->setView(view);
        QTest::qWait(20);

        QVERIFY(sheet->width() <= sheet.frame->viewport()->width());
        QVERIFY(sheet->height() <= sheet.frame->viewport()->height());
        QCOMPARE(allInSight<CardView>(*sheet).size(), 8);
        for (const CardView* card : allInSight<CardView>(*sheet)) {
            QCOMPARE(find<Line>(*card, "1.90 ms").shownText(), "1.90 ms");
            QVERIFY(find<Line>(*card, card->accessibleName()).shownText().endsWith("…"));
        }
        for (const QLabel* label : allInSight<QLabel>(*sheet)) {
            QCOMPARE(label->textFormat(), Qt::PlainText);
        }
        VERIFY_CONTAINS(find<Notes>(*sheet, "Bear in mind").toPlainText(), "<i>markup</i>");
        QCOMPARE(QTextDocumentFragment::fromHtml(literalToolTip(qs(names[0]))).toPlainText(), qs(names[0]));
    }

    void opensOnTheLargestScaleWithGpus()
    {
        const Shown<ChoiceBar> bar;
        std::vector<Choice> some = choices();
        bar->setChoices(some);
        QCOMPARE(bar->key(), "t8");
        QCOMPARE(find<QComboBox>(*bar, "Workload").currentText(), "R&D <b>loader");
        QCOMPARE(find<QAbstractButton>(*bar, "Rack, 8 nodes").text(), "Rack · 8");
        some.resize(3);
        bar->setChoices(some);
        QCOMPARE(bar->key(), "s64");
    }

    void pickingKeepsTheScaleAndOutlastsNewRuns()
    {
        const Shown<ChoiceBar> bar;
        std::vector<Choice> some = choices();
        bar->setChoices(some);
        const QSignalSpy picked(&*bar, &ChoiceBar::picked);

        click(*bar, "Node, 1 node");
        QCOMPARE(bar->key(), "t1");
        QTest::keyClick(&find(*bar, "Workload"), Qt::Key_Up);
        QCOMPARE(bar->key(), "s1");
        auto& node = find(*bar, "Node, 1 node");
        node.setFocus();
        QTest::keyClick(&node, Qt::Key_Right);
        QCOMPARE(bar->key(), "s8");
        QCOMPARE(picked.size(), 3);

        some.push_back({"t64", "R&D <b>loader", "slice", 64, true});
        bar->setChoices(some);
        QCOMPARE(bar->key(), "s8");
        QVERIFY(find<QAbstractButton>(*bar, "Rack, 8 nodes").isChecked());
    }

    void aSweepsValueOutlastsAnotherScaleAndNewValues()
    {
        const Shown<ChoiceBar> bar;
        bar->setChoices({{"n8", "reads (workers = 8)", "node", 1}, {"other", "other", "node", 1}});
        QVERIFY(!bar->showsSweep() && inSight<QWidget>(*bar, "Value") == nullptr);
        click(*bar, "Node, 1 node");

        std::vector<Choice> some{{"other", "other", "node", 1},
                                 {"n", "reads, by workers", "node", 1, false, "workers", {{"8", "n8"}, {"64", "n64"}}},
                                 {"r", "reads, by workers", "rack", 8, false, "workers", {{"8", "r8"}, {"64", "r64"}}}};
        bar->setChoices(some);
        QVERIFY(bar->showsSweep());
        QCOMPARE(bar->key(), "n");
        bar->pickValue(1);
        click(*bar, "Rack, 8 nodes");
        QCOMPARE(bar->key(), "r64");
        some[2].values.insert(some[2].values.begin(), {"1", "r1"});
        bar->setChoices(some);
        QCOMPARE(bar->key(), "r64");
        QTest::keyClick(&find(*bar, "Value"), Qt::Key_Home);
        QVERIFY(bar->showsSweep());
        QCOMPARE(bar->key(), "r");
    }

    void onlyTheNewestRequestIsAnswered()
    {
        std::binary_semaphore begun(0);
        std::binary_semaphore gate(0);
        Background background;
        const QSignalSpy failures(&background, &Background::failed);
        QList<int> answers;
        const auto note = [&](int answer) { answers << answer; };
        background.request(
            [&]() -> int {
                begun.release();
                gate.acquire();
                throw Error("stale");
            },
            note);
        begun.acquire();
        background.request([] { return 2; }, note);
        background.request([] { return 3; }, note);
        gate.release();
        QTRY_VERIFY(!background.busy());
        QCOMPARE(answers, QList{3});
        QCOMPARE(failures.size(), 0);
    }
};

QTEST_MAIN(ResultsTest)
#include "results_test.moc"
