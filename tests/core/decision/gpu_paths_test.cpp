#include "core/analysis/cpu_cost.h"
#include "core/analysis/validity.h"
#include "core/decision/gpu_paths.h"
#include "core/measure/text.h"
#include "core/record/gpu_io.h"
#include "core/record/gpu_tried.h"
#include "core/record/signals/gpus.h"
#include "core/record/signals/system.h"
#include "core/record/telemetry.h"
#include "tests/lab/files.h"
#include "tests/support/checks.h"
#include "tests/support/evidence_file.h"
#include "tests/support/property.h"

#include <fmt/core.h>

using namespace fg;
using test::qs;

namespace {

/// One second of 1,000 reads of 1 MB. A negative count stands for a cuFile without statistics.
Interval reads(std::int64_t direct, std::int64_t posix = 0)
{
    Interval interval = test::makeTick(0, 1000, 1ms);
    interval.ops["read"].bytes = 1'000'000'000;
    interval.counters = {{std::string(cufileCallsCounter), 1000}, {std::string(cufileBytesCounter), 1'000'000'000}};
    if (direct >= 0) {
        interval.counters[std::string(cufileDirectCounter)] = direct;
        interval.counters[std::string(cufilePosixCounter)] = posix;
    }
    return interval;
}

Result resultWith(const char* engine, const std::vector<Interval>& nodes, const std::map<Signal, double>& means = {})
{
    Result result{.run = test::makeRun("A", 1, nodes.size(), {{"engine", engine}}), .nodes = nodes};
    RunGists seen;
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        result.pooled.pool(nodes[node]);
        NodeGists& own = seen.nodes.emplace_back(NodeGists{.node = {result.run.nodes[node].host}});
        for (const auto& [signal, mean] : means) {
            own.gists.push_back({signal, mean, mean, mean, mean, mean, 1s});
        }
    }
    result.seen = means.empty() ? nullptr : std::make_shared<const RunGists>(std::move(seen));
    return result;
}

/// The verdict, and the caveats about it.
QString judged(const Result& result)
{
    std::string text(nameOf(gdsOf(result).path));
    for (const Caveat& caveat : caveatsOf(result)) {
        text += caveat.code.starts_with("gds_") ? " " + caveat.code : "";
    }
    return qs(text);
}

struct Evaluation {
    Evaluation() { writer->adoptPlan("GPUs", "", std::vector<std::string>{"A", "B"}); }

    /// Three repeats of one second, which differ by 1%.
    void add(const char* candidate, const std::string& name, SettingTexts settings, std::uint64_t count,
             std::uint64_t posix = 0, RunState state = RunState::Complete)
    {
        settings.insert({{"warmup", "0s"}, {"duration", "1s"}});
        for (int repeat = 1; repeat <= 3; ++repeat) {
            Run run = test::makeRun(candidate, repeat, 1, settings);
            run.streams[0].workload = name;
            run.state = state;
            run.error = state == RunState::Failed ? "gpu1: it was not direct." : "";
            run.nodes[0].facts[fact::engine] = settings.contains("engine") ? settings.at("engine") : "io_uring";
            test::writeRun(*writer, run, 1, [&](std::size_t /*node*/, std::int64_t tick) {
                const std::uint64_t own = count * (98 + repeat) / 100;
                Interval interval = test::makeTick(tick, own, 1ms);
                if (run.nodes[0].fact(fact::engine) == "cufile") {
                    interval.counters = {{std::string(cufileCallsCounter), own},
                                         {std::string(cufileDirectCounter), own - posix},
                                         {std::string(cufilePosixCounter), posix}};
                }
                return interval;
            });
        }
    }
    Topic topic(const Audience& audience = {})
    {
        writer.reset();
        return gpuPathsTopic(Grounds(file, audience));
    }

    lab::TempDir folder;
    std::filesystem::path file = folder / "e.feedgauge";
    std::optional<StoreWriter> writer{file};
};

/// Of each table: its title, and then each row's candidate, engine, throughput and path.
QString tablesIn(const Topic& topic)
{
    std::string text;
    for (const doc::Block& block : topic.blocks) {
        if (const auto* table = std::get_if<doc::Table>(&block)) {
            text += table->title + '\n';
            for (const auto& [cells, starts] : table->rows) {
                text += fmt::format("{}|{}|{}|{}|{}\n", cells[0].text, cells[1].text, cells[1].note,
                                    cells[2].note.substr(0, cells[2].note.find(" (")), cells[5].text);
            }
        }
    }
    return qs(text);
}

std::string wordsIn(const Topic& topic)
{
    std::string text;
    for (const doc::Block& block : topic.blocks) {
        if (const auto* words = std::get_if<doc::Text>(&block)) {
            text += words->text + '\n';
        } else if (const auto* list = std::get_if<doc::List>(&block)) {
            text += join(list->items, "\n") + '\n';
        }
    }
    return text;
}

} // namespace

class GpuPathsTest : public QObject {
    Q_OBJECT

private slots:
    void cufilesOwnStatisticsDecide()
    {
        QCOMPARE(judged(resultWith("cufile", {reads(1000)})), "direct");
        QCOMPARE(judged(resultWith("cufile", {reads(999, 1)})), "fallback gds_fallback");
        QCOMPARE(judged(resultWith("cufile", {reads(10)})), "unproven gds_unproven");
        QCOMPARE(judged(resultWith("cufile", {reads(-1)})), "unproven gds_unproven");
        QCOMPARE(qs(gdsOf(resultWith("cufile", {reads(999, 1)})).evidence),
                 "On gpu1, cuFile's statistics count 999 direct transfers and 1 through host memory, for the run's "
                 "1000 calls.");
        const GdsFinding blind = gdsOf(resultWith("cufile", {reads(-1)}));
        VERIFY_CONTAINS(blind.evidence, "cuFile gave no statistics. Also, nvidia-fs did not count");
        VERIFY_CONTAINS(blind.remedy, "rw_stats_enabled");
    }

    void directReadsDoNotProveTheWrites()
    {
        Interval mixed = reads(-1);
        mixed.ops["write"].bytes = 50'000'000;
        const Result onlyReads = resultWith("cufile", {mixed}, {{{sig::gdsReadBytes}, 1e9}, {{sig::gdsWriteBytes}, 0}});
        QCOMPARE(judged(onlyReads), "unproven gds_unproven");
        VERIFY_CONTAINS(gdsOf(onlyReads).evidence, "too little of the writes");
        QCOMPARE(judged(resultWith("cufile", {mixed}, {{{sig::gdsReadBytes}, 1e9}, {{sig::gdsWriteBytes}, 5e7}})),
                 "direct");
    }

    void buffersThatCufileRefusedAreInTheEvidence()
    {
        Result result = resultWith("cufile", {reads(1000), reads(1000)});
        QVERIFY(gdsOf(result).evidence.find("register") == std::string::npos);
        result.run.nodes[1].facts[fact::engineDetail] = "4 threads, unregistered buffers";
        VERIFY_CONTAINS(gdsOf(result).evidence, "On gpu2, cuFile could not register every buffer");
    }

    void theyOutweighTheProbeWhichDecidesWithoutThem()
    {
        // P2PDMA is direct, and passes nvidia-fs by.
        const std::map<Signal, double> flat{{{sig::gdsReadBytes}, 0}, {{sig::gdsBypass}, 0}};
        const std::map<Signal, double> moving{{{sig::gdsReadBytes}, 1e9}};
        QCOMPARE(judged(resultWith("cufile", {reads(1000)}, flat)), "direct");
        QCOMPARE(judged(resultWith("cufile", {reads(0, 1000)}, moving)), "fallback gds_fallback");
        QCOMPARE(judged(resultWith("cufile", {reads(-1)}, flat)), "fallback gds_fallback");
        QCOMPARE(judged(resultWith("cufile", {reads(-1)}, moving)), "direct");
    }

    void oneNodeThatFallsBackIsEnoughAndAllMustProveIt()
    {
        QVERIFY(test::holds([] {
            const auto kinds = *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 3)));
            const std::array examples{reads(1000), reads(-1), reads(0, 1000)};
            std::vector<Interval> nodes(kinds.size());
            std::ranges::transform(kinds, nodes.begin(), [&](int kind) { return examples.at(kind); });
            const std::array verdicts{GdsPath::Direct, GdsPath::Unproven, GdsPath::Fallback};
            RC_ASSERT(nameOf(gdsOf(resultWith("cufile", nodes)).path) == nameOf(verdicts.at(std::ranges::max(kinds))));
        }));
    }

    void cudaGoesThroughHostMemoryByDesignAndIsNotDoubtedForIt()
    {
        const Result result = resultWith("cuda", {test::makeTick(0, 1000, 1ms)}, {{{sig::gdsReadBytes}, 1e9}});
        QCOMPARE(judged(result), "host memory");
        VERIFY_CONTAINS(join(remarksOn(result.run), " "), "host memory by design");
        VERIFY_CONTAINS(join(remarksOn(result.run), " "), std::string(tried::cudaEngine));
        QVERIFY(remarksOn(test::makeRun("A")).empty());
    }

    void cpuPerGigabyteLeavesOutWhatOnlyTheBenchmarkSpends()
    {
        Interval node = reads(1000);
        node.counters[std::string(gpuStagingCpuCounter)] = 500'000'000;
        QCOMPARE(cpuSecondsPerGigabyte(resultWith("cufile", {node}, {{{sig::cpuBusyCores}, 2}})), 1.5);
        QVERIFY(!cpuSecondsPerGigabyte(resultWith("cufile", {node}, {{{sig::cpuBusyCores}, 0.4}})));
    }

    void runsThatDifferOnlyInTheirEngineShareATable()
    {
        Evaluation evaluation;
        evaluation.add("A", "reads (engine = cufile)", {{"engine", "cufile"}}, 20'000);
        evaluation.add("A", "reads (engine = cuda)", {{"engine", "cuda"}}, 10'000);
        evaluation.add("B", "reads (engine = cuda)", {{"engine", "cuda"}}, 10'000);
        evaluation.add("B", "reads (engine = cufile)", {{"engine", "cufile"}}, 5000, 7);
        evaluation.add("A", "plain", {}, 30'000);
        evaluation.add("A", "nothing", {{"engine", "null"}}, 90'000);
        evaluation.add("A", "deeper", {{"queue_depth", "64"}}, 90'000);
        const Topic topic = evaluation.topic();
        QCOMPARE(tablesIn(topic), "plain and reads · slice, 1 node\n"
                                  "A|io_uring|against cuda|3.00×|ends in host memory\n"
                                  "|cuda|||host memory, by design\n"
                                  "|cufile|against cuda|2.00×|proven direct\n"
                                  "B|cuda|||host memory, by design\n"
                                  "|cufile|against cuda|0.50×|fell back\n");
        VERIFY_CONTAINS(topic.findings.at(0), "fell back to host memory on B,");
        VERIFY_CONTAINS(topic.findings.at(0), "is proven on A.");
        VERIFY_CONTAINS(wordsIn(topic), "B: On gpu1, cuFile's statistics count 4943 direct transfers and 7 through");
        VERIFY_CONTAINS(wordsIn(topic), std::string(tried::cufileEngine));
        QVERIFY(wordsIn(evaluation.topic({.hideHosts = true})).find("gpu1") == std::string::npos);
    }

    void aRunThatFailedHasNoFigures()
    {
        Evaluation evaluation;
        evaluation.add("A", "copied", {{"engine", "cuda"}}, 10'000);
        evaluation.add("A", "direct", {{"engine", "cufile"}, {"require_direct", "true"}}, 5000, 5, RunState::Failed);
        const Topic topic = evaluation.topic();
        QCOMPARE(tablesIn(topic),
                 "copied and direct · slice, 1 node\nA|cuda|||host memory, by design\n|cufile|failed||\n");
        VERIFY_CONTAINS(wordsIn(topic), "GPUDirect Storage is untested");
        VERIFY_CONTAINS(wordsIn(topic), "it was not direct");
    }

    void withoutAGpuEngineThereIsNoTopic()
    {
        Evaluation evaluation;
        evaluation.add("A", "one", {{"engine", "aio"}}, 1000);
        evaluation.add("A", "other", {{"engine", "sync"}}, 1000);
        QVERIFY(evaluation.topic().blocks.empty());
    }
};

QTEST_GUILESS_MAIN(GpuPathsTest)
#include "gpu_paths_test.moc"
