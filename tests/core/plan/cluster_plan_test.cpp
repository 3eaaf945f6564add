#include "core/plan/briefing.h"
#include "core/plan/commands.h"
#include "core/plan/outline.h"
#include "core/plan/presets.h"
#include "core/plan/ready_scenarios.h"
#include "core/plan/schedule.h"
#include "core/plan/terms.h"
#include "core/plan/writes.h"
#include "tests/core/plan/plan_texts.h"

#include <random>
#include <set>

using namespace fg;
using namespace fg::test;

namespace {

using Indexes = std::vector<std::size_t>;

// Twelve lines.
const std::string eight = "[[node]]\nhost = 'gpu[01-08]'\n" + candidate +
                          "[[workload]]\nname = 'reads'\nkind = 'block'\n"
                          "[[workload]]\nname = 'writes'\nkind = 'block'\nread_percent = 0\n";
const std::string second = "[[candidate]]\nname = 'B'\npath = '/mnt/b'\n";
const std::string lab = "[[node]]\nhost = 'lab[1-2]'\nrole = 'client'\n" + second + "clients = 'lab[1-2]'\n";
// Five and four lines.
const std::string neighbour = "[[scenario]]\nname = 'noise'\nkind = 'interference'\nworkload = 'reads'\n"
                              "beside = 'writes'\n";
const std::string failure = "[[scenario]]\nname = 'cut'\nkind = 'failure'\nworkload = 'reads'\n";

/// "A:reads:node", for the runs from the workload `first` on.
QString orderOf(const Plan& plan, std::size_t first = 0)
{
    Names runs;
    for (const PlannedRun& run : schedule(plan)) {
        if (run.workload >= first) {
            runs.push_back(
                fmt::format("{}{}:{}", plan.candidates[run.candidate].name, run.workload - first,
                            run.scale.kind == Scale::Kind::Each ? plan.nodes[run.node].host : nameOf(run.scale)));
        }
    }
    return qs(join(runs, " "));
}

ScenarioPart partOf(const Plan& plan)
{
    return plan.workloads.back().scenario.value_or(ScenarioPart{});
}

} // namespace

class ClusterPlanTest : public QObject {
    Q_OBJECT

private slots:
    void aNodeOverridesThePlansReach()
    {
        const Plan plan = parse("[reach]\nby = 'Slurm'\njob = 12\nvia = 'login'\n" + smallest +
                                "[[node]]\nhost = 'b'\nreach = { job = '13' }\n"
                                "[[node]]\nhost = 'c'\nreach = { by = 'system-ssh' }\n");
        QCOMPARE(plan.nodes[0].reach, (Reach{Reach::By::Slurm, "12", "login"}));
        QCOMPARE(plan.nodes[1].reach, (Reach{Reach::By::Slurm, "13", "login"}));
        QCOMPARE(plan.nodes[2].reach, (Reach{Reach::By::SystemSsh}));
        QVERIFY(commandsIn(plan).empty());
    }

    void commandsAreListedWithWhereTheyRun()
    {
        const Plan plan = parse("[reach]\nby = 'command'\nvia = 'login'\ncommand = 'enter {host}'\n" + eight + failure +
                                "inject = { start = \"a\\nb\\u001b[2K\", stop = 'c', host = 'GPU02' }");
        const Names commands = commandsIn(plan);
        QCOMPARE(commands.size(), 3U);
        QCOMPARE(commands[0], "on login, to reach nodes: enter {host}");
        VERIFY_CONTAINS(commands[1], "on gpu02, to make the fault of \"cut\": a\\nb");
        QCOMPARE(commands[1].find('\x1b'), std::string::npos);
        VERIFY_CONTAINS(errorOf<BadInput>([&] { allowedSshConfig(plan, std::span(commands).first(2)); }),
                        "--allow-commands");
        QVERIFY(!allowedSshConfig(plan, commands));
    }

    void aCandidateUsesOnlyItsOwnClients()
    {
        const Plan plan = parse(eight + lab + "[run]\nrepeats = 1\nscales = [2, '4 nodes', 'slice']\n");
        QCOMPARE(plan.nodesAt({Scale::Kind::Slice}, 0).size(), 8U);
        QCOMPARE(plan.nodesAt({Scale::Kind::Slice}, 1), (Indexes{8, 9}));
        QCOMPARE(orderOf(plan, 1), "B0:2 nodes A0:2 nodes A0:4 nodes B0:slice A0:slice");
        const Names warnings = unevenScales(plan);
        QCOMPARE(warnings.size(), 2U);
        VERIFY_CONTAINS(warnings[0], "\"slice\" has 8 nodes for A, and 2 nodes for B");
        QVERIFY(unevenScales(parse(eight + lab + "[run]\nscales = [1, 2]")).empty());
        QCOMPARE(parse(node + "role = 'storage'\n" + candidate + "clients = 'gpu01'\n" + workload).clientsOf(0),
                 Indexes{0});
    }

    void eachNodeRunsPlainWorkloadsAlone()
    {
        const std::string text = "[[node]]\nhost = 'n[1-2]'\n" + candidate + second + workload;
        QCOMPARE(orderOf(parse(text + "[run]\nrepeats = 2\nscales = 'each'")),
                 "A0:n1 B0:n1 B0:n2 A0:n2 B0:n1 A0:n1 A0:n2 B0:n2");
        QCOMPARE(schedule(parse(text + "rate = [1, 2]\n[run]\nrepeats = 1\nscales = ['each', 2]")).size(), 4U);
    }

    void halvesAndCandidatesTakeTurnsAtOneScale()
    {
        const Plan plan = parse(eight + second + neighbour + "beside_nodes = 'gpu[06-08]'\n[run]\nrepeats = 2");
        QCOMPARE(orderOf(plan, 2), "A0:slice A1:slice B0:slice B1:slice B1:slice B0:slice A1:slice A0:slice");
        const PlannedRun alone{.workload = 2, .scale = {Scale::Kind::Slice}};
        const PlannedRun beside{.workload = 3, .scale = alone.scale};
        QCOMPARE(nodesOf(plan, alone), (Indexes{0, 1, 2, 3, 4}));
        QCOMPARE(nodesOf(plan, beside, 0), nodesOf(plan, alone));
        QCOMPARE(nodesOf(plan, beside, 1), (Indexes{5, 6, 7}));
        QCOMPARE(nodesOf(plan, beside).size(), 8U);
        QCOMPARE((Names{plan.workloads[2].name, plan.workloads[3].members[0].name, plan.workloads[3].members[1].name}),
                 (Names{"reads (noise, alone)", "reads (noise)", "writes (noise)"}));
        // 1 GiB on all eight, and another for the neighbour on its three.
        QCOMPARE(spaceNeeded(plan).total.count, 11 * gib);
        QCOMPARE(spaceNeeded(plan).perNode.count, 2 * gib);
        QCOMPARE(writesOf(plan).atLeast.count, 11 * gib);
    }

    void theNeighbourLastsAsLongAndACheckpointRecurs()
    {
        const Plan plan = parse(eight + replaceAll(neighbour, "'writes'", "{ kind = 'checkpoint' }") +
                                "duration = '8s'\nwarmup = '1s'");
        const WorkloadSettings& saves = plan.workloads.back().members.at(1).settings;
        QCOMPARE((std::array{saves.time("warmup"), saves.time("duration"), saves.time("every")}),
                 (std::array<Duration, 3>{1s, 8s, 2s}));
        QCOMPARE(plan.workloads.size(), 4U);
        const Plan brief = parse(eight + "[[scenario]]\npreset = 'checkpoint-impact'\nduration = '4s'");
        QCOMPARE(brief.workloads.back().members.at(1).settings.time("every"), 1s);
    }

    void aFailureIsByHandAndLongEnoughToRecover()
    {
        const Plan plan = parse(eight + failure + "at = '20s'\nlasts = '10s'\nrecover_within = '30s'");
        QCOMPARE(partOf(plan).fault.value_or(PlannedFault{}).lasts, 10s);
        QCOMPARE(conditionsText(plan, partOf(plan)), "by hand at 20s for 10s, to recover within 30s");
        QCOMPARE(plan.workloads.back().settings.time("duration"), 55s);
        QCOMPARE(parse(eight + failure + "duration = '2min'").workloads.back().settings.time("duration"), 120s);
        const Plan down = parse(eight + failure + "inject = { interface = 'ens1f0', host = 'gpu03' }");
        VERIFY_CONTAINS(conditionsText(down, partOf(down)), "ens1f0 down on gpu03");
    }

    void fingerprintsCoverTheConditions()
    {
        std::set<std::string> seen{parse(eight).workloads[0].fingerprint()};
        for (const std::string& scenario :
             {neighbour, neighbour + "beside_nodes = 'gpu08'", neighbour + "beside_nodes = 'gpu[07-08]'",
              replaceAll(neighbour, "'writes'", "'reads'"), failure, replaceAll(failure, "cut", "disk"),
              failure + "at = '21s'\nlasts = '9500ms'", failure + "inject = { interface = 'a' }",
              failure + "inject = { interface = 'b' }"}) {
            const Plan plan = parse(eight + scenario);
            for (const NamedWorkload& part : std::span(plan.workloads).subspan(2)) {
                QVERIFY2(seen.insert(part.fingerprint()).second, scenario.c_str());
            }
        }
        QVERIFY(seen.contains(parse(eight + second + failure + "inject = 'manual'").workloads.back().fingerprint()));
    }

    void absentNodesTakeOnlyTheirOwnRunsWithThem()
    {
        Plan plan = parse("[[node]]\nhost = 'n[1-3]'\n" + candidate + workload +
                          "[run]\nrepeats = 1\nscales = ['each', 'slice']\n[[scenario]]\npreset = 'noisy-neighbour'");
        QCOMPARE(orderOf(plan), "A0:n1 A0:n2 A0:n3 A0:slice A1:slice A2:slice");
        plan.nodes[2].absent = true;
        QCOMPARE(orderOf(plan), "A0:n1 A0:n2 A0:slice");
        QCOMPARE(nodesOf(plan, schedule(plan).back()), (Indexes{0, 1}));
    }

    void readyMadeScenariosNeedNothingElse()
    {
        for (const ReadyScenario& ready : readyScenarios()) {
            for (const std::string& nodes : {node, rack("n[1-5]", "r1")}) {
                const std::string text =
                    fmt::format("{}{}[[scenario]]\npreset = '{}'\n", nodes, candidate, ready.preset);
                const Plan plan = parse(text);
                QCOMPARE(parse(nodes + candidate + asToml(ready)).workloads.back().fingerprint(),
                         plan.workloads.back().fingerprint());
                QCOMPARE(partOf(plan).besideNodes, (ready.splitsNodes && nodes != node ? Indexes{3, 4} : Indexes{}));
                QVERIFY(spaceNeeded(parse(text + "shrink = 1000")).perNode.count < gib);
            }
        }
        const Plan own = parse(eight + lab + "[[scenario]]\npreset = 'Noisy neighbor'\nworkload = 'writes'");
        QCOMPARE((Names{partOf(own).workload, partOf(own).beside}), (Names{"writes", "bulk writes"}));
        QCOMPARE(partOf(own).besideNodes, (Indexes{4, 5, 6, 7, 9}));
    }

    void aRequirementTakesACountOfNodes()
    {
        for (const char* scale : {"4", "'4 Nodes'"}) {
            const Plan plan = parse(eight + neighbour + "[[requirement]]\nworkload = 'reads (noise)'\n" +
                                    "metric = 'read.p99'\nat_most = '1ms'\nscale = " + scale);
            QCOMPARE(termIn(termsOfPlan(plan, {}).terms, "requirement").text("scale"), "4 nodes");
        }
    }

    void theCountOfRunsIsThatOfTheSchedule()
    {
        std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed,cert-msc32-c,cert-msc51-cpp): repeatable.
        for (int trial = 0; trial < 40; ++trial) {
            const auto maybe = [&](const std::string& part) { return random() % 2 == 0 ? part : ""; };
            std::string text = eight + maybe("rate = [1, 2]\n");
            for (const std::string& part :
                 {lab, failure, std::string("[[scenario]]\npreset = 'checkpoint-impact'\n")}) {
                text += maybe(part);
            }
            const auto count = 1 + (random() % 8);
            const Plan plan = parse(text + fmt::format("[run]\nscales = [{}{}]", count, maybe(", 'each'")));
            QCOMPARE(schedule(plan).size(), runCount(plan));
        }
    }

    void nonsenseIsRefused_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const std::string& more, const char* message) {
            QTest::newRow(message) << qs(eight + more) << message;
        };
        row("[reach]\nby = 'pbs'", ":14: by: \"pbs\" is not a way");
        row("[reach]\njob = 1", ":14: job: it has no effect without by = \"slurm\"");
        row("[reach]\nby = 'slurm'\njob = '1; id'", ":15: job: \"1; id\" is not a Slurm job");
        row("[reach]\nby = 'slurm'\nvia = '-oProxyCommand=x'", ":15: via: ");
        row("[reach]\nby = 'command'", ":13: by = \"command\" needs the command");
        row("[reach]\nby = 'command'\ncommand = 'enter'", "has no {host}");
        row(second + "clients = 'gpu9'", ":16: clients: \"gpu9\" is not a node");
        row("[run]\nscales = [9]", ":14: scales: no candidate has 9 clients");
        row("[run]\nscales = [0]", ":14: scales: \"0\" is not a scale");
        row("rate = [1, 2]\n[run]\nscales = ['each']", "would never run");
        row("[[node]]\nhost = 'n[1-2000]'\n[run]\nscales = ['each']", "12048 runs");
        row("rate = [1, 2]\n" + neighbour, ":18: beside: it is a sweep or a suite of 2");
        row("until_steady = true\n" + neighbour, ":18: beside: \"writes\" runs until it is steady");
        row(replaceAll(neighbour, "'writes'", "{ kind = 'training', search.most = 4 }"), "is a search");
        row(replaceAll(neighbour, "'writes'", "'write'"), ":17: beside: \"write\" is not a workload of this plan. The "
                                                          "nearest is \"writes\"");
        row(replaceAll(failure, "'reads'", "{ kind = 'checkpoint' }"), "Make it repeat");
        row(neighbour + "beside_nodes = 'gpu[01-08]'", ":18: beside_nodes: it takes every node");
        row(neighbour + "scale = 4\nbeside_nodes = 'gpu05'", ":19: beside_nodes: \"gpu05\" is not among");
        row(lab + neighbour + "beside_nodes = 'gpu05'", "has clients of its own");
        row(neighbour + "at = '5s'", ":18: at: it has no effect");
        row(neighbour + "scale = 'each'", ":18: scale: a scenario runs at one scale");
        row(neighbour + neighbour, ":19: name: \"noise\" is already used on line 14");
        row(failure + "at = '1s'", ":17: at: 1s leaves too few intervals");
        row(failure + "inject = 'reboot'", ":17: inject: \"reboot\" is not a way");
        row(failure + "inject = { start = 'x' }", ":17: inject: a fault must be made and undone");
        row(failure + "inject = { interface = 'a', stop = 'x' }", "both an interface and commands");
        row(failure + "inject = { interface = 'a', host = 'gpu[01-02]' }", ":17: host: it names 2 nodes");
        row(failure + "inject = { interface = 'a', host = 'gpu05' }\nscale = 4", ":17: inject: \"gpu05\" runs nothing");
        row(failure + "shrink = 2", ":17: shrink: it divides only");
        row("[[scenario]]\npreset = 'screen'", ":14: preset: \"screen\" is not a ready-made scenario");
        row("[[workload]]\npreset = 'pull-a-link'", "Write it under [[scenario]]");
    }

    void nonsenseIsRefused()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, message);
        VERIFY_CONTAINS(refusalOf(text.toStdString()), message.toStdString());
    }

    void aMistakeInAnInnerTableFindsItsField()
    {
        const std::string text = eight + failure + "inject = { start = 'x' }";
        PlanProblem problem;
        try {
            parse(text);
        } catch (const BadInput& error) {
            problem = problemOf(error, text);
        }
        QCOMPARE(problem.table, TableRef{"scenario"});
        QCOMPARE(problem.key, "inject.stop");
    }
};

QTEST_APPLESS_MAIN(ClusterPlanTest)
#include "cluster_plan_test.moc"
