#include "core/measure/text.h"
#include "tests/lab/appliance.h"
#include "tests/lab/fio.h"
#include "tests/lab/loop_device.h"
#include "tests/lab/require.h"
#include "tests/support/checks.h"

#include <QObject>

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

namespace fs = std::filesystem;
using lab::Json;
using lab::Outcome;
using lab::TempDir;
using lab::Workbench;
using test::qs;

constexpr std::string_view small = "kind = 'block'\ndataset_size = '4MiB'\nwarmup = '0s'\nduration = '100ms'\n";

std::string another(std::string_view name, std::string_view keys)
{
    return fmt::format("\n[[workload]]\nname = '{}'\n{}{}\n", name, small, keys);
}

Outcome exported(const Workbench& workbench, const char* format, const fs::path& output,
                 std::vector<std::string> more = {})
{
    more.insert(more.begin(), {"export", workbench.evaluation(), "--format", format, "-o", output});
    return workbench.command(more);
}

std::set<std::string> fingerprintsIn(const Json& runs, std::string_view source)
{
    std::set<std::string> all;
    for (const Json& run : runs) {
        if (run.at("source") == source) {
            all.insert(run.at("fingerprint").get<std::string>());
        }
    }
    return all;
}

} // namespace

class FioJobsTest : public QObject {
    Q_OBJECT

private slots:
    void aConvertedJobRunsOnTheCandidateAndNowhereElse()
    {
        const TempDir folder;
        const TempDir candidate;
        lab::writeFile(folder / "mine", "precious");
        lab::writeFile(folder / "job", fmt::format("[w]\nrw=write\nbs=${{BS}}\nsize=${{SIZE}}\nruntime=100ms\n"
                                                   "filename={0}/mine\nexec_prerun=touch {0}/ran\n",
                                                   folder.path().string()));
        Workbench workbench({.candidates = {candidate.path()}, .workload = std::string(small)});
        workbench.options.environment = {{"BS", "8k"}, {"SIZE", "2m"}};
        const Outcome outcome = workbench.command({"convert", "--set", "BS=64k", folder / "job"});
        QCOMPARE(outcome.status, 0);
        VERIFY_CONTAINS(outcome.errors, "Not carried over: filename, exec_prerun.");
        VERIFY_CONTAINS(outcome.output, "dataset_size = \"2MiB\"");

        lab::writeFile(workbench.plan(), lab::readFile(workbench.plan()) + outcome.output);
        const Json writes = workbench.measure().at("ops").at("write");
        QCOMPARE(writes.at("bytes").get<std::int64_t>(), writes.at("count").get<std::int64_t>() * 65536);
        QCOMPARE(qs(lab::readFile(folder / "mine")), "precious");
        QVERIFY(!fs::exists(folder / "ran"));
        QCOMPARE(workbench.command({"convert", workbench.plan()}).status, 2);
    }

    void realFioAgreesWithTheRunAndItsImportedResultMatches()
    {
        REQUIRE_APPLIANCE();
        REQUIRE_LAB(lab::fioObstacle());
        const lab::Appliance appliance({.readLatency = 50ms});
        const Workbench workbench({.candidates = {appliance.mountPoint()},
                                   .workload = "kind = 'block'\nqueue_depth = 4\nworkers = 2\ndataset_size = '8MiB'\n"
                                               "warmup = '200ms'\nduration = '1500ms'"});
        const Json run = workbench.measure();
        lab::repeatWithFio(workbench);
        const Json again = workbench.runs().at(1);
        QCOMPARE(again.at("source"), "imported");
        QCOMPARE(again.at("fingerprint"), run.at("fingerprint"));
        // With one of the two workers missing, it would be a half. The bench holds it to 5%.
        const auto ratio = [&](const char* figure) {
            const Json::json_pointer place(figure);
            return again.at(place).get<double>() / run.at(place).get<double>();
        };
        VERIFY_BETWEEN(ratio("/ops/read/iops"), 0.6, 1.6);
        VERIFY_BETWEEN(ratio("/ops/read/latency_ns/p50"), 0.6, 1.6);
        const Json compared = workbench.json({"compare", workbench.evaluation()});
        QVERIFY(compared.at("unmatched").empty() && !compared.at("comparisons").empty());
    }

    void everyShapeOfJobRunsUneditedAndTouchesNoOtherFile()
    {
        REQUIRE_LAB(lab::fioObstacle());
        const TempDir folder;
        const fs::path candidate = folder / "a: b";
        lab::writeFile(candidate / "work.0.0", "precious");
        const Workbench workbench(
            {.candidates = {candidate},
             .workload =
                 std::string(small) + "engine = 'sync'\nqueue_depth = 3\npattern = 'zipf'" +
                 another("global", "pattern = 'sequential'\nfiles = 1\nworkers = 3\nread_percent = 0\n"
                                   "fsync_every = 4\nprecondition = 1\ncompression_ratio = 2") +
                 another("x] # ${HOME}; [y", "pattern = 'hotspot'\nblock_size = '4KiB:70, 64KiB:30'\nrate = 2000\n"
                                             "read_percent = 70\ncache = 'warm'") +
                 another("passes", "pattern = 'shuffled'\nworkers = 2\nblock_size = '256KiB'\ncache = 'cold'")});
        QCOMPARE(workbench.run().status, 0);
        lab::repeatWithFio(workbench);
        const Json runs = workbench.runs();
        QCOMPARE(runs.size(), 8U);
        QCOMPARE(fingerprintsIn(runs, "imported"), fingerprintsIn(runs, "measured"));
        for (const Json& run : runs) {
            QCOMPARE(run.at("state"), "complete");
        }
        QCOMPARE(qs(lab::readFile(candidate / "work.0.0")), "precious");
        for (const fs::directory_entry& entry : fs::directory_iterator(candidate)) {
            QVERIFY(entry.path().filename() == "work.0.0" ||
                    entry.path().filename().string().starts_with("feedgauge-"));
        }
    }

    void aJobIsForOneCandidateAndSaysWhatItLeavesOut()
    {
        const TempDir folder;
        fs::create_directory(folder / "one");
        fs::create_directory(folder / "two#");
        const Workbench workbench({.candidates = {folder / "one", folder / "two#"},
                                   .workload = std::string(small) + another("more", "queue_depth = 2") +
                                               "[[workload]]\nname = 'both'\nmix = ['work', 'more']\n[[workload]]\n"
                                               "name = 'saves'\nkind = 'checkpoint'\nsize = '1MiB'"});
        QCOMPARE(workbench.run().status, 0);
        const Outcome first = exported(workbench, "fio", folder / "a.fio");
        VERIFY_CONTAINS(first.output, "3 workloads of \"A\"");
        VERIFY_CONTAINS(first.output, "Left out \"saves\"");
        const std::string job = lab::readFile(folder / "a.fio");
        for (const char* part :
             {"[more]\nstonewall", "[both: work]\nstonewall", "[both: more]\nnew_group", "will differ"}) {
            VERIFY_CONTAINS(job, part);
        }
        VERIFY_CONTAINS(exported(workbench, "fio", folder / "a.fio").errors, "it is there already");
        VERIFY_CONTAINS(exported(workbench, "fio", folder / "b.fio", {"--candidate", "b"}).errors, "--path");
        VERIFY_CONTAINS(exported(workbench, "fio", folder / "b.fio", {"--candidate", "C"}).errors, "\"A\" or \"B\"");
        for (const Json& run : workbench.runs()) {
            if (run.at("candidate") == "B" && (run.at("workload") == "saves" || run.at("workload") == "more")) {
                const bool can = run.at("workload") == "more";
                const fs::path output = folder / run.at("workload").get<std::string>();
                const Outcome one =
                    exported(workbench, "fio", output, {"--run", run.at("id").dump(), "--path", "/mnt/b"});
                QCOMPARE(one.status, can ? 0 : 2);
                QCOMPARE(fs::exists(output), can);
                VERIFY_CONTAINS(one.output + one.errors, can ? "1 workload of \"B\", on /mnt/b" : "\"checkpoint\"");
            }
        }
    }

    void noJobWritesToADevice()
    {
        REQUIRE_LOOP_DEVICES();
        REQUIRE_LAB(lab::fioObstacle());
        const lab::LoopDevice loop(Bytes{32 * mib});
        const Workbench workbench(
            {.candidates = {loop.path()},
             .workload = std::string(small) + "workers = 2" + another("writes", "read_percent = 50")});
        lab::writeFile(workbench.plan(),
                       replaceAll(lab::readFile(workbench.plan()), "name = 'A'\n",
                                  fmt::format("name = 'A'\ndisposable = ['{}']\n", loop.backing().string())));
        const Outcome ran = workbench.run();
        QVERIFY2(ran.status == 0, ran.errors.c_str());
        const TempDir folder;
        VERIFY_CONTAINS(exported(workbench, "fio", folder / "a.fio").output,
                        "Left out \"writes\": it writes to a block device");
        const std::string before = loop.contents();
        lab::repeatWithFio(workbench);
        QVERIFY(loop.contents() == before);
        QCOMPARE(workbench.runs().back().at("fingerprint"), workbench.runs().front().at("fingerprint"));
    }

    void aKitRepeatsTheWorkloadsAndTellsNothingOfARival()
    {
        REQUIRE_LAB(lab::fioObstacle());
        const TempDir folder;
        for (const char* name : {"acme-mount", "zenith-mount", "theirs"}) {
            fs::create_directory(folder / name);
        }
        const Workbench buyer({.candidates = {folder / "acme-mount", folder / "zenith-mount"},
                               .workload = std::string(small) + "# Zenith quoted 7654321\n" +
                                           another("as Zenith tuned it", "queue_depth = 2") +
                                           another("claim: 8KiB random reads, 77x1", "queue_depth = 77") +
                                           "[[workload]]\nname = 'both'\nmix = ['work', 'as Zenith tuned it']\n"
                                           "[[workload]]\nname = 'saves'\nkind = 'checkpoint'\nsize = '1MiB'"});
        lab::writeFile(buyer.plan(),
                       replaceAll(replaceAll(lab::readFile(buyer.plan()), "'A'", "'Acme'"), "'B'", "'Zenith'"));
        QCOMPARE(buyer.run().status, 0);

        VERIFY_CONTAINS(exported(buyer, "kit", folder / "acme.zip", {"--candidate", "acme"}).output,
                        "a vendor's claim");
        const QString own = qs(lowerCase(lab::run({"unzip", "-p", folder / "acme.zip"}).output));
        QVERIFY(own.contains("acme-mount") && !own.contains("zenith") && !own.contains("7654321") &&
                !own.contains("=77"));

        QCOMPARE(exported(buyer, "kit", folder / "any.zip").status, 0);
        QVERIFY(!qs(lowerCase(lab::run({"unzip", "-p", folder / "any.zip"}).output)).contains("acme"));
        QCOMPARE(lab::run({"unzip", folder / "any.zip", "-d", folder / "kit"}).status, 0);
        VERIFY_CONTAINS(lab::readFile(folder / "kit/README.txt"), "feedgauge run plan.toml");
        const Workbench vendor({});
        lab::writeFile(vendor.plan(), replaceAll(lab::readFile(folder / "kit/plan.toml"), "/mnt/your-storage",
                                                 (folder / "theirs").string()));
        QCOMPARE(vendor.run().status, 0);
        const std::set<std::string> theirs = fingerprintsIn(vendor.runs(), "measured");
        QCOMPARE(theirs.size() + 1, fingerprintsIn(buyer.runs(), "measured").size());
        QVERIFY(std::ranges::includes(fingerprintsIn(buyer.runs(), "measured"), theirs));
        const Outcome fio = lab::run({lab::fioProgram(), folder / "kit/workloads.fio"},
                                     {.environment = {{"FEEDGAUGE_PATH", folder / "theirs"}}});
        QVERIFY2(fio.status == 0, fio.errors.c_str());
    }
};

} // namespace fg

QTEST_GUILESS_MAIN(fg::FioJobsTest)
#include "fio_jobs_test.moc"
