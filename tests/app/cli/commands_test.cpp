#include "tests/lab/appliance.h"
#include "tests/lab/generated.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <elf.h>

#include <cstring>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

constexpr const char* quick = "kind = 'block'\nrate = 500\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '200ms'";

std::string order(const Json& runs)
{
    std::string text;
    for (const Json& run : runs) {
        text += run["candidate"].get<std::string>() + run["repeat"].dump() + ' ';
    }
    return text;
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void nodesListsAnInventoryForScriptsPeopleAndPlans()
    {
        const Workbench bench({});
        const fs::path file = bench.plan().replace_filename("hosts");
        writeFile(file, "[gpu]\ng[1:2] rack=r1\n[storage]\nnas\n");
        const Json nodes = bench.json({"nodes", file}).at("nodes");
        QCOMPARE(nodes.size(), 3U);
        QVERIFY(nodes[0] == (Json{{"host", "g1"}, {"rack", "r1"}, {"role", "gpu"}}));
        QVERIFY(nodes[2] == (Json{{"host", "nas"}, {"rack", nullptr}, {"role", "storage"}}));
        VERIFY_CONTAINS(bench.command({"nodes", file}).output, "3 nodes, read as Ansible INI");
        QCOMPARE(bench.command({"nodes", file, "--toml", "--group", "gpu"}).output,
                 "[[node]]\nhost = \"g[1-2]\"\nrack = \"r1\"\n");
        QCOMPARE(bench.command({"nodes", file, "--group", "cpu"}).status, 2);
    }

    void plansCommandsRunOnlyWhenAllowed()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir candidate;
        const fs::path ran = candidate / "ran";
        const std::string command = "Match exec \"touch " + ran.string() + "\"";
        writeFile(sshd.config(), readFile(sshd.config()) + "\n" + command + "\n");
        const Workbench bench({.sshd = &sshd, .hosts = "node1", .candidates = {candidate.path()}, .workload = quick});
        for (const char* verb : {"check", "run", "clean"}) {
            const Outcome refused = bench.command({verb, bench.plan()});
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.errors, command);
            QVERIFY(!fs::exists(ran));
            QCOMPARE(bench.command({verb, bench.plan(), "--allow-commands"}).status, 0);
            QVERIFY(fs::remove(ran));
        }
    }

    void termsReachTheEvaluationWithoutConnecting()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir candidate;
        const Workbench bench({.sshd = &sshd, .hosts = "node1", .candidates = {candidate.path()}, .workload = quick});
        QCOMPARE(bench.run().status, 0);
        // From here on, no login could succeed.
        writeFile(sshd.config(), "Host *\n  HostName 127.0.0.1\n  Port 1\n");
        const auto workload = bench.runs().at(0)["workload"].get<std::string>();
        const std::string plan = readFile(bench.plan()) + "\n[[requirement]]\nworkload = '" + workload +
                                 "'\nmetric = 'read.p99'\nat_most = ";
        writeFile(bench.plan(), plan + "'2ms'");
        QCOMPARE(bench.json({"plan", bench.plan()})["requirements"].at(0)["at_most"].get<double>(), 2e6);
        VERIFY_CONTAINS(bench.command({"plan", bench.plan()}).output, "2.00 ms");
        QCOMPARE(bench.run().status, 0);

        writeFile(bench.plan(), plan + "'3ms'");
        const std::vector<std::string> update{"update", bench.plan(), "--store", bench.evaluation()};
        VERIFY_CONTAINS(bench.command(update).output, "at_most from \"2ms\" to \"3ms\"");
        VERIFY_CONTAINS(bench.command(update).output, "No term");
    }

    void theAgentIsStaticAndSmall()
    {
        const std::string program = readFile(binary("feedgauge-agent"));
        VERIFY_BETWEEN(program.size(), 1, 2'000'000);
        Elf64_Ehdr header{};
        std::memcpy(&header, program.data(), sizeof header);
        for (std::size_t index = 0; index < header.e_phnum; ++index) {
            Elf64_Phdr segment{};
            std::memcpy(&segment, &program.at(header.e_phoff + (index * header.e_phentsize)), sizeof segment);
            QVERIFY(segment.p_type != PT_INTERP);
        }
    }

    void planResolvesWithoutConnecting()
    {
        const Workbench workbench({.hosts = "gpu[01-03].invalid",
                                   .candidates = {"/mnt/a", "/mnt/b"},
                                   .workload = quick,
                                   .run = "repeats = 2"});
        const Json plan = workbench.json({"plan", workbench.plan()});
        QCOMPARE(plan["nodes"][2], (Json{{"host", "gpu03.invalid"}, {"rack", nullptr}, {"role", "gpu"}}));
        QCOMPARE(plan["runs"].size(), 8U);
        QCOMPARE(plan["seconds"], 1.6);
        QCOMPARE(plan["bytes_per_candidate"], 12 * mib);
        VERIFY_CONTAINS(workbench.command({"plan", workbench.plan()}).output, "12.0 MiB on each candidate");
    }

    void badInputExitsWithTwo()
    {
        const Workbench workbench({.candidates = {"/mnt/a"}, .workload = "kind = 'block'\nqueue_dept = 4"});
        const std::string plan = workbench.plan();
        const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
            {{"run", plan}, "plan.toml:12: unknown key \"queue_dept\""},
            {{"results", plan}, "is not a feedgauge evaluation"},
            {{"compare", workbench.evaluation()}, "No such file"},
            {{"exclude", workbench.evaluation(), "1", "--undo"}, "No such file"},
            {{"merge", workbench.evaluation(), plan}, "No such file"},
            {{"export", plan, "--format", "zip", "-o", workbench.evaluation()}, "no such format"},
            {{"export", plan, "--format", "slim", "-o", workbench.evaluation()}, "is not a feedgauge evaluation"},
            {{"resluts", plan}, "The nearest command is \"results\""},
            {{"check"}, "See `feedgauge check --help`"},
            {{"demo", "--store", workbench.plan() / "x"}, "Choose a folder that exists"},
        };
        for (const auto& [arguments, message] : cases) {
            const Outcome outcome = workbench.command(arguments);
            QCOMPARE(outcome.status, 2);
            QCOMPARE(outcome.output, "");
            VERIFY_CONTAINS(outcome.errors, message);
        }
        QVERIFY(!fs::exists(workbench.evaluation()));
    }

    void aLaterCandidateAddsOnlyItsOwnRuns()
    {
        const TempDir a;
        const TempDir c;
        auto b = std::make_unique<TempDir>();
        PlanParts parts{.candidates = {a.path(), b->path()}, .workload = quick, .run = "repeats = 2"};
        const Workbench workbench(parts);
        QCOMPARE(workbench.run().status, 0);
        const Json before = workbench.runs();
        QCOMPARE(order(before), "A1 B1 B2 A2 ");

        // B's box has gone back to its vendor.
        b.reset();
        parts.candidates.push_back(c.path());
        workbench.setPlan(parts);
        VERIFY_CONTAINS(workbench.run().errors, "2 runs completed, 4 already there");
        const Json after = workbench.runs();
        QCOMPARE(order(after), "A1 B1 B2 A2 C1 C2 ");
        QVERIFY(std::equal(before.begin(), before.end(), after.begin()));
        QCOMPARE(workbench.json({"compare", workbench.evaluation()})["comparisons"].size(), 2U * 7);

        const auto written = fs::last_write_time(datasetFiles(a.path()).at(0));
        QCOMPARE(workbench.command({"exclude", workbench.evaluation(), "4", "--reason", "a backup ran"}).status, 0);
        QCOMPARE(workbench.run().status, 0);
        QCOMPARE(order(workbench.runs()), "A1 B1 B2 A2 C1 C2 A2 ");
        VERIFY_CONTAINS(workbench.command({"results", workbench.evaluation()}).output,
                        "Run 4 · excluded: a backup ran");
        QVERIFY(fs::last_write_time(datasetFiles(a.path()).at(0)) == written);
    }

    void aColleaguesRepeatsCountAndThePlanResumes()
    {
        const TempDir a;
        const TempDir b;
        PlanParts parts{.candidates = {a.path(), b.path()}, .workload = quick, .run = "repeats = 1"};
        const Workbench mine(parts);
        const Workbench theirs(parts);
        QCOMPARE(mine.run().status, 0);
        QCOMPARE(theirs.run().status, 0);
        const auto hasInterval = [&] {
            return !mine.json({"compare", mine.evaluation()})["comparisons"][0]["low"].is_null();
        };
        QVERIFY(!hasInterval());
        VERIFY_CONTAINS(mine.command({"merge", mine.evaluation(), theirs.evaluation()}).output, "Added 2 runs.");
        QVERIFY(hasInterval());
        parts.run = "repeats = 3";
        mine.setPlan(parts);
        VERIFY_CONTAINS(mine.run().errors, "2 runs completed, 4 already there");
        QCOMPARE(order(mine.runs()), "A1 B1 A2 B2 A3 B3 ");
    }

    void aSlimExportGivesTheSameResults()
    {
        const Workbench workbench({.candidates = {"/mnt/a"}, .workload = quick});
        generateEvaluation(workbench.evaluation(), {.ticks = 70, .repeats = 2});
        const std::string copy = workbench.evaluation() += ".slim";
        QCOMPARE(workbench.command({"export", workbench.evaluation(), "--format", "slim", "-o", copy}).status, 0);
        QVERIFY(2 * fs::file_size(copy) < fs::file_size(workbench.evaluation()));
        for (const char* command : {"results", "compare"}) {
            QVERIFY(workbench.json({command, copy}) == workbench.json({command, workbench.evaluation()}));
        }
    }

    void ctrlCKeepsWhatWasMeasuredAndTheSameCommandResumes()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        Workbench workbench(
            {.sshd = &sshd,
             .hosts = "local,node1",
             .candidates = {disk.path()},
             .workload = "kind = 'block'\nrate = 200\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '4s'",
             .run = "repeats = 1\nscales = ['slice']\ninterval = '100ms'"});
        workbench.options.terminal = true;
        const auto process = workbench.start();
        workbench.options.terminal = false;
        QVERIFY(process->waitFor("0:03 left · Measuring ("));
        QVERIFY(process->waitFor(" IOPS) · work · slice · A"));
        process->write("\x03");
        QCOMPARE(process->wait(15s), 130);
        QVERIFY(eventually([&] { return agentsOn(sshd).empty(); }, 5s));
        const Json stopped = workbench.runs().at(0);
        QCOMPARE(stopped["state"], "cancelled");
        VERIFY_BETWEEN(stopped["seconds"].get<double>(), 0.4, 3.9);
        QCOMPARE(workbench.measure()["seconds"], 4.0);
        QCOMPARE(order(workbench.runs()), "A1 A1 ");
    }

    void compareNamesTheSlowerCandidate()
    {
        REQUIRE_APPLIANCE();
        const Appliance fast({.readLatency = 10ms});
        const Appliance slow({.readLatency = 40ms});
        PlanParts parts{.candidates = {fast.mountPoint(), slow.mountPoint()},
                        .workload =
                            "kind = 'block'\nqueue_depth = 4\ndataset_size = '1MiB'\nwarmup = '0s'\nduration = '400ms'",
                        .run = "repeats = 3"};
        const Workbench workbench(parts);
        const std::string table = workbench.run().output;
        VERIFY_CONTAINS(table, "B (simulated)");
        const Json row = workbench.json({"compare", workbench.evaluation()})["comparisons"][0];
        QCOMPARE(row["metric"], "read.p50");
        QCOMPARE(row["verdict"], "worse");
        VERIFY_BETWEEN(row["ratio"].get<double>(), 2.5, 4.5);
        QVERIFY(row["low"] <= row["ratio"] && row["ratio"] <= row["high"]);
        QCOMPARE(workbench.json({"compare", workbench.evaluation(), "--baseline", "B"})["comparisons"][0]["verdict"],
                 "better");
    }

    void candidatesGetTheSameRequests()
    {
        const TempDir a;
        const TempDir b;
        const Workbench workbench({.candidates = {a.path(), b.path()}, .workload = quick});
        QCOMPARE(workbench.run().status, 0);
        const std::array before{readDataset(a.path()), readDataset(b.path())};
        workbench.setPlan(
            {.candidates = {a.path(), b.path()},
             .workload =
                 "kind = 'block'\nread_percent = 0\nrate = 20\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '1s'"});
        QCOMPARE(workbench.run().status, 0);
        const std::array after{readDataset(a.path()), readDataset(b.path())};
        int inBoth = 0;
        for (std::size_t at = 0; at < 4 * mib; at += 4096) {
            inBoth += before[0].compare(at, 4096, after[0], at, 4096) != 0 &&
                              before[1].compare(at, 4096, after[1], at, 4096) != 0
                          ? 1
                          : 0;
        }
        // By chance, twenty blocks of 1,024 would share less than one.
        VERIFY_BETWEEN(inBoth, 12, 20);
    }

    void cleanRemovesOnlyWhatIsOurs()
    {
        REQUIRE_SSHD();
        const Sshd sshd({.loginScript = "printf 'Welcome to the cluster'"});
        const TempDir disk;
        const fs::path odd = disk / "it's $(odd) \"é\"";
        for (const char* host : {"node1", "node2"}) {
            writeFile(odd / host / "theirs", "keep");
        }
        const Workbench workbench({.sshd = &sshd,
                                   .hosts = "node[1-2]",
                                   .candidates = {"''" + odd.string() + "/{host}''"},
                                   .workload = quick});
        VERIFY_CONTAINS(workbench.command({"check", workbench.plan()}).output, "The plan is ready to run.");
        QCOMPARE(workbench.measure()["nodes"][1]["facts"]["path"], (odd / "node2").string());
        const Outcome outcome = workbench.command({"clean", workbench.plan()});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "8.00 MiB");
        QCOMPARE(std::distance(fs::recursive_directory_iterator(odd), {}), 4);
        QVERIFY(!fs::exists(sshd.home() / ".cache/feedgauge"));
    }

    void aNewHostKeyIsAskedAboutOnATerminalOnly()
    {
        REQUIRE_SSHD();
        const Sshd sshd({.known = false, .passphrase = "open sesame"});
        const TempDir disk;
        Workbench workbench({.sshd = &sshd, .hosts = "node[1-2]", .candidates = {disk.path()}, .workload = quick});
        const Outcome unattended = workbench.run();
        QCOMPARE(unattended.status, 1);
        VERIFY_CONTAINS(unattended.errors, "known_hosts");

        workbench.options.terminal = true;
        const auto process = workbench.start();
        QVERIFY(process->waitFor("[yes/no]"));
        process->write("yes\n");
        QVERIFY(process->waitFor("assphrase"));
        process->write("open sesame\n");
        QCOMPARE(process->wait(), 0);
        QVERIFY(process->output().find("sesame") == std::string::npos);
        QVERIFY(readFile(workbench.evaluation()).find("sesame") == std::string::npos);
    }

    void withoutDirectIoTheDemoStillReachesTheDisk()
    {
        REQUIRE_APPLIANCE();
        const Appliance disk({.readLatency = 1ms, .refuseDirect = true});
        const Workbench workbench({});
        const std::string file = disk.mountPoint() / "demo.feedgauge";
        QCOMPARE(workbench.command({"demo", "--store", file}).status, 0);
        const Json runs = workbench.json({"results", file})["runs"];
        QCOMPARE(runs.size(), 16U);
        for (const Json& run : runs) {
            const bool onDisk = run["candidate"] == "Disk";
            QCOMPARE(run["cache"]["state"], "cold");
            QCOMPARE(run["caveats"].dump().find("cache_served") == std::string::npos, onDisk);
            QVERIFY(!onDisk || run["ops"]["read"]["latency_ns"]["p50"] >= 1e6);
        }
    }

    void theDemoComparesDiskAndMemoryAndTidiesUp()
    {
        const Workbench workbench({});
        const Outcome outcome = workbench.command({"demo", "--store", workbench.evaluation()});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.output, "GPU stall, emulated");
        const Json runs = workbench.runs();
        QCOMPARE(runs.size(), 16U);
        for (const Json& run : runs) {
            QCOMPARE(run["state"], "complete");
            QCOMPARE(run["nodes"][0]["facts"]["mount.type"] == "tmpfs", run["candidate"] == "Memory");
            QVERIFY(!fs::exists(run["path"].get<std::string>()));
        }
    }
};

QTEST_APPLESS_MAIN(CommandsTest)
#include "commands_test.moc"
