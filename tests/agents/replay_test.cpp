#include "core/plan/schedule.h"
#include "core/plan/trace_script.h"
#include "core/plan/trace_table.h"
#include "core/plan/traces.h"
#include "tests/agents/simulation.h"
#include "tests/lab/files.h"
#include "tests/support/checks.h"
#include "tests/support/samples.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::test;

namespace {

/// A plan whose one trace lies beside it.
class Planned {
public:
    explicit Planned(const std::string& trace) { lab::writeFile(folder / "job.txt", trace); }

    [[nodiscard]] Plan plan(const std::string& keys = "", const std::string& hosts = "n1") const
    {
        return parse("[[workload]]\nkind = 'trace'\nfile = 'job.txt'\n" + keys, hosts);
    }
    [[nodiscard]] Plan parse(const std::string& tables, const std::string& hosts = "n1") const
    {
        return parsePlan(
            fmt::format("[[node]]\nhost = '{}'\n[[candidate]]\nname = 'A'\npath = '/a'\n{}", hosts, tables),
            folder / "plan.toml");
    }
    [[nodiscard]] std::string refusal(const std::string& keys) const
    {
        return errorOf<BadInput>([&] { std::ignore = plan(keys); });
    }

    lab::TempDir folder;
};

/// Notes what a workload sends, and when.
class Overheard final : public Workload {
public:
    explicit Overheard(Workload& workload) : workload_(workload) {}

    [[nodiscard]] Needs needs() const override { return workload_.needs(); }
    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        const std::size_t before = actions.operations.size();
        workload_.advance(now, completed, actions);
        for (const Operation& operation : std::span(actions.operations).subspan(before)) {
            sent.emplace_back(now, operation);
        }
    }

    std::vector<std::pair<RunTime, Operation>> sent;

private:
    Workload& workload_;
};

struct Replayed : Simulated {
    std::vector<std::pair<RunTime, Operation>> sent;
    RunTime end{};
    TraceFacts room;

    /// "MILLISECONDS KIND FILE", where a new file has a plus, and then "OFFSET+LENGTH".
    [[nodiscard]] QString text(bool onlyTransfers = false) const
    {
        std::vector<std::string> lines;
        for (const auto& [time, each] : sent) {
            if (each.length > 0 || !onlyTransfers) {
                lines.push_back(fmt::format("{} {} {}{}{}", toSeconds(time * 1000), nameOf(each.kind),
                                            each.area == Area::Own ? "+" : "", each.file,
                                            each.length > 0 ? fmt::format(" {}+{}", each.offset, each.length) : ""));
            }
        }
        return qs(join(lines, ", "));
    }
};

std::string scriptOf(const NamedWorkload& workload, std::size_t node = 0, std::size_t nodes = 1)
{
    return scriptFor(workload.trace->content, node, nodes, workload.trace->factsOn(nodes),
                     workload.settings.choice("cache") == "direct");
}

/// From the plan to the intervals, on a simulated engine.
Replayed replay(const Plan& plan, const StorageModel& model, std::size_t node = 0, std::size_t nodes = 1)
{
    const WorkloadSettings settings = settingsOn(plan.workloads.at(0), nodes);
    const std::string script = scriptOf(plan.workloads[0], node, nodes);
    const Workloads workloads = makeWorkloads(settings, 7, {.script = script});
    const Timeline timeline{settings.time("warmup"), settings.time("duration"), 1s};
    Load load(workloads, timeline);
    load.start(0s);
    Replayed replayed;
    SimulatedEngine engine(model, -timeline.warmup);
    engine.onWait = [&](Duration clock) { replayed.collect(load, clock); };
    Overheard overheard(*workloads.at(0));
    const Buffers buffers(overheard.needs().bufferCount(), overheard.needs().bufferSize);
    Worker worker({.workload = overheard, .engine = engine, .buffers = buffers, .load = load, .meter = load.meter(0)});
    while (worker.turn()) {
    }
    engine.onWait(engine.now() + 1ms);
    replayed.sent = overheard.sent;
    replayed.end = engine.now();
    replayed.room = traceFactsOf(settings);
    return replayed;
}

const std::string iolog = "fio version 3 iolog\n0 /etc/passwd open\n0 /etc/passwd read 8192 4096\n"
                          "10000 ../../new write 0 8192\n20000 ../../new sync 0 0\n30000 /etc/passwd write 0 4096\n";

/// So many reads of a page, one each millisecond.
std::string steadyReads(int count)
{
    std::string text = "fio version 3 iolog\n";
    for (int index = 0; index < count; ++index) {
        text += fmt::format("{} f read {} 4096\n", index * 1000, index * 4096);
    }
    return text + fmt::format("{} f close\n", count * 1000);
}

/// Each rank reads a file of its own once, with as many pages as its number and one.
std::string ranks(int count)
{
    std::string text;
    for (int rank = 0; rank < count; ++rank) {
        text += fmt::format("# DXT, file_id: {0}\nX_POSIX {0} read 0 0 {1} 0.0 0.1\n", rank, (rank + 1) * 4096);
    }
    return text;
}

} // namespace

class ReplayTest : public QObject {
    Q_OBJECT

private slots:
    void eachRequestGoesAtItsRecordedTime()
    {
        const Replayed run = replay(Planned(iolog).plan(), {.latency = 2ms, .syncLatency = 3ms});
        QCOMPARE(run.text(), "0 open 0, 0 read 0 8192+4096, 2 create +0, 10 write +0 0+8192, 20 fsync +0, 23 close +0, "
                             "30 write 0 0+4096, 32 close 0");
        QVERIFY(run.sent[0].second.forWriting);
        QCOMPARE(run.end, 32ms);
        QCOMPARE(run.total.ops.at("write").bytes, 12288U);
        VERIFY_NEAR(milliseconds(run.total.ops.at("write").latency, 100), 2, 0.02);
        QCOMPARE(replay(Planned(iolog).plan("speed = 2"), {.latency = 2ms}).text(true),
                 "0 read 0 8192+4096, 5 write +0 0+8192, 15 write 0 0+4096");
    }

    void asFastAsPossibleEachFollowsTheLast()
    {
        QCOMPARE(replay(Planned(iolog).plan("timing = 'fastest'"), {.latency = 2ms, .syncLatency = 3ms}).text(true),
                 "0 read 0 8192+4096, 2 write +0 0+8192, 7 write 0 0+4096");
        const Replayed deep =
            replay(Planned(steadyReads(100)).plan("timing = 'fastest'\nrank_depth = 4"), {.latency = 2ms});
        QCOMPARE(deep.end, 50ms);
        QCOMPARE(deep.total.ops.at("read").count, 100U);
    }

    void slowStorageIsTimedFromWhenEachRequestWasDue()
    {
        // Read n is due at n ms and done at 3 (n + 1) ms, though the other rank's slot is free all the while.
        std::string text = "# DXT, file_id: 1\nX_POSIX 1 write 0 0 4096 0.0 0.0\n# DXT, file_id: 2\n";
        for (int index = 0; index < 100; ++index) {
            text += fmt::format("X_POSIX 0 read 0 0 4096 0.{0:03} 0.{0:03}\n", index);
        }
        const Replayed run = replay(Planned(text).plan(), {.latency = 3ms});
        const Tally& reads = run.total.ops.at("read");
        VERIFY_NEAR(milliseconds(reads.latency, 50), 101, 1);
        VERIFY_NEAR(milliseconds(reads.latency, 100), 201, 2);
        VERIFY_NEAR(milliseconds(reads.service, 100), 3, 0.03);
        QCOMPARE(reads.lateness.max(), 0ns);
        QCOMPARE(run.end, 300ms);
    }

    void aFreezeShowsInAllTheRequestsThatItHeldUp()
    {
        const Replayed run =
            replay(Planned(steadyReads(3000)).plan(), {.latency = 100us, .freezeFrom = 1s, .freezeUntil = 2s});
        // The one that is 300 from the worst was due 300 ms later, and waited for 300 others.
        VERIFY_NEAR(milliseconds(run.total.ops.at("read").latency, 90), 730, 8);
        QCOMPARE(run.total.ops.at("read").count, 3000U);
    }

    void theAgentsOwnLatenessIsNotTheStorages()
    {
        const Replayed run = replay(Planned(steadyReads(100)).plan(), {.latency = 100us, .overshoot = 500us});
        VERIFY_NEAR(milliseconds(run.total.ops.at("read").latency, 100), 0.1, 0.002);
        VERIFY_NEAR(milliseconds(run.total.ops.at("read").lateness, 50), 0.5, 0.01);
    }

    void aLoopRepeatsForTheDurationAndCountsWhatIsOverdue()
    {
        const Planned planned(steadyReads(100));
        const Plan plan = planned.plan("loop = true\nwarmup = '1s'\nduration = '2s'");
        QCOMPARE(replay(plan, {.latency = 100us}).total.ops.at("read").count, 2000U);
        const Replayed frozen = replay(plan, {.latency = 100us, .freezeFrom = 1500ms, .freezeUntil = 1h});
        QCOMPARE(frozen.total.ops.at("read").count, 1500U);
        VERIFY_NEAR(frozen.total.ops.at("read").unfinished, 500, 1);
    }

    void nodesShareOutTheRanks()
    {
        const Planned planned(ranks(5));
        const Plan plan = planned.plan();
        const auto pagesOn = [&](std::size_t nodes) {
            std::string pages;
            for (std::size_t node = 0; node < nodes; ++node) {
                for (const auto& [time, operation] : replay(plan, {.latency = 1ms}, node, nodes).sent) {
                    pages += operation.length > 0 ? std::to_string(operation.length / 4096) : "";
                }
                pages += ' ';
            }
            return qs(pages);
        };
        QCOMPARE(pagesOn(1), "12345 ");
        QCOMPARE(pagesOn(2), "12 345 ");
        QCOMPARE(pagesOn(5), "1 2 3 4 5 ");
        QCOMPARE(pagesOn(7), "1 2 3 4 5 1 2 ");
        QCOMPARE(replay(plan, {.latency = 1ms}).end, 1ms);
        const std::string script = scriptOf(plan.workloads[0]);
        QCOMPARE(makeWorkloads(settingsOn(planned.plan("workers = 9").workloads[0], 1), 0, {.script = script}).size(),
                 5U);
    }

    void theSpaceFollowsTheScales()
    {
        // Five files of 20 KiB on the first node alone, and three on each of two.
        const SpaceNeeded space = spaceNeeded(Planned(ranks(5)).plan("[run]\nscales = [1, 2]", "n[1-2]"));
        QCOMPARE(space.perNode.count, 160U * kib);
        QCOMPARE(space.total.count, 220U * kib);
        QCOMPARE(spaceNeeded(Planned(iolog).plan()).total.count, 20U * kib);
    }

    void unalignedRequestsAreWidenedOnlyAsFarAsTheyMustBe()
    {
        const Planned planned("fio version 2 iolog\na read 4090 10\nb write 7 10\na write 600 10\n");
        QCOMPARE(replay(planned.plan(), {}).text(true), "0 read 0 0+8192, 0 write +0 0+4096, 0 write 0 0+4096");
        VERIFY_CONTAINS(traceWarnings(planned.plan()).at(0), "3 of the trace's 3 requests are widened");
        const Plan cold = planned.plan("cache = 'cold'");
        QCOMPARE(replay(cold, {}).text(true), "0 read 0 4090+10, 0 write +0 7+10, 0 write 0 512+512");
        VERIFY_CONTAINS(traceWarnings(cold).at(0), "multiples of 512 bytes");
        QVERIFY(traceWarnings(Planned(steadyReads(1)).plan()).empty());
    }

    void aVeryLargeRequestGoesInParts()
    {
        QCOMPARE(replay(Planned("fio version 2 iolog\na read 0 67112960\n").plan(), {}).text(true),
                 "0 read 0 0+67108864, 0 read 0 67108864+4096");
    }

    void whatIsNeverTouchedOfAVastFileIsLeftOut()
    {
        const Replayed run = replay(
            Planned("fio version 2 iolog\nd read 1099511631872 4096\nd read 4096 4096\nd read 1099511635968 65536\n")
                .plan(),
            {});
        QCOMPARE(run.text(true), "0 read 0 69632+4096, 0 read 0 4096+4096, 0 read 0 73728+65536");
        QCOMPARE(run.room.datasetFileSize, 192U * kib);
    }

    void smallFilesBesideALargeOneLieTogether()
    {
        std::string text = "fio version 2 iolog\nlarge read 209711104 4096\n";
        for (int file = 0; file < 9; ++file) {
            text += fmt::format("small{} read 4096 4096\n", file);
        }
        const Replayed run = replay(Planned(text).plan(), {});
        QCOMPARE(run.room.datasetFiles, 2U);
        VERIFY_CONTAINS(run.text(true), "0 read 0 209711104+4096, 0 read 1 4096+4096, 0 read 1 12288+4096");
    }

    void anyTraceIsReplayedWholeWithinItsRoom()
    {
        QVERIFY(holds([] {
            std::mt19937_64 random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
            const std::uint64_t files = 1 + (random() % 400);
            const std::uint64_t reach = std::uint64_t{1} << (random() % 44);
            std::string text;
            std::uint64_t readBytes = 0;
            const std::uint64_t count = 1 + (random() % 200);
            for (std::uint64_t index = 0; index < count; ++index) {
                const std::uint64_t length = 1 + (random() % 9000);
                const bool reads = random() % 2 == 0;
                readBytes += reads ? length : 0;
                text += fmt::format("# DXT, file_id: {}\nX_POSIX {} {} 0 {} {} 0.{:03} 0.{:03}\n", random() % files,
                                    random() % 3, reads ? "read" : "write", random() % reach, length, random() % 999,
                                    random() % 99);
            }
            const Plan plan = Planned(text).plan("cache = 'cold'\nrank_depth = 2\ntiming = 'fastest'");
            const std::size_t nodes = 1 + (random() % plan.workloads[0].trace->content.ranks.size());
            Interval all;
            for (std::size_t node = 0; node < nodes; ++node) {
                all.append(replay(plan, {.latency = 1ms}, node, nodes).total);
            }
            RC_ASSERT(all.ops["read"].count + all.ops["write"].count == count);
            RC_ASSERT(all.ops["read"].bytes == readBytes);
            RC_ASSERT(all.ops["open"].count + all.ops["create"].count == all.ops["close"].count);
        }));
    }

    void aRankWithMoreFilesThanItCanHoldOpensThemAgain()
    {
        std::string text = "fio version 2 iolog\n";
        for (int index = 0; index < 600; ++index) {
            text += fmt::format("f{} read 0 4096\n", index % 300);
        }
        const Replayed run = replay(Planned(text).plan(), {.latency = 1ms});
        QCOMPARE(run.total.ops.at("read").count, 600U);
        // 44 did not fit, and one more made room for those, which are each closed at once.
        QCOMPARE(run.total.ops.at("open").count, 345U);
    }

    void theAgentTakesNoStepOutsideWhatItHolds()
    {
        const Planned planned(iolog);
        const NamedWorkload workload = planned.plan().workloads[0];
        const WorkloadSettings settings = settingsOn(workload, 1);
        const auto refusal = [&](const std::vector<ScriptStep>& steps) {
            Packer packed;
            StepCoder coder;
            for (const ScriptStep& step : steps) {
                coder.pack(step, packed);
            }
            Packer script;
            for (const std::size_t number : {std::size_t{1}, std::size_t{1}, steps.size()}) {
                script.number(number);
            }
            script.text(packed.bytes());
            return errorOf([&] { makeWorkloads(settings, 0, {.script = script.bytes()}); });
        };
        using enum StepAction;
        QCOMPARE(qs(refusal({{Open}, {Read, 0, 8192, 4096}, {Close}})), "no error");
        VERIFY_CONTAINS(refusal({{Open}, {Read, 0, 12288, 4096}, {Close}}), "outside its file");
        VERIFY_CONTAINS(refusal({{Open}, {Read, 0, 0, 12288}, {Close}}), "does not fit its buffer");
        VERIFY_CONTAINS(refusal({{Open}, {Read, 0, 1, 4096}, {Close}}), "not aligned");
        VERIFY_CONTAINS(refusal({{Open}, {Write, 0, 0, 4096}, {Close}}), "not open for its request");
        VERIFY_CONTAINS(refusal({{Open, 0, 1}, {Read, 0, 0, 4096}, {Close}}), "not one of the run's");
        VERIFY_CONTAINS(refusal({{Open}, {Read, 1, 0, 4096}, {Close}}), "or not at all");
        VERIFY_CONTAINS(refusal({{Open}, {Read, 0, 0, 4096}}), "left open");
        VERIFY_CONTAINS(refusal({{Open}, {Close}}), "no requests");

        const std::string whole = scriptOf(workload);
        for (std::size_t size = 1; size < whole.size(); ++size) {
            VERIFY_CONTAINS(
                errorOf([&] { makeWorkloads(settings, 0, {.script = std::string_view(whole).substr(0, size)}); }),
                "cannot replay the trace as it arrived");
        }
    }

    void theFingerprintRestsOnTheContent()
    {
        const Planned planned(iolog);
        const std::string fingerprint = planned.plan().workloads[0].fingerprint();
        lab::writeFile(planned.folder / "in/a \"copy\".log", replaceAll(iolog, "\n", "\r\n"));
        const TraceTable table = traceTableFor(planned.folder / "in/a \"copy\".log", planned.folder.path());
        VERIFY_CONTAINS(table.text(), "file = \"in/a \\\"copy\\\".log\"");
        QCOMPARE(qs(planned.parse(table.text()).workloads[0].fingerprint()), qs(fingerprint));
        lab::writeFile(planned.folder / "job.txt", replaceAll(iolog, "8192 4096", "4096 4096"));
        QVERIFY(planned.plan().workloads[0].fingerprint() != fingerprint);
    }

    void aPlanKnowsHowLongOnePassTakes()
    {
        const Plan plan = Planned(steadyReads(3000)).plan("speed = [1, 4]\n[run]\nrepeats = 2");
        QCOMPARE(timeNeeded(plan, schedule(plan)), 7500ms);
    }

    void mixesAndScenariosTakeATraceThatLoops()
    {
        const Planned planned(iolog);
        for (const std::string other : {"[[workload]]\nmix = ['block', 'trace']",
                                        "[[scenario]]\nkind = 'interference'\nworkload = 'trace'\nbeside = 'trace'",
                                        "[[scenario]]\npreset = 'pull-a-link'\nworkload = 'trace'"}) {
            const std::string tables = "[[workload]]\nkind = 'block'\n" + other;
            VERIFY_CONTAINS(planned.refusal(tables), "loop = true");
            for (const NamedWorkload& workload : planned.plan("loop = true\n" + tables).workloads) {
                for (const NamedWorkload& stream : workload.streams()) {
                    QCOMPARE(stream.trace != nullptr, isTrace(stream.settings));
                }
            }
        }
    }

    void whatAPlanGetsWrongIsNamed()
    {
        const Planned planned(iolog);
        VERIFY_CONTAINS(planned.refusal("duration = '5s'"), "plan.toml:9: duration: it has no effect without loop");
        VERIFY_CONTAINS(planned.refusal("timing = 'fastest'\nspeed = 2"), "speed: it has no effect");
        const auto withFile = [&](const std::string& line) {
            return errorOf<BadInput>([&] { std::ignore = planned.parse("[[workload]]\nkind = 'trace'\n" + line); });
        };
        VERIFY_CONTAINS(withFile(""), "has no file");
        VERIFY_CONTAINS(withFile("file = 'gone.txt'"), "plan.toml:8: file: cannot read");
        VERIFY_CONTAINS(withFile("file = ['job.txt']"), "replays one trace");
        VERIFY_CONTAINS(Planned("fio version 2 iolog\nf read 0 1\n").refusal("timing = 'recorded'"), "has no times");
        VERIFY_CONTAINS(Planned("fio version 2 iolog\nf read 0").refusal(""), "job.txt:2: the file ends within");
        VERIFY_CONTAINS(Planned(ranks(5)).refusal("rank_depth = 1000"), "would have 5000 requests in flight");
    }
};

QTEST_APPLESS_MAIN(ReplayTest)
#include "replay_test.moc"
