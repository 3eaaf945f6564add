#include "core/conduct/agent_choice.h"
#include "core/record/agent_facts.h"
#include "core/remote/connector.h"
#include "tests/core/remote/fixtures.h"

#include <elf.h>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

constexpr std::string_view cluster = R"(
[[node]]
host = "gpu[1-2]"
[[node]]
host = "server"
role = "storage"
[[node]]
host = "gateway"
role = "client"
[[candidate]]
name = "Files"
path = "/mnt/files"
[[workload]]
name = "reads"
kind = "block"
)";

std::string dynamicHostsWith(std::string_view more)
{
    const auto hosts = hostsForDynamicAgent(parsePlan(std::string(cluster).append(more), "plan.toml"));
    return join(std::vector(hosts.begin(), hosts.end()), " ");
}

/// Our static agent, and `dynamic` beside it.
fs::path agentsWith(const TempDir& folder, std::string_view dynamic)
{
    fs::copy_file(binary("feedgauge-agent"), folder / "agent");
    writeFile(folder / "agent-dynamic", dynamic);
    fs::permissions(folder / "agent-dynamic", fs::perms::owner_all);
    return folder / "agent";
}

struct Met {
    std::string build;
    std::uint64_t process = 0;
};

/// It leaves without a word, as a workbench that is killed does, and so the agent lingers.
Met meetAndVanish(const FleetOptions& options, const std::string& host)
{
    const auto [link, facts] = remote::Connector(options, {}).meet(host, {});
    return {facts.at(fact::agentBuild), link.standing().agent};
}

} // namespace

class AgentChoiceTest : public QObject {
    Q_OBJECT
    NoRealKeys noRealKeys_;

    static void eachWayToReach()
    {
        QTest::addColumn<QString>("host");
        for (const char* host : {"local", "node1", "launched"}) {
            QTest::newRow(host) << host;
        }
    }

    static FleetOptions reaching(const Sshd& sshd)
    {
        FleetOptions options = optionsFor(sshd);
        options.reach["launched"] = {.by = Reach::By::Command, .command = "env NODE={host}"};
        return options;
    }

private slots:
    void initTestCase() { REQUIRE_SSHD(); }

    void foldersNeedOnlyTheStaticAgent() { QCOMPARE(dynamicHostsWith(""), ""); }

    void gpuEnginesNeedTheDynamicOneOnClientsAlone()
    {
        QCOMPARE(dynamicHostsWith("engine = \"cufile\""), "gpu1 gpu2");
        QCOMPARE(dynamicHostsWith("engine = \"cuda\""), "gpu1 gpu2");
    }

    void aMixNeedsItForAnyOfItsMembers()
    {
        const WorkloadSettings plain = parsePlan(cluster, "plan.toml").workloads.at(0).settings;
        Plan plan = parsePlan(std::string(cluster) + "engine = \"cuda\"", "plan.toml");
        plan.workloads = {{.settings = plain, .members = {{.settings = plain}, plan.workloads.at(0)}}};
        QCOMPARE(hostsForDynamicAgent(plan).size(), 2U);
    }

    void aBucketNeedsItOnItsOwnClients()
    {
        QCOMPARE(dynamicHostsWith("[[candidate]]\nname = \"Cold\"\npath = \"s3://cold/p\"\n"
                                  "endpoint = \"https://s3.example\"\nclients = [\"gateway\"]"),
                 "gateway");
    }

    void eachNodeGetsItsOwnKind()
    {
        const Sshd sshd;
        FleetOptions options = reaching(sshd);
        options.dynamicOn = {"local", "node2", "launched"};
        const Fleet fleet({"local", "node1", "node2", "launched"}, options, {});
        QCOMPARE(fleet.facts(0).at(fact::agentBuild), "dynamic");
        QCOMPARE(fleet.facts(1).at(fact::agentBuild), "static");
        QCOMPARE(fleet.facts(2).at(fact::agentBuild), "dynamic");
        QCOMPARE(fleet.facts(3).at(fact::agentBuild), "dynamic");
    }

    void lingeringStaticAgentMakesWayAndADynamicOneStays_data() { eachWayToReach(); }

    void lingeringStaticAgentMakesWayAndADynamicOneStays()
    {
        QFETCH(QString, host);
        const std::string name = host.toStdString();
        const Sshd sshd;
        const FleetOptions plain = reaching(sshd);
        FleetOptions needy = plain;
        needy.dynamicOn = {name};

        const Met first = meetAndVanish(plain, name);
        QCOMPARE(first.build, "static");
        QCOMPARE(meetAndVanish(plain, name).process, first.process);
        const Met second = meetAndVanish(needy, name);
        QCOMPARE(second.build, "dynamic");
        QCOMPARE(meetAndVanish(needy, name).process, second.process);
        // This is how its run is taken over, or it is stopped, when the plan no longer needs it.
        QCOMPARE(Fleet({name}, plain, {}).greeting(0).standing.agent, second.process);
    }

    void nodeWhoseGlibcIsTooOldSaysSo_data() { eachWayToReach(); }

    void nodeWhoseGlibcIsTooOldSaysSo()
    {
        QFETCH(QString, host);
        const Sshd sshd;
        const TempDir folder;
        FleetOptions options = reaching(sshd);
        options.agentProgram =
            agentsWith(folder, replaceAll(readFile(binary("feedgauge-agent-dynamic")), "GLIBC_2.34", "GLIBC_2.99"));
        options.dynamicOn = {host.toStdString()};
        VERIFY_CONTAINS(
            connectTo({host.toStdString()}, options),
            fmt::format("{}: the agent for GPUs and buckets needs glibc 2.99 or newer, and the node has {}. Use",
                        host.toStdString(), trim(run({"getconf", "GNU_LIBC_VERSION"}).output)));
    }

    void nodeWithoutTheLoaderSaysSo_data() { eachWayToReach(); }

    void nodeWithoutTheLoaderSaysSo()
    {
        QFETCH(QString, host);
        const Sshd sshd;
        const TempDir folder;
        FleetOptions options = reaching(sshd);
        options.agentProgram =
            agentsWith(folder, replaceAll(readFile(binary("feedgauge-agent-dynamic")), "/ld-linux", "/no-linux"));
        options.dynamicOn = {host.toStdString()};
        const std::string error = connectTo({host.toStdString()}, options);
        VERIFY_CONTAINS(error, "needs glibc and its loader /lib");
        VERIFY_CONTAINS(error, "which the node lacks. Use a node or container with glibc");
        QVERIFY(fs::is_empty(sshd.home()));
    }

    void staticAgentUnderTheDynamicOnesNameIsRefused()
    {
        const TempDir folder;
        VERIFY_CONTAINS(connectTo({"local"}, {.agentProgram = agentsWith(folder, readFile(binary("feedgauge-agent"))),
                                              .session = randomUuid(),
                                              .dynamicOn = {"local"}}),
                        "local: the static agent answers in place of");
    }

    void nodeOfAnotherMachineIsSentItsOwnAgent()
    {
        const TempDir folder;
        writeScript(folder / "uname", "echo Linux riscv64");
        writeScript(folder / "head", "/usr/bin/head \"$@\" | tee ~/sent");
        const Sshd sshd({.loginScript = fmt::format("PATH={}:$PATH", folder.path().string())});
        FleetOptions options = optionsFor(sshd);
        options.agentProgram = agentsWith(folder, readFile(binary("feedgauge-agent-dynamic")));
        std::string foreign = readFile(options.agentProgram).substr(0, sizeof(Elf64_Ehdr));
        foreign[offsetof(Elf64_Ehdr, e_machine)] = static_cast<char>(EM_RISCV);
        writeFile(folder / "agent-riscv64", foreign);

        VERIFY_CONTAINS(connectTo(nodes(1), options), "the agent does not run there");
        QVERIFY(readFile(sshd.home() / "sent") == foreign);

        options.dynamicOn = {"node1"};
        VERIFY_CONTAINS(connectTo(nodes(1), options),
                        "the node is Linux riscv64, and the agent for GPUs and buckets is built for Linux");
    }
};

QTEST_APPLESS_MAIN(AgentChoiceTest)
#include "agent_choice_test.moc"
