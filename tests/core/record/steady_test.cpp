#include "core/record/steady.h"
#include "core/settings/rounds.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/records.h"

using namespace fg;
using Values = std::vector<double>;

namespace {

Variation of(const Values& rounds)
{
    return variationOf(rounds).value();
}

Values someRounds(std::size_t count)
{
    return *rc::gen::container<Values>(count, rc::gen::cast<double>(rc::gen::resize(100, rc::gen::inRange(800, 1200))));
}

} // namespace

class SteadyTest : public QObject {
    Q_OBJECT

private slots:
    void rangeAndSlopeAreSharesOfTheMean()
    {
        VERIFY_NEAR(of({104, 102, 100, 98, 96}).rangePercent, 8, 1e-9);
        VERIFY_NEAR(of({104, 102, 100, 98, 96}).slopePercent, -8, 1e-9);
        // The textbook's y = 2.2 + 0.6 x, whose mean is 4.
        VERIFY_NEAR(of({2, 4, 5, 4, 5}).slopePercent, 60, 1e-9);
        VERIFY_NEAR(of({2, 4, 5, 4, 5}).rangePercent, 75, 1e-9);
    }

    void eachLimitHoldsByItself()
    {
        QVERIFY(of({100, 110, 100, 90, 100}).isSteady());
        QVERIFY(!of({100, 111, 100, 89, 100}).isSteady());
        QVERIFY(of({95, 97.5, 100, 102.5, 105}).isSteady());
        QVERIFY(!of({94, 97, 100, 103, 106}).isSteady());
        QVERIFY(!of({106, 103, 100, 97, 94}).isSteady());
    }

    void itTakesFiveRoundsThatMovedData()
    {
        QVERIFY(!variationOf(Values{5, 5, 5, 5}));
        QVERIFY(!variationOf(Values{9, 0, 0, 0, 0, 0}));
        QVERIFY(!(Settling{1s, {900, 100, 100, 100, 100}}.reached().has_value()));
        QCOMPARE((Settling{1s, {900, 100, 100, 100, 100, 100}}.reached()), true);
    }

    void itGivesUpAfterRound25()
    {
        QVERIFY(!(Settling{1s, Values(24, 0)}.reached().has_value()));
        QCOMPARE((Settling{1s, Values(25, 0)}.reached()), false);
        Values late(20, 0);
        late.resize(25, 7);
        QCOMPARE((Settling{1s, late}.reached()), true);
    }

    void unitsAndEarlierRoundsDoNotMatterAndTimeHasADirection()
    {
        QVERIFY(test::holds([] {
            const Values window = someRounds(5);
            Values longer = someRounds(*rc::gen::inRange<std::size_t>(0, 20));
            for (const double value : window) {
                longer.push_back(value * 1e9);
            }
            RC_ASSERT(std::abs(of(longer).rangePercent - of(window).rangePercent) < 1e-9);
            RC_ASSERT(std::abs(of(longer).slopePercent + of({window.rbegin(), window.rend()}).slopePercent) < 1e-9);
            // A step from the lowest to the highest in mid-window tilts the line most.
            RC_ASSERT(std::abs(of(window).slopePercent) <= (1.2 * of(window).rangePercent) + 1e-9);
        }));
    }

    void theOutcomeComesBackFromItsFacts()
    {
        QVERIFY(test::holds([] {
            Settling settling{250ms, someRounds(*rc::gen::inRange<std::size_t>(0, 26))};
            std::ranges::for_each(settling.rounds, [](double& value) { value *= 1e9 / 7; });
            Run run = test::makeRun("A");
            RC_ASSERT(!settlingOf(run));
            run.nodes[0].facts = settling.facts();
            RC_ASSERT(settlingOf(run).value().rounds == settling.rounds);
            RC_ASSERT(settlingOf(run).value().round.count() == 250'000'000);
        }));
    }

    void roundsAreWholeTicks()
    {
        const WorkloadSettings settings("block", {{"until_steady", "true"}, {"steady_round", "1500ms"}});
        QCOMPARE(roundLength(settings, 1s), 2s);
        QCOMPARE(roundLength(settings, 500ms), 1500ms);
        QCOMPARE(longestWarmup(settings, 1s), 55s);
        QCOMPARE(longestWarmup(WorkloadSettings("block", {}), 1s), 5s);
    }
};

QTEST_APPLESS_MAIN(SteadyTest)
#include "steady_test.moc"
