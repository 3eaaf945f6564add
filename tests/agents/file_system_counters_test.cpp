#include "agents/telemetry/probes/lustre_text.h"
#include "agents/telemetry/probes/nfs_text.h"
#include "tests/agents/watched_files.h"
#include "tests/support/checks.h"

#include <QScopeGuard>

using namespace fg;
using fg::test::WatchedFiles;
using std::to_string;

namespace {

constexpr double gap = WatchedFiles::gap;

const std::string mountInfo = "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                              "21 20 0:40 / /mnt/a\\040b rw - autofs systemd-1 rw\n"
                              "22 21 0:50 / /mnt/a\\040b rw shared:3 - nfs4 srv:/one rw,vers=4.2\n"
                              "23 20 0:50 /sub /home rw - nfs4 srv:/one/sub rw,vers=4.2\n"
                              "24 20 0:51 / /mnt/a rw - nfs srv:/two rw,vers=3\n"
                              "25 22 0:52 / /mnt/a\\040b/tmp rw - tmpfs tmpfs rw\n"
                              "26 20 9:99 / /lus rw - lustre 10.0.0.1@o2ib:10.0.0.2@o2ib:/big/team rw\n";

/// A mount that has read `mebibytes`, each in a request that waited 1 ms and took 3 ms.
std::string nfsMount(const std::string& point, std::uint64_t mebibytes, const std::string& more = "")
{
    const std::string count = to_string(mebibytes);
    return "device srv:/one mounted on " + point + " with fstype nfs4 statvers=1.1\n\topts:\trw,vers=4.2\n" +
           "\tbytes:\t" + to_string(mebibytes * 9 * mib) + " 1 2 3 " + to_string(mebibytes * mib) + " 4096 5 6 \n" +
           "\txprt:\trdma 0 0 5808 62 0 494\n\txprt:\trdma 0 0 14 1 0 49\n\tper-op statistics\n" +
           "\t        NULL: 1 1 0 44 24 2 3 6 0\n\t        READ: " + count + ' ' + count + " 0 7 8 " + count + ' ' +
           to_string(3 * mebibytes) + ' ' + to_string(5 * mebibytes) + " 0\n" + more + '\n';
}

const std::string unusedOpen = "\t        OPEN: 0 0 0 0 0 0 0 0\n";
const std::string autofs = "device systemd-1 mounted on /mnt/a\\040b with fstype autofs\n";

std::string stats(const std::string& rows = "")
{
    return "snapshot_time             1710759783.271040288 secs.nsecs\nstart_time  17.1 secs.nsecs\n" + rows;
}

std::string counted(const std::string& name, std::uint64_t samples)
{
    return name + "      " + to_string(samples) + " samples [reqs]\n";
}

std::string summed(const std::string& name, std::uint64_t samples, std::uint64_t sum)
{
    return name + "      " + to_string(samples) + " samples [usecs] 1 9 " + to_string(sum) + " 99999999999999999999\n";
}

/// By lctl's names: a client after `step` seconds of steady work, with a second file system beside the candidate's.
Facts lustreClient(std::uint64_t step)
{
    const std::string target = stats(summed("read_bytes", 5 + step, 7000 + (1000 * step)) +
                                     summed("ost_read", 5 + step, 70) + summed("ldlm_cancel", 1 + step, 9));
    return {
        {"llite.big-ffff01.stats", stats(summed("read_bytes", 9, 90'000 * step) + counted("getattr", 900) +
                                         (step == 0 ? "" : summed("open", 40 * step, 5)) + counted("opencount", step))},
        {"llite.big-ffff01.read_ahead_stats",
         stats(counted("hits", 10 + (30 * step)) + counted("misses", 10 + (10 * step)) +
               counted("miss inside window", 500 * step))},
        {"mdc.big-MDT0000-mdc-ffff01.stats",
         stats(summed("req_waittime", 100 + (20 * step), 5000 + (8000 * step)) + summed("ldlm_cancel", 1 + step, 9))},
        {"mdc.big-MDT0000-mdc-ffff01.md_stats", stats(counted("intent_lock", 300 + (25 * step)))},
        {"osc.big-OST0000-osc-ffff01.stats", target},
        {"osc.big-OST0001-osc-ffff01.stats", target + (step == 0 ? "" : summed("write_bytes", step, 4096 * step))},
        {"osc.big-old-OST0000-osc-ffff02.stats", target},
        {"osc.big-OST0000-osc-MDT0000.stats", target},
    };
}

/// `hidden` is where all but md_stats lie.
void layOut(const WatchedFiles& node, const Facts& files, const std::string& hidden)
{
    node.write("/proc/self/mountinfo", mountInfo);
    for (const auto& [name, text] : files) {
        const std::string path = replaceAll(name, ".", "/");
        node.write((name.ends_with("md_stats") ? "/proc/fs/lustre/" : hidden) + path, text);
        node.write("/sys/fs/lustre/" + path.substr(0, path.rfind('/')) + "/uuid", "x\n");
    }
    for (const char* name : {"big-MDT0000-mdc-ffff01", "big-OST0000-osc-ffff01", "MGC10.0.0.1@o2ib"}) {
        node.write(std::string("/sys/fs/lustre/ldlm/namespaces/") + name + "/lock_count", "21\n");
    }
}

std::string asLctlPrints(const Facts& files)
{
    std::string text;
    for (const auto& [name, content] : files) {
        text.append(name).append("=\n").append(content);
    }
    return text;
}

/// What the samples' table says of a file of Lustre.
std::string lustreValue(const LustreStats& file, const std::string& key)
{
    if (key == "counter_rows") {
        return to_string(file.counters.size());
    }
    if (key.ends_with("_samples")) {
        return to_string(file.find(key.substr(0, key.rfind('_'))).samples);
    }
    return file.find(key).name.empty() ? "absent" : to_string(file.find(key).sum);
}

} // namespace

class FileSystemCountersTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheCandidatesNfsMountIsCounted()
    {
        WatchedFiles node;
        const auto write = [&](std::uint64_t read, const std::string& more) {
            node.write("/proc/self/mountstats", nfsMount("/mnt/a\\040b", 3) + autofs +
                                                    nfsMount("/mnt/a\\040b", read, more) +
                                                    nfsMount("/home", read, more) + nfsMount("/mnt/a", 77 * read));
        };
        node.write("/proc/self/mountinfo", mountInfo);
        write(100, unusedOpen);
        node.start(openNfsProbe({.root = node.root(), .path = "/mnt/a b/tmpx"}));
        QVERIFY(
            (node.facts == Facts{{"nfs.connections", "2"}, {"nfs.shared_with", "/home"}, {"nfs.transport", "rdma"}}));

        write(150, unusedOpen);
        node.take();
        QCOMPARE(node.value("path.read_bytes", "/mnt/a b"), 50 * mib);
        QCOMPARE(node.value("path.write_bytes", "/mnt/a b"), 0);
        QCOMPARE(node.value("path.reads", "/mnt/a b"), 50);
        QCOMPARE(node.value("path.read_latency", "/mnt/a b"), 4e6);
        QCOMPARE(node.subjects("nfs.ops"), "READ");
        QCOMPARE(node.value("nfs.ops", "READ"), 50);
        QCOMPARE(node.value("nfs.round_trip", "READ"), 3e6);
        QCOMPARE(node.value("nfs.queued", "READ"), 1e6);
        QCOMPARE(node.value("nfs.retransmits"), 0);

        // As an old kernel prints it, without errors.
        write(150, "\t        OPEN: 4 6 1 900 800 0 10 12\n");
        node.take();
        QCOMPARE(node.value("nfs.ops", "OPEN"), 4);
        QCOMPARE(node.value("nfs.round_trip", "OPEN"), 2.5e6);
        QCOMPARE(node.value("nfs.retransmits"), 2);
        QCOMPARE(node.value("nfs.ops", "READ"), 0);
        QCOMPARE(node.value("nfs.round_trip", "READ"), gap);

        // Mounted anew.
        write(2, unusedOpen);
        node.take();
        QCOMPARE(node.value("path.read_bytes", "/mnt/a b"), gap);
        QCOMPARE(node.subjects("nfs.ops") + node.subjects("nfs.round_trip"), "");
        QCOMPARE(node.value("nfs.retransmits"), gap);

        node.write("/proc/self/mountstats", autofs);
        VERIFY_CONTAINS(test::errorOf([&] { node.take(); }), "does not list /mnt/a b. Check that it is still mounted");
    }

    void aPathOnAnotherFileSystemIsNotCollected()
    {
        const WatchedFiles node;
        node.write("/proc/self/mountinfo", mountInfo);
        for (const char* path : {"/mnt/a b/tmp/x", "/mnt/ab", "/lustre"}) {
            VERIFY_CONTAINS(test::errorOf([&] { openNfsProbe({.root = node.root(), .path = path}); }), "not on NFS");
            VERIFY_CONTAINS(test::errorOf([&] { openLustreProbe({.root = node.root(), .path = path}); }),
                            "not on Lustre");
        }
        VERIFY_CONTAINS(test::errorOf([&] { openNfsProbe({.root = node.root()}); }), "no candidate's path");
        VERIFY_CONTAINS(test::errorOf([&] { openNfsProbe({.path = "/proc/self"}); }), "not on NFS");
        VERIFY_CONTAINS(test::errorOf([&] { openLustreProbe({.root = node.root(), .path = "/lus"}); }),
                        "mount the host's /sys");
        const ProbeScene server{.root = node.root(), .isServer = true};
        VERIFY_CONTAINS(test::errorOf([&] { openNfsProbe(server); }), "not running");
        VERIFY_CONTAINS(test::errorOf([&] { openLustreProbe(server); }), "no metadata server");
    }

    void anNfsServerGivesItsCallsAndThreads()
    {
        WatchedFiles node;
        node.write("/proc/net/rpc/nfsd", "rc 0 0 1528\nth 64 0 0.000 0.000\nnet 9 0 9 1\nrpc 1528 0 0 0 0\n");
        node.start(openNfsProbe({.root = node.root(), .isServer = true}));
        node.write("/proc/net/rpc/nfsd", "rc 0 0 1528\nth 64 0 0.000 0.000\nnet 9 0 9 1\nrpc 1628 0 0 0 0\n");
        node.take();
        QCOMPARE(node.value("nfs.server_calls"), 100);
        QCOMPARE(node.value("nfs.server_threads"), 64);
    }

    void recordedMountsAreReadRightly()
    {
        REQUIRE_SAMPLES();
        const std::vector<test::ExpectedValue> rows = test::expectedOf("counters/mountstats");
        QCOMPARE(rows.size(), 12U);
        for (const test::ExpectedValue& row : rows) {
            const std::vector<NfsMountStats> mounts = parseMountStats(test::sampleText(row.file));
            const NfsMountStats& first = mounts.at(0);
            const auto reads = std::ranges::find(first.operations, "READ", &NfsOperation::name);
            QVERIFY(reads != first.operations.end());
            const std::map<std::string, std::uint64_t> found{{"nfs_mounts", mounts.size()},
                                                             {"mount0.xprt_lines", first.connections},
                                                             {"mount0.server_read_bytes", first.serverRead.value()},
                                                             {"mount0.read_ops", reads->count}};
            QCOMPARE(found.at(row.key), std::stoull(row.value));
            QVERIFY(std::ranges::all_of(mounts, [](const NfsMountStats& mount) {
                return mount.serverRead && mount.connections > 0 && mount.operations.size() >= 22;
            }));
        }
    }

    void aLustreClientIsReadWhereverItsCountersLie_data()
    {
        QTest::addColumn<QString>("place");
        QTest::newRow("2.10") << "/proc/fs/lustre/";
        QTest::newRow("2.15") << "/sys/kernel/debug/lustre/";
    }

    void aLustreClientIsReadWhereverItsCountersLie()
    {
        QFETCH(QString, place);
        WatchedFiles node;
        layOut(node, lustreClient(0), place.toStdString());
        node.start(openLustreProbe({.root = node.root(), .path = "/lus/data"}));
        layOut(node, lustreClient(1), place.toStdString());
        node.take();
        QCOMPARE(node.subjects("lustre.ops"), "open");
        QCOMPARE(node.value("lustre.ops", "open"), 40);
        QCOMPARE(node.value("path.read_bytes", "/lus"), 2000);
        QCOMPARE(node.value("path.write_bytes", "/lus"), 4096);
        QCOMPARE(node.value("path.reads", "/lus"), 2);
        QCOMPARE(node.value("lustre.metadata_wait"), 400'000);
        QCOMPARE(node.value("lustre.lock_cancels"), 3);
        QCOMPARE(node.value("lustre.locks"), 42);
        QCOMPARE(node.value("lustre.cache_hit_percent"), 75);
        QVERIFY(node.lacksNothing());
        QVERIFY(node.pause() == 0s);

        // Someone clears one target's counters, while the other's grow by more than those held.
        Facts files = lustreClient(100);
        files["osc.big-OST0000-osc-ffff01.stats"] = stats();
        layOut(node, files, place.toStdString());
        node.take();
        QCOMPARE(node.value("path.read_bytes", "/lus"), gap);
        QCOMPARE(node.value("lustre.lock_cancels"), gap);
    }

    void dataOnTheMetadataServersGivesNoBytes()
    {
        WatchedFiles node;
        Facts files = lustreClient(1);
        files["mdc.big-MDT0000-mdc-ffff01.stats"] += summed("ost_write", 3, 900);
        layOut(node, files, "/proc/fs/lustre/");
        node.start(openLustreProbe({.root = node.root(), .path = "/lus"}));
        node.take();
        QCOMPARE(node.subjects("path.read_bytes"), "");
        VERIFY_CONTAINS(node.lacking("bytes"), "data on the metadata servers");
    }

    void manyTargetsAreReadLessOften()
    {
        WatchedFiles node;
        Facts files = lustreClient(0);
        for (int target = 1000; target < 1250; ++target) {
            files["osc.big-OST" + to_string(target) + "-osc-ffff01.stats"] = stats();
        }
        layOut(node, files, "/proc/fs/lustre/");
        node.start(openLustreProbe({.root = node.root(), .path = "/lus"}));
        QVERIFY(node.pause() == 3s);
        VERIFY_CONTAINS(node.lacking("bytes"), "too seldom");
    }

    void whatNeedsRootGoesThroughSudoOnlyWhenAllowed()
    {
        WatchedFiles node;
        const QByteArray searched = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", searched); });
        qputenv("PATH", QByteArray::fromStdString(node.root() + ':') + searched);
        const std::string sudo = node.root() + "/sudo";
        lab::writeScript(sudo, "printf %s \"$*\" >$0.asked; cat $0.answer");
        const auto advance = [&](std::uint64_t step) {
            layOut(node, lustreClient(step), "/out/of/reach/");
            node.write("/sudo.answer", "sudo: unable to resolve host\n" + asLctlPrints(lustreClient(step)));
        };
        ProbeScene scene{.root = node.root(), .path = "/lus"};

        advance(0);
        node.start(openLustreProbe(scene));
        advance(1);
        node.take();
        QCOMPARE(node.value("lustre.ops", "intent_lock"), 25);
        QCOMPARE(node.value("lustre.locks"), 42);
        QCOMPARE(node.value("path.read_bytes", "/lus"), gap);
        VERIFY_CONTAINS(node.lacking("counters"), "needs root. Set sudo = true");
        QVERIFY(!std::filesystem::exists(sudo + ".asked"));

        scene.probing.sudo = true;
        node.start(openLustreProbe(scene));
        advance(2);
        node.take();
        QCOMPARE(test::qs(lab::readFile(sudo + ".asked")),
                 "-n lctl get_param llite.*.stats llite.*.read_ahead_stats mdc.*.stats mdc.*.md_stats osc.*.stats");
        QCOMPARE(node.value("lustre.ops", "open"), 40);
        QCOMPARE(node.value("lustre.lock_cancels"), 3);
        QCOMPARE(node.value("lustre.metadata_wait"), 400'000);
        QCOMPARE(node.value("path.read_bytes", "/lus"), gap);
        QVERIFY(node.pause() >= 30s);

        lab::writeScript(sudo, "echo sudo: a password is required; exit 1");
        WatchedFiles refused;
        refused.start(openLustreProbe(scene));
        VERIFY_CONTAINS(refused.lacking("counters"), "a password is required");
        QCOMPARE(refused.value("lustre.locks"), 42);
        QVERIFY(refused.pause() == 0s);
    }

    void aMetadataServerAddsUpItsTargets()
    {
        WatchedFiles node;
        const auto write = [&](const std::string& rows) {
            node.write("/proc/fs/lustre/mdt/big-MDT0000/md_stats", stats(counted("statfs", 7) + rows));
            node.write("/proc/fs/lustre/mdt/big-MDT0001/md_stats", stats(rows));
        };
        node.write("/sys/fs/lustre/ldlm/namespaces/mdt-big-MDT0000_UUID/lock_count", "9000\n");
        node.write("/sys/fs/lustre/ldlm/namespaces/big-OST0000-osc-MDT0000/lock_count", "5\n");
        write("");
        node.start(openLustreProbe({.root = node.root(), .isServer = true}));
        write(summed("rename", 6, 900) + summed("samedir_rename", 6, 900));
        node.take();
        QCOMPARE(node.subjects("lustre.mds_ops"), "rename");
        QCOMPARE(node.value("lustre.mds_ops", "rename"), 12);
        QCOMPARE(node.value("lustre.locks"), 9000);
    }

    void recordedLustreFilesAreReadRightly()
    {
        REQUIRE_SAMPLES();
        const std::vector<test::ExpectedValue> rows = test::expectedOf("counters/lustre");
        QCOMPARE(rows.size(), 15U);
        for (const test::ExpectedValue& row : rows) {
            const std::vector<LustreStats> files = parseLustreStats("llite.fs-1.stats=\n" + test::sampleText(row.file));
            QCOMPARE(files.size(), row.file.ends_with(".txt") ? 2U : 1U);
            QCOMPARE(test::qs(lustreValue(files.back(), row.key)), test::qs(row.value));
        }
    }

    void textThatIsCutShortMakesNoSpike()
    {
        const Facts files{{"/proc/self/mountstats", nfsMount("/mnt/a", 123'456, "\tOPEN: 400 654 1 9 8 70 100 120\n")},
                          {"/proc/fs/lustre/osc/big-OST0001-osc-ffff01/stats",
                           lustreClient(77).at("osc.big-OST0001-osc-ffff01.stats")},
                          {"/proc/fs/lustre/llite/big-ffff01/stats", lustreClient(77).at("llite.big-ffff01.stats")}};
        for (const bool isNfs : {true, false}) {
            WatchedFiles node;
            layOut(node, lustreClient(77), "/proc/fs/lustre/");
            node.write("/proc/self/mountstats", files.at("/proc/self/mountstats"));
            node.start(isNfs ? openNfsProbe({.root = node.root(), .path = "/mnt/a"})
                             : openLustreProbe({.root = node.root(), .path = "/lus"}));
            QVERIFY(test::holds([&] {
                for (const bool whole : {false, false, true, true}) {
                    for (const auto& [path, text] : files) {
                        node.write(path, whole ? text : test::cutShort(text));
                    }
                    test::errorOf([&] { node.take(); });
                    // No counter has moved.
                    RC_ASSERT(std::ranges::all_of(node.beat().values, [](const auto& each) {
                        return each.second == 0 || each.first.name == "lustre.locks";
                    }));
                }
                RC_ASSERT(node.subjects("path.read_bytes").startsWith('/'));
            }));
        }
    }

    void whatFollowsMangledTextIsStillRead()
    {
        QVERIFY(test::holds([] {
            const std::string mounts = test::mangled(autofs + nfsMount("/a\\040b\\134", 9)) + '\n' + nfsMount("/z", 2);
            const NfsMountStats mount = parseMountStats(mounts).back();
            RC_ASSERT(mount.point == "/z" && mount.serverRead == 2 * mib && mount.operations.size() == 2U);

            const std::string text = test::mangled(asLctlPrints(lustreClient(3))) + "\nosc.z-1.stats=\n";
            const LustreStats file = parseLustreStats(text + stats(summed("read_bytes", 2, 77))).back();
            RC_ASSERT(file.device == "z-1" && file.find("read_bytes").sum == 77U);
        }));
    }
};

QTEST_GUILESS_MAIN(FileSystemCountersTest)
#include "file_system_counters_test.moc"
