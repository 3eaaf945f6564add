#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/gds_text.h"
#include "agents/telemetry/probes/nvidia_smi_text.h"
#include "core/measure/text.h"
#include "core/record/signals/gpus.h"
#include "tests/lab/files.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"

#include <fmt/core.h>

#include <csignal>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

constexpr std::array<std::string_view, 1> nvme{"NVMe"};

/// A node that has only the files and programs that a test gives it.
struct MadeUpNode {
    MadeUpNode()
    {
        fs::create_directory(root / "bin");
        for (const char* tool : {"sleep", "stdbuf"}) {
            fs::create_symlink(fs::path("/usr/bin") / tool, root / "bin" / tool);
        }
        qputenv("PATH", (root / "bin").c_str());
    }
    MadeUpNode(const MadeUpNode&) = delete;
    MadeUpNode& operator=(const MadeUpNode&) = delete;
    ~MadeUpNode() { qputenv("PATH", formerPath); }

    void write(const std::string& name, const std::string& text) const { lab::writeFile(root / name, text); }
    void program(const std::string& name, const std::string& script) const
    {
        lab::writeScript(root / "bin" / name, "cd '" + root.path().string() + "'\n" + script);
    }
    void count(int readMib) const
    {
        write("proc/driver/nvidia-fs/stats",
              fmt::format("NVFS Driver(version: 2.20.5)\nReads\t\t: n=9 ok=9 err=0 readMiB={} io_state_err=7\n"
                          "Reads\t\t: Bandwidth(MiB/s)=5 Avg-Latency(usec)=9\nWrites\t\t: n=0 ok=0 err=0 writeMiB=0\n",
                          readMib));
    }
    [[nodiscard]] ProbeScene scene(const std::string& path = "/data/a") const
    {
        return {.root = root.path(), .path = path};
    }

    lab::TempDir root;
    QByteArray formerPath = qgetenv("PATH");
};

struct Reader {
    std::unique_ptr<Probe> probe;
    Gauges gauges;
    Duration clock{};
    Beat beat;

    void read()
    {
        probe->read(gauges);
        beat = gauges.take(clock += 1s, 0s);
    }
    /// -1 for a gap.
    [[nodiscard]] double value(const char* name, const char* subject = "") const
    {
        const auto found = std::ranges::find(beat.values, Signal{name, subject}, &std::pair<Signal, double>::first);
        return found == beat.values.end() ? -1 : found->second;
    }
};

template <class Number>
std::string spelt(const std::optional<Number>& number)
{
    return number ? fmt::format("{}", *number) : "absent";
}

std::vector<GpuRow> gpusIn(const std::string& text)
{
    std::vector<GpuRow> gpus;
    const std::vector<std::string_view> lines = split(text, '\n');
    for (const std::string_view line : lines) {
        if (const std::optional<GpuRow> row = parseGpuRow(lines.front(), line)) {
            gpus.push_back(*row);
        }
    }
    return gpus;
}

/// In the names of EXPECTED.tsv.
Facts readingOf(std::string_view name, const std::string& text)
{
    if (name.ends_with(".csv")) {
        const std::vector<GpuRow> gpus = gpusIn(text);
        return {{"gpus", std::to_string(gpus.size())},
                {"gpu0.name", gpus.at(0).name},
                {"gpu0.util_percent", spelt(gpus.at(0).utilisationPercent)},
                {"gpu0.memory_used", spelt(gpus.at(0).memoryMib)}};
    }
    if (name.starts_with("nvidia-fs/stats")) {
        const NvidiaFsStats stats = parseNvidiaFsStats(text);
        return {{"driver_version", stats.driverVersion},
                {"io_stats", stats.readMib ? "Enabled" : "Disabled"},
                {"read_mib", spelt(stats.readMib)}};
    }
    const GdsCheck check(text);
    const std::string compat = check.value("properties.use_compat_mode");
    return {{"gds_version", check.value("GDS release version")},
            {"nvme", check.value("NVMe")},
            {"nfs", check.value("NFS")},
            {"use_compat_mode", compat.empty() ? "absent" : compat}};
}

} // namespace

class GpusTest : public QObject {
    Q_OBJECT

private slots:
    void publicSamplesAreReadAsExpected()
    {
        const std::string expected = test::sampleText("EXPECTED.tsv");
        if (expected.empty()) {
            QSKIP("There are no sample files. Set FEEDGAUGE_SAMPLES to their folder.");
        }
        int compared = 0;
        for (const std::string_view line : split(expected, '\n')) {
            if (!line.starts_with("nvidia-fs/") && !line.starts_with("counters/nvidia-smi")) {
                continue;
            }
            const std::vector<std::string_view> cells = split(line, '\t');
            const Facts read = readingOf(cells[0], test::sampleText(std::string(cells[0])));
            if (const auto found = read.find(cells[1]); found != read.end()) {
                QVERIFY2(found->second == cells[2], (std::string(line) + " is " + found->second).c_str());
                ++compared;
            }
        }
        QVERIFY(compared >= 49);
        const GpuRow loaded = gpusIn(test::sampleText("counters/nvidia-smi-h200-load.csv")).at(0);
        VERIFY_NEAR(loaded.watts.value_or(0), 627.4, 1e-6);
        QVERIFY(loaded.slowedByHeat == false && loaded.temperature == 52);
    }

    void gdscheckTellsSupportAndBypassInAllItsForms()
    {
        const auto said = [](const char* text) {
            const GdsCheck check(text);
            return spelt(check.supports(nvme)) + ' ' + spelt(check.mayBypass(nvme));
        };
        QCOMPARE(said(" NVMe   : Supported\n NVMeOF : Unsupported\n"), "true false");
        QCOMPARE(said(" NVMe   : Unsupported\r\n"), "false false");
        QCOMPARE(said(" NVMe P2PDMA : Supported\n NVMe : Unsupported\n"), "true true");
        QCOMPARE(said(" NVMe P2PDMA : Unsupported\n NVMe : Supported\n properties.use_pci_p2pdma : true\n"),
                 "true false");
        QCOMPARE(said(" NVMe : Supported\n properties.use_pci_p2pdma : true\n"), "true true");
        QCOMPARE(said(" NVMe : nvfs, compat\n"), "true false");
        QCOMPARE(said(" NVMe : p2pdma, nvfs, compat\n"), "true true");
        QCOMPARE(said(" NVMe : compat\n"), "false false");
        QCOMPARE(said("cuInit failed\n"), "absent absent");
        QVERIFY(!GdsCheck("NVMe : Supported\nSCSI : Unsupported").supports(gdsKindsOf("xfs")).has_value());
        QVERIFY(GdsCheck("WekaFS : Supported").mayBypass(gdsKindsOf("wekafs")) == true);
    }

    void gdsCountsBytesAndAsksGdscheckOnce()
    {
        const MadeUpNode node;
        node.program("gdscheck", "echo \"$*\" >> asked\nprintf ' GDS release version: 1.9.0\\n NVMe : Supported\\n"
                                 " NVMeOF : Unsupported\\n NFS : Unsupported\\n'");
        node.write("proc/self/mountinfo",
                   "1 0 259:1 / / rw - ext4 /dev/nvme0n1 rw\n2 1 0:40 / /data rw - nfs4 s:/x rw\n");
        node.write("sys/dev/block/259:1/device/transport", "pcie\n");
        node.count(100);
        Reader onNfs{openGdsProbe(node.scene())};
        Facts facts;
        onNfs.probe->describe(facts);
        QCOMPARE(facts, (Facts{{"gds.driver", "2.20.5"}, {"gds.release", "1.9.0"}}));
        onNfs.read();
        node.count(164);
        onNfs.read();
        QCOMPARE(onNfs.value(sig::gdsReadBytes), 64.0 * mib);
        QCOMPARE(onNfs.value(sig::gdsErrors), 0.0);
        QCOMPARE(onNfs.value(sig::gdsSupported), 0.0);
        node.count(3);
        onNfs.read();
        QCOMPARE(onNfs.value(sig::gdsReadBytes), -1.0);

        Reader onNvme{openGdsProbe(node.scene("/database"))};
        onNvme.read();
        QCOMPARE(onNvme.value(sig::gdsSupported), 1.0);
        QCOMPARE(onNvme.value(sig::gdsBypass), 0.0);
        QCOMPARE(lab::readFile(node.root / "asked"), "-p\n");
    }

    void aGdscheckThatWasCutOffProvesNothing()
    {
        const MadeUpNode node;
        node.program("gdscheck", "echo ' NFS : Unsupported'; while :; do printf '%999s\\n' more; done");
        node.write("proc/self/mountinfo", "2 1 0:40 / /data rw - nfs4 s:/x rw\n");
        Reader reader{openGdsProbe(node.scene())};
        reader.read();
        QCOMPARE(reader.value(sig::gdsSupported), -1.0);
        QCOMPARE(reader.value(sig::gdsBypass), -1.0);
    }

    void gdsSaysWhatItLacks()
    {
        const MadeUpNode node;
        VERIFY_CONTAINS(errorOf([&] { openGdsProbe(node.scene()); }), "not installed");
        node.write("proc/driver/nvidia-fs/stats", "IO stats: Disabled, peer IO stats: Enabled\n"
                                                  "Reads   : err=0 io_state_err=0\nWrites  : err=0 io_state_err=0\n");
        Reader reader{openGdsProbe(node.scene())};
        reader.read();
        reader.read();
        QCOMPARE(reader.value(sig::gdsReadBytes), -1.0);
        QCOMPARE(reader.value(sig::gdsBypass), -1.0);
        VERIFY_CONTAINS(reader.gauges.lacking().at("bytes"), "rw_stats_enabled");
        VERIFY_CONTAINS(reader.gauges.lacking().at("gdscheck"), "gds-tools");
    }

    void oneNvidiaSmiServesAllBeatsWithTheFieldsThatItKnowsAndEndsWithTheProbe()
    {
        const MadeUpNode node;
        node.program("nvidia-smi",
                     "echo \"$*\" >> asked\n"
                     "for field in clocks_event_reasons.hw_thermal_slowdown power.draw; do case \"$*\" in\n"
                     "*$field*) echo \"Field \\\"$field\\\" is not a valid field to query.\"; echo; exit 2;;\n"
                     "esac; done\nprintf $$ > pid\n"
                     "echo 'index, utilization.gpu [%], clocks_throttle_reasons.sw_thermal_slowdown'\n"
                     "while :; do printf '0, 97 %%, Active\\n1, [N/A], Not Active\\n'; sleep 0.1; done");
        Reader reader{openNvidiaSmiProbe(node.scene())};
        reader.read();
        reader.read();
        QCOMPARE(reader.value(sig::gpuUtilisationPercent, "gpu0"), 97.0);
        QCOMPARE(reader.value(sig::gpuThrottledPercent, "gpu0"), 100.0);
        QCOMPARE(reader.value(sig::gpuUtilisationPercent, "gpu1"), -1.0);
        QCOMPARE(reader.value(sig::gpuThrottledPercent, "gpu1"), 0.0);
        VERIFY_CONTAINS(reader.gauges.lacking().at("utilisation"), "MIG");
        const std::string asked = lab::readFile(node.root / "asked");
        QCOMPARE(std::ranges::count(asked, '\n'), 3);
        QVERIFY(asked.ends_with("clocks_throttle_reasons.sw_thermal_slowdown -lms 1000\n"));

        const pid_t process = std::stoi(lab::readFile(node.root / "pid"));
        QCOMPARE(kill(process, 0), 0);
        reader.probe.reset();
        QCOMPARE(kill(process, 0), -1);
    }

    void anNvidiaSmiThatFailsIsQuoted()
    {
        const MadeUpNode node;
        VERIFY_CONTAINS(errorOf([&] { openNvidiaSmiProbe(node.scene()); }), "no nvidia-smi");
        node.program("nvidia-smi", "echo 'No devices were found'; exit 6");
        VERIFY_CONTAINS(errorOf([&] { openNvidiaSmiProbe(node.scene()); }), "No devices were found");
    }

    void figuresAreReadBackWhateverSurroundsThem()
    {
        QVERIFY(holds([](std::uint64_t moved, std::uint16_t hundredths, bool units, const std::string& noise) {
            RC_ASSERT(parseNvidiaFsStats(noise + fmt::format("\nReads : n=1 err=0 readMiB={}\n", moved)).readMib ==
                      moved);
            const auto row =
                parseGpuRow("index, power.draw [W]", fmt::format("3, {:.2f}{}", hundredths / 100.0, units ? " W" : ""));
            RC_ASSERT(row.has_value() && row->index == 3U && std::abs((*row->watts * 100) - hundredths) < 1e-6);
            RC_ASSERT(parseGpuRow("index, name", noise).value_or(GpuRow{}).index < 64U);
            RC_ASSERT(GdsCheck(noise + "\n NVMe : compat\n NVMe P2PDMA : Unsupported").supports(nvme) == false);
        }));
    }
};

QTEST_GUILESS_MAIN(GpusTest)
#include "gpus_test.moc"
