#include "app/window/main_window.h"
#include "app/window/pages/compare_page.h"
#include "app/window/replay/agenda_dialog.h"
#include "app/window/replay/scrubber.h"
#include "app/window/results/compare_sheet.h"
#include "core/store/margin.h"
#include "plots/theme.h"
#include "tests/app/window/gestures.h"
#include "tests/lab/generated.h"

#include <QComboBox>
#include <QListWidget>

using namespace fg;
using namespace fg::test;

namespace {

/// A window on its own copy of an evaluation, from the moment at which it has read it.
struct Room {
    lab::TempDir folder;
    std::filesystem::path file = folder / "review.feedgauge";
    MainWindow window;
    ComparePage* page = window.findChild<ComparePage*>();
    TimeCursor* cursor = page->findChild<TimeCursor*>();

    explicit Room(const std::filesystem::path& original)
    {
        std::filesystem::copy_file(original, file);
        window.resize(1366, 768);
        window.open(file);
        window.show();
        find<TimePlot>(window, "Read p99, simulated");
        settle();
    }

    void settle()
    {
        if (!QTest::qWaitFor([this] { return !page->busy(); }, 30'000)) {
            throw std::runtime_error("the page is still reading");
        }
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        pressKey(window, key, modifiers);
        settle();
    }

    void bookmark(const QString& note)
    {
        const std::size_t before = readContents(file).bookmarks.size();
        press(Qt::Key_B);
        answer(window, note);
        (void)QTest::qWaitFor([&] { return pageKnowsOf(before + 1); }, 20'000);
        settle();
    }

    [[nodiscard]] bool pageKnowsOf(std::size_t bookmarks)
    {
        pressKey(window, Qt::Key_A);
        auto& dialog = dialogOf<AgendaDialog>(window);
        const bool knows = std::cmp_equal(find<QListWidget>(dialog, "Bookmarks").count(), bookmarks);
        click(dialog, "Close");
        return knows;
    }

    [[nodiscard]] QString card(const QString& name) const { return textOf(find<CardView>(window, name)); }
};

/// All that a screen reader or an eye could find.
QString everythingIn(const QWidget& root)
{
    QStringList texts{textOf(root)};
    for (const QWidget* widget : allInSight<QWidget>(root)) {
        texts << widget->accessibleName() << widget->accessibleDescription() << widget->toolTip()
              << widget->property("currentText").toString() << widget->property("text").toString();
    }
    return texts.join('\n');
}

} // namespace

class MeetingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        moveIn(home_);
        // Checkpoints begin at 0:15 and 0:45.
        lab::generateEvaluation(original_, {.nodes = 3,
                                            .ticks = 60,
                                            .repeats = 2,
                                            .names = {"Zenith", "Orbit", "Quasar"},
                                            .smallerScales = {1},
                                            .checkpointEvery = 30,
                                            .spike = lab::Spike{.candidate = 2, .tick = 33}});
    }

    void spacePlaysFromTheStartWithNoClickAndPauses()
    {
        Room room(original_);
        const QString overall = room.card("Orbit");
        pressKey(room.window, Qt::Key_Space);
        VERIFY_BETWEEN(room.cursor->playhead().value_or(-1), 0.0, 0.6);
        QTRY_VERIFY_WITH_TIMEOUT(room.cursor->playhead() > 1.2, 20'000);
        room.press(Qt::Key_Space);
        const double paused = room.cursor->playhead().value_or(-1);
        QTest::qWait(100);
        QCOMPARE(room.cursor->playhead(), paused);
        for (const char* name : {"Zenith", "Orbit", "Quasar"}) {
            VERIFY_CONTAINS(room.card(name), QString("at 0:%1").arg(std::ceil(paused), 2, 'f', 0, '0'));
        }

        // At the end, the cards are those of the whole time again.
        for (int step = 0; step < 9; ++step) {
            pressKey(room.window, Qt::Key_Greater);
        }
        QCOMPARE(find<QComboBox>(room.window, "Speed").currentText(), "64×");
        pressKey(room.window, Qt::Key_Space);
        QTRY_VERIFY_WITH_TIMEOUT(!room.cursor->playhead(), 20'000);
        QCOMPARE(room.card("Orbit"), overall);
    }

    void keysAndTheTrackReachAnyMoment()
    {
        Room room(original_);
        auto& track = find<Scrubber>(room.window, "Replay position");
        for (const char* alert : {"Read p99 over 2 ms on Orbit", "Read p99 over 2 ms on Zenith"}) {
            room.press(Qt::Key_N);
            VERIFY_CONTAINS(track.accessibleDescription(), alert);
        }
        room.press(Qt::Key_N);
        QCOMPARE(room.cursor->playhead(), 16.0);
        room.press(Qt::Key_Period);
        QCOMPARE(room.cursor->playhead(), 17.0);
        room.press(Qt::Key_N);
        QCOMPARE(room.cursor->playhead(), 46.0);
        room.press(Qt::Key_P);
        room.press(Qt::Key_Comma);
        QCOMPARE(room.cursor->playhead(), 15.0);

        // The spike is in the first repeat alone, where it slows the reads so much that the pool's p99 lacks it.
        pick(room.window, "Repeats", "Repeat 1");
        room.settle();
        room.press(Qt::Key_W);
        VERIFY_CONTAINS(track.accessibleDescription(), "on Quasar");
        VERIFY_CONTAINS(room.card("Quasar"), "at 0:34");
        QVERIFY(allInSight<HeatPlot>(room.window).at(0)->accessibleDescription().startsWith("0:34"));

        QTest::mouseClick(&track, Qt::LeftButton, {}, track.positionOf(49.5));
        room.settle();
        VERIFY_CONTAINS(room.card("Zenith"), "at 0:50");
        room.press(Qt::Key_Escape);
        VERIFY_CONTAINS(room.card("Zenith"), "1 repeat");
    }

    void draggingRecomputesTheFiguresAndCanBeUndone()
    {
        Room room(original_);
        const QString whole = textOf(*room.page->findChild<CompareSheet*>());
        drag(find<TimePlot>(room.window, "Read throughput, simulated"), 20.3, 30.3);
        room.settle();
        QCOMPARE(room.cursor->window(), (Band{20, 30}));
        VERIFY_SHOWS(room.window, "Simulated, from 0:20 to 0:30 only: ");
        VERIFY_CONTAINS(room.card("Quasar"), "worst gpu03");
        click(room.window, "Undo zoom");
        QCOMPARE(textOf(*room.page->findChild<CompareSheet*>()), whole);
    }

    void theLensAndTheLayoutAreAPickAway()
    {
        Room room(original_);
        pick(room.window, "Baseline", "Baseline: Orbit");
        pick(room.window, "Percentile", "Other…");
        answer(room.window, "ninety");
        VERIFY_SHOWS(room.window, "That is not a percentile");
        answer(room.window, "99,5");
        find<TimePlot>(room.window, "Read p99.5, simulated");
        VERIFY_CONTAINS(room.card("Orbit"), "baseline");

        pick(room.window, "Repeats", "Repeat 2");
        VERIFY_SHOWS(room.window, "One repeat cannot show a difference");
        click(room.window, "Columns");
        room.settle();
        const auto& first = find<TimePlot>(find(room.window, "Column of Zenith"), "Read p99.5, simulated");
        const auto& last = find<TimePlot>(find(room.window, "Column of Quasar"), "Read p99.5, simulated");
        QTRY_VERIFY(std::abs(first.area().width() - last.area().width()) <= 2);
        QCOMPARE(first.positionOf({0, 1e7}).y(), last.positionOf({0, 1e7}).y());
        QCOMPARE(std::ranges::count_if(allInSight<HeatPlot>(room.window), &HeatPlot::hasValues), 3);
    }

    void bookmarksMakeAnAgendaThatOutlastsTheWindow()
    {
        Room room(original_);
        pick(room.window, "Repeats", "Repeat 1");
        room.settle();
        drag(find<TimePlot>(room.window, "Read p99, simulated"), 30, 40);
        room.press(Qt::Key_W);
        room.bookmark("Ask <b>Quasar</b> about this");
        click(room.window, "Node, 1 node");
        pick(room.window, "Percentile", "p50");
        room.settle();
        room.bookmark("One node is fine");

        room.press(Qt::Key_A);
        auto& dialog = dialogOf<AgendaDialog>(room.window);
        click(dialog, "Later");
        QTRY_COMPARE(find<QListWidget>(dialog, "Bookmarks").item(0)->text(), "1.  One node is fine");
        click(dialog, "Close");

        Room later(room.file);
        later.press(Qt::Key_Right);
        VERIFY_SHOWS(later.window, "1 of 2  ·  One node is fine");
        find<TimePlot>(later.window, "Read p50, simulated");
        QVERIFY(find<QAbstractButton>(later.window, "Node, 1 node").isChecked());
        later.press(Qt::Key_Right);
        VERIFY_SHOWS(later.window, "2 of 2  ·  Ask <b>Quasar</b> about this");
        VERIFY_CONTAINS(later.card("Quasar"), "at 0:34");
        VERIFY_BETWEEN(later.cursor->window().from, 29.5, 30.5);
        later.press(Qt::Key_Left);
        QVERIFY(!later.cursor->playhead() && !later.cursor->selection());
    }

    void aNoteThatCannotBeSavedIsNotLost()
    {
        Room room(original_);
        room.press(Qt::Key_B);
        std::filesystem::remove(room.file);
        answer(room.window, "A long thought");
        VERIFY_SHOWS(find(room.window, "Error"), "review.feedgauge");
        QVERIFY(!std::filesystem::exists(room.file));
        room.press(Qt::Key_B);
        QCOMPARE(find<QLineEdit>(room.window, "Note").text(), "A long thought");
    }

    void presentingFillsTheScreenAndCanHideEveryName()
    {
        saveBookmark(original_, {.note = "Why is ORBIT slow?",
                                 .view = {{"workload", "training"}, {"scale", "slice"}, {"repeat", "1"}}});
        Room room(original_);
        const QRegularExpression names("zenith|orbit|quasar", QRegularExpression::CaseInsensitiveOption);
        pressKey(room.window, Qt::Key_F5, Qt::ShiftModifier);
        QVERIFY(room.window.isFullScreen() && textScale() > 1);
        QCOMPARE(names.match(everythingIn(room.window)).captured(), "");
        room.settle();
        room.press(Qt::Key_Right);
        room.press(Qt::Key_W);
        VERIFY_SHOWS(room.window, "Why is Candidate 2 slow?");
        VERIFY_CONTAINS(room.card("Candidate 3"), "at 0:34");
        QCOMPARE(names.match(everythingIn(room.window)).captured(), "");

        room.press(Qt::Key_A);
        QVERIFY(inSight<QAbstractButton>(dialogOf<AgendaDialog>(room.window), "Reword…") == nullptr);
        click(room.window, "Close");

        room.press(Qt::Key_H);
        VERIFY_CONTAINS(room.card("Quasar"), "at 0:34");
        room.press(Qt::Key_Escape);
        QVERIFY(!room.window.isFullScreen() && textScale() == 1);
        find(room.window, "Sidebar");
    }

private:
    lab::TempDir home_;
    std::filesystem::path original_ = home_ / "original.feedgauge";
};

QTEST_MAIN(MeetingTest)
#include "meeting_test.moc"
