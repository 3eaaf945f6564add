#include "app/window/pages/compare_page.h"
#include "app/window/pages/overview_page.h"
#include "app/window/results/card_view.h"
#include "core/store/terms.h"
#include "tests/app/window/gestures.h"
#include "tests/core/query/evaluation.h"
#include "tests/support/requirements.h"

#include <QTableView>

using namespace fg;
using namespace fg::test;

namespace {

/// A takes 1 ms and B 4 ms, twice each. C ran only once.
template <class Page>
struct Desk : Evaluation {
    QWidget dialogs;
    Runner runner{dialogs};
    Documents documents;
    std::unique_ptr<Page> page;

    void open(Page* own)
    {
        for (const auto& [name, repeat, latency] :
             {std::tuple{"A", 1, 1ms}, {"B", 1, 4ms}, {"C", 1, 1ms}, {"A", 2, 1ms}, {"B", 2, 4ms}}) {
            std::vector<Interval> ticks(10);
            std::ranges::generate(ticks, [tick = 0, each = latency]() mutable { return makeTick(tick++, 2000, each); });
            add(makeRun(name, repeat, 1, {{"duration", "10s"}}), ticks);
        }
        page.reset(own);
        page->setStyleSheet(windowStyleSheet());
        page->resize(1174, 700);
        page->show();
        (void)QTest::qWaitForWindowActive(page.get());
        documents.open(file);
    }

    void require()
    {
        saveTerm(file, makeRequirement({{"at_most", "2ms"}}));
        documents.refresh();
    }
};

} // namespace

class VerdictsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { adoptLook(); }

    void overviewFollowsANewRequirement()
    {
        Desk<OverviewPage> desk;
        desk.open(new OverviewPage(desk.documents, desk.runner));
        VERIFY_SHOWS(*desk.page, "3 measured");
        desk.require();
        VERIFY_SHOWS(*desk.page, "1 pass, 1 fail, 1 unproven");
        const QAbstractItemModel& cells = *find<QTableView>(*desk.page, "Standings").model();
        const auto spoken = [&](int column) { return cells.index(0, column).data(Qt::AccessibleTextRole).toString(); };
        VERIFY_CONTAINS(spoken(1), "pass · 2 repeats");
        VERIFY_CONTAINS(spoken(2), "Fails read p99 ≤ 2.00 ms");
        VERIFY_CONTAINS(spoken(3), "One repeat gives no interval.");
    }

    void cardsGiveVerdictsUntilATimeIsSelected()
    {
        Desk<ComparePage> desk;
        desk.open(new ComparePage(desk.documents));
        VERIFY_SHOWS(*desk.page, "2 repeats");
        desk.require();
        VERIFY_SHOWS(find<CardView>(*desk.page, "A"), "✓ Meets read p99 ≤ 2.00 ms");
        VERIFY_SHOWS(find<CardView>(*desk.page, "B"), "✕ Fails read p99 ≤ 2.00 ms");
        VERIFY_SHOWS(find<CardView>(*desk.page, "C"), "? Unproven: read p99 ≤ 2.00 ms (one repeat)");
        VERIFY_SHOWS(*desk.page, "One repeat gives no interval.");

        auto& plot = find<TimePlot>(*desk.page, "Read p99");
        drag(plot, 2, 6);
        VERIFY_SHOWS(*desk.page, " only: ");
        QVERIFY(!textOf(find<CardView>(*desk.page, "B")).contains("Fails"));
        // The first takes the cursor away, and the second the selection.
        QTest::keyClick(&plot, Qt::Key_Escape);
        QTest::keyClick(&plot, Qt::Key_Escape);
        VERIFY_SHOWS(find<CardView>(*desk.page, "B"), "Fails");
    }
};

QTEST_MAIN(VerdictsTest)
#include "verdicts_test.moc"
