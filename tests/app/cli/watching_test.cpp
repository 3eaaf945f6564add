#include "core/record/signals/system.h"
#include "core/record/watch_facts.h"
#include "core/store/reader.h"
#include "core/store/telemetry.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>
#include <sys/stat.h>

using namespace fg;
using namespace fg::lab;

namespace {

std::string reads(std::string_view duration, std::string_view warmup = "0s")
{
    return fmt::format("kind = 'block'\nrate = 100\ndataset_size = '1MiB'\nwarmup = '{}'\nduration = '{}'\n", warmup,
                       duration);
}

/// One run's telemetry, as it is stored now.
struct Seen {
    explicit Seen(const Workbench& workbench, RunId id = 1)
        : store(workbench.evaluation()), run(store.run(id).value()), telemetry(store, id)
    {
    }

    /// Empty if it was collected.
    [[nodiscard]] std::string lack(std::size_t node, const char* what = fact::wholeNode) const
    {
        return telemetry.profile(node).notCollected[what];
    }
    /// A busy machine makes gaps, so this asks only for some.
    [[nodiscard]] bool hasBeats(std::size_t node) const { return telemetry.reached(node).has_value(); }

    StoreReader store;
    Run run;
    TelemetryReader telemetry;
};

/// A client on this machine, and a server behind an sshd.
class Site {
public:
    void setPlan(const std::string& workload, const std::string& more = "", int repeats = 1) const
    {
        writeFile(
            workbench.plan(),
            fmt::format("[ssh]\nconfig = '{}'\n[[node]]\nhost = '{}'\nrole = 'storage'\n[[node]]\nhost = 'local'\n"
                        "[[candidate]]\nname = 'A'\npath = '{}'\n[run]\nrepeats = {}\ninterval = '250ms'\n"
                        "[telemetry]\nevery = '500ms'\n[[workload]]\nname = 'work'\n{}\n{}\n",
                        sshd.config().string(), server, disk.path().string(), repeats, workload, more));
    }
    [[nodiscard]] std::unique_ptr<Process> startAndWatch() const
    {
        std::unique_ptr<Process> process = workbench.startAndMeasure(0.25);
        if (!eventually([&] { return Seen(workbench).hasBeats(1); })) {
            throw Error("the server is not watched: " + Seen(workbench).lack(1));
        }
        return process;
    }

    std::string server = fmt::format("node{}x", getpid());
    Sshd sshd;
    TempDir disk;
    Workbench workbench{{}};
};

} // namespace

class WatchingTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_SSHD(); }

    void nodesAndServersAreWatchedOverTheMeasuredTime_data()
    {
        QTest::addColumn<std::string>("workload");
        QTest::newRow("after warm-up") << reads("3s", "700ms");
        QTest::newRow("after settling") << reads("3s") + "until_steady = true\nsteady_round = '500ms'";
        QTest::newRow("with a final flush") << reads("3s") + "read_percent = 0\nfsync_at_end = true";
    }
    void nodesAndServersAreWatchedOverTheMeasuredTime()
    {
        QFETCH(const std::string, workload);
        const Site site;
        site.setPlan(workload);
        const Outcome outcome = site.workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const Seen seen(site.workbench);
        QVERIFY((seen.telemetry.nodes() == std::vector<WatchedNode>{{"local", false}, {site.server, true}}));
        const Timeline& timeline = seen.run.lead().timeline;
        for (std::size_t node = 0; node < 2; ++node) {
            QCOMPARE(seen.lack(node), "");
            QCOMPARE(seen.telemetry.profile(node).facts.at(fact::machineId),
                     seen.telemetry.profile(0).facts.at(fact::machineId));
            const Gist* cached = seen.telemetry.gists()->nodes.at(node).find(sig::pageCacheBytes);
            QVERIFY(cached != nullptr && cached->least > 0);
            QVERIFY(cached->covered <= timeline.duration);
            const NodeTracks tracks = seen.telemetry.tracks(node, -1h, 1h);
            QVERIFY(tracks.start > -timeline.warmup - tracks.step);
            // Only the end of a flush cannot be told to the agents beforehand.
            QVERIFY(seen.telemetry.reached(node) <= timeline.duration || timeline.duration > 3s);
        }
    }

    void theShortestRunHasTheFactsOfItsHardware()
    {
        const Site site;
        site.setPlan(reads("250ms"));
        QCOMPARE(site.workbench.run().status, 0);
        const Seen seen(site.workbench);
        for (std::size_t node = 0; node < 2; ++node) {
            QVERIFY(std::ranges::any_of(seen.telemetry.profile(node).facts,
                                        [](const auto& entry) { return entry.first.starts_with("cpu."); }));
        }
    }

    void aServerThatCannotBeReachedFailsNothing()
    {
        Site site;
        const ReservedPort closed;
        writeFile(site.sshd.config(), fmt::format("Host *\nHostName 127.0.0.1\nPort {}\n", closed.port()));
        site.setPlan(reads("500ms"));
        for (const Outcome& outcome :
             {site.workbench.command({"check", site.workbench.plan()}), site.workbench.run()}) {
            QVERIFY2(outcome.status == 0, outcome.errors.c_str());
            VERIFY_CONTAINS(outcome.output + outcome.errors, site.server + ": runs will go on without its telemetry");
        }
        const Seen seen(site.workbench);
        QCOMPARE(seen.run.state, RunState::Complete);
        VERIFY_CONTAINS(seen.lack(1), "refused");
        QCOMPARE(site.workbench.command({"clean", site.workbench.plan()}).status, 0);
    }

    void aServerThatIsLostFailsNothing_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("killed") << SIGKILL;
        QTest::newRow("frozen") << SIGSTOP;
    }
    void aServerThatIsLostFailsNothing()
    {
        QFETCH(const int, signal);
        const Site site;
        site.setPlan(reads("1h"), "", 1);
        const auto process = site.startAndWatch();
        const std::vector<pid_t> agents = agentsOn(site.sshd);
        for (const pid_t agent : agents) {
            kill(agent, signal);
        }
        const auto stored = [&] { return Seen(site.workbench).store.pooledEnd(1, 0); };
        const std::int64_t before = stored();
        const bool wentOn = eventually([&] { return stored() > before + 8; });
        process->signal(SIGINT);
        const bool ended = process->wait().has_value();
        for (const pid_t agent : agentsOn(site.sshd)) {
            kill(agent, SIGKILL);
        }
        QVERIFY(!agents.empty() && wentOn && ended);
        const Seen seen(site.workbench);
        QCOMPARE(seen.run.state, RunState::Cancelled);
        QVERIFY(seen.hasBeats(1) && !seen.lack(1).empty());
        QCOMPARE(seen.lack(0), "");
    }

    void beatsOutliveACutAndTheWorkbench()
    {
        const Site site;
        site.setPlan(reads("14s"));
        const auto first = site.startAndWatch();
        site.sshd.signalConnections(SIGKILL);
        const RunTime cut = Seen(site.workbench).telemetry.reached(1).value();
        QVERIFY(eventually([&] { return Seen(site.workbench).telemetry.reached(1) > cut + 1s; }));
        first->signal(SIGKILL);
        first->wait();
        QVERIFY(first->errors().find("Reconnect") == std::string::npos);
        const NodeTracks before = Seen(site.workbench).telemetry.tracks(1, 0s, cut);

        const Outcome outcome = site.workbench.run();
        VERIFY_CONTAINS(outcome.errors, "Taking over run 1");
        const Seen seen(site.workbench);
        QCOMPARE(seen.run.state, RunState::Complete);
        QCOMPARE(seen.lack(0) + seen.lack(1), "");
        QVERIFY(seen.telemetry.reached(0) > cut && seen.telemetry.reached(1) > cut);
        const NodeTracks after = seen.telemetry.tracks(1, 0s, cut);
        QVERIFY(!before.tracks.empty());
        for (const Track& track : before.tracks) {
            const Track* again = after.find(track.signal.name, track.signal.subject);
            QVERIFY(again != nullptr && std::ranges::equal(track.values, again->values, [](double one, double other) {
                        return one == other || (std::isnan(one) && std::isnan(other));
                    }));
        }
    }

    void eachEndpointHasOneReaderInItsCandidatesRuns()
    {
        const Site site;
        const ReservedPort closed;
        const auto endpoint = [&](std::string_view name, std::string_view keys) {
            return fmt::format("[[endpoint]]\nname = '{}'\nurl = 'http://127.0.0.1:{}/metrics'\nmetrics = ['up']\n{}\n",
                               name, closed.port(), keys);
        };
        const TempDir other;
        const std::string reader = site.server + "r";
        site.setPlan(reads("3s"),
                     fmt::format("[[node]]\nhost = '{}'\nrole = 'client'\n[[candidate]]\nname = 'B'\npath = '{}'\n",
                                 reader, other.path().string()) +
                         endpoint("both", "") +
                         endpoint("second", fmt::format("candidate = 'B'\nhost = '{}'", reader)));
        const Outcome outcome = site.workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        // Nothing listens there, so a node that tries says so.
        std::vector<std::string> tried;
        for (const RunId id : {1, 2}) {
            const Seen seen(site.workbench, id);
            for (std::size_t node = 0; node < seen.telemetry.nodes().size(); ++node) {
                for (const std::string name : {"both", "second"}) {
                    if (!seen.lack(node, ("endpoints." + name).c_str()).empty()) {
                        tried.push_back(seen.run.candidate + ' ' + seen.telemetry.nodes()[node].host + ' ' + name);
                    }
                }
            }
        }
        QVERIFY((tried == std::vector<std::string>{"A local both", "B local both", "B " + reader + " second"}));
        QCOMPARE(Seen(site.workbench, 2).telemetry.gists()->of(reader)->find(sig::pageCacheBytes), nullptr);
    }

    void aProbeThatHangsHoldsUpNeitherRunsNorTheAgentsExit()
    {
        const TempDir root;
        const TempDir disk;
        std::filesystem::create_directory(root / "proc");
        QCOMPARE(mkfifo((root / "proc/stat").c_str(), 0600), 0);
        Workbench workbench({.candidates = {disk.path()}, .workload = reads("500ms"), .run = "repeats = 2"});
        workbench.options.environment = {{"FEEDGAUGE_PROBE_ROOT", root.path()}};
        const Outcome outcome = workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(Seen(workbench, 2).lack(0, "cpu"), "had not answered");
        QVERIFY(Seen(workbench, 2).run.simulated());
        QVERIFY(eventually([&] { return processesInheriting(root.path().string()).empty(); }, 15s));
    }

    void liesAboutBeatsCostOnlyTheBeats_data()
    {
        QTest::addColumn<std::string>("lie");
        for (const char* lie : {"beats twice", "beats ahead", "beats too long", "beats noise"}) {
            QTest::newRow(lie) << std::string(lie);
        }
    }
    void liesAboutBeatsCostOnlyTheBeats()
    {
        QFETCH(const std::string, lie);
        const TempDir disk;
        Workbench workbench({.candidates = {disk.path()}, .workload = reads("1s")});
        workbench.options.environment = {{"FEEDGAUGE_AGENT", binary("lying-agent")}, {"LIE", lie}};
        const Outcome outcome = workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const Seen seen(workbench);
        VERIFY_CONTAINS(seen.lack(0), "nonsense");
        QVERIFY(seen.telemetry.reached(0) == 1s);
        QCOMPARE(seen.telemetry.profile(0).facts.at("made.up"), "?[2J");
    }
};

QTEST_APPLESS_MAIN(WatchingTest)
#include "watching_test.moc"
