#include "core/measure/bisection.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

using namespace fg;
using namespace fg::test;

namespace {

/// Carries a search to its end, and says how many trials that took.
template <class Score>
std::size_t finish(const Bisection& search, Scores& scores, Score score)
{
    std::size_t trials = 0;
    while (const auto trial = search.next(scores)) {
        RC_ASSERT(search.trialsLeft(scores) > 0U);
        RC_ASSERT(trial->count >= 1U && trial->count <= search.most && trial->repeat <= search.repeats);
        RC_ASSERT(scores[trial->count].emplace(trial->repeat, score(*trial)).second);
        ++trials;
    }
    RC_ASSERT(search.trialsLeft(scores) == 0U);
    return trials;
}

std::uint64_t upTo(std::uint64_t most)
{
    return *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, most + 1));
}

Bisection anySearch()
{
    return {.target = 90, .most = 1 + upTo((1U << upTo(10)) - 1), .repeats = 1 + static_cast<int>(upTo(4))};
}

auto stepAfter(std::uint64_t limit)
{
    return [limit](Bisection::Trial trial) { return trial.count <= limit ? 90 : 89.9; };
}

} // namespace

class BisectionTest : public QObject {
    Q_OBJECT

private slots:
    void itFindsAnyLimitWithinItsEstimate()
    {
        QVERIFY(holds([] {
            const Bisection search = anySearch();
            const std::uint64_t limit = upTo(search.most + 1);
            Scores scores;
            const std::size_t trials = finish(search, scores, stepAfter(limit));
            const Bisection::Bracket found = search.bracket(scores);
            RC_ASSERT(trials <= search.trialsLeft({}));
            RC_ASSERT(found.low == std::min(limit, search.most) && found.isClear());
            RC_ASSERT(found.high.has_value() == (limit < search.most) && found.isClosed() == (limit < search.most));
            for (const auto& [count, repeats] : scores) {
                RC_ASSERT(std::ssize(repeats) == (count == found.low || count == found.high ? search.repeats : 1));
            }
        }));
    }

    void itEndsOnAnyScoresWithABracketThatTheyBearOut()
    {
        QVERIFY(holds([] {
            const Bisection search = anySearch();
            Scores scores;
            finish(search, scores, [](auto) { return static_cast<double>(80 + upTo(20)); });
            const Bisection::Bracket found = search.bracket(scores);
            RC_ASSERT(found.isClosed() || found.low == search.most);
            for (const auto& [count, repeats] : scores) {
                if (count <= found.low || count == found.high) {
                    RC_ASSERT((meanOf(repeats) >= 90) == (count <= found.low));
                }
            }
            RC_ASSERT(found.atWorst <= found.low && found.low <= found.atBest);
        }));
    }

    void itGoesOnFromEarlierTrialsWhenItsRangeChanges()
    {
        QVERIFY(holds([] {
            const std::uint64_t limit = upTo(100);
            Scores scores;
            finish(anySearch(), scores, stepAfter(limit));
            const Bisection second = anySearch();
            finish(second, scores, stepAfter(limit));
            RC_ASSERT(second.bracket(scores).low >= std::min(limit, second.most));
            RC_ASSERT(second.bracket(scores).low <= limit);
        }));
    }

    void sixtyFourCountsTakeSevenHalvingsAndFourRepeats()
    {
        const Bisection search{.target = 90, .most = 64, .repeats = 3};
        QCOMPARE(search.trialsLeft({}), 11U);
        QCOMPARE(search.next({}).value_or(Bisection::Trial{}).count, 32U);
    }

    void repeatsOverturnAFlukeAndLeaveTheAnswerUnclear()
    {
        const Bisection search{.target = 90, .most = 64, .repeats = 3};
        Scores scores{{32, {{1, 89}}}};
        finish(search, scores, [](Bisection::Trial trial) { return trial.count <= 40 ? 99.0 : 70.0; });
        const Bisection::Bracket found = search.bracket(scores);
        QCOMPARE(found.low, 40U);
        QCOMPARE(found.atWorst, 31U);
        QVERIFY(!found.isClear());
    }
};

QTEST_APPLESS_MAIN(BisectionTest)
#include "bisection_test.moc"
