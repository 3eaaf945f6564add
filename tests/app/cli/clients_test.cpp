#include "core/measure/text.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <set>

using namespace fg;
using namespace fg::lab;

namespace {

const std::string quick = "kind = 'block'\ncache = 'warm'\ndataset_size = '1MiB'\nrate = 100\nwarmup = '0s'\n"
                          "duration = '200ms'\n";

void edit(const Workbench& workbench, std::string_view from, std::string_view to)
{
    writeFile(workbench.plan(), replaceAll(readFile(workbench.plan()), from, to));
}

/// "A work each node1".
std::multiset<std::string> runsOf(const Workbench& workbench)
{
    std::multiset<std::string> runs;
    for (const Json& run : workbench.runs()) {
        std::vector<std::string> words{run["candidate"].get<std::string>(), run["workload"].get<std::string>(),
                                       run["scale"].get<std::string>()};
        for (const Json& node : run["nodes"]) {
            words.push_back(node["host"].get<std::string>());
        }
        runs.insert(join(words, " "));
    }
    return runs;
}

} // namespace

/// Plans whose runs do not all use the same nodes.
class ClientsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_SSHD(); }

    void eachCandidateIsCheckedRunAndCleanedOnItsOwnClients()
    {
        const Sshd sshd;
        const TempDir ours;
        const TempDir theirs;
        // Each path exists only for that candidate's nodes.
        for (const auto& folder : {ours / "node1", ours / "node2", theirs / "node3"}) {
            create_directory(folder);
        }
        const Workbench workbench({.sshd = &sshd,
                                   .hosts = "node[1-2]",
                                   .candidates = {ours / "{host}"},
                                   .workload = quick,
                                   .run = "repeats = 1\nscales = ['each', 2]"});
        edit(workbench, "[run]",
             "[[node]]\nhost = 'node3'\nrole = 'client'\n[[candidate]]\nname = 'Lab'\nclients = 'node3'\npath = '" +
                 (theirs / "{host}").string() + "'\n[run]");
        edit(workbench, "[[workload]]",
             "[[requirement]]\nworkload = 'work'\nscale = 2\nmetric = 'read.p99'\nat_most = '9s'\n[[workload]]");
        const Outcome check = workbench.command({"check", workbench.plan()});
        QCOMPARE(check.status, 0);
        VERIFY_CONTAINS(check.output, "\"2 nodes\" has 2 nodes for A, and too few for Lab");
        const Outcome run = workbench.run();
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(run.errors, "work · node2 alone · A");
        const std::multiset<std::string> expected{"A work each node1", "A work each node2", "Lab work each node3",
                                                  "A work 2 nodes node1 node2"};
        QCOMPARE(runsOf(workbench), expected);
        QCOMPARE(workbench.run().status, 0);
        QCOMPARE(runsOf(workbench), expected);
        QCOMPARE(workbench.command({"clean", workbench.plan()}).status, 0);
        QVERIFY(is_empty(ours / "node2") && is_empty(theirs / "node3"));
    }

    void anotherTenantsNodeIsCheckedThoughItRunsNothingElse()
    {
        const Sshd sshd;
        const TempDir disk;
        create_directory(disk / "node1");
        const Workbench workbench({.sshd = &sshd,
                                   .hosts = "node[1-2]",
                                   .candidates = {disk / "{host}"},
                                   .workload = quick + "[[scenario]]\nname = 'n'\nkind = 'interference'\nscale = 2\n"
                                                       "workload = 'work'\nbeside = 'work'\nbeside_nodes = 'node2'",
                                   .run = "repeats = 1\nscales = ['node']"});
        QCOMPARE(workbench.json({"plan", workbench.plan()})["scenarios"][0]["beside_nodes"], Json{"node2"});
        const Outcome refused = workbench.command({"check", workbench.plan()});
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.errors, "node2: ");
        create_directory(disk / "node2");
        QCOMPARE(workbench.run().status, 0);
        QCOMPARE(runsOf(workbench),
                 (std::multiset<std::string>{"A work node node1", "A work (n, alone) 2 nodes node1",
                                             "A work (n) 2 nodes node1", "A work (n, beside) 2 nodes node2"}));
        QCOMPARE(workbench.command({"clean", workbench.plan()}).status, 0);
        QVERIFY(is_empty(disk / "node2"));
    }
};

QTEST_APPLESS_MAIN(ClientsTest)
#include "clients_test.moc"
