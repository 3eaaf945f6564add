#include "core/plan/schedule.h"
#include "tests/core/plan/plan_texts.h"
#include "tests/support/property.h"

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

QString scalesOf(const std::string& nodesAndRun)
{
    const Plan plan = parse(nodesAndRun + candidate + workload);
    Names scales;
    for (const Scale scale : plan.scales) {
        scales.push_back(fmt::format("{}={}", nameOf(scale), plan.nodesAt(scale).size()));
    }
    return qs(join(scales, " "));
}

} // namespace

/// The runs that a plan stands for: its sweeps and scales, their order, and what they take.
class ScheduleTest : public QObject {
    Q_OBJECT

private slots:
    void aListMakesOneWorkloadForEachValue()
    {
        const Plan plan = parse(smallest + "name = 'reads'\nqueue_depth = [1, 8, 64]\n");
        QCOMPARE(plan.workloads.size(), 3U);
        const NamedWorkload& second = plan.workloads[1];
        QCOMPARE((Names{second.name, second.sweepName, second.sweptKey, second.sweptValue()}),
                 (Names{"reads (queue_depth = 8)", "reads", "queue_depth", "8"}));
        QCOMPARE(second.settings.fingerprint(),
                 parse(smallest + "queue_depth = 8").workloads[0].settings.fingerprint());
        QCOMPARE(parse(smallest).workloads[0].sweptKey, "");
        QVERIFY(parse(smallest + "until_steady = [false, true]").workloads.at(1).settings.isOn("until_steady"));
    }

    void severalListsMakeACurveForEachCombinationOfTheOthers()
    {
        Names names;
        for (const NamedWorkload& each :
             parse(smallest + "queue_depth = [8, 1]\nblock_size = ['4k', 65536]").workloads) {
            names.push_back(each.sweepName + ": " + each.name);
        }
        QCOMPARE(names, (Names{"block (block_size = 4KiB): block (block_size = 4KiB, queue_depth = 8)",
                               "block (block_size = 4KiB): block (block_size = 4KiB, queue_depth = 1)",
                               "block (block_size = 64KiB): block (block_size = 64KiB, queue_depth = 8)",
                               "block (block_size = 64KiB): block (block_size = 64KiB, queue_depth = 1)"}));
        const auto sweptIn = [](const char* lists) { return parse(smallest + lists).workloads[0].sweptKey; };
        QCOMPARE(sweptIn("rate = [10, '1MB/s']\nqueue_depth = [1, 2]\nworkers = [1, 2]"), "rate");
        QCOMPARE(sweptIn("workers = [1, 2]\nqueue_depth = [1, 2]\nengine = ['aio', 'sync']"), "queue_depth");
        QCOMPARE(sweptIn("pattern = ['random', 'zipf']\nengine = ['aio', 'sync']"), "engine");
        QCOMPARE(sweptIn("block_size = ['4k', '8k']\nqueue_depth = [1]"), "block_size");
    }

    void everyCombinationIsMadeOnce()
    {
        QVERIFY(holds([] {
            std::string text = smallest;
            std::size_t product = 1;
            for (const char* key : {"workers", "read_percent", "queue_depth"}) {
                const int length = *rc::gen::inRange(1, 5);
                text += fmt::format("{} = [{}]\n", key, numbered(length, "#,"));
                product *= length;
            }
            const Plan plan = parse(text);
            std::set<std::string> fingerprints;
            for (const NamedWorkload& each : plan.workloads) {
                fingerprints.insert(each.settings.fingerprint());
            }
            RC_ASSERT(plan.workloads.size() == product && fingerprints.size() == product);
        }));
    }

    void sweepsAreHeldToTheLimitsBeforeTheyExpand()
    {
        const std::string full256 =
            "workers = [" + numbered(16, "#,") + "]\nqueue_depth = [" + numbered(16, "#,") + "]\n";
        QCOMPARE(parse(smallest + full256).workloads.size(), 256U);
        VERIFY_CONTAINS(refusalOf(smallest + full256 + workload), ":10: this makes 257 workloads");
        VERIFY_CONTAINS(refusalOf("[run]\nrepeats = 40\n" + smallest + full256), "make 10240 runs");
        // 256 to the eighth is zero in 64 bits.
        std::string vast = smallest;
        for (const char* key :
             {"workers", "queue_depth", "rate", "files", "fsync_every", "block_size", "warmup", "pin"}) {
            vast += fmt::format("{} = [{}]\n", key, numbered(256, "#,"));
        }
        VERIFY_CONTAINS(refusalOf(vast), ":9: this makes 65536 workloads or more");
    }

    void defaultScalesDifferInSize()
    {
        QCOMPARE(scalesOf(node), "node=1");
        QCOMPARE(scalesOf(rack("a[1-4]", "")), "node=1 slice=4");
        QCOMPARE(scalesOf(rack("a[1-4]", "r1")), "node=1 rack=4");
        QCOMPARE(scalesOf(rack("a", "r1") + rack("b[1-2]", "r2")), "node=1 slice=3");
        QCOMPARE(scalesOf(rack("a", "r1") + rack("b", "r2") + rack("c", "r1")), "node=1 rack=2 slice=3");
        QCOMPARE(scalesOf(rack("nas", "r9") + "role = \"storage\"\n" + rack("a[1-2]", "")), "node=1 slice=2");
    }

    void explicitScalesAreKeptAsGiven()
    {
        QCOMPARE(scalesOf(node + "[run]\nscales = [\"slice\", \"Rack\", \"node\"]\n"), "slice=1 rack=1 node=1");
        QCOMPARE(scalesOf(rack("a[1-4]", "") + "[run]\nscales = \"rack\"\n"), "rack=4");
    }

    void candidatesTakeTurns()
    {
        const Plan plan = parse(replaceAll(full, "repeats = 2", "repeats = 3\nscales = ['node', 'slice']"));
        QString order;
        for (const PlannedRun& run : schedule(plan)) {
            order += qs(fmt::format("{}{}{}{} ", run.workload, nameOf(run.scale)[0], run.repeat, "AB"[run.candidate]));
        }
        QCOMPARE(order, "0n1A 0n1B 0n2B 0n2A 0n3A 0n3B 0s1B 0s1A 0s2A 0s2B 0s3B 0s3A "
                        "1n1A 1n1B 1n2B 1n2A 1n3A 1n3B 1s1B 1s1A 1s2A 1s2B 1s3B 1s3A ");
    }

    void enginesOfAListTakeTurns()
    {
        const std::string bucket = "[[candidate]]\nname = 'S3'\npath = 's3://data'\nendpoint = 'https://s3.example'\n";
        const Plan plan = parse(rack("n1", "") + candidate + bucket + workload + "engine = ['cuda', 'auto']\n" +
                                "[run]\nrepeats = 2\n");
        QString order;
        for (const PlannedRun& run : schedule(plan)) {
            order +=
                qs(fmt::format("{}:{} ", "AB"[run.candidate], plan.workloads[run.workload].settings.choice("engine")));
        }
        // A bucket has no engine but its own.
        QCOMPARE(order, "A:cuda A:auto B:auto B:auto A:auto A:cuda ");
        QCOMPARE(runCount(plan), 6U);
    }

    void timeAndSpaceAddUp()
    {
        const Plan plan = parse(full + workload + workload + "name = 'idle'\nengine = 'null'\ndataset_size = '1TiB'\n");
        // Two candidates, three scales and two repeats of three workloads of 35 s and one of 60 s.
        QCOMPARE(timeNeeded(plan, schedule(plan)), 12 * 165s);
        // Two block workloads share 1 GiB, and the null engine needs none.
        QCOMPARE(spaceNeeded(plan).perNode.count, 3U * gib);
        QCOMPARE(spaceNeeded(plan).total.count, 15U * gib);
        const std::string vast =
            rack("n[1-4096]", "") + candidate +
            "[[workload]]\nkind = 'training'\ndataset_size = '1PiB'\nsample_size = 512\nsamples_per_file = 1000000\n";
        QCOMPARE(spaceNeeded(parse(vast)).total.count, UINT64_MAX);
    }
};

QTEST_APPLESS_MAIN(ScheduleTest)
#include "schedule_test.moc"
