#include "agents/loaded/gpu/gpu_add_ons.h"
#include "agents/loaded/gpu/placement.h"
#include "core/record/gpu_io.h"
#include "tests/agents/loaded/agent_run.h"
#include "tests/agents/system_fixture.h"
#include "tests/support/checks.h"

#include <dlfcn.h>

using namespace fg;
using namespace fg::test;

namespace {

const SettingTexts smallBlock{{"block_size", "64KiB"}, {"dataset_size", "8MiB"}, {"queue_depth", "4"}, {"files", "2"}};

wire::Workload workload(const std::string& kind, SettingTexts settings)
{
    if (kind == "block") {
        settings.insert(smallBlock.begin(), smallBlock.end());
    }
    if (kind != "checkpoint") {
        settings.insert({{"warmup", "0s"}, {"duration", "30s"}});
    }
    return {kind, settings};
}

/// Two sockets. The first has GPUs 0 and 1 on a switch with drive 0, and GPU 2 and drive 1 on root ports of their own.
/// The second has GPU 3, and a network card below another host bridge.
class GpuServer : public SystemFixture {
public:
    GpuServer()
    {
        const std::string hub = "pci0000:00/0000:00:01.0/0000:01:00.0/";
        for (const auto& [above, node] : {std::pair<std::string, int>{hub + "0000:02:00.0", 0},
                                          {hub + "0000:02:01.0", 0},
                                          {"pci0000:00/0000:00:02.0", 0},
                                          {"pci0000:80/0000:80:01.0", 1}}) {
            const int index = static_cast<int>(gpus_.size());
            gpus_.push_back({.index = index, .name = "H100", .busId = "0000:" + std::to_string(index) + "b:00.0"});
            add(above + "/" + gpus_.back().busId, {{"numa_node", std::to_string(node)}});
            link("bus/pci/devices/" + gpus_.back().busId, above + "/" + gpus_.back().busId);
        }
        add(hub + "0000:02:02.0/0000:05:00.0", {{"numa_node", "0"}});
        addNvmeDrive(hub + "0000:02:02.0/0000:05:00.0", 0, 0);
        add("pci0000:00/0000:00:03.0/0000:06:00.0", {{"numa_node", "0"}});
        addNvmeDrive("pci0000:00/0000:00:03.0/0000:06:00.0", 1, 1);
        add("pci0000:c0/0000:c0:01.0/0000:c1:00.0", {{"numa_node", "1"}});
        addInterface("pci0000:c0/0000:c0:01.0/0000:c1:00.0/net/eth0");
    }

    /// "GPUS: DISTANCE: REASON", for two workers of two buffers.
    [[nodiscard]] std::string place(const Mount& mount, const std::string& setting = "nearest") const
    {
        const auto route = [](const std::string&, const std::string&) { return std::string("eth0"); };
        const GpuPlacement placement(WorkloadSettings("block", {{"engine", "cuda"}, {"buffer_gpus", setting}}), gpus_,
                                     mount, {root(), route});
        Facts facts = placement.facts(
            {placement.gpuOf(0, 2, 0), placement.gpuOf(0, 2, 1), placement.gpuOf(1, 2, 0), placement.gpuOf(1, 2, 1)});
        return facts[fact::bufferGpus] + ": " + facts[fact::bufferDistance] + ": " + facts[fact::bufferReason];
    }

private:
    std::vector<cuda::Gpu> gpus_;
};

} // namespace

class GpuEnginesTest : public QObject {
    Q_OBJECT

    void steer(const std::string& name, const std::string& value)
    {
        steered_.push_back("FEEDGAUGE_STAND_IN_" + name);
        setenv(steered_.back().c_str(), value.c_str(), 1);
    }
    [[nodiscard]] AgentRun run(const std::string& kind, const SettingTexts& settings, std::uint64_t enough = 40) const
    {
        return runOnAgent(candidate_.path(), workload(kind, settings), enough);
    }
    [[nodiscard]] std::string check(const SettingTexts& settings) const
    {
        return checkOnAgent(candidate_.path(), workload("block", settings));
    }
    static void bothEngines()
    {
        QTest::addColumn<QString>("engine");
        QTest::newRow("cuda") << "cuda";
        QTest::newRow("cufile") << "cufile";
    }
    static std::string engine() { return QTest::currentDataTag(); }

    lab::TempDir candidate_;
    std::vector<std::string> steered_;

private slots:
    void initTestCase()
    {
        VERIFY_CONTAINS(check({{"engine", "cufile"}}), "this node lacks feedgauge-agent-dynamic");
        const std::filesystem::path folder = lab::binary("feedgauge").parent_path() / "../tests/stand_ins";
        for (const char* file : {"libcuda/libcuda.so.1", "libcufile/libcufile.so.0"}) {
            QVERIFY2(dlopen((folder / file).c_str(), RTLD_NOW) != nullptr, file);
        }
        unsetenv("CUFILE_LOGFILE_PATH");
        addGpus();
        QCOMPARE(check({{"engine", "cufile"}, {"require_direct", "true"}}), "");
        QVERIFY(!std::filesystem::exists("cufile.log"));
    }

    void cleanup()
    {
        for (; !steered_.empty(); steered_.pop_back()) {
            unsetenv(steered_.back().c_str());
        }
        unsetenv("FEEDGAUGE_PROBE_ROOT");
    }

    void buffersGoToTheGpusNearestTheStorage()
    {
        const GpuServer server;
        QCOMPARE(server.place({.device = "259:0"}), "0-1: same PCIe switch: nearest to nvme0");
        QCOMPARE(server.place({.device = "259:1"}), "0-2: same host bridge: nearest to nvme1");
        QCOMPARE(server.place({.type = "nfs4", .options = "addr=10.0.0.1"}), "3: same NUMA node: nearest to eth0");
        QCOMPARE(server.place({.type = "fuse"}), "0-3: : no device or network card is known for fuse");
        QCOMPARE(server.place({.device = "259:0"}, "3"), "3: other NUMA node: the plan lists them");
        QCOMPARE(server.place({.device = "259:0"}, "all"), "0-3: other NUMA node: the plan says all");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = server.place({}, "2-4"); }), "lacks GPU 4: CUDA shows 4 GPUs");
    }

    void readsAndWritesPassThroughGpuMemory_data() { bothEngines(); }
    void readsAndWritesPassThroughGpuMemory()
    {
        const SettingTexts settings{{"engine", engine()}, {"read_percent", "50"}, {"buffer_gpus", "all"}};
        QCOMPARE(check(settings), "");
        AgentRun mixed = run("block", settings, 200);
        QCOMPARE(mixed.failure, "");
        QVERIFY(mixed.tally("read").count > 0 && mixed.tally("write").count > 0);
        QVERIFY(mixed.counter(gpuSamplesCounter) > 0 && mixed.counter(readBackCounter) > 0);
        QCOMPARE(mixed.facts[fact::bufferGpuAddresses], "0000:0b:00.0, 0000:1b:00.0");
        QCOMPARE(mixed.facts[fact::cudaVersion], "12.4");
        QCOMPARE(mixed.facts[fact::cufileVersion], engine() == "cufile" ? "1.17" : "");
        QCOMPARE(directProofOf(mixed.total), engine() == "cufile" ? DirectProof::Proven : DirectProof::Unproven);
        QVERIFY(engine() == "cuda" || !mixed.facts.contains(fact::ceilingIops));
        QVERIFY(Run{.nodes = {{.facts = mixed.facts}}}.simulated());
    }

    void kindsThatOpenTheirOwnFilesRun_data() { bothEngines(); }
    void kindsThatOpenTheirOwnFilesRun()
    {
        const std::vector<wire::Workload> kinds{
            {"checkpoint", {{"size", "4MiB"}, {"ranks", "2"}, {"request_size", "256KiB"}}},
            {"checkpoint", {{"size", "4MiB"}, {"ranks", "2"}, {"layout", "shared"}, {"workers", "2"}}},
            {"checkpoint", {{"size", "4MiB"}, {"ranks", "2"}, {"mode", "restore"}}},
            {"training", {{"gpus", "2"}, {"sample_size", "100kB"}, {"dataset_size", "8MiB"}}},
            {"training", {{"gpus", "2"}, {"sample_size", "100kB"}, {"dataset_size", "8MiB"}, {"real_gpus", "true"}}},
            {"kvcache", {{"bytes_per_token", "4KiB"}, {"min_tokens", "16"}, {"max_tokens", "64"}, {"users", "32"}}},
            {"vector", {{"vectors", "1000"}, {"dimensions", "128"}}},
        };
        for (auto [kind, settings] : kinds) {
            settings["engine"] = engine();
            const AgentRun ran = run(kind, settings);
            QCOMPARE(kind + ran.failure, kind);
            QVERIFY2(ran.transfers() > 0, kind.c_str());
            QVERIFY(kind != "checkpoint" || ran.tally("read").bytes + ran.tally("write").bytes == 4 * mib);
        }
    }

    void readsThatNeverReachTheGpuAreCaught_data() { bothEngines(); }
    void readsThatNeverReachTheGpuAreCaught()
    {
        steer(engine() == "cuda" ? "LOSE" : "CUFILE_LOSE", "1");
        const std::string failure = run("block", {{"engine", engine()}}).failure;
        VERIFY_CONTAINS(failure, "cannot trust");
        VERIFY_CONTAINS(failure, "returned zeroes");
    }

    void whatIsWrittenComesFromTheGpu_data() { bothEngines(); }
    void whatIsWrittenComesFromTheGpu()
    {
        const lab::TempDir spoilt;
        steer("LOSE", "1");
        const wire::Workload writes = workload("block", {{"engine", engine()}, {"read_percent", "0"}});
        VERIFY_CONTAINS(runOnAgent(spoilt.path(), writes, 10).failure, "returned zeroes");
    }

    void latencyHasTheEnginesCopyAndNotOurs()
    {
        steer("COPY_US", "150000");
        const auto quick = [&](const char* engine, const std::string& operation, std::uint64_t of) {
            const char* percent = operation == "read" ? "100" : "0";
            const AgentRun ran =
                run("block", {{"engine", engine}, {"read_percent", percent}, {"queue_depth", "1"}}, of);
            // Not the very quickest, which is one that the end of the run cut short.
            return ran.tally(operation).latency.percentile(30).value();
        };
        QVERIFY(quick("cuda", "read", 4) >= 149ms);
        QVERIFY(quick("cuda", "write", 4) >= 149ms);
        QVERIFY(quick("cufile", "write", 8) < 149ms);
    }

    void cufileKeepsTheDepth()
    {
        steer("CUFILE_US", "100000");
        const AgentRun ran = run("block", {{"engine", "cufile"}, {"queue_depth", "16"}}, 80);
        VERIFY_BETWEEN(toSeconds(Duration(ran.counter(flightCounter))) / toSeconds(ran.total.length), 3, 16.1);
    }

    void aFallbackIsCountedAndFailsOnlyWhatDemandsProof()
    {
        steer("DIRECT_CALLS", "0");
        const AgentRun ran = run("block", {{"engine", "cufile"}});
        QCOMPARE(ran.failure, "");
        QCOMPARE(directProofOf(ran.total), DirectProof::FellBack);
        const SettingTexts demanding{{"engine", "cufile"}, {"require_direct", "true"}};
        VERIFY_CONTAINS(check(demanding), "fell back to copying through host memory, for 1 of 1 transfers");
        const AgentRun failed = run("block", demanding, UINT64_MAX);
        VERIFY_CONTAINS(failed.failure, "require_direct: cuFile fell back");
        QVERIFY(failed.total.length < 20s);
    }

    void writesThatFallBackDoNotRefuseReads()
    {
        steer("DIRECT_WRITES", "0");
        QCOMPARE(check({{"engine", "cufile"}, {"require_direct", "true"}}), "");
        VERIFY_CONTAINS(check({{"engine", "cufile"}, {"require_direct", "true"}, {"read_percent", "70"}}), "1 of 2");
    }

    void withoutStatisticsOnlyNvidiaFsProves()
    {
        const SystemFixture system;
        const SettingTexts demanding{{"engine", "cufile"}, {"require_direct", "true"}, {"block_size", "1MiB"}};
        setenv("FEEDGAUGE_PROBE_ROOT", system.root().c_str(), 1);
        steer("STATISTICS", "0");
        VERIFY_CONTAINS(check(demanding), "nothing on this node can prove the direct path");
        AgentRun blind = run("block", {{"engine", "cufile"}});
        QCOMPARE(blind.facts[fact::cufileWitness], "nothing");
        QCOMPARE(directProofOf(blind.total), DirectProof::Unproven);

        system.write("/proc/driver/nvidia-fs/stats", "Reads\t: n=0 ok=0 err=0 readMiB=0\nWrites\t: n=0 writeMiB=0\n");
        VERIFY_CONTAINS(run("block", demanding).failure, "unproven, since nvidia-fs counted 0");
        steer("NVIDIA_FS", system.root() + "/proc/driver/nvidia-fs/stats");
        QCOMPARE(check(demanding), "");
        AgentRun proven = run("block", demanding, 100);
        QCOMPARE(proven.failure, "");
        QCOMPARE(proven.facts[fact::cufileWitness], "nvidia-fs");
        QCOMPARE(directProofOf(proven.total), DirectProof::Proven);

        // In the sum, so few writes would hide behind the reads.
        SettingTexts mostlyReads = demanding;
        mostlyReads["read_percent"] = "95";
        steer("DIRECT_WRITES", "0");
        VERIFY_CONTAINS(run("block", mostlyReads, 400).failure, "; of writes, 0");
    }

    void onlyCountsThatMatchTheRunProve()
    {
        using enum DirectProof;
        const auto proof = [](std::string_view witness, std::uint64_t count, std::uint64_t bytes = 100 * mib) {
            Interval node{.counters = {{"cufile.calls", 100}, {"cufile.bytes", bytes}}};
            node.counters.emplace(witness, count);
            return directProofOf(node);
        };
        QCOMPARE(proof(cufileDirectCounter, 400), Proven);
        QCOMPARE(proof(cufileDirectCounter, 89), Unproven);
        QCOMPARE(proof(cufilePosixCounter, 1), FellBack);
        QCOMPARE(proof(cufileNvidiaFsCounter, 91 * mib), Proven);
        QCOMPARE(proof(cufileNvidiaFsCounter, 89 * mib), Unproven);
        QCOMPARE(proof(cufileNvidiaFsCounter, 112 * mib), Unproven);
        QCOMPARE(proof(cufileNvidiaFsCounter, 15 * mib, 15 * mib), Unproven);
        QCOMPARE(directProofOf({}), Unproven);

        const auto withWrites = [](std::uint64_t written, std::uint64_t seen, std::uint64_t seenWritten) {
            return directProofOf({.counters = {{"cufile.bytes", 1000 * mib},
                                               {"cufile.written_bytes", written * mib},
                                               {"cufile.nvidia_fs_bytes", seen * mib},
                                               {"cufile.nvidia_fs_written_bytes", seenWritten * mib}}});
        };
        QCOMPARE(withWrites(50, 999, 49), Proven);
        QCOMPARE(withWrites(50, 950, 0), Unproven);
        QCOMPARE(withWrites(950, 950, 950), Unproven);
        // Another stream's reads.
        QCOMPARE(withWrites(1000, 1000, 0), Unproven);
    }

    void failuresNameTheirCause_data()
    {
        QTest::addColumn<QString>("engine");
        QTest::addColumn<QString>("said");
        QTest::newRow("cuFileRead:9:5") << "cufile" << "Input/output error";
        QTest::newRow("cuFileRead:9:5010") << "cufile" << "with cuFile: nvidia-fs reported an error";
        QTest::newRow("cuFileHandleRegister:1:5008") << "cufile" << "this file system has no direct path";
        QTest::newRow("cuFileHandleRegister:0:5027") << "cufile" << "5027). Its log says: udev property not found. Run";
        QTest::newRow("cuMemcpyDtoHAsync:0:700") << "cuda" << "cannot copy from the GPU";
        QTest::newRow("cuMemAlloc:1:2") << "cuda" << "out of memory (CUDA error 2). Lower the depth";
        QTest::newRow("cuMemHostRegister:0:1") << "cuda" << "cannot pin";
    }
    void failuresNameTheirCause()
    {
        QFETCH(QString, engine);
        QFETCH(QString, said);
        steer("FAIL", QTest::currentDataTag());
        VERIFY_CONTAINS(run("block", {{"engine", engine.toStdString()}}).failure, said);
    }

    void buffersThatCannotBeRegisteredStillWork()
    {
        steer("FAIL", "cuFileBufRegister:2:5016");
        AgentRun ran = run("block", {{"engine", "cufile"}});
        QCOMPARE(ran.failure, "");
        VERIFY_CONTAINS(ran.facts[fact::engineDetail], "unregistered buffers");
    }

    /// This comes after all the runs, which must have given back every byte.
    void theCheckWeighsBuffersAgainstFreeMemory()
    {
        steer("GPU_BYTES", std::to_string(4 * (mib + (64 * kib))));
        SettingTexts settings{{"engine", "cuda"}, {"block_size", "1MiB"}, {"queue_depth", "8"}, {"buffer_gpus", "all"}};
        QCOMPARE(check(settings), "");
        settings["buffer_gpus"] = "1";
        VERIFY_CONTAINS(check(settings), "cannot put the buffers on GPU 1");
    }

    void settingsThatMakeNoSenseAreRefused()
    {
        const auto refusal = [](const char* kind, const SettingTexts& settings) {
            return errorOf<SettingError>([&] { std::ignore = WorkloadSettings(kind, settings); });
        };
        VERIFY_CONTAINS(refusal("metadata", {{"engine", "cuda"}}), "no data that is meant for a GPU");
        VERIFY_CONTAINS(refusal("block", {{"engine", "cufile"}, {"cache", "cold"}}), "only with O_DIRECT");
        VERIFY_CONTAINS(refusal("block", {{"buffer_gpus", "0"}}), "no effect without engine");
        VERIFY_CONTAINS(refusal("block", {{"engine", "cuda"}, {"buffer_gpus", "3-1"}}), "not a list of GPUs");
        VERIFY_CONTAINS(refusal("checkpoint", {{"engine", "cuda"}, {"local_first", "true"}}), "local_first:");
        VERIFY_CONTAINS(refusal("training", {{"engine", "cuda"}, {"real_gpus", "true"}, {"buffer_gpus", "all"}}),
                        "each GPU reads its own");
    }
};

QTEST_GUILESS_MAIN(GpuEnginesTest)
#include "gpu_engines_test.moc"
