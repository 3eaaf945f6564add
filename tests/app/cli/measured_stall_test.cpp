#include "core/analysis/profiled_stall.h"
#include "core/measure/text.h"
#include "core/query/evidence_signals.h"
#include "core/store/writer.h"
#include "core/transfer/import_sources.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/profiler_traces.h"

#include <cmath>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

/// 2025-06-15T15:06:40Z.
constexpr std::int64_t noon = 1'750'000'000;

const PlanParts training{.workload = "kind = 'training'\ngpus = 1\nbatch_size = 1\n"
                                     "step_time = '10ms'\nsample_size = '64KiB'\nsamples_per_file = 1\n"
                                     "dataset_size = '4MiB'\ncache = 'warm'\nwarmup = '0s'\nduration = '1s'"};

struct Desk {
    /// A minute of two nodes. The clock of gpu02 is 100 s ahead.
    void watch(const std::string& candidate, std::int64_t from) const
    {
        const auto node = [](const char* host, std::int64_t clock) {
            return RunNode{.host = host, .facts = {{fact::wallClockAtZero, std::to_string(clock * 1'000'000'000)}}};
        };
        StoreWriter writer(file());
        writer.adoptPlan("t", "", std::vector{candidate});
        writer.beginRun({.uuid = candidate + std::to_string(from),
                         .candidate = candidate,
                         .scale = "slice",
                         .streams = {{.workload = "resnet", .kind = "watch", .timeline = {0s, 60s, 1s}}},
                         .nodes = {node("gpu01", from), node("me@gpu02.example.com", from + 100)}});
        writer.endRun(RunState::Complete, "");
    }
    [[nodiscard]] std::string saved(const std::string& name, const std::string& text) const
    {
        writeFile(folder / name, text);
        return folder / name;
    }
    [[nodiscard]] Outcome take(std::vector<std::string> words, const std::string& candidate = "A") const
    {
        words.insert(words.begin(), {"import", file(), "--candidate", candidate});
        return workbench.command(words);
    }
    [[nodiscard]] fs::path file() const { return workbench.evaluation(); }

    TempDir folder;
    Workbench workbench{training};
};

} // namespace

class MeasuredStallTest : public QObject {
    Q_OBJECT

private slots:
    void tracesAloneAreAnImportedRunAndAreAddedOnce()
    {
        const Desk desk;
        const std::string first = trainingTrace(0, 4, noon);
        const std::string one = desk.saved("traces/b.json", first);
        const std::string two = desk.saved("traces/a.json", trainingTrace(1, 4, noon, 350));
        QCOMPARE(desk.take({desk.folder / "traces"}).status, 0);
        const Json run = desk.workbench.runs().at(0);
        QVERIFY(run["source"] == "imported" && run["gpu"]["basis"] == "measured" && run["laid_on"].is_null());
        QVERIFY(run["started_at"] == "2025-06-15T15:06:40Z" && run["gpu"]["count"] == 2);
        VERIFY_NEAR(run["gpu"]["stall_percent"], 15, 1e-9);
        VERIFY_NEAR(run["gpu"]["loader_wait_percent"], 40, 1e-9);
        VERIFY_NEAR(run["nodes"][0]["gpu"]["stall_percent"], 25, 1e-9);
        VERIFY_CONTAINS(lab::run({"sha256sum", one}).output, run["nodes"][0]["file"]["sha256"].get<std::string>());

        const std::string before = readFile(desk.file());
        const Outcome again = desk.take({two, desk.saved("other name", replaceAll(first, "\n", "\r\n"))});
        VERIFY_CONTAINS(again.output, "nothing to add");
        const Outcome cut = desk.take(
            {desk.saved("new", trainingTrace(2, 4, noon)), desk.saved("cut", first.substr(0, first.find("kernel")))});
        QCOMPARE(cut.status, 2);
        VERIFY_CONTAINS(cut.errors, "cut:5: the trace is cut off");
        QVERIFY(readFile(desk.file()) == before);

        const fs::path back = desk.folder / "back";
        QCOMPARE(saveKeptSources(desk.file(), 1, back).size(), 2U);
        QCOMPARE(readFile(back / "b.json"), first);
    }

    void whatATraceLacksIsNullAndTracesOfOtherDaysAreOtherRuns()
    {
        const Desk desk;
        const std::string step = stepEvent(0, 100);
        QCOMPARE(desk.take({desk.saved("a", profilerJson(step + waitEvent(0, 30), "", noon)),
                            desk.saved("b", profilerJson(step + kernelEvent(0, 30), "", noon + 86'400))})
                     .status,
                 0);
        const Json runs = desk.workbench.runs();
        QCOMPARE(runs.size(), 2U);
        QVERIFY(runs[0]["gpu"]["stall_percent"].is_null() && runs[1]["gpu"]["stall_percent"].is_null());
        QVERIFY(runs[0]["gpu"]["count"].is_null() && runs[1]["gpu"]["loader_wait_percent"].is_null());
        QVERIFY(runs[0]["caveats"][0]["code"] == "no_gpu_events" &&
                runs[1]["caveats"][0]["code"] == "no_loader_events");
    }

    void eachTraceIsLaidByTheClockOfItsNode()
    {
        const Desk desk;
        desk.watch("A", noon - 3600);
        desk.watch("A", noon);
        VERIFY_CONTAINS(desk.take({desk.saved("a", trainingTrace(0, 4, noon + 10))}).output, "laid on run 2");
        VERIFY_CONTAINS(desk.take({desk.saved("b", trainingTrace(1, 4, noon + 112, 350, "gpu02"))}).output,
                        "from 12.0 s to 16.0 s");

        const SignalFigure figure = readSignalFigures(desk.file(), {.run = {2}, .window = {0, 60}}, {}).workload;
        VERIFY_CONTAINS(figure.title, "Stall, measured");
        const std::vector<Point>& points = figure.series.at(0).points;
        const std::vector<double> expected{25, 25, 25, 15, 15, 5, 5};
        QCOMPARE(points.size(), expected.size());
        for (std::size_t place = 0; place < points.size(); ++place) {
            VERIFY_NEAR(points[place].x, 10.0 + static_cast<double>(place), 1e-9);
            VERIFY_NEAR(points[place].y, expected[place], 1e-9);
        }
        QCOMPARE(readNodeTable(desk.file(), {.run = {2}}).cells.rows.size(), 2U);
        const Json runs = desk.workbench.runs();
        QVERIFY(runs[0]["gpu"].is_null() && runs[3]["laid_on"] == 2);
        VERIFY_NEAR(runs[1]["gpu"]["stall_percent"], 15, 1e-9);
    }

    void timeThatWasNotTracedIsAGap()
    {
        const RankTrace early{.gpus = 1, .slices = {{0s, 1s, {1s, 1s, 1s, 500ms}}}, .laidAt = 2s};
        RankTrace late = early;
        late.laidAt = 8s;
        const std::vector<Point> points = courseOf(std::vector{early, late}, measuredStall);
        QCOMPARE(points.size(), 5U);
        QVERIFY(points[1].x == 3 && std::isnan(points[2].y) && points[3].x == 8 && points[3].y == 50);
    }

    void theUserCanChooseTheRun()
    {
        const Desk desk;
        desk.watch("B", noon);
        desk.watch("A", noon);
        const std::string inTime = desk.saved("a", trainingTrace(0, 4, noon + 10));
        VERIFY_CONTAINS(desk.take({inTime}).output, "laid on run 2");
        VERIFY_CONTAINS(desk.take({inTime, "--run", "1"}).output, "That run watched B, not A");
        VERIFY_CONTAINS(desk.take({inTime, "--run", "1"}).output, "nothing to add");
        const std::string late = desk.saved("b", trainingTrace(1, 4, noon + 61));
        VERIFY_CONTAINS(desk.take({late}).output, "no watched job shares that time");
        VERIFY_CONTAINS(desk.take({late, "--run", "2"}).output, "not drawn");
        const Outcome wrong = desk.take({late, "--run", "3"});
        QCOMPARE(wrong.status, 2);
        VERIFY_CONTAINS(wrong.errors, "no watched job of that number");
    }

    void measuredStallStandsBesideEmulatedAndIsNeverJudged()
    {
        Desk desk;
        PlanParts plan = training;
        fs::create_directory(plan.candidates.emplace_back(desk.folder / "a"));
        fs::create_directory(plan.candidates.emplace_back(desk.folder / "b"));
        plan.workload += "\n[[requirement]]\nworkload = 'work'\nmetric = 'gpu.stall'\nat_most = '99%'";
        desk.workbench.setPlan(plan);
        QCOMPARE(desk.workbench.run().status, 0);
        const auto verdicts = [&] {
            return desk.workbench.json({"compare", desk.file()}).dump() +
                   desk.workbench.json({"decide", desk.file()}).dump();
        };
        const std::string before = verdicts();
        const std::string trace = desk.saved("secret_1.json", trainingTrace(0, 4, noon, 63, "secrethost"));
        QCOMPARE(desk.take({trace, "--workload", "work"}).status, 0);
        QCOMPARE(verdicts(), before);
        const Json runs = desk.workbench.runs();
        QVERIFY(runs[0]["gpu"]["basis"] == "emulated" && runs[2]["gpu"]["basis"] == "measured");
        VERIFY_CONTAINS(desk.workbench.command({"results", desk.file()}).output, "Measured beside emulated");

        const auto report = [&](const std::string& name, std::vector<std::string> words) {
            words.insert(words.begin(), {"report", desk.file(), "-o", desk.folder / name});
            const Outcome outcome = desk.workbench.command(words);
            return qs(outcome.errors + readFile(desk.folder / name));
        };
        const QString whole = report("whole.html", {});
        QVERIFY(whole.contains("Measured stall is 33.7%") && whole.contains("secrethost"));
        const QString hidden = report("hidden.html", {"--hide-hosts"});
        QVERIFY(hidden.contains("Measured stall is 33.7%") && !hidden.contains("secret"));
        const QString vendors = report("vendor.html", {"--vendor", "B"});
        QVERIFY(vendors.contains("</html>") && !vendors.contains("Measured stall is"));

        const fs::path slim = desk.folder / "slim.feedgauge";
        QCOMPARE(desk.workbench.command({"export", desk.file(), "--format", "slim", "-o", slim}).status, 0);
        QVERIFY(desk.workbench.json({"results", slim})["runs"][2] == runs[2]);
        QCOMPARE(desk.workbench.command({"verify", desk.file(), desk.folder / "whole.html"}).status, 0);
    }
};

QTEST_GUILESS_MAIN(MeasuredStallTest)
#include "measured_stall_test.moc"
