#include "agents/loaded/nvml/nvml_abi.h"
#include "agents/loaded/nvml/nvml_add_ons.h"
#include "agents/telemetry/probe_table.h"
#include "core/measure/error.h"
#include "core/record/signals/gpus.h"
#include "tests/lab/files.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"

#include <dlfcn.h>

#include <thread>

using namespace fg;

namespace {

/// The probe `gpus` of the dynamic agent, on the stand-in's node.
struct Watcher {
    explicit Watcher(const char* words)
    {
        qputenv("FEEDGAUGE_NVML_STAND_IN", words);
        probe = std::ranges::find(probeTable(), "gpus", &ProbeRow::name)->open({});
        probe->describe(facts);
        read(0ms);
    }

    void read(Duration after = 120ms)
    {
        std::this_thread::sleep_for(after);
        probe->read(gauges);
        beat = gauges.take(monotonicNow(), 0s);
    }
    /// -1 for a gap.
    [[nodiscard]] double value(const char* name, const std::string& gpu) const
    {
        const auto found = std::ranges::find(beat.values, Signal{name, gpu}, &std::pair<Signal, double>::first);
        return found == beat.values.end() ? -1 : found->second;
    }
    [[nodiscard]] std::string lack(const char* part) const
    {
        return gauges.lacking().contains(part) ? gauges.lacking().at(part) : "";
    }

    std::unique_ptr<Probe> probe;
    Facts facts;
    Gauges gauges;
    Beat beat;
};

std::string refusalOf(const char* words)
{
    try {
        const Watcher watcher(words);
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

} // namespace

class NvmlTest : public QObject {
    Q_OBJECT

    lab::TempDir programs_;
    void* standIn_ = nullptr;

private slots:
    void initTestCase()
    {
        // Once it is loaded, its name finds it, also on a machine that has the real one.
        const auto folder = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
        standIn_ = dlopen((folder / "stand_ins/libnvidia-ml/libnvidia-ml.so.1").c_str(), RTLD_NOW);
        QVERIFY2(standIn_ != nullptr, dlerror());
        std::filesystem::create_symlink("/usr/bin/sleep", programs_ / "sleep");
        qputenv("PATH", programs_.path().c_str());
        addNvml();
    }

    // First, as NVML stays started once it has.
    void withoutADriverItTakesNvidiaSmiOrNamesBoth()
    {
        const std::string refusal = refusalOf("no-driver");
        VERIFY_CONTAINS(refusal, "Driver Not Loaded");
        VERIFY_CONTAINS(refusal, "no nvidia-smi");

        lab::writeScript(programs_ / "nvidia-smi",
                         "echo 'index, driver_version, power.draw [W]'; echo '0, 535.1, 70.5 W'; exec sleep 20");
        const Watcher watcher("no-driver");
        std::filesystem::remove(programs_ / "nvidia-smi");
        QCOMPARE(watcher.facts, (Facts{{"gpu.driver", "535.1"}}));
        VERIFY_CONTAINS(watcher.lack("nvml"), "Driver Not Loaded");
    }

    void aHopperGivesEverySignalInOurUnits()
    {
        Watcher watcher("hot");
        QCOMPARE(watcher.facts, (Facts{{"gpu.driver", "999.1 (stand-in)"},
                                       {"gpu.nvml", "13.999.1 (stand-in)"},
                                       {"simulated.gpu", "NVML"}}));
        // One sample makes no mean.
        QCOMPARE(watcher.value(sig::gpuActivePercent, "gpu0"), -1.0);
        for (int reading = 0; reading < 2; ++reading) {
            watcher.read();
            QCOMPARE(watcher.value(sig::gpuUtilisationPercent, "gpu0"), 100.0);
            QCOMPARE(watcher.value(sig::gpuActivePercent, "gpu0"), 40.0);
            QCOMPARE(watcher.value(sig::gpuActivePercent, "gpu1"), 41.0);
            QCOMPARE(watcher.value(sig::gpuTensorPercent, "gpu0"), 25.0);
            QCOMPARE(watcher.value(sig::gpuMemoryActivePercent, "gpu0"), 12.5);
            QCOMPARE(watcher.value(sig::gpuPcieReceivedBytes, "gpu0"), 3145728000.0);
            QCOMPARE(watcher.value(sig::gpuPcieSentBytes, "gpu0"), 31457280.0);
            QCOMPARE(watcher.value(sig::gpuMemoryBytes, "gpu0"), 5368709120.0);
            QCOMPARE(watcher.value(sig::gpuPower, "gpu0"), 312.5);
            QCOMPARE(watcher.value(sig::gpuTemperature, "gpu1"), 91.0);
            QCOMPARE(watcher.value(sig::gpuThrottledPercent, "gpu0"), 0.0);
            QCOMPARE(watcher.value(sig::gpuThrottledPercent, "gpu1"), 100.0);
        }
        // The stand-in refuses samples within 100 ms of each other, as the last reading of a run can be.
        watcher.read(0ms);
        QVERIFY(watcher.gauges.lacking().empty());
    }

    void withoutGpmTheGpusTakeTurnsAtSamplesOfTraffic()
    {
        Watcher watcher("ampere eight-gpus");
        std::map<int, int> turns;
        for (int reading = 0; reading < 4; ++reading) {
            watcher.read(0ms);
            for (int gpu = 0; gpu < 8; ++gpu) {
                const std::string name = "gpu" + std::to_string(gpu);
                turns[gpu] += watcher.value(sig::gpuPcieReceivedBytes, name) == 2097152 ? 1 : 0;
                QCOMPARE(watcher.value(sig::gpuActivePercent, name), -1.0);
                QCOMPARE(watcher.value(sig::gpuPower, name), 312.5);
            }
        }
        QVERIFY(std::ranges::all_of(turns, [](const auto& each) { return each.second == 1; }));
        VERIFY_CONTAINS(watcher.lack("activity"), "only on Hopper and later");
    }

    void whatAGpuDoesNotGiveIsAGapWithAReason_data()
    {
        QTest::addColumn<QByteArray>("signal");
        QTest::addColumn<QByteArray>("part");
        QTest::addColumn<QByteArray>("reason");
        const auto add = [](const char* words, const char* signal, const char* part, const char* reason) {
            QTest::newRow(words) << QByteArray(signal) << QByteArray(part) << QByteArray(reason);
        };
        add("mig", sig::gpuUtilisationPercent, "utilisation", "gpu1: Not Supported. Under MIG");
        add("lost", sig::gpuPower, "power", "gpu1: GPU is lost");
        add("closed", sig::gpuTemperature, "some", "gpu1: Insufficient Permissions");
        add("no-tensor", sig::gpuTensorPercent, "activity", "Not Supported");
        add("gpm-denied", sig::gpuActivePercent, "activity", "Insufficient Permissions");
    }

    void whatAGpuDoesNotGiveIsAGapWithAReason()
    {
        QFETCH(QByteArray, signal);
        QFETCH(QByteArray, part);
        QFETCH(QByteArray, reason);
        Watcher watcher(QTest::currentDataTag());
        watcher.read();
        QCOMPARE(watcher.value(signal.constData(), "gpu1"), -1.0);
        VERIFY_CONTAINS(watcher.lack(part.constData()), reason.toStdString());
        QCOMPARE(watcher.value(sig::gpuPower, "gpu0"), 312.5);
        QVERIFY(watcher.value(sig::gpuPcieSentBytes, "gpu0") > 0);
    }

    void aGpuThatFallsOffTheBusInMidRunLeavesGaps()
    {
        Watcher watcher("");
        qputenv("FEEDGAUGE_NVML_STAND_IN", "lost");
        watcher.read();
        QVERIFY(
            std::ranges::none_of(watcher.beat.values, [](const auto& each) { return each.first.subject == "gpu1"; }));
        QCOMPARE(watcher.value(sig::gpuActivePercent, "gpu0"), 40.0);
    }

    void aNodeWithoutGpusSaysSo() { VERIFY_CONTAINS(refusalOf("no-gpus"), "lacks a GPU"); }

    void everySampleIsFreed()
    {
        auto* live = reinterpret_cast<int (*)()>(dlsym(standIn_, "standInLiveSamples"));
        {
            const Watcher watcher("");
            QCOMPARE(live(), 4);
        }
        QCOMPARE(live(), 0);
    }

    void nvidiasOwnStubExportsEverySymbolThatWeBind()
    {
        const auto stub = lab::binary("feedgauge-agent").parent_path().parent_path() /
                          "tools/nvidia/targets/x86_64-linux/lib/stubs/libnvidia-ml.so";
        void* library = dlopen(stub.c_str(), RTLD_LAZY | RTLD_LOCAL);
        REQUIRE_LAB(library != nullptr ? "" : "NVIDIA's stub of NVML is not here, or is for another machine.");
#define VERIFY_EXPORTED(member, symbol) QVERIFY2(dlsym(library, #symbol) != nullptr, #symbol);
        FG_NVML_REQUIRED(VERIFY_EXPORTED)
        FG_NVML_OPTIONAL(VERIFY_EXPORTED)
    }
};

QTEST_APPLESS_MAIN(NvmlTest)
#include "nvml_test.moc"
