#include "tests/app/cli/on_appliance.h"

#include <sched.h>
#include <sqlite3.h>

#include <algorithm>
#include <thread>

using namespace fg;
using namespace fg::lab;
using test::OnAppliance;
using enum Request::Kind;
namespace fs = std::filesystem;

namespace {

/// The one number that a query of the evaluation gives, or -1.
double query(const Workbench& workbench, const char* sql)
{
    sqlite3* database = nullptr;
    sqlite3_stmt* statement = nullptr;
    sqlite3_open_v2(workbench.evaluation().c_str(), &database, SQLITE_OPEN_READONLY, nullptr);
    sqlite3_prepare_v2(database, sql, -1, &statement, nullptr);
    const double number = sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_double(statement, 0) : -1;
    sqlite3_finalize(statement);
    sqlite3_close(database);
    return number;
}

/// The texts of /proc/PID/task/TID/status.
std::vector<std::string> threadsOf(std::span<const pid_t> processes)
{
    std::vector<std::string> threads;
    for (const pid_t pid : processes) {
        std::error_code gone;
        for (const auto& task : fs::directory_iterator(fmt::format("/proc/{}/task", pid), gone)) {
            threads.push_back(readFile(task.path() / "status"));
        }
    }
    return threads;
}

std::ptrdiff_t countWith(std::span<const std::string> threads, std::string_view text, std::string_view also = "")
{
    return std::ranges::count_if(threads, [&](const std::string& status) {
        return status.find(text) != std::string::npos && status.find(also) != std::string::npos;
    });
}

std::vector<int> allowedCpus()
{
    cpu_set_t set{};
    sched_getaffinity(0, sizeof set, &set);
    std::vector<int> cpus;
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &set)) {
            cpus.push_back(cpu);
        }
    }
    return cpus;
}

} // namespace

/// What each engine does to the storage and to its node, by their account and not by its own.
class InFlightTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_APPLIANCE(); }

    void theAskedDepthArrivesAtTheStorage_data() { test::addEngineRows(); }
    void theAskedDepthArrivesAtTheStorage()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine, "dataset_size = '64MiB'");
        for (const auto& [kind, keys] : {std::pair{Read, "read_percent = 100"},
                                         {Write, "read_percent = 0"},
                                         {Write, "read_percent = 0\npattern = 'sequential'"}}) {
            lab.program({.readLatency = kind == Read ? 200ms : 0ms, .writeLatency = 200ms});
            const Json run = lab.plan(fmt::format("queue_depth = 64\nduration = '900ms'\n{}", keys))->measure();
            const std::vector<Request> served = lab.served(kind);
            const std::string found = fmt::format("{}: at most {} at once, and {:.1f} on average", keys,
                                                  mostAtOnce(served), meanAtOnce(served));
            QVERIFY2(mostAtOnce(served) == 64 && meanAtOnce(served) > 48, found.c_str());
            VERIFY_BETWEEN(run["depth"]["reached"].get<double>(), 48, 64.1);
        }
    }

    void writesKeepTheirDepthWhenTheyFinishOutOfOrder_data() { test::addEngineRows(); }
    void writesKeepTheirDepthWhenTheyFinishOutOfOrder()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine, "dataset_size = '64MiB'");
        for (const char* pattern : {"random", "sequential"}) {
            lab.program({.writeLatency = 30ms, .tailShare = 0.1, .tailLatency = 130ms});
            std::ignore =
                lab.plan(
                       fmt::format("read_percent = 0\npattern = '{}'\nqueue_depth = 64\nduration = '1500ms'", pattern))
                    ->measure();
            VERIFY_BETWEEN(meanAtOnce(lab.served(Write)), 48, 64);
        }
    }

    void shortTransfersAreCompletedAndCountedOnce_data() { test::addEngineRows(); }
    void shortTransfersAreCompletedAndCountedOnce()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine);
        std::vector cases{std::tuple{Read, "read", "read_percent = 100"}};
        // FUSE turns a short write with O_DIRECT into an error unless the caller blocks, and aio needs O_DIRECT.
        if (engine != "aio") {
            cases.emplace(cases.begin(), Write, "write",
                          engine == "sync" ? "read_percent = 0" : "read_percent = 0\ncache = 'cold'");
        }
        for (const auto& [kind, name, keys] : cases) {
            lab.program({.readLatency = 1ms, .writeLatency = 1ms, .longestTransfer = Bytes{24 * kib}});
            const Json tally =
                lab.plan(fmt::format("block_size = '64KiB'\nqueue_depth = 4\nduration = '500ms'\n{}", keys))
                    ->measure()["ops"][name];
            const auto count = tally["count"].get<double>();
            QVERIFY(count > 8 && tally["errors"] == 0);
            QCOMPARE(tally["bytes"].get<double>(), count * 64 * kib);
            // Each took three pieces in turn, and four may have been under way at the end.
            VERIFY_BETWEEN(bytesOf(lab.served(kind)), count * 64 * kib, (count + 4) * 64 * kib);
            VERIFY_BETWEEN(lab.served(kind).size(), 3 * count, 3 * (count + 4));
            QVERIFY(tally["latency_ns"]["p50"] >= 3e6);
        }
    }

    void aSmallLimitOnLockedMemoryCostsNoDepth_data() { test::addEngineRows(); }
    void aSmallLimitOnLockedMemoryCostsNoDepth()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine);
        lab.program({.readLatency = 200ms});
        const auto workbench = lab.plan("block_size = '64KiB'\nqueue_depth = 64\nduration = '500ms'");
        std::vector<std::string> command{"prlimit",         "--memlock=65536", binary("feedgauge"),    "run",
                                         workbench->plan(), "--store",         workbench->evaluation()};
        if (geteuid() == 0) {
            command.insert(command.begin(), {"setpriv", "--bounding-set=-ipc_lock", "--inh-caps=-ipc_lock"});
        }
        const Outcome outcome = run(command);
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(mostAtOnce(lab.served(Read)), 64);
        const Json node = workbench->runs()[0]["nodes"][0];
        QCOMPARE(node["engine"], engine);
        QVERIFY(node["facts"].dump().find("registered buffers") == std::string::npos);
    }

    void hungStorageShowsWhileItLastsAndCannotHoldUpAStop_data()
    {
        QTest::addColumn<std::string>("engine");
        QTest::addColumn<int>("depth");
        for (const char* engine : test::engines) {
            QTest::newRow(engine) << std::string(engine) << 8;
        }
        QTest::newRow("sync, with the worker itself stuck") << std::string("sync") << 1;
    }
    void hungStorageShowsWhileItLastsAndCannotHoldUpAStop()
    {
        QFETCH(const std::string, engine);
        QFETCH(const int, depth);
        OnAppliance lab(engine);
        lab.program({.readLatency = 1ms, .writeLatency = 1ms});
        const auto workbench = lab.plan(fmt::format("read_percent = 50\nqueue_depth = {}\nduration = '2min'", depth));
        const auto process = workbench->startAndMeasure(0.2);
        lab.appliance.signal(SIGSTOP);
        QVERIFY(eventually([&] { return query(*workbench, "SELECT max(oldest_ns) FROM ticks") > 1e9; }, 10s));
        QCOMPARE(query(*workbench, "SELECT min(in_flight) FROM ticks WHERE oldest_ns > 0.5e9"), depth);
        QCOMPARE(query(*workbench, "SELECT max(count) FROM ticks WHERE oldest_ns > 0.5e9"), 0);
        QVERIFY(query(*workbench, "SELECT count(DISTINCT tick) FROM ticks WHERE oldest_ns > 0.5e9") >= 5);

        process->signal(SIGINT);
        QCOMPARE(process->wait(5s), 130);
        const Json run = workbench->runs().at(0);
        QCOMPARE(run["state"], "cancelled");
        QCOMPARE(run["ops"]["read"]["unfinished"].get<int>() + run["ops"]["write"]["unfinished"].get<int>(), depth);
        lab.appliance.signal(SIGCONT);
        QVERIFY(eventually([&] { return lab.processes().empty(); }));
    }

    void onlyASpinningWorkerNeverSleeps_data() { test::addEngineRows(); }
    void onlyASpinningWorkerNeverSleeps()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine);
        lab.program({.readLatency = 100ms});
        for (const auto& [poll, least, most] : {std::tuple{"spin", 45, 50}, {"none", 0, 35}}) {
            const auto workbench = lab.plan(fmt::format("poll = '{}'\nqueue_depth = 2\nduration = '2min'", poll));
            const auto process = workbench->startAndMeasure(0.3);
            const std::vector<pid_t> processes = lab.processes();
            int awake = 0;
            for (int look = 0; look < 50; ++look) {
                awake += countWith(threadsOf(processes), "State:\tR") > 0 ? 1 : 0;
                std::this_thread::sleep_for(7ms);
            }
            process->signal(SIGINT);
            QCOMPARE(process->wait(), 130);
            VERIFY_BETWEEN(awake, least, most);
            VERIFY_BETWEEN(workbench->runs()[0]["ops"]["read"]["latency_ns"]["p50"].get<double>(), 100e6, 200e6);
        }
    }

    void pinningHoldsTheThreadsThatSendRequests_data() { test::addEngineRows(); }
    void pinningHoldsTheThreadsThatSendRequests()
    {
        QFETCH(const std::string, engine);
        const std::vector<int> cpus = allowedCpus();
        REQUIRE_LAB(cpus.size() > 1 ? "" : "this test needs two CPUs");
        OnAppliance lab(engine);
        lab.program({.readLatency = 20ms});
        const auto workbench =
            lab.plan(fmt::format("pin = '{}'\nworkers = 2\nqueue_depth = 4\nduration = '2min'", cpus[1]));
        const auto process = workbench->startAndMeasure(0.1);
        const std::vector<std::string> threads = threadsOf(lab.processes());
        process->signal(SIGINT);
        QCOMPARE(process->wait(), 130);

        const std::string pinned = fmt::format("Cpus_allowed_list:\t{}\n", cpus[1]);
        // The workbench, the relay and the thread that reports stay free.
        VERIFY_BETWEEN(countWith(threads, pinned), engine == "sync" ? 8 : 2, static_cast<double>(threads.size()) - 3);
        QCOMPARE(countWith(threads, "iou-wrk", pinned), countWith(threads, "iou-wrk"));
        QCOMPARE(workbench->runs()[0]["nodes"][0]["facts"]["pin.cpus"], std::to_string(cpus[1]));
    }

    void theCeilingIsStoredAndTouchesNoStorage_data() { test::addEngineRows(); }
    void theCeilingIsStoredAndTouchesNoStorage()
    {
        QFETCH(const std::string, engine);
        OnAppliance lab(engine);
        lab.program({.readLatency = 20ms});
        const Json run = lab.plan("block_size = '8KiB'\nqueue_depth = 2\nduration = '300ms'")->measure();
        const auto count = run["ops"]["read"]["count"].get<double>();
        VERIFY_BETWEEN(lab.served(Read).size(), count, count + 2);
        const Json& facts = run["nodes"][0]["facts"];
        const double ceiling = std::stod(facts.at("ceiling.iops").get<std::string>());
        // The storage allows 100 a second, and no core makes a system call in 1 ns.
        VERIFY_BETWEEN(ceiling, 1000, 1e9);
        VERIFY_NEAR(std::stod(facts.at("ceiling.bytes_per_s").get<std::string>()) / ceiling, 8192, 8);
    }
};

QTEST_APPLESS_MAIN(InFlightTest)
#include "in_flight_test.moc"
