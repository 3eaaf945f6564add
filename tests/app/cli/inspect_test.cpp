#include "tests/lab/loop_device.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>
#include <sys/utsname.h>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

std::string kernelRelease()
{
    utsname names{};
    ::uname(&names);
    return names.release;
}

/// Null where the inspection has no such signal.
Json signalIn(const Json& found, std::string_view name)
{
    const Json& all = found.at("signals");
    const auto one = std::find_if(all.begin(), all.end(), [&](const Json& each) { return each.at("name") == name; });
    return one == all.end() ? Json() : *one;
}

/// A beat that a busy machine reads late is a gap, so a test that needs values watches for several.
constexpr const char* severalBeats = "--for=5s";

} // namespace

class InspectTest : public QObject {
    Q_OBJECT

private slots:
    void overSshItGivesTheNodeAndThePathAndWritesNothingThere()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir shared;
        const fs::path folder = shared / "it's $(node7) é";
        fs::create_directory(folder);
        const fs::file_time_type untouched = fs::last_write_time(folder) - 1h;
        fs::last_write_time(folder, untouched);

        const Json found = Workbench({}).json(
            {"inspect", "node7", "--ssh-config", sshd.config(), "--path", shared / "it's $({host}) é/", severalBeats});
        QCOMPARE(found.at("host"), "node7");
        QCOMPARE(found.at("simulated"), false);
        QCOMPARE(found.at("seconds"), 5);
        QCOMPARE(found.at("facts").at("kernel"), kernelRelease());
        QCOMPARE(found.at("path").at("name"), folder.string());
        QVERIFY(found.at("path").at("error").is_null());
        QCOMPARE(found.at("path").at("facts").at("mount.total_bytes"), std::to_string(fs::space(folder).capacity));
        const Json busy = signalIn(found, "cpu.busy_percent");
        QVERIFY2(!busy.is_null(), found.dump().c_str());
        QCOMPARE(busy.at("probe"), "cpu");
        QCOMPARE(busy.at("unit"), "percent");
        QVERIFY(busy.at("subject").is_null());
        VERIFY_BETWEEN(busy.at("mean").get<double>(), 0, 100.01);
        QVERIFY(!found.at("not_collected").at("dcgm").get<std::string>().empty());

        QVERIFY(fs::last_write_time(folder) == untouched);
        QVERIFY(eventually([&] { return agentsOn(sshd).empty(); }));
    }

    void thePageShowsAMadeUpNodeAsSimulated()
    {
        const TempDir root;
        writeFile(root / "proc/stat", "cpu  1 0 1 1 0 0 0 0 0 0\ncpu0 1 0 1 1 0 0 0 0 0 0\n");
        writeFile(root / "proc/meminfo", "MemTotal: 8388608 kB\nBuffers: 0 kB\nCached: 3145728 kB\n");
        writeFile(root / "proc/cpuinfo", "processor\t: 0\nmodel name\t: Lab \x1b[2JCPU\n");
        Workbench bench({});
        bench.options = {.environment = {{"FEEDGAUGE_PROBE_ROOT", root.path()}}, .directory = root.path()};

        const Outcome shown = bench.command({"inspect", "local", "--path", "./proc", severalBeats});
        QVERIFY2(shown.status == 0, shown.errors.c_str());
        const QString page = test::qs(shown.output).simplified();
        VERIFY_CONTAINS(page, "Simulated: the probes read");
        VERIFY_CONTAINS(page, "Kernel " + kernelRelease());
        VERIFY_CONTAINS(page, "Processor Lab");
        VERIFY_CONTAINS(page, (root / "proc").string() + " ---");
        VERIFY_CONTAINS(page, " 3.00 GiB");
        VERIFY_CONTAINS(page.section("Not collected", 1), "NVMe");
        QVERIFY(!page.contains('\x1b'));
    }

    void aDeviceIsDescribedAndLeftAsItWas()
    {
        REQUIRE_LOOP_DEVICES();
        const LoopDevice loop(Bytes{8 * mib}, Bytes{4096});
        const Json facts =
            Workbench({}).json({"inspect", "local", "--path", loop.path(), "--for", "1s"}).at("path").at("facts");
        QCOMPARE(facts.at("device.size_bytes"), "8388608");
        QCOMPARE(facts.at("device.logical_block_bytes"), "4096");
        QCOMPARE(facts.at("device.serial"), loop.backing().string());
        QVERIFY(loop.contents() == std::string(8 * mib, '\0'));
    }

    void aMissingPathFailsButTheRestIsGiven()
    {
        const TempDir folder;
        const Outcome outcome =
            Workbench({}).command({"inspect", "local", "--path", folder / "absent", "--for", "1s", "--json"});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "local: cannot use " + (folder / "absent").string());
        const Json found = Json::parse(outcome.output);
        VERIFY_CONTAINS(found.at("path").at("error").get<std::string>(), "absent");
        QVERIFY(found.at("path").at("facts").is_object());
        QCOMPARE(found.at("facts").at("kernel"), kernelRelease());
        QVERIFY(fs::is_empty(folder.path()));
    }

    void aPlansLauncherRunsOnlyOnceAllowed()
    {
        const TempDir home;
        const Workbench bench({.hosts = "pod[1-2]", .candidates = {home.path()}, .workload = "kind = 'block'"});
        writeScript(home / "enter",
                    fmt::format("cd '{}'; touch entered-$1; shift; HOME=$PWD exec $*", home.path().string()));
        writeFile(bench.plan(), fmt::format("{}[reach]\nby = 'command'\ncommand = '{} {{host}}'\n"
                                            "[telemetry]\nwithout = ['cpu']\n",
                                            readFile(bench.plan()), (home / "enter").string()));

        const Outcome refused = bench.command({"inspect", "pod2", "--plan", bench.plan()});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.errors, "--allow-commands");
        QVERIFY(!fs::exists(home / "entered-pod2"));

        const Json found = bench.json({"inspect", "pod2", "--plan", bench.plan(), "--allow-commands", "--for=1s"});
        QVERIFY(found.at("path").is_null());
        QVERIFY(signalIn(found, "cpu.busy_percent").is_null());
        QVERIFY(found.at("not_collected").contains("cpu"));
        QVERIFY(fs::exists(home / "entered-pod2") && !fs::exists(home / "entered-pod1"));
    }

    void aNodeThatRefusesIsNamed()
    {
        const ReservedPort closed;
        const TempDir folder;
        writeFile(folder / "config", fmt::format("Host gone\nHostName 127.0.0.1\nPort {}\n", closed.port()));
        const Outcome outcome = Workbench({}).command({"inspect", "gone", "--ssh-config", folder / "config", "--json"});
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "gone: ");
        QCOMPARE(outcome.output, "");
    }

    void ctrlCEndsALongWatch()
    {
        Process inspecting({binary("feedgauge"), "inspect", "local", "--for", "5min"});
        QVERIFY(inspecting.waitFor("Watching"));
        inspecting.signal(SIGINT);
        QCOMPARE(inspecting.wait(), 130);
    }

    void badArgumentsSayWhatToChange()
    {
        const TempDir folder;
        writeFile(folder / "config", "Host *\nHostName 127.0.0.1\n");
        const Workbench bench({.candidates = {folder.path()}, .workload = "kind = 'block'"});
        const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
            {{"inspect"}, "See `feedgauge inspect --help`"},
            {{"inspect", "node[1-4]"}, "names 4 nodes. Inspect one at a time."},
            {{"inspect", "node1", "--ssh-config", folder / "config", "--path", "data"}, "is not absolute"},
            {{"inspect", "local", "--ssh-config", folder / "absent"}, "--ssh-config: cannot use"},
            {{"inspect", "local", "--for", "soon"}, "--for: "},
            {{"inspect", "local", "--for", "1h"}, "Give 1s to 5min."},
            {{"inspect", "locak", "--plan", bench.plan()}, "The nearest is"},
        };
        for (const auto& [arguments, advice] : cases) {
            const Outcome outcome = bench.command(arguments);
            VERIFY_CONTAINS(outcome.errors, advice);
            QCOMPARE(outcome.status, 2);
        }
    }
};

QTEST_APPLESS_MAIN(InspectTest)
#include "inspect_test.moc"
