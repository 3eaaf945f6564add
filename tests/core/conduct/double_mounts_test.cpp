#include "core/conduct/double_mounts.h"
#include "core/measure/text.h"
#include "core/plan/commands.h"
#include "tests/lab/loop_device.h"
#include "tests/lab/process.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>

using namespace fg;
using namespace fg::lab;
namespace fs = std::filesystem;

namespace {

MountedVolumes::Verdict verdictOn(const std::string& first, const std::string& second)
{
    MountedVolumes volumes;
    volumes.add("gpu1", {{"volume.0", first + "\nxfs\n/dev/sdb\n/data"}, {"volume.1", "cut\nshort"}});
    volumes.add("gpu2", {{"volume.0", second + "\nxfs\n/dev/sdc\n/old"}});
    return volumes.judge("gpu1", "/data/a", {{fact::mountType, "xfs"}, {fact::mountSource, "/dev/sdb"}});
}

struct Mounted : Immovable {
    Mounted(const fs::path& device, fs::path place, const char* options) : point(std::move(place))
    {
        fs::create_directory(point);
        QCOMPARE(run({"mount", "-o", options, device, point}).status, 0);
    }
    ~Mounted() { ::umount2(point.c_str(), MNT_DETACH); }

    fs::path point;
};

/// The nodes a and b are this machine, and each has a folder of its name. An ext4 is mounted at a's.
struct Site {
    Site()
    {
        QCOMPARE(run({"mkfs.ext4", "-q", disk.path()}).status, 0);
        mounted.emplace(disk.path(), folder / "a", "rw");
        untouched = fs::last_write_time(folder / "a");
    }

    [[nodiscard]] Plan plan(const std::string& workload = "kind = 'block'\ndataset_size = '1MiB'",
                            const std::string& path = "{host}") const
    {
        return parsePlan(fmt::format("reach = {{ by = 'command', command = '{0}' }}\n"
                                     "[[node]]\nhost = 'a,b'\nscratch = '{1}/{{host}}'\n"
                                     "[[candidate]]\nname = 'A'\npath = '{1}/{2}'\n[[workload]]\n{3}\n"
                                     "[run]\nscales = ['slice']",
                                     command, folder.path().string(), path, workload),
                         "plan.toml");
    }

    [[nodiscard]] static Conduct conduct(const Plan& plan) { return {.allowedCommands = commandsIn(plan)}; }
    [[nodiscard]] static std::string problems(const Plan& plan)
    {
        return join(problemsIn(checkPlan(plan, conduct(plan))), "\n");
    }

    static constexpr const char* command = "env NODE={host}";
    LoopDevice disk{Bytes{32 * mib}};
    TempDir folder;
    std::optional<Mounted> mounted;
    fs::file_time_type untouched;
};

} // namespace

class DoubleMountsTest : public QObject {
    Q_OBJECT
    TempDir home_;

private slots:
    void initTestCase()
    {
        REQUIRE_LOOP_DEVICES();
        QCOMPARE(::unshare(CLONE_NEWNS), 0);
        QCOMPARE(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), 0);
        qputenv("HOME", home_.path().c_str());
        qputenv("FEEDGAUGE_AGENT", binary("feedgauge-agent").c_str());
    }

    void onlyAnotherKernelsMountOfTheSameVolumeCounts()
    {
        QCOMPARE(verdictOn("naa.6\none 8:16", "naa.6\none 8:16").text, std::string());
        QCOMPARE(verdictOn("naa.6/part1\none 8:17", "naa.6/part2\ntwo 8:17").text, std::string());
        const auto shared = verdictOn("naa.6\none 8:16", "naa.6\ntwo 8:16");
        QVERIFY(shared.isCertain);
        VERIFY_CONTAINS(shared.text, "/data/a: its device (naa.6) is also mounted on gpu2 at /old, and xfs is no");
        const auto copy = verdictOn("~naa.6\none 8:16", "~naa.6\ntwo 8:16");
        QVERIFY(!copy.isCertain);
        VERIFY_CONTAINS(copy.text, "the same name (naa.6) as that on gpu2");
    }

    void nothingIsWrittenToAVolumeThatIsMountedTwice()
    {
        const Site site;
        // A second device on the same blocks stands for another machine's.
        const LoopDevice twin(site.disk.backing());
        const Mounted second(twin.path(), site.folder / "b", "ro,noload");
        const Plan plan = site.plan();
        VERIFY_CONTAINS(Site::problems(plan), "ext4 is no cluster file system");
        VERIFY_CONTAINS(Site::problems(plan), "a: cannot write in " + (site.folder / "a").string());
        VERIFY_CONTAINS(test::errorOf<Error>([&] { runPlan(plan, site.folder / "e.feedgauge", Site::conduct(plan)); }),
                        "is also mounted on");
        VERIFY_CONTAINS(join(cleanPlan(plan, Site::conduct(plan)).problems, "\n"), "is also mounted on");
        QVERIFY(fs::last_write_time(site.folder / "a") == site.untouched);

        fs::create_directory(site.folder / "elsewhere");
        QCOMPARE(Site::problems(site.plan("kind = 'block'\ndataset_size = '1MiB'", "elsewhere")), std::string());
        VERIFY_CONTAINS(Site::problems(site.plan("kind = 'training'\nstaging = true", "elsewhere")),
                        "a: cannot write in " + (site.folder / "a").string());
    }

    void cleaningMindsNodesThatThePlanNoLongerRunsOn()
    {
        const Site site;
        const LoopDevice twin(site.disk.backing());
        fs::create_directory(site.folder / "b");
        const Mounted second(twin.path(), site.folder / "other", "ro,noload");
        Plan plan = site.plan();
        std::swap(plan.nodes[0], plan.nodes[1]);
        plan.scales = {{Scale::Kind::Node}};
        QCOMPARE(Site::problems(plan), std::string());
        VERIFY_CONTAINS(join(cleanPlan(plan, Site::conduct(plan)).problems, "\n"), "a: cannot write in");
    }

    void nodesOnOneKernelMayShareAMount()
    {
        const Site site;
        const Mounted again(site.disk.path(), site.folder / "b", "rw");
        QCOMPARE(Site::problems(site.plan()), std::string());
        QVERIFY(fs::last_write_time(site.folder / "a") != site.untouched);
    }

    void aCloneWithTheSameUuidIsAnotherVolume()
    {
        const Site site;
        QCOMPARE(run({"sync", "-f", site.folder / "a"}).status, 0);
        fs::copy_file(site.disk.backing(), site.folder / "clone");
        const LoopDevice clone(site.folder / "clone");
        const Mounted second(clone.path(), site.folder / "b", "rw");
        QCOMPARE(Site::problems(site.plan()), std::string());
    }

    void aSmallShareOfANodeIsWarnedOf()
    {
        if (::sysconf(_SC_NPROCESSORS_ONLN) < 2) {
            QSKIP("this test needs two CPUs");
        }
        const Site site;
        fs::create_directory(site.folder / "b");
        Plan plan = site.plan();
        plan.nodes[1].reach.command = fmt::format("SLURM_JOB_ID=1 taskset -c {} env NODE={{host}}", ::sched_getcpu());
        const std::string warnings = join(warningsIn(checkPlan(plan, Site::conduct(plan))), "\n");
        VERIFY_CONTAINS(warnings, "b: the Slurm job has 1 of the node's");
    }
};

QTEST_APPLESS_MAIN(DoubleMountsTest)
#include "double_mounts_test.moc"
