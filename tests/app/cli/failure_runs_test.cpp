#include "core/measure/text.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

constexpr const char* reads = "kind = 'block'\ndataset_size = '4MiB'\nrate = 200";

/// One run on this machine, whose commands and agent know the folder `$NOTES`.
class Trial {
public:
    Trial(const fs::path& candidate, const std::string& scenario, const std::string& workload = reads)
        : workbench({.candidates = {candidate}})
    {
        writeFile(workbench.plan(),
                  fmt::format("[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '{}'\n[run]\nrepeats = 1\n"
                              "interval = '100ms'\n[[scenario]]\nname = 'cut'\nkind = 'failure'\nwarmup = '0s'\n"
                              "duration = '1s'\nworkload = {{ name = 'work', {} }}\n{}\n",
                              candidate.string(), replaceAll(workload, "\n", ", "), scenario));
        workbench.options.environment = {{"NOTES", notes.path()}};
    }

    [[nodiscard]] std::unique_ptr<Process> start(std::vector<std::string> prefix = {}) const
    {
        prefix.insert(prefix.end(), {binary("feedgauge"), "run", workbench.plan(), "--store", workbench.evaluation(),
                                     "--allow-commands"});
        return std::make_unique<Process>(prefix, workbench.options);
    }
    [[nodiscard]] Json result() const
    {
        return workbench.json({"compare", workbench.evaluation()}).at("scenarios").at(0);
    }
    [[nodiscard]] bool comes(const char* note, Duration within = 30s) const
    {
        return eventually([&] { return fs::exists(notes / note); }, within);
    }

    TempDir notes;
    Workbench workbench;
};

constexpr const char* byNotes =
    "inject = { start = 'echo $PPID $FEEDGAUGE_CANDIDATE >$NOTES/new; mv $NOTES/new $NOTES/made', "
    "stop = 'touch $NOTES/undone' }\n";

pid_t parentOf(pid_t child)
{
    const std::string status = readFile(fmt::format("/proc/{}/status", child));
    return std::stoi(status.substr(status.find("PPid:") + 5));
}

/// A network namespace with nothing in it but two ends of a wire.
class Island {
public:
    Island()
    {
        holder_.waitFor("there");
        std::ignore = sh("ip link add near type veth peer name far && ip link set far up && ip link set near up && "
                         "ip address add 192.0.2.1/24 dev near && ip address add 2001:db8::1/64 dev near nodad && "
                         "ip route add default via 192.0.2.9 && ip route add 198.51.100.0/24 via 192.0.2.8 table 7 && "
                         "ip route add 2001:db8:1::/64 via 2001:db8::9");
    }

    [[nodiscard]] std::vector<std::string> entry() const
    {
        return {"nsenter", "--net", "--target", std::to_string(holder_.pid())};
    }
    [[nodiscard]] std::string sh(const std::string& commands) const
    {
        // Had it not left this machine's network, these commands would change that.
        if (fs::read_symlink(fmt::format("/proc/{}/ns/net", holder_.pid())) == fs::read_symlink("/proc/self/ns/net")) {
            throw Error("there is no namespace");
        }
        std::vector<std::string> arguments = entry();
        arguments.insert(arguments.end(), {"sh", "-c", commands});
        return run(arguments).output;
    }
    [[nodiscard]] bool isUp() const { return !sh("ip link show up dev near").empty(); }

private:
    Process holder_{{"unshare", "--net", "sh", "-c", "echo there; exec sleep 300"}};
};

} // namespace

class FailureRunsTest : public QObject {
    Q_OBJECT

private slots:
    void aFreezeByCommandsIsTheOutage()
    {
        REQUIRE_APPLIANCE();
        const Appliance appliance;
        const pid_t server = processesNaming(appliance.backing().string()).at(0);
        const Trial trial(appliance.mountPoint(),
                          fmt::format("at = '2s'\nlasts = '3s'\nrecover_within = '2s'\n"
                                      "inject = {{ start = 'kill -STOP {0}', stop = 'kill -CONT {0}' }}",
                                      server));
        const auto process = trial.start();
        QVERIFY2(process->wait() == 0, process->errors().c_str());
        const Json result = trial.result();
        VERIFY_BETWEEN(result["outage_s"].get<double>(), 2.5, 4);
        QCOMPARE(result["errors"], 0);
        QCOMPARE(result["met"], false);
        QCOMPARE(result["left_trace"], true);
        VERIFY_BETWEEN(result["repeats"][0]["made_s"].get<double>(), 2, 3);
        VERIFY_BETWEEN(result["repeats"][0]["undone_s"].get<double>(), 5, 6);
    }

    void everyKindGoesOnAfterErrors_data()
    {
        QTest::addColumn<std::string>("workload");
        const std::string training = "kind = 'training'\ngpus = 1\nsample_size = '4KiB'\ndataset_size = '1MiB'\n"
                                     "batch_size = 1\nstep_time = '10ms'\nreaders = 2";
        for (const auto& [name, workload] : std::map<std::string, std::string>{
                 {"block", "kind = 'block'\ndataset_size = '4MiB'\nread_percent = 50\nqueue_depth = 4\nworkers = 1"},
                 {"paced, with threads", std::string(reads) + "\nengine = 'sync'\nqueue_depth = 4\nworkers = 1"},
                 {"training", training + "\ncheckpoint = { size = '64KiB', every = '200ms' }"},
                 {"checkpoint", "kind = 'checkpoint'\nsize = '1MiB'\nranks = 2\nevery = '100ms'\nduration = '1s'"},
                 {"metadata", "kind = 'metadata'\nworkers = 2"},
                 {"vector", "kind = 'vector'\nvectors = 512\nrounds = 4\nbeam = 3\nconcurrency = 2"},
                 {"kvcache", "kind = 'kvcache'\nbytes_per_token = '4KiB'\nmin_tokens = 64\nmax_tokens = 64\n"
                             "new_tokens = 8\nusers = 4\nconcurrency = 2\nrequest_size = '64KiB'\nrequests = 2\n"
                             "compute_time = '5ms'"}}) {
            QTest::newRow(name.c_str()) << workload;
        }
    }
    void everyKindGoesOnAfterErrors()
    {
        REQUIRE_APPLIANCE();
        QFETCH(const std::string, workload);
        const Behaviour sound{.readLatency = 2ms, .writeLatency = 2ms, .openLatency = 2ms};
        Appliance appliance(sound);
        const Trial trial(appliance.mountPoint(),
                          std::string(byNotes) + "at = '500ms'\nlasts = '1s'\nrecover_within = '2500ms'", workload);
        const auto process = trial.start();
        QVERIFY2(trial.comes("made"), process->errors().c_str());
        appliance.program({.failReads = true, .failWrites = true, .readOnly = true});
        QVERIFY(trial.comes("undone"));
        appliance.program(sound);
        QVERIFY2(process->wait() == 0, process->errors().c_str());
        const Json result = trial.result();
        // A worker that spun would count tens of thousands.
        VERIFY_BETWEEN(result["errors"].get<double>(), 1, 3000);
        VERIFY_BETWEEN(result["outage_s"].get<double>(), 0.1, 2.4);
        QCOMPARE(result["outage_is_lower_bound"], false);
    }

    void storageThatNeverComesBackIsAResult_data()
    {
        QTest::addColumn<std::string>("workload");
        QTest::newRow("block") << std::string(reads) + "\nread_percent = 0";
        QTest::newRow("checkpoint") << std::string(
            "kind = 'checkpoint'\nsize = '1MiB'\nranks = 2\nevery = '100ms'\nduration = '1s'");
    }
    void storageThatNeverComesBackIsAResult()
    {
        REQUIRE_APPLIANCE();
        QFETCH(const std::string, workload);
        Appliance appliance;
        const Trial trial(appliance.mountPoint(), std::string(byNotes) + "at = '1s'\nlasts = '1s'", workload);
        const auto process = trial.start();
        QVERIFY2(trial.comes("made"), process->errors().c_str());
        appliance.program({.failReads = true, .failWrites = true});
        QVERIFY2(process->wait() == 0, process->errors().c_str());
        QCOMPARE(trial.result()["recovered"], false);
    }

    void aHostOutsideTheRunMakesTheFaultAndUndoesItOnAStop()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir disk;
        const TempDir notes;
        const Workbench workbench({});
        const auto start = [&](const char* lasts) {
            writeFile(workbench.plan(),
                      fmt::format("[ssh]\nconfig = '{0}'\n[[node]]\nhost = 'local'\n[[node]]\nhost = 'node1'\n"
                                  "role = 'storage'\n[[candidate]]\nname = 'A'\npath = '{1}'\n[run]\nrepeats = 1\n"
                                  "interval = '100ms'\n[[scenario]]\nkind = 'failure'\nwarmup = '0s'\n"
                                  "duration = '1s'\nat = '500ms'\nlasts = '{2}'\nworkload = {{ {3} }}\n"
                                  "inject = {{ host = 'node1', start = 'echo $HOME >{4}/made', "
                                  "stop = 'mv {4}/made {4}/undone' }}\n",
                                  sshd.config().string(), disk.path().string(), lasts, replaceAll(reads, "\n", ", "),
                                  notes.path().string()));
            return std::make_unique<Process>(std::vector<std::string>{binary("feedgauge"), "run", workbench.plan(),
                                                                      "--store", workbench.evaluation(),
                                                                      "--allow-commands"},
                                             workbench.options);
        };
        const auto whole = start("1s");
        QVERIFY2(whole->wait() == 0, whole->errors().c_str());
        const Json result = workbench.json({"compare", workbench.evaluation()}).at("scenarios").at(0);
        QCOMPARE(result["nodes"], 1);
        VERIFY_BETWEEN(result["repeats"][0]["undone_s"].get<double>(), 1.5, 3);
        QCOMPARE(readFile(notes / "undone"), sshd.home().string() + '\n');

        fs::remove(notes / "undone");
        VERIFY_CONTAINS(workbench.command({"check", workbench.plan()}).errors, "--allow-commands");
        QCOMPARE(workbench.command({"check", workbench.plan(), "--allow-commands"}).status, 0);
        QVERIFY(fs::is_empty(notes.path()));

        const auto stopped = start("2min");
        QVERIFY2(eventually([&] { return fs::exists(notes / "made"); }, 30s), stopped->errors().c_str());
        stopped->signal(SIGINT);
        QCOMPARE(stopped->wait(), 130);
        QVERIFY(fs::exists(notes / "undone"));
    }

    void theFaultIsUndoneWhateverEnds_data()
    {
        QTest::addColumn<QString>("victim");
        QTest::addColumn<int>("number");
        QTest::addColumn<std::string>("lasts");
        QTest::newRow("the workbench is killed") << "workbench" << SIGKILL << std::string("2s");
        QTest::newRow("the user stops") << "workbench" << SIGINT << std::string("2min");
        QTest::newRow("the agent is killed") << "agent" << SIGKILL << std::string("2min");
        QTest::newRow("the guard is asked to end") << "guard" << SIGTERM << std::string("2min");
    }
    void theFaultIsUndoneWhateverEnds()
    {
        QFETCH(const QString, victim);
        QFETCH(const int, number);
        QFETCH(const std::string, lasts);
        const TempDir disk;
        const Trial trial(disk.path(), fmt::format("{}at = '200ms'\nlasts = '{}'", byNotes, lasts));
        const auto process = trial.start();
        QVERIFY2(trial.comes("made"), process->errors().c_str());
        const std::string made = readFile(trial.notes / "made");
        QVERIFY(made.ends_with(" A\n"));
        const pid_t guard = std::stoi(made);
        const std::map<QString, pid_t> ids{{"workbench", process->pid()}, {"agent", parentOf(guard)}, {"guard", guard}};
        QVERIFY(ids.at("agent") > 1 && !fs::exists(trial.notes / "undone"));
        kill(ids.at(victim), number);
        QVERIFY(trial.comes("undone"));
        if (victim == "guard") {
            QCOMPARE(process->wait(), 1);
            VERIFY_CONTAINS(process->errors(), "was told to end");
        } else if (number == SIGINT) {
            QCOMPARE(process->wait(), 130);
        }
        process->signal(SIGKILL);
        for (const pid_t left : processesInheriting(trial.notes.path().string())) {
            kill(left, SIGKILL);
        }
    }

    void aCommandThatFailsFailsTheRun_data()
    {
        QTest::addColumn<std::string>("start");
        QTest::addColumn<std::string>("stop");
        QTest::addColumn<QString>("message");
        using S = std::string;
        QTest::newRow("start") << S("echo no such port >&2; exit 3") << S("true")
                               << "its start command ended with status 3, and printed \"no such port\"";
        QTest::newRow("hanging start") << S("sleep 200") << S("true") << "its start command did not end in time";
        QTest::newRow("stop") << S("true") << S("echo stuck; exit 4")
                              << "its stop command ended with status 4, and printed \"stuck\"";
    }
    void aCommandThatFailsFailsTheRun()
    {
        QFETCH(const std::string, start);
        QFETCH(const std::string, stop);
        QFETCH(const QString, message);
        const TempDir disk;
        const Trial trial(disk.path(), fmt::format("at = '200ms'\nlasts = '1s'\ninject = {{ start = '{}', "
                                                   "stop = 'echo >>$NOTES/undone; {}' }}",
                                                   start, stop));
        const TempDir next;
        writeFile(trial.workbench.plan(), fmt::format("{}[[candidate]]\nname = 'B'\npath = '{}'\n",
                                                      readFile(trial.workbench.plan()), next.path().string()));
        const auto process = trial.start();
        QCOMPARE(process->wait(), 1);
        VERIFY_CONTAINS(process->errors(), message);
        const bool stuck = stop != "true";
        QCOMPARE(process->errors().find("MAY STILL BE IN FORCE") != std::string::npos, stuck);
        QCOMPARE(readFile(trial.notes / "undone").size(), stuck ? 1 : 2);
        QCOMPARE(trial.workbench.runs().at(0)["state"], "failed");
        QVERIFY(eventually([&] { return processesInheriting(trial.notes.path().string()).empty(); }));
    }

    void whatCannotBeMadeIsRefusedBeforeAnyRun()
    {
        const TempDir disk;
        for (const auto& [inject, message] :
             {std::pair{"{ interface = 'fg-absent0' }", "cannot find the fault's interface \"fg-absent0\""},
              {"{ start = 'touch $NOTES/made', stop = 'if true' }", "cannot use the fault's stop command"}}) {
            const Trial trial(disk.path(), fmt::format("at = '200ms'\nlasts = '1s'\ninject = {}", inject));
            const auto process = trial.start();
            QCOMPARE(process->wait(), 1);
            VERIFY_CONTAINS(process->errors(), message);
            QVERIFY(trial.workbench.runs().empty() && fs::is_empty(trial.notes.path()));
        }
    }

    void anInterfaceComesBackWithItsRoutesAndAddresses()
    {
        REQUIRE_ROOT();
        const Island island;
        const auto state = [&] {
            return island.sh("(ip -4 route show table all; ip -6 route show table all; ip -br address) | grep -v fe80: "
                             "| sort; ip -o address | grep -c 2001:db8::1");
        };
        const std::string before = state();
        VERIFY_CONTAINS(before, "198.51.100.0/24 via 192.0.2.8 dev near table 7");
        VERIFY_CONTAINS(before, "2001:db8:1::/64 via 2001:db8::9");
        const TempDir disk;
        const Trial trial(disk.path(),
                          "at = '200ms'\nlasts = '2s'\nrecover_within = '2s'\ninject = { interface = 'near' }");

        std::vector<std::string> powerless = island.entry();
        powerless.insert(powerless.end(), {"setpriv", "--bounding-set=-net_admin", "--inh-caps=-net_admin"});
        const auto refused = trial.start(powerless);
        QCOMPARE(refused->wait(), 1);
        VERIFY_CONTAINS(refused->errors(), "may not take near down");

        const auto process = trial.start(island.entry());
        QVERIFY2(eventually([&] { return !island.isUp(); }), process->errors().c_str());
        QVERIFY2(process->wait() == 0, process->errors().c_str());
        QVERIFY(island.isUp());
        QTRY_COMPARE(state(), before);
    }

    void anOperatorIsCountedDown()
    {
        const TempDir disk;
        const Trial trial(disk.path(), "at = '2s'\nlasts = '2s'\nrecover_within = '2s'");
        const auto process = trial.start();
        QVERIFY2(process->wait() == 0, process->errors().c_str());
        const std::string log = process->errors();
        const std::size_t undo = log.find(">>> Undo the fault now <<<");
        const std::size_t make = log.find(">>> Make the fault now <<<");
        QVERIFY2(log.find(">>> Make the fault in ") < make && make < undo && undo != std::string::npos, log.c_str());
        QCOMPARE(trial.result()["inject"], "manual");
        QVERIFY(trial.result()["repeats"][0]["made_s"].is_null());
    }
};

QTEST_GUILESS_MAIN(FailureRunsTest)
#include "failure_runs_test.moc"
