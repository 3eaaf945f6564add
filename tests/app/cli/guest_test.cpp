#include "core/record/signals/drives.h"
#include "core/record/signals/file_systems.h"
#include "core/record/signals/path.h"
#include "core/store/reader.h"
#include "core/store/telemetry.h"
#include "tests/lab/guest.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

#include <algorithm>

using namespace fg;
using namespace fg::lab;

namespace {

constexpr std::size_t client = 0;
constexpr std::size_t server = 1;
constexpr double blockBytes = 16 * kib;
constexpr Duration patience = 5min;
constexpr unsigned temperatureWarning = 2;
constexpr RunId only = 1;

/// Paced, so that the emulated CPU has time to spare. QEMU's drives are always at 50 °C, which is over this limit.
constexpr std::string_view work = R"([run]
repeats = 1
[alerts]
drive_temperature = 45
[[workload]]
name = 'reads'
kind = 'block'
pattern = 'random'
read_percent = 100
block_size = '16KiB'
queue_depth = 32
workers = 1
rate = 100
dataset_size = '8MiB'
warmup = '1s'
)";

/// One run of the real feedgauge, on one path in the guest.
class Trial : public Workbench {
public:
    Trial(const Guest& guest, std::string_view path, std::string_view duration, std::string_view keys = "")
        : Workbench({})
    {
        writeFile(plan(), fmt::format("{}{}duration = '{}'\n[[candidate]]\nname = 'A'\npath = '{}'\n{}\n", guest.plan(),
                                      work, duration, path, keys));
        process_.emplace(
            std::vector<std::string>{binary("feedgauge"), "run", plan(), "--store", evaluation(), "--allow-commands"});
    }

    void finish() { expectStatus(0); }
    void interrupt()
    {
        process_->signal(SIGINT);
        expectStatus(130);
    }

    /// Faults follow what has been measured, and not the clock, so that a slow machine only makes the run longer.
    void goOnFor(std::int64_t seconds)
    {
        await("measuring", [&] { return process_->errors().find("Measuring") != std::string::npos; });
        const auto measured = [&] { return StoreReader(evaluation()).pooledEnd(only, 0); };
        const std::int64_t end = measured() + seconds;
        await("more ticks", [&] { return measured() >= end; });
    }

    /// Until the client has seen so many of its controllers leave the state "live", and so many come back.
    void awaitPaths(std::ptrdiff_t lost, std::ptrdiff_t back)
    {
        await("a change of paths", [&] {
            std::vector<StateChange> changes = seen(client).changes;
            std::erase_if(changes, [](const StateChange& change) { return change.signal.name != sig::fabricState; });
            return std::ranges::count(changes, "live", &StateChange::from) >= lost &&
                   std::ranges::count(changes, "live", &StateChange::to) >= back;
        });
    }

    [[nodiscard]] NodeGists seen(std::size_t node) const
    {
        const StoreReader store(evaluation());
        return TelemetryReader(store, only).gists()->nodes.at(node);
    }

    [[nodiscard]] NodeProfile profile(std::size_t node) const
    {
        const StoreReader store(evaluation());
        return TelemetryReader(store, only).profile(node);
    }

    /// The signal's mean over the bytes per second that the workload read, in the beats that have it.
    [[nodiscard]] double shareOfReads(std::size_t node, const char* name, std::string_view subject) const
    {
        const StoreReader store(evaluation());
        const NodeTracks tracks = TelemetryReader(store, only).tracks(node, 0s, 1h);
        const Track* track = tracks.find(name, subject);
        double counted = 0;
        double read = 0;
        for (std::size_t beat = 0; track != nullptr && beat < track->values.size(); ++beat) {
            const std::int64_t tick = (tracks.start / 1s) + static_cast<std::int64_t>(beat);
            if (!std::isnan(track->values[beat])) {
                counted += track->values[beat];
                read += static_cast<double>(store.merged(only, 0, {}, tick, tick + 1).ops["read"].bytes);
            }
        }
        return counted / read;
    }

    /// Whether a probe missed a beat, as it does when this machine leaves the guest without a CPU.
    [[nodiscard]] bool wasStarved() const
    {
        const auto isLate = [](const auto& lack) { return lack.second.find("not answer") != std::string::npos; };
        return std::ranges::any_of(profile(client).notCollected, isLate) ||
               std::ranges::any_of(profile(server).notCollected, isLate);
    }

private:
    void await(std::string_view what, const std::function<bool()>& condition)
    {
        if (!eventually([&] { return process_->wait(100ms) || condition(); }, patience) || process_->wait(0s)) {
            throw Error(fmt::format("waited in vain for {}: {}", what, process_->errors()));
        }
    }

    void expectStatus(int status)
    {
        if (process_->wait(patience) != status) {
            throw Error("the run did not end as it should: " + process_->errors());
        }
    }

    std::optional<Process> process_;
};

/// Gaps are the right answer of a starved guest, but prove little, so such a run is made again. Nothing else is.
std::unique_ptr<Trial> unstarved(const std::function<std::unique_ptr<Trial>()>& make)
{
    std::unique_ptr<Trial> trial = make();
    for (int again = 0; again < 3 && trial->wasStarved(); ++again) {
        qInfo("The guest was starved, so the run is made again.");
        trial = make();
    }
    return trial;
}

/// The `field` of each in `list` that has this code, joined.
std::string textsOf(const Json& list, std::string_view code, const char* field)
{
    std::string texts;
    for (const Json& each : list) {
        texts += each.at("code") == code ? each.at(field).get<std::string>() + '\n' : "";
    }
    return texts;
}

std::optional<double> meanIn(const Json& inspection, const char* name, const char* subject)
{
    for (const Json& each : inspection.at("signals")) {
        if (each.at("name") == name && each.at("subject") == subject) {
            return each.at("mean").get<double>();
        }
    }
    return std::nullopt;
}

} // namespace

class GuestTest : public QObject {
    Q_OBJECT
    std::optional<Guest> guest_;

    [[nodiscard]] std::unique_ptr<Trial> measure(std::string_view path, std::string_view keys = "") const
    {
        return unstarved([&] {
            auto trial = std::make_unique<Trial>(*guest_, path, "5s", keys);
            trial->finish();
            return trial;
        });
    }

    /// The kernel's name for one of the guest's links.
    [[nodiscard]] std::string deviceAt(const std::string& path) const
    {
        return guest_->shell("printf $(basename $(realpath " + path + "))");
    }

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(Guest::obstacle());
        guest_.emplace();
        guest_->shell("lab-fabrics up; lab-nfs");
    }

    void identifyAndSmartAreReadAndZeroKelvinIsNotReported()
    {
        const Workbench bench({});
        writeFile(bench.plan(), guest_->plan() + std::string(work) + "[[candidate]]\nname = 'A'\npath = '/mnt'\n");
        const Json found = bench.json({"inspect", "server", "--plan", bench.plan(), "--allow-commands", "--for=3s"});
        const auto factOf = [&](const char* name) { return found.at("facts").value(name, found.dump()); };

        // QEMU's values. sysfs has neither the version nor the warning.
        QVERIFY(found.at("facts").contains("drive.nvme0"));
        VERIFY_CONTAINS(factOf("drive.nvme0"), "model QEMU NVMe Ctrl, serial LABDRIVE0");
        VERIFY_CONTAINS(factOf("drive.nvme0"), "NVMe 1.4, warns at 70 °C");
        VERIFY_CONTAINS(factOf("reading.drive.nvme0"), "temperature 50 °C");
        VERIFY_NEAR(meanIn(found, sig::driveTemperature, "nvme0").value_or(0), 323 - 273.15, 0.2);
        QCOMPARE(meanIn(found, sig::driveCriticalWarning, "nvme0"), 0);

        // The target makes up a SMART log without a temperature.
        QVERIFY(found.at("facts").contains("reading.drive.nvme2"));
        VERIFY_CONTAINS(factOf("reading.drive.nvme2"), "temperature not reported");
        QVERIFY(!meanIn(found, sig::driveTemperature, "nvme2"));
        VERIFY_CONTAINS(found.at("not_collected").value("nvme.temperature", ""), "not reported");
    }

    void eachTransportIsNamedAndItsBytesAreCountedOnce_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("keys");
        QTest::addColumn<QString>("transport");
        QTest::addColumn<QString>("serversDrive");
        QTest::addColumn<int>("paths");
        QTest::newRow("PCIe") << "/dev/nvme0n1" << "disposable = ['LABDRIVE0']" << "PCIe" << "nvme0n1" << 0;
        QTest::newRow("TCP") << "/dev/over-tcp" << "" << "NVMe/TCP" << "nvme1n1" << 2;
        QTest::newRow("RDMA") << "/dev/over-rdma" << "" << "NVMe/RDMA" << "nvme1n1" << 1;
    }

    void eachTransportIsNamedAndItsBytesAreCountedOnce()
    {
        QFETCH(QString, path);
        QFETCH(QString, keys);
        QFETCH(QString, transport);
        QFETCH(QString, serversDrive);
        QFETCH(int, paths);
        const std::string device = deviceAt(path.toStdString());
        const std::unique_ptr<Trial> trial = measure(path.toStdString(), keys.toStdString());
        const Json run = trial->runs().at(0);
        QCOMPARE(run.at("state"), "complete");
        QCOMPARE(run.at("ops").at("read").at("errors"), 0);
        QCOMPARE(run.at("nodes").at(0).at("facts").at("path.transport"), transport.toStdString());

        // The kernel shows that each path carried a good part, so to count one only, or any twice, would show.
        const std::string busyPaths = guest_->shell(
            fmt::format("cat /proc/diskstats | awk '$3 ~ /^{}c/ && $4 >= 100' | wc -l", device.substr(0, 5)));
        QCOMPARE(std::stoi(busyPaths), paths);
        VERIFY_NEAR(trial->shareOfReads(client, sig::pathReadBytes, device), 1, 0.25);
        VERIFY_NEAR(trial->shareOfReads(client, sig::diskReadBytes, device), 1, 0.25);
        const NodeGists seen = trial->seen(client);
        QCOMPARE(seen.named(sig::pathReadBytes).size(), 1);
        QCOMPARE(seen.named(sig::diskReadBytes).size(), 1);
        const std::span<const Gist> live = seen.named(sig::fabricLivePaths);
        QCOMPARE(live.empty() ? 0 : live[0].least, paths);

        const NodeGists served = trial->seen(server);
        QVERIFY(served.node.isServer);
        VERIFY_NEAR(trial->shareOfReads(server, sig::diskReadBytes, serversDrive.toStdString()), 1, 0.25);
        QVERIFY(served.find(sig::diskQueue, serversDrive.toStdString()) != nullptr);
        QVERIFY(served.find(sig::diskLatency, serversDrive.toStdString()) != nullptr);
        const std::string exported = trial->profile(server).facts["export.nqn.2026-01.test:tcp"];
        VERIFY_CONTAINS(exported, "port tcp 127.0.0.1:4421, port tcp 127.0.0.1:4422, namespace 1 on /dev/nvme1n1");

        // Only the drives that have a temperature are over the plan's limit, and no fabric's lack of one is an alarm.
        QCOMPARE(seen.named(sig::driveTemperature).size(), paths == 0 ? 1 : 0);
        const std::string hot = textsOf(run.at("alerts"), "drive_temperature", "detail");
        VERIFY_CONTAINS(hot, "50 °C");
        QVERIFY2(hot.find("nvme2") == std::string::npos && hot.find("nvme4") == std::string::npos, hot.c_str());
        for (const char* code : {"spare", "drive_warning", "path_lost"}) {
            QCOMPARE(textsOf(run.at("alerts"), code, "detail"), "");
        }
        for (const char* code : {"thermal_throttle", "cache_served", "background_traffic"}) {
            QCOMPARE(textsOf(run.at("caveats"), code, "message"), "");
        }
    }

    void nfsCountersAreTheWorkloadsOwn()
    {
        const std::unique_ptr<Trial> trial = measure("/mnt/nfs");
        const Json run = trial->runs().at(0);
        VERIFY_CONTAINS(run.at("nodes").at(0).at("facts").value("path.transport", ""), "NFS 4.2 over TCP");
        VERIFY_NEAR(trial->shareOfReads(client, sig::pathReadBytes, "/mnt/nfs"), 1, 0.25);
        VERIFY_NEAR(trial->shareOfReads(client, sig::nfsOps, "READ") * blockBytes, 1, 0.25);
        const NodeGists seen = trial->seen(client);
        const Gist* trip = seen.find(sig::nfsRoundTrip, "READ");
        QVERIFY(trip != nullptr);
        // A round trip lies within its read, and no emulated one takes as little as 10 µs.
        VERIFY_BETWEEN(trip->mean, 10'000, run.at("ops").at("read").at("latency_ns").at("max").get<double>());
        QCOMPARE(textsOf(run.at("caveats"), "cache_served", "message"), "");
    }

    void aDrivesWarningOfHeatIsACaveat()
    {
        guest_->warn(0, temperatureWarning);
        const auto cool = qScopeGuard([&] { guest_->warn(0, 0); });
        Trial trial(*guest_, "/dev/nvme0n1", "3s");
        trial.finish();
        const Json run = trial.runs().at(0);
        VERIFY_CONTAINS(textsOf(run.at("caveats"), "thermal_throttle", "message"), "nvme0");
        QVERIFY(!textsOf(run.at("alerts"), "drive_warning", "heading").empty());
    }

    void aThrottledDriveIsASaturatedTarget()
    {
        const std::unique_ptr<Trial> trial = unstarved([&] {
            auto made = std::make_unique<Trial>(*guest_, "/dev/over-tcp", "20min");
            made->goOnFor(7);
            guest_->capIops(1, 20);
            const auto lift = qScopeGuard([&] { guest_->capIops(1, 0); });
            made->goOnFor(9);
            made->interrupt();
            return made;
        });
        const Json found = trial->runs().at(0).at("diagnoses");
        QVERIFY2(textsOf(found, "target_queue", "host").starts_with("server"), found.dump(1).c_str());
        VERIFY_CONTAINS(found.dump(), "The queue of nvme1n1 on server");
        // All of the workload's depth waits at the drive.
        const NodeGists served = trial->seen(server);
        QVERIFY(served.find(sig::diskQueue, "nvme1n1") != nullptr);
        VERIFY_BETWEEN(served.find(sig::diskQueue, "nvme1n1")->most, 24, 64);
    }

    void pathsGoAndReturn()
    {
        const std::unique_ptr<Trial> trial = unstarved([&] {
            auto made = std::make_unique<Trial>(*guest_, "/dev/over-tcp", "20min");
            made->goOnFor(4);
            guest_->shell("lab-fabrics cut 1");
            made->awaitPaths(1, 0);
            guest_->shell("lab-fabrics cut 2");
            made->awaitPaths(2, 0);
            made->goOnFor(3);
            guest_->shell("lab-fabrics mend 1; lab-fabrics mend 2");
            made->awaitPaths(2, 2);
            made->goOnFor(2);
            made->interrupt();
            return made;
        });
        const NodeGists seen = trial->seen(client);
        const Gist* live = seen.find(sig::fabricLivePaths, "nvme-subsys2");
        const Gist* reconnects = seen.find(sig::fabricReconnects, "nvme-subsys2");
        QVERIFY(live != nullptr && reconnects != nullptr);
        QCOMPARE(std::tuple(live->first, live->least, live->last), std::tuple(2.0, 0.0, 2.0));
        // One that falls into a gap is not counted.
        VERIFY_BETWEEN(reconnects->mean * toSeconds(reconnects->covered), trial->wasStarved() ? 0 : 1.4, 2.9);

        const Json run = trial->runs().at(0);
        QCOMPARE(run.at("ops").at("read").at("errors"), 0);
        QVERIFY(!textsOf(run.at("alerts"), "path_lost", "heading").empty());
        const Json& found = run.at("diagnoses");
        QVERIFY2(!textsOf(found, "path_lost", "cause").empty(), found.dump(1).c_str());
        VERIFY_CONTAINS(found.dump(), "and was live again");
    }

    void theGuestEndsWithAnOwnerThatIsKilled()
    {
        const TempDir folder;
        Process owner({binary("feedgauge-guest")}, {.environment = {{"TMPDIR", folder.path()}}});
        const auto emulators = [&] {
            std::vector<pid_t> found = processesInheriting("TMPDIR=" + folder.path().string());
            std::erase_if(found,
                          [](pid_t pid) { return !readFile(fmt::format("/proc/{}/comm", pid)).starts_with("qemu"); });
            return found.size();
        };
        QVERIFY(eventually([&] { return emulators() == 1; }, patience));
        owner.signal(SIGKILL);
        QVERIFY(eventually([&] { return emulators() == 0; }));
    }
};

QTEST_APPLESS_MAIN(GuestTest)
#include "guest_test.moc"
