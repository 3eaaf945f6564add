#include "app/cli/cost_json.h"
#include "tests/support/checks.h"
#include "tests/support/priced_evaluation.h"

using namespace fg;
using test::qs;

class CostJsonTest : public QObject {
    Q_OBJECT

private slots:
    void costHasRawNumbersAndNullForWhatIsUnknown()
    {
        const test::PricedEvaluation evaluation;
        QVERIFY(costJson(Grounds(evaluation.file)).is_null());
        evaluation.setSharedPrices();
        evaluation.setQuote("Array A", "2M", "0");
        evaluation.setQuote("Array B", "1M", "10%");
        evaluation.setQuote("Array C", "", "");
        const Json cost = costJson(Grounds(evaluation.file));
        const Json& second = cost.at("candidates").at(1);
        QCOMPARE(second.at("stall_cost_per_year").get<double>(), 897'024.0);
        QCOMPARE(second.at("total").get<double>(), 4'528'632.0);
        QCOMPARE(qs(second.at("rank").dump() + second.at("stall").at("basis").dump()), "2\"entered\"");

        const Json& third = cost.at("candidates").at(2);
        QVERIFY(third.at("total").is_null() && third.at("rank").is_null());
        QVERIFY(third.at("lines").at("appliance_cost").is_null());
        QCOMPARE(qs(third.at("missing").dump()), "[\"appliance\"]");
        QCOMPARE(third.at("at_least").get<double>(), 837'560 + third.at("lines").at("stall_cost").get<double>());

        std::map<std::string, Json> flips;
        for (const Json& sensitivity : cost.at("sensitivities")) {
            flips.try_emplace(sensitivity.at("input").get<std::string>(), sensitivity.at("flips"));
        }
        QCOMPARE(flips.at("years").at(0).at("at").get<double>(), 1e6 / 897'024);
        QCOMPARE(qs(flips.at("years").at(0).at("cheaper_below").get<std::string>()), "Array B");
        QCOMPARE(qs(flips.at("staff_year").dump() + flips.at("egress").dump()), "[]null");
    }

    void growthHasCountsWithoutPrices()
    {
        const test::PricedEvaluation evaluation;
        QVERIFY(growthJson(Grounds(evaluation.file)).is_null());
        evaluation.set("cost", {{"gpus", "64"}, {"years", "1"}});
        evaluation.set("growth", {{"data", "600TB"}, {"gpus_per_node", "8"}, {"node_capacity", "30TB"}});
        const Json years = growthJson(Grounds(evaluation.file)).at("years");
        const Json& now = years.at(0).at("converged");
        QCOMPARE(qs(now.at("nodes").dump() + " " + now.at("stranded_gpus").dump()), "20 96");
        QVERIFY(now.at("extrapolated").get<bool>() && now.at("cumulative").is_null());
        QVERIFY(years.at(1).at("converged").at("nodes").is_null());
    }
};

QTEST_APPLESS_MAIN(CostJsonTest)
#include "cost_json_test.moc"
