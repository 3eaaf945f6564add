#include "agents/telemetry/privileged.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/nvme_history.h"
#include "core/record/signals/drives.h"
#include "tests/agents/nvme_pages.h"
#include "tests/agents/probe_readings.h"
#include "tests/agents/system_fixture.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"

#include <fmt/core.h>
#include <linux/nvme_ioctl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>
#include <cstring>

using namespace fg;
using namespace fg::test;

namespace {

constexpr double gap = ProbeReadings::gap;

/// Answers libnvme's commands in the kernel's place, as no emulated drive has the optional logs.
struct SimulatedDrive {
    int answer(const nvme_admin_cmd& command)
    {
        if (refusal != 0) {
            errno = refusal;
            return -1;
        }
        const unsigned which = command.cdw10 & 0xFFU;
        const std::string name = command.opcode == 6 ? fmt::format("identify {}", which)
                                                     : fmt::format("log {:x}/{}", which, command.cdw11 >> 16U);
        asked << qs(name);
        if (!pages.contains(name)) {
            return 0x109; // Invalid log page.
        }
        // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel takes it.
        std::memcpy(reinterpret_cast<void*>(command.addr), pages.at(name).bytes.data(), command.data_len);
        return 0;
    }

    std::map<std::string, Page> pages;
    int refusal = 0;
    QStringList asked;
} drive;

/// One drive under /mnt, and nothing on PATH but a stand-in for sudo, once it is added.
struct Machine : SystemFixture {
    Machine()
    {
        addNvmeDrive("pci/slot", 0, 0, {{"size", "3906250000"}, {"nsid", "1"}});
        add("pci/slot/nvme/nvme0", {{"state", "live"}, {"firmware_rev", "R7"}});
        write("/dev/nvme0", "");
        mount("259:0", "xfs /dev/nvme0n1 rw");
        setenv("PATH", (root() + "/bin").c_str(), 1);
    }

    /// It notes each use.
    void addSudo(const std::string& commands) const
    {
        lab::writeScript(root() + "/bin/sudo",
                         fmt::format("PATH=/usr/bin:/bin; cd '{}'; echo \"$*\" >>uses\n{}", root(), commands));
    }

    [[nodiscard]] QString uses() const { return qs(lab::readFile(root() + "/uses")); }

    [[nodiscard]] std::unique_ptr<ProbeReadings> watch(bool sudo = false) const
    {
        auto readings =
            std::make_unique<ProbeReadings>(openNvmeProbe({.root = root(), .path = "/mnt", .probing = {.sudo = sudo}}));
        readings->take();
        return readings;
    }
};

struct FabricHost : SystemFixture {
    FabricHost()
    {
        addMultipathHead({});
        add("virtual/nvme-subsystem/nvme-subsys7", {{"subsysnqn", "nqn.2026-01.test:a"}, {"iopolicy", "numa"}});
        link("class/nvme-subsystem/nvme-subsys7", "virtual/nvme-subsystem/nvme-subsys7");
        connect(1);
        connect(2);
    }

    static std::string placeOf(int number) { return fmt::format("virtual/nvme-fabrics/ctl/nvme{}", number); }

    void connect(int number) const
    {
        addPath(placeOf(number),
                {{"transport", "tcp"},
                 {"state", "live"},
                 {"cntlid", "1"},
                 {"subsysnqn", "nqn.2026-01.test:a"},
                 {"address", "traddr=10.0.0.1,trsvcid=4420"},
                 {"reconnect_delay", "10"},
                 {"ctrl_loss_tmo", "600"},
                 {"fast_io_fail_tmo", "off"}},
                {{"ana_state", "optimized"}});
        link(fmt::format("class/nvme/nvme{}", number), placeOf(number));
    }
};

QString wordsOf(const std::optional<DriveHealth>& health)
{
    return !health ? "none"
                   : qs(fmt::format("{} {} {} {} {:.0f} {} {}", health->criticalWarning, health->celsius.value_or(-1),
                                    health->sparePercent.value_or(-1), health->wearPercent.value_or(-1),
                                    health->writtenBytes, health->hours, health->throttledSeconds));
}

/// What the readings give of a drive of 1 TB.
double figureOf(const char* name, const std::vector<DriveReading>& readings, std::optional<bool> isHot = false)
{
    DriveHistory history;
    for (const DriveReading& reading : readings) {
        history.add(reading);
    }
    Gauges gauges;
    history.give(gauges, "", 1e12, isHot);
    for (const auto& [signal, value] : gauges.take({}, {}).values) {
        if (signal.name == name) {
            return value;
        }
    }
    return gap;
}

} // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name, modernize-avoid-variadic-functions)
extern "C" int ioctl(int fd, unsigned long request, ...) noexcept
{
    va_list rest;
    va_start(rest, request);
    void* argument = va_arg(rest, void*);
    va_end(rest);
    return request == NVME_IOCTL_ADMIN_CMD ? drive.answer(*static_cast<nvme_admin_cmd*>(argument))
                                           : static_cast<int>(syscall(SYS_ioctl, fd, request, argument));
}

class NvmeTest : public QObject {
    Q_OBJECT

private slots:
    void init() { drive = {{{"log 2/0", healthySmartLog()}, {"identify 1", controllerIdentity()}}}; }

    void theSmartLogReadsTheSameInEveryForm()
    {
        QCOMPARE(wordsOf(decodeSmartLog(healthySmartLog().bytes)), "0 41 98 3 100000000000000 2400 0");
        QCOMPARE(wordsOf(parseSmartOutput(smartJson)), "0 41 98 3 100000000000000 2400 0");
        const QString troubled = "4 41 98 3 100000000000000 2400 19";
        QCOMPARE(wordsOf(decodeSmartLog(healthySmartLog().number(0, 4).number(224, 7).number(228, 12).bytes)),
                 troubled);
        QCOMPARE(wordsOf(parseSmartOutput(smartJsonSpelledOut)), troubled);
        QCOMPARE(wordsOf(parseSmartOutput(smartText)), troubled);
        QCOMPARE(decodeSmartLog(Page().number(40, 1).bytes)->readBytes, 0x1p64 * 512'000);
    }

    void whatIsCutShortOrIsNoLogGivesNothing()
    {
        QCOMPARE(wordsOf(decodeSmartLog(std::string(511, '\1'))), "none");
        QCOMPARE(wordsOf(parseSmartOutput(std::string(smartJson).substr(0, 100))), "none");
        QCOMPARE(wordsOf(parseSmartOutput("/dev/nvme0: No such file or directory")), "none");
        QVERIFY(!decodeOcpLog(ocpLog().number(511, 1).bytes, {}));
        QVERIFY(holds([](const std::string& junk, std::size_t place) {
            for (std::string text : {smartJson, smartJsonSpelledOut, smartText}) {
                text.replace(place % text.size(), place % 7, junk);
                for (const auto& health : {parseSmartOutput(text), decodeSmartLog((text + text).append(text))}) {
                    RC_ASSERT(!health ||
                              (std::isfinite(health->writtenBytes) && health->writtenBytes >= 0 &&
                               health->sparePercent.value_or(0) <= 100 && health->celsius.value_or(0) < 200));
                }
            }
        }));
    }

    void theRecordedOutputsAreRead()
    {
        const std::string start = test::samplePath("counters/nvme-smart-log");
        if (lab::readFile(start + ".json").empty()) {
            QSKIP("There are no sample files. Set FEEDGAUGE_SAMPLES to their folder.");
        }
        const auto figures = [&](const char* end) {
            const DriveHealth health = parseSmartOutput(lab::readFile(start + end)).value();
            return qs(
                fmt::format("{} {:.0f} {}", health.celsius.value(), health.readBytes, health.wearPercent.value()));
        };
        for (const char* end : {".json", "-float.json", "-string.json"}) {
            QCOMPARE(figures(end), "37 5068041216000 2");
        }
        QCOMPARE(figures("-commas-partial.txt"), "34 104403572736000 0");
    }

    void zerosAreNotReportedUnlessTheDriveWarns()
    {
        QCOMPARE(wordsOf(decodeSmartLog(Page().bytes)), "0 -1 -1 -1 0 0 0");
        QCOMPARE(wordsOf(decodeSmartLog(Page().number(0, 1).number(1, 323).bytes)), "1 50 -1 -1 0 0 0");
        QCOMPARE(wordsOf(decodeSmartLog(Page().number(0, 1).number(4, 10).number(5, 255).bytes)), "1 -1 0 255 0 0 0");

        drive.pages.at("log 2/0") = Page().number(48, 77);
        const auto readings = Machine().watch();
        for (const char* signal : {sig::driveTemperature, sig::driveSparePercent, sig::driveWearPercent,
                                   sig::driveThrottledPercent, sig::driveCriticalWarning}) {
            QCOMPARE(readings->subjects(signal), "");
        }
        QCOMPARE(qs(readings->lacking("temperature")), "not reported by nvme0.");
        VERIFY_CONTAINS(readings->facts["reading.drive.nvme0"], "temperature not reported, spare not reported");
    }

    void aDriveIsAskedThroughLibnvmeAndNotAgainSoon()
    {
        drive.pages.emplace("log c0/0", ocpLog());
        const Machine node;
        for (int run = 0; run < 2; ++run) {
            const auto readings = node.watch();
            QCOMPARE(qs(readings->facts["drive.nvme0"]),
                     "model Fast 9 Pro, serial SN42, firmware R7.1, transport PCIe, NVMe 1.4, warns at 70 °C");
            VERIFY_CONTAINS(readings->facts["reading.drive.nvme0"],
                            "drive writes per day 0.50, write amplification 2.50 (OCP log)");
            QCOMPARE(readings->value(sig::driveTemperature, "nvme0"), 41.0);
            QCOMPARE(readings->value(sig::driveSparePercent, "nvme0"), 98.0);
            QCOMPARE(readings->value(sig::driveWearPercent, "nvme0"), 3.0);
            QCOMPARE(readings->value(sig::driveThrottledPercent, "nvme0"), 0.0);
        }
        QCOMPARE(drive.asked.join(", "), "log 2/0, identify 1, log c0/0");
    }

    void anotherVendorsLogGivesWayToTheEnduranceGroups()
    {
        drive.pages.at("identify 1").number(96, 0x10);
        drive.pages.emplace("identify 0", Page(4096).number(102, 3));
        drive.pages.emplace("log c0/0", Page().number(0, 999'000'000'000'000));
        drive.pages.emplace("log 9/3", Page().number(64, 100'000).number(80, 130'000));
        VERIFY_CONTAINS(Machine().watch()->facts["reading.drive.nvme0"],
                        "write amplification 1.30 (endurance group log)");
    }

    void aDriveIsThrottledByItsWarningItsLimitOrItsOwnWord()
    {
        drive.pages.at("log 2/0") = healthySmartLog().number(0, 2);
        QCOMPARE(Machine().watch()->value(sig::driveThrottledPercent, "nvme0"), 100.0);
        drive.pages.at("log 2/0") = healthySmartLog().number(1, 343);
        QCOMPARE(Machine().watch()->value(sig::driveThrottledPercent, "nvme0"), 100.0);
        drive.pages.at("log 2/0") = healthySmartLog();
        drive.pages.emplace("log c0/0", ocpLog().number(97, 1));
        QCOMPARE(Machine().watch()->value(sig::driveThrottledPercent, "nvme0"), 100.0);
        QCOMPARE(
            figureOf(sig::driveThrottledPercent, {{0s, {.throttledSeconds = 50}}, {10s, {.throttledSeconds = 54}}}),
            40.0);
    }

    void theRunsFiguresNeedEnoughWrites()
    {
        const auto at = [](Duration time, double host, double media, double unit) {
            return DriveReading{time, {.writtenBytes = 5e13 + host}, MediaWrites{5e13 + host, 6e13 + media, unit}};
        };
        const DriveReading start = at(0s, 0, 0, smartDataUnit);
        const std::vector run{start, at(10s, 10e9, 10e9, smartDataUnit), at(20s, 15e9, 45e9, smartDataUnit)};
        QCOMPARE(figureOf(sig::driveWriteAmplification, run), 3.0);
        QCOMPARE(figureOf(sig::driveWritesPerDay, run), 43.2);
        QCOMPARE(figureOf(sig::driveWritesPerDay, {start}), gap);
        QCOMPARE(figureOf(sig::driveWriteAmplification, {start, at(10s, 1e9, 3e9, smartDataUnit)}), gap);
        QCOMPARE(figureOf(sig::driveWriteAmplification, {start, at(10s, 15e9, 45e9, 1e9)}), gap);
        QCOMPARE(figureOf(sig::driveWriteAmplification, {start, at(10s, 15e9, 0, smartDataUnit)}), gap);
        QCOMPARE(figureOf(sig::driveWritesPerDay, {start, at(10s, -4e13, 0, smartDataUnit)}), gap);
    }

    void withoutRootThereIsTheTemperatureAndTheNextStep()
    {
        drive.refusal = EACCES;
        const Machine node;
        node.addSudo("exit 0");
        node.add("pci/slot/nvme/nvme0/hwmon3", {{"temp1_input", "71850"}, {"temp1_max", "69850"}});
        const auto readings = node.watch();
        QCOMPARE(readings->value(sig::driveTemperature, "nvme0"), 71.85);
        QCOMPARE(readings->value(sig::driveThrottledPercent, "nvme0"), 100.0);
        QCOMPARE(readings->subjects(sig::driveSparePercent), "");
        VERIFY_CONTAINS(readings->lacking("smart"), "/dev/nvme0: Permission denied. It takes root: set sudo = true");
        VERIFY_CONTAINS(readings->facts["drive.nvme0"], "model Fast 9, serial DRIVE0, firmware R7");
        QCOMPARE(node.uses(), "");

        const Machine cold;
        cold.add("pci/slot/nvme/nvme0/device/hwmon/hwmon0", {{"temp1_input", "-273150"}});
        QCOMPARE(cold.watch()->subjects(sig::driveTemperature), "");
    }

    void sudoRunsTwoFixedCommandsAndSeldom()
    {
        drive.refusal = EACCES;
        const Machine node;
        node.write("/smart-log", smartJson);
        node.write("/get-log", ocpLog().bytes);
        node.addSudo("echo 'sudo: unable to resolve host' >&2; cat \"$3\"");
        for (int run = 0; run < 2; ++run) {
            const auto readings = node.watch(true);
            QCOMPARE(readings->value(sig::driveSparePercent, "nvme0"), 98.0);
            VERIFY_CONTAINS(readings->facts["reading.drive.nvme0"],
                            "drive writes per day 0.50, write amplification 2.50");
        }
        QCOMPARE(node.uses(), "-n nvme smart-log /dev/nvme0 -o json\n-n nvme get-log /dev/nvme0 -i 192 -l 512 -b\n");
    }

    void sudoIsNotAskedAgainAfterItRefusedOrHung()
    {
        const Machine node;
        VERIFY_CONTAINS(errorOf([] { readAsRoot({"early"}); }), "sudo is not installed");
        node.addSudo("case $2 in denied) echo 'sudo: a password is required' >&2; exit 1;; slow) sleep 100;;\n"
                     "absent) echo 'sudo: absent: command not found' >&2; exit 1;; fails) echo busy; exit 5;;\n"
                     "*) printf %s \"$3\";; esac");
        for (int time = 0; time < 2; ++time) {
            VERIFY_CONTAINS(errorOf([] { readAsRoot({"denied", "x"}, 60s); }),
                            "`sudo -n denied x`: sudo said \"sudo: a password is required\". Allow this command");
            VERIFY_CONTAINS(errorOf([] { readAsRoot({"absent"}, 60s); }), "absent is not installed");
            VERIFY_CONTAINS(errorOf([] { readAsRoot({"fails"}, 60s); }), "status 5 and printed \"busy\"");
        }
        QCOMPARE(node.uses(), "-n denied x\n-n absent\n-n fails\n-n fails\n");
        VERIFY_CONTAINS(errorOf([] { readAsRoot({"slow"}, 50ms); }), "did not end in time");
        const std::string word = "llite.* it's $HOME";
        QCOMPARE(readAsRoot({"echoes", word}, 60s), word);
        node.addSudo("exit 0");
        VERIFY_CONTAINS(errorOf([] { readAsRoot({"slow"}, 60s); }), "did not end in time");
    }

    void sudoRefusesOnceForAllDrivesButEachHangsAlone()
    {
        const Machine node;
        node.addSudo("case $2$3 in denied*) echo 'sudo: a password is required'; exit 1;; *0) sleep 100;; esac");
        for (const char* device : {"/dev/nvme0", "/dev/nvme1", "/dev/nvme10", "/dev/nvme11"}) {
            VERIFY_CONTAINS(errorOf([&] { readAsRoot({"denied", device}, 60s); }), "a password is required");
        }
        QCOMPARE(node.uses(), "-n denied /dev/nvme0\n-n denied /dev/nvme10\n");
        VERIFY_CONTAINS(errorOf([] { readAsRoot({"allowed", "/dev/nvme0"}, 50ms); }), "did not end in time");
        QCOMPARE(readAsRoot({"allowed", "/dev/nvme1"}, 60s), "");
    }

    void aPathIsSeenToGoAndReturn()
    {
        const FabricHost node;
        ProbeReadings readings(openFabricsProbe({.root = node.root(), .path = "/dev/nvme7n1"}));
        QCOMPARE(
            qs(readings.facts["fabric.nvme2"]),
            "transport NVMe/TCP, address traddr=10.0.0.1 trsvcid=4420, subsystem nqn.2026-01.test:a (nvme-subsys7), "
            "policy numa, reconnect delay 10 s, loss timeout 600 s, fast fail off");
        QCOMPARE(qs(readings.facts["reading.fabric.nvme2"]), "state live, nvme7c2n1 optimized");
        const auto next = [&] {
            readings.take();
            const auto of = [&](const char* name) { return readings.value(name, "nvme-subsys7"); };
            return qs(fmt::format("{} of {}, {} back; ", of(sig::fabricLivePaths), of(sig::fabricPaths),
                                  of(sig::fabricReconnects))) +
                   readings.changes();
        };
        readings.take();
        QCOMPARE(next(), "2 of 2, 0 back; ");
        node.add(FabricHost::placeOf(2), {{"state", "connecting"}});
        QCOMPARE(next(), "1 of 2, 0 back; nvme2: live > connecting");
        node.add(FabricHost::placeOf(2), {{"state", "live"}});
        QCOMPARE(next(), "2 of 2, 1 back; nvme2: connecting > live");
        node.add(FabricHost::placeOf(2), {{"cntlid", "9"}, {"nvme7c2n1/ana_state", "inaccessible"}});
        QCOMPARE(next(), "2 of 2, 1 back; nvme7c2n1: optimized > inaccessible");
        std::filesystem::remove(node.root() + "/sys/class/nvme/nvme1");
        QCOMPARE(next(), "1 of 2, 0 back; nvme7c1n1: optimized > , nvme1: live > ");
        node.connect(3);
        QCOMPARE(next(), "2 of 2, 1 back; nvme7c3n1:  > optimized, nvme3:  > live");
    }

    void aControllerThatIsNotLiveIsNotAsked()
    {
        const Machine node;
        node.add("pci/slot/nvme/nvme0", {{"state", "resetting"}});
        QCOMPARE(node.watch()->subjects(sig::driveTemperature), "");
        QCOMPARE(drive.asked.size(), 0);
    }

    void aTargetListsItsExports()
    {
        const Machine node;
        node.link("class/nvme/nvme0", "pci/slot/nvme/nvme0");
        const ProbeScene server{.root = node.root(), .isServer = true};
        VERIFY_CONTAINS(errorOf([&] { openFabricsProbe(server); }), "neither uses NVMe over fabrics nor exports it");
        for (const auto& [file, text] :
             SystemFixture::Files{{"subsystems/nqn.a/attr_allow_any_host", "1"},
                                  {"subsystems/nqn.a/namespaces/1/device_path", "/dev/nvme0n1"},
                                  {"subsystems/nqn.a/namespaces/1/enable", "1"},
                                  {"subsystems/nqn.b/allowed_hosts/nqn.host", ""},
                                  {"subsystems/nqn.b/namespaces/2/device_path", "/srv/image"},
                                  {"subsystems/nqn.b/namespaces/2/buffered_io", "1"},
                                  {"ports/1/addr_trtype", "rdma"},
                                  {"ports/1/addr_traddr", "fd00::1"},
                                  {"ports/1/addr_trsvcid", "4420"},
                                  {"ports/1/subsystems/nqn.a", ""}}) {
            node.write("/sys/kernel/config/nvmet/" + file, text + '\n');
        }
        ProbeReadings readings(openFabricsProbe(server));
        QCOMPARE(qs(readings.facts["export.nqn.a"]),
                 "port rdma [fd00::1]:4420, namespace 1 on /dev/nvme0n1, hosts any");
        QCOMPARE(qs(readings.facts["export.nqn.b"]),
                 "port none, namespace 2 on /srv/image through the page cache (disabled), hosts 1");
        VERIFY_CONTAINS(errorOf([&] { openFabricsProbe({.root = node.root(), .path = "/mnt"}); }),
                        "does not lead over an NVMe fabric");
    }
};

QTEST_APPLESS_MAIN(NvmeTest)
#include "nvme_test.moc"
