#include "tests/lab/cluster_answers.h"
#include "tests/lab/network.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"

#include <algorithm>

using namespace fg;
using namespace fg::lab;

class NetworkTest : public QObject {
    Q_OBJECT

private slots:
    void nodesAreReachedOnlyThroughTheBastionAndHaveClocksOfTheirOwn()
    {
        REQUIRE_NETWORK();
        const Network network;
        const Outcome direct = run({"ssh", "-F", network.config(), "-o", "ProxyJump=none", "node4", "true"});
        VERIFY_CONTAINS(direct.errors, "Network is unreachable");

        const double here = std::stod(readFile("/proc/uptime"));
        const Outcome jumped = run({"ssh", "-F", network.config(), "node4", "cat /proc/uptime; uname -n"});
        VERIFY_CONTAINS(jumped.output, "node4");
        VERIFY_BETWEEN(std::stod(jumped.output) - here, 400'000, 400'100);
    }

    void aCutHoldsOneNodesReadsUntilItIsRestored()
    {
        REQUIRE_NETWORK();
        const Network network({.racks = 1});
        writeFile(network.served() / "file", "content");
        const std::vector<std::string> read{"cat", network.mountPoint() / "file"};
        network.cut("node1");
        Process held(network.on("node1", read));
        QCOMPARE(run(network.on("node2", read)).output, "content");
        QVERIFY(!held.wait(300ms));
        network.restore("node1");
        QCOMPARE(held.wait(), 0);
        QCOMPARE(held.output(), "content");
    }

    void nothingIsLeftOfAClusterWhoseOwnerIsKilled()
    {
        REQUIRE_NETWORK();
        const TempDir folder;
        Process owner({binary("feedgauge-cluster"), "1", "1"}, {.environment = {{"TMPDIR", folder.path()}}});
        QVERIFY2(owner.waitFor("Ctrl-C"), owner.errors().c_str());
        const std::vector<pid_t> family = descendantsOf(owner.pid());
        QVERIFY(family.size() >= 10);
        QVERIFY(readFile("/proc/mounts").find(folder.path()) == std::string::npos);
        owner.signal(SIGKILL);
        const auto holdsANetwork = [](pid_t pid) {
            std::error_code gone;
            return std::filesystem::exists("/proc/" + std::to_string(pid) + "/ns/net", gone);
        };
        QVERIFY(eventually([&] { return std::ranges::none_of(family, holdsANetwork); }));
    }

    void throughputPerNodeBendsWhereASharedCapBinds()
    {
        REQUIRE_NETWORK();
        const std::vector<Bend> bends = measureBends(1500ms);
        for (const Bend& bend : bends) {
            VERIFY_BETWEEN(bend.perNode / bend.expected, 0.8, 1.1);
        }
        VERIFY_BETWEEN(bends.back().efficiencyPercent, 40, 65);
    }

    void aCappedNodeIsNamed()
    {
        REQUIRE_NETWORK();
        const Straggling found = measureStraggling(2s);
        QCOMPARE(found.named, std::vector<std::string>{Straggling::capped});
        VERIFY_BETWEEN(found.rateOfFirstNamed / Straggling::cap, 0.7, 1.15);
        VERIFY_CONTAINS(found.text, Straggling::capped);
    }

    void nodesStartTogetherThoughTheirClocksAreDaysApart()
    {
        REQUIRE_NETWORK();
        const std::vector<Start> starts = measureStarts(2);
        // A busy machine only ever adds to the spread.
        const Start best = std::ranges::min(starts, {}, &Start::spread);
        VERIFY_BETWEEN(toSeconds(best.spread), 0, 0.1);
        QCOMPARE(best.uncertainties.size(), 4U);
        for (const Duration uncertainty : best.uncertainties) {
            VERIFY_BETWEEN(toSeconds(uncertainty), 1e-6, 0.1);
        }
    }
};

QTEST_GUILESS_MAIN(NetworkTest)
#include "network_test.moc"
