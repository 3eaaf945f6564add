#include "core/analysis/decision/cost_flips.h"
#include "core/analysis/decision/growth_model.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

using namespace fg;

namespace {

constexpr double tb = 1e12;

double upTo(int most, int least = 0)
{
    return *rc::gen::resize(100, rc::gen::inRange(least, most + 1));
}

Amounts with(Amounts amounts, const Amounts& changes)
{
    for (const auto& [key, value] : changes) {
        amounts[key] = value;
    }
    return amounts;
}

/// Made-up prices, some of them zero.
std::vector<Amounts> anyCosts()
{
    const Amounts shared{
        {"years", upTo(10, 1)},       {"gpus", upTo(4096, 1)},           {"gpu_hour", upTo(900) / 100},
        {"gpu_use", upTo(100)},       {"kilowatt_hour", upTo(50) / 100}, {"staff_year", upTo(200) * 1e3},
        {"downtime_hour", upTo(9000)}};
    std::vector<Amounts> costs(static_cast<std::size_t>(upTo(4, 2)));
    for (Amounts& cost : costs) {
        cost = withCost(with(shared, {{"usable", upTo(5000, 1)},
                                      {"appliance", upTo(5'000'000)},
                                      {"fabric", upTo(500'000)},
                                      {"support", upTo(300'000)},
                                      {"kilowatts", upTo(300) / 10},
                                      {"staff", upTo(8) / 4},
                                      {"downtime", upTo(24)},
                                      {"egress", upTo(3) * 100},
                                      {"egress_price", upTo(9) / 100},
                                      {"stall", upTo(300) / 10}}));
    }
    return costs;
}

/// Written out on its own, so that the model's formulas have something to agree with.
double totalByHand(const Amounts& in)
{
    const double yearly = in.at("support") + (in.at("kilowatts") * 24 * 365 * in.at("kilowatt_hour")) +
                          (in.at("staff") * in.at("staff_year")) + (in.at("downtime") * in.at("downtime_hour")) +
                          (in.at("egress") * 1e3 * in.at("egress_price")) +
                          (in.at("gpus") * in.at("gpu_hour") * 24 * 365 * in.at("gpu_use") * in.at("stall") / 1e4);
    return in.at("appliance") + in.at("fabric") + (yearly * in.at("years"));
}

double totalAt(const std::vector<Amounts>& costs, const Sensitivity& sensitivity, std::size_t place, double value)
{
    const bool moves = sensitivity.owner.value_or(place) == place;
    return totalByHand(moves ? with(costs[place], {{std::string(sensitivity.input->key), value}}) : costs[place]);
}

Amounts cluster()
{
    return {{"gpus", 64},       {"gpus_per_node", 8}, {"node_capacity", 30 * tb},
            {"data", 600 * tb}, {"node_copy", 0},     {"replicas", 1}};
}

} // namespace

class CostModelTest : public QObject {
    Q_OBJECT

private slots:
    void formulasFollowTheUsualOrder()
    {
        QCOMPARE(evaluate("2+{a}*(10-{b})/4-1-1", {{"a", 3}, {"b", 2}}), 6.0);
        QVERIFY(!evaluate("{a}/{b}", {{"a", 0}, {"b", 0}}));
        QVERIFY(!evaluate("{a}+{b}", {{"a", 0}}));
        QCOMPARE(evaluate("{a}*{b}/100", {{"a", 0}}), 0.0);
        QVERIFY_THROWS_EXCEPTION(std::logic_error, evaluate("(1+", {}));
    }

    void tenPercentStallOn512GpusLoses897024AYear()
    {
        const Amounts cost = withCost({{"gpus", 512}, {"gpu_hour", 2.5}, {"gpu_use", 80}, {"stall", 10}, {"years", 2}});
        QCOMPARE(cost.at("stall_cost_per_year"), 897'024.0);
        QCOMPARE(cost.at("stall_cost"), 1'794'048.0);
        QCOMPARE(knownCost(cost), 1'794'048.0);
        QVERIFY(!cost.contains("total"));
    }

    void totalsAgreeWithAHandAndNeverFallAsAnInputRises()
    {
        QVERIFY(test::holds([] {
            const Amounts cost = anyCosts().front();
            RC_ASSERT(std::abs(cost.at("total") - totalByHand(cost)) < 1e-4);
            for (const CostInput& input : costInputs()) {
                RC_ASSERT(*totalWith(cost, input.key, *amountIn(cost, input.key) + 1) >= cost.at("total"));
            }
        }));
    }

    void aMissingInputIsNamedOrMakesNoDifference()
    {
        QVERIFY(test::holds([] {
            const Amounts whole = anyCosts().front();
            const CostInput& input = costInputs()[static_cast<std::size_t>(upTo(int(costInputs().size()) - 1))];
            Amounts cost = whole;
            cost.erase(std::string(input.key));
            cost = withCost(cost);
            const bool matters = totalByHand(with(whole, {{std::string(input.key), 0}})) !=
                                 totalByHand(with(whole, {{std::string(input.key), 7}}));
            RC_ASSERT(cost.contains("total") == !matters);
            RC_ASSERT(lackingFor("total", cost) == (matters ? std::vector{&input} : std::vector<const CostInput*>()));
            RC_ASSERT(knownCost(cost) <= whole.at("total"));
        }));
    }

    void atEachFlipTheTotalsAreEqualAndChangePlaces()
    {
        int flips = 0;
        QVERIFY(test::holds([&] {
            const std::vector<Amounts> costs = anyCosts();
            for (const Sensitivity& sensitivity : sensitivitiesOf(costs)) {
                for (const Flip& flip : sensitivity.flips) {
                    const auto gapAt = [&](double value) {
                        return totalAt(costs, sensitivity, flip.cheaperBelow, value) -
                               totalAt(costs, sensitivity, flip.cheaperAbove, value);
                    };
                    const double total = totalAt(costs, sensitivity, flip.cheaperBelow, flip.at);
                    RC_ASSERT(std::abs(gapAt(flip.at)) <= 1e-9 * total);
                    RC_ASSERT(gapAt(flip.at * 0.99) < 0 && gapAt(flip.at * 1.01) > 0);
                    double least = total;
                    for (std::size_t place = 0; place < costs.size(); ++place) {
                        least = std::min(least, totalAt(costs, sensitivity, place, flip.at));
                    }
                    RC_ASSERT(flip.forFirstPlace == (least > total * (1 - 1e-10)));
                    ++flips;
                }
            }
        }));
        QVERIFY(flips > 1000);
    }

    void whereNoFlipIsReportedThereIsNone()
    {
        QVERIFY(test::holds([] {
            const std::vector<Amounts> costs = anyCosts();
            for (const Sensitivity& sensitivity : sensitivitiesOf(costs)) {
                const auto gapAt = [&](double value) {
                    return totalAt(costs, sensitivity, 0, value) - totalAt(costs, sensitivity, 1, value);
                };
                const double high = gapAt(std::min(sensitivity.input->most, 1e9));
                RC_ASSERT(!sensitivity.flips.empty() || std::abs(high) < 1 || gapAt(0) * high >= 0);
            }
        }));
    }

    void equalTotalsShareARankAndUnknownOnesHaveNone()
    {
        const std::vector<Amounts> costs{{{"total", 0.1 + 0.2}}, {}, {{"total", 5}}, {{"total", 0.3}}};
        QVERIFY((ranksOf(costs) == std::vector<std::optional<std::size_t>>{1, std::nullopt, 3, 1}));
        QVERIFY(!ranksOf(std::span(costs).first(2)).front());
    }

    void dataThatNeeds20NodesStrands96Gpus()
    {
        const std::vector<GrowthYear> years = growthOver(cluster());
        QCOMPARE(years.size(), 1U);
        QCOMPARE(years[0].converged.nodes, 20.0);
        QCOMPARE(years[0].converged.strandedGpus, 96.0);
        QCOMPARE(years[0].converged.strandedBytes, 0.0);
        QCOMPARE(years[0].disaggregated.nodes, 8.0);
        QVERIFY(!years[0].converged.spent && !years[0].disaggregated.units);
    }

    void aCopyOnEveryNodeTakesRoomOnEach()
    {
        // 590 TB in the 20 TB that each node has left.
        const GrowthYear now = growthOver(with(cluster(), {{"node_copy", 10 * tb}})).front();
        QCOMPARE(now.converged.nodes, 30.0);
        QCOMPARE(now.copiedBytes, 290 * tb);
        QCOMPARE(growthOver(with(cluster(), {{"replicas", 2}})).front().converged.nodes, 40.0);

        const std::vector<GrowthYear> whole = growthOver(
            with(cluster(),
                 {{"data", 15 * tb}, {"node_copy", 15 * tb}, {"data_growth", 100}, {"gpu_growth", 0}, {"years", 2}}));
        QCOMPARE(whole[1].converged.nodes, 8.0);
        QVERIFY(whole[2].outgrowsNode && !whole[2].converged.nodes);
    }

    void roundingBuysNoExtraNode()
    {
        const std::vector<GrowthYear> years = growthOver(with(cluster(), {{"gpus", 100},
                                                                          {"gpus_per_node", 11},
                                                                          {"gpu_growth", 10},
                                                                          {"data", 3000 * tb},
                                                                          {"data_growth", 10},
                                                                          {"years", 2}}));
        QCOMPARE(years[1].gpus, 110.0);
        QCOMPARE(years[2].gpus, 121.0);
        QCOMPARE(years[2].disaggregated.nodes, 11.0);
        QCOMPARE(years[2].converged.nodes, 121.0);
        QCOMPARE(years[2].converged.strandedBytes, 0.0);
    }

    void curvesCrossWhenDataOutgrowsTheGpus()
    {
        // Converged: 8, 8, 16 and 32 nodes at 110. Disaggregated: 8 at 100, 200 to start, and 1, 2, 4 and 8 units
        // at 10.
        const std::vector<GrowthYear> years = growthOver(with(cluster(), {{"data", 120 * tb},
                                                                          {"data_growth", 100},
                                                                          {"gpu_growth", 0},
                                                                          {"years", 3},
                                                                          {"converged_node", 110},
                                                                          {"gpu_node", 100},
                                                                          {"unit_capacity", 120 * tb},
                                                                          {"storage_unit", 10},
                                                                          {"storage_base", 200}}));
        QCOMPARE(years[3].converged.spentSoFar, 3520.0);
        QCOMPARE(years[3].disaggregated.spentSoFar, 1080.0);
        const std::vector<Crossing> crossings = crossingsIn(years);
        QCOMPARE(crossings.size(), 1U);
        QCOMPARE(crossings[0].year, 2);
        QCOMPARE(crossings[0].at, 1 + (140.0 / (140 + 720)));
        QVERIFY(!crossings[0].convergedBecomesCheaper);
    }

    void growthBuysEnoughAndNoMore()
    {
        QVERIFY(test::holds([] {
            const double data = upTo(3000, 10) * tb;
            const Amounts in{{"years", upTo(8, 1)},
                             {"gpus", upTo(2000, 1)},
                             {"gpus_per_node", upTo(16, 1)},
                             {"data", data},
                             {"node_capacity", upTo(120, 1) * tb},
                             {"node_copy", upTo(4) * tb},
                             {"replicas", upTo(12, 4) / 4},
                             {"data_growth", upTo(80)},
                             {"gpu_growth", upTo(80)},
                             {"unit_capacity", upTo(900, 1) * tb},
                             {"unit_gpus", upTo(512, 8)},
                             {"converged_node", 3},
                             {"gpu_node", 2},
                             {"storage_unit", 5},
                             {"storage_base", 7}};
            for (const GrowthYear& year : growthOver(in)) {
                const double copy = in.at("node_copy") * *year.data / data;
                const auto converged = [&](double nodes) {
                    const double held = (nodes * copy) + ((*year.data - copy) * in.at("replicas"));
                    return nodes * in.at("gpus_per_node") >= *year.gpus &&
                           nodes * in.at("node_capacity") >= held * (1 - 1e-12);
                };
                if (year.outgrowsNode) {
                    RC_ASSERT(copy >= in.at("node_capacity") * (1 - 1e-9));
                } else {
                    const Build& build = year.converged;
                    RC_ASSERT(converged(*build.nodes) && !converged(*build.nodes - 1));
                    RC_ASSERT(*build.nodesBought >= 0 && *build.spentSoFar == 3 * *build.nodes);
                    RC_ASSERT(*build.strandedGpus + *year.gpus == *build.nodes * in.at("gpus_per_node"));
                    const double installed = *build.nodes * in.at("node_capacity");
                    RC_ASSERT(std::abs(*year.data + *year.copiedBytes + *build.strandedBytes - installed) <
                              1e-9 * installed);
                }
                const Build& build = year.disaggregated;
                const auto enough = [&](double units) {
                    return units * in.at("unit_gpus") >= *year.gpus &&
                           units * in.at("unit_capacity") >= *year.data * (1 - 1e-12);
                };
                RC_ASSERT(enough(*build.units) && !enough(*build.units - 1));
                RC_ASSERT(*build.strandedGpus < in.at("gpus_per_node") && *build.unitsBought >= 0);
                RC_ASSERT(*build.spentSoFar == (2 * *build.nodes) + (5 * *build.units) + 7);
            }
        }));
    }
};

QTEST_APPLESS_MAIN(CostModelTest)
#include "cost_model_test.moc"
