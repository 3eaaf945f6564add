#include "tests/app/cli/on_appliance.h"

using namespace fg;

namespace {

/// Reads take 1 ms on one and 40 ms on the other, so that no busy machine moves either across 20 ms.
constexpr const char* reads = "kind = 'block'\ndataset_size = '1MiB'\nqueue_depth = 4\nworkers = 1\nwarmup = '0s'\n"
                              "duration = '600ms'\n";
constexpr const char* limit =
    "[[requirement]]\nworkload = 'work'\nscale = 'slice'\nmetric = 'read.p50'\nat_most = '20ms'\n";

} // namespace

class RequireTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { REQUIRE_APPLIANCE(); }

    void anAlertIsToldDuringTheRunAndKeptWithIt()
    {
        const lab::Appliance slow({.readLatency = 40ms});
        const lab::Workbench workbench({.candidates = {slow.mountPoint()},
                                        .workload = reads + std::string("[alerts]\nread_p99 = '30ms'\n"),
                                        .run = "repeats = 1\ninterval = '100ms'"});
        const auto ran = workbench.command({"run", workbench.plan(), "--store", workbench.evaluation()});
        VERIFY_CONTAINS(ran.errors, "simulated: Read p99 over 30 ms.");
        QCOMPARE(workbench.json({"results", workbench.evaluation()})["runs"][0]["alerts"][0]["code"], "read_p99");
        const std::string explained = workbench.command({"explain", workbench.evaluation(), "1"}).output;
        VERIFY_CONTAINS(explained, "Read p99 over 30 ms.");
        VERIFY_CONTAINS(explained, "Not collected");
        const auto refused = workbench.command({"explain", workbench.evaluation(), "99"});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.errors, "has no such run");
    }

    void theExitStatusSaysWhetherAllPass()
    {
        const lab::Appliance quick({.readLatency = 1ms});
        const lab::Appliance slow({.readLatency = 40ms});
        lab::PlanParts plan{.candidates = {quick.mountPoint(), slow.mountPoint()},
                            .workload = reads,
                            .run = "repeats = 1\ninterval = '100ms'"};
        const lab::Workbench workbench(plan);
        const auto require = [&](std::vector<std::string> more = {}) {
            more.insert(more.begin(), {"compare", workbench.evaluation(), "--require"});
            return workbench.command(more);
        };
        std::ignore = workbench.measure();
        QCOMPARE(require().status, 2);
        VERIFY_CONTAINS(require().errors, "it has no requirements");
        QCOMPARE(workbench.json({"compare", workbench.evaluation()}).at("requirements"), lab::Json::array());

        plan.workload += limit;
        workbench.setPlan(plan);
        std::ignore = workbench.measure();
        QCOMPARE(require({"--candidate", "A"}).status, 3);
        VERIFY_CONTAINS(require().output, "? A: One repeat gives no interval.");

        plan.run = "repeats = 5\ninterval = '100ms'";
        workbench.setPlan(plan);
        std::ignore = workbench.measure();
        const lab::Outcome both = require({"--json"});
        QCOMPARE(both.status, 3);
        const lab::Json rows = lab::Json::parse(both.output).at("requirements");
        QVERIFY2(rows.size() == 2 && rows[0].at("verdict") == "pass" && rows[1].at("verdict") == "fail",
                 rows.dump().c_str());
        const lab::Json& failed = rows[1];
        QVERIFY(failed.at("candidate") == "B" && failed.at("workload") == "work" && failed.at("metric") == "read.p50");
        QVERIFY(failed.at("set") == "during" && failed.at("simulated") == true && failed.at("settle").is_null());
        QCOMPARE(failed.at("at_most").get<double>(), 20e6);
        QVERIFY(failed.at("value").get<double>() >= 40e6 && failed.at("low").get<double>() > 20e6);

        QCOMPARE(require({"--candidate", "A"}).status, 0);
        QCOMPARE(require({"--candidate", "B"}).status, 3);
        QCOMPARE(workbench.command({"compare", workbench.evaluation()}).status, 0);
        const lab::Outcome unknown = require({"--candidate", "Z"});
        QCOMPARE(unknown.status, 2);
        VERIFY_CONTAINS(unknown.errors, "Name one of: A, B.");
    }
};

QTEST_GUILESS_MAIN(RequireTest)
#include "require_test.moc"
