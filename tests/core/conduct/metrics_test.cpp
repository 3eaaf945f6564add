#include "core/conduct/metrics_reader.h"
#include "core/conduct/metrics_server.h"
#include "core/measure/text.h"
#include "core/record/signals/catalogue.h"
#include "core/settings/probe_names.h"
#include "core/store/telemetry.h"
#include "core/store/writer.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/records.h"
#include "tests/support/web_page.h"

#include <fmt/core.h>

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

/// Of the lines of this metric that have all these parts, in which single quotes stand for double ones.
std::vector<double> valuesIn(const std::string& page, const std::string& name,
                             const std::vector<std::string>& parts = {})
{
    std::vector<double> values;
    for (const std::string_view line : split(page, '\n')) {
        const auto has = [&](const std::string& part) { return line.find(replaceAll(part, "'", "\"")) != line.npos; };
        if (line.substr(0, line.find_first_of("{ ")) == "feedgauge_" + name && std::ranges::all_of(parts, has)) {
            values.push_back(std::stod(std::string(line.substr(line.rfind(' ')))));
        }
    }
    return values;
}

/// -1 unless there is exactly one.
double valueIn(const std::string& page, const std::string& name, const std::vector<std::string>& parts = {})
{
    const std::vector<double> values = valuesIn(page, name, parts);
    return values.size() == 1 ? values[0] : -1;
}

struct Evaluation {
    lab::TempDir folder;
    std::filesystem::path file = folder / "e.feedgauge";
    StoreWriter store{file};
    MetricsReader reader{file};

    void begin(Run run)
    {
        store.adoptPlan("title", "", std::vector{run.candidate});
        run.state = RunState::Running;
        store.beginRun(run);
    }
};

Run twoNodes(const std::string& candidate = "A")
{
    return makeRun(candidate, 1, 2, {{"warmup", "1s"}});
}

} // namespace

class MetricsTest : public QObject {
    Q_OBJECT

private slots:
    void realGpusHaveSeriesOfTheirOwn()
    {
        Evaluation evaluation;
        evaluation.begin(makeRun("A", 1, 1, {{"warmup", "0s"}}));
        Interval tick = makeTick(0, 990, 100us);
        tick.counters = {{"gpu.measured_busy_ns", 600'000'000}, {"gpu.measured_stall_ns", 400'000'000}};
        evaluation.store.add(0, tick);
        evaluation.store.flush();
        const std::string page = evaluation.reader.page(100s);
        QCOMPARE(valueIn(page, "measured_gpu_stall_ratio"), 0.4);
        QCOMPARE(valueIn(page, "measured_gpu_stall_seconds_total"), 0.4);
        QCOMPARE(valueIn(page, "measured_gpu_busy_seconds_total"), 0.6);
        QVERIFY(page.find("emulated") == std::string::npos);
    }

    void countersLeaveOutWarmUpAndGaugesShowTheLatestTick()
    {
        Evaluation evaluation;
        evaluation.begin(twoNodes());
        const auto pageAfter = [&](std::int64_t tick, Duration second) {
            Interval first = makeTick(tick, 990, 100us);
            first.counters = {{std::string(gpuBusyCounter), 750'000'000}, {std::string(gpuStallCounter), 250'000'000}};
            evaluation.store.add(0, first);
            evaluation.store.add(1, makeTick(tick, 20, second));
            evaluation.store.flush();
            return evaluation.reader.page(100s + (tick * 1s));
        };
        std::string page = pageAfter(-1, 1s);
        QCOMPARE(valueIn(page, "run_measuring"), 0);
        QCOMPARE(valueIn(page, "operations_per_second"), 1010);
        QVERIFY(valuesIn(page, "operations_total").empty());
        pageAfter(0, 30ms);
        page = pageAfter(1, 3ms);
        QCOMPARE(valueIn(page, "run_measuring"), 1);
        QCOMPARE(valueIn(page, "operations_total", {"run='1'", "candidate='A'", "simulated='false'", "op='read'"}),
                 2020);
        QCOMPARE(valueIn(page, "bytes_total"), 2020 * 4096);
        QCOMPARE(valueIn(page, "latency_p99_seconds"), 0.003);
        QCOMPARE(valueIn(page, "node_latency_p99_seconds", {"host='gpu1'"}), 0.0001);
        QCOMPARE(valueIn(page, "node_bytes_per_second", {"host='gpu2'"}), 20 * 4096);
        QCOMPARE(valueIn(page, "latency_seconds_bucket", {"le='0.002'"}), 1980);
        QCOMPARE(valueIn(page, "latency_seconds_bucket", {"le='0.005'"}), 2000);
        QCOMPARE(valueIn(page, "latency_seconds_sum"), 0.198 + 0.6 + 0.06);
        QCOMPARE(valueIn(page, "emulated_gpu_stall_ratio"), 0.25);
        QCOMPARE(valueIn(page, "emulated_gpu_stall_seconds_total"), 0.5);

        page = evaluation.reader.page(111s);
        QCOMPARE(valueIn(page, "tick_age_seconds"), 10);
        QVERIFY(valuesIn(page, "latency_p99_seconds").empty());

        evaluation.store.endRun(RunState::Failed, "lost");
        page = evaluation.reader.page(112s);
        QCOMPARE(valueIn(page, "run_failed"), 1);
        QCOMPARE(valueIn(page, "run_measuring"), 0);
        QCOMPARE(valueIn(evaluation.reader.page(140s), "operations_total"), 2020);
        QVERIFY(valuesIn(evaluation.reader.page(143s), "operations_total").empty());
        QVERIFY(valuesIn(evaluation.reader.page(144s), "run_failed").empty());
        QVERIFY(valuesIn(MetricsReader(evaluation.file).page(0s), "run_failed").empty());
    }

    void bucketsCountWhatLiesBelowThem()
    {
        QVERIFY(holds([] {
            const auto micros = *rc::gen::container<std::vector<int>>(rc::gen::resize(100, rc::gen::inRange(0, 4000)));
            Histogram latency;
            for (const int each : micros) {
                latency.record(each * 1us);
            }
            MetricsPage page;
            page.add({"h", "help"}, "", latency);
            const std::vector<double> buckets = valuesIn(page.text(), "h_bucket");
            const double counted = valueIn(page.text(), "h_bucket", {"le='0.002'"});
            RC_ASSERT(std::ranges::is_sorted(buckets));
            RC_ASSERT(buckets.back() == static_cast<double>(micros.size()));
            RC_ASSERT(counted <= std::ranges::count_if(micros, [](int each) { return each <= 2000; }));
            RC_ASSERT(counted >= std::ranges::count_if(micros, [](int each) { return each <= 1984; }));
        }));
    }

    void signalsComeInBaseUnitsAndTextStaysText()
    {
        Evaluation evaluation;
        Run run = twoNodes("a\"} 1\nb\\");
        run.nodes[0].facts[fact::engine] = "null";
        evaluation.begin(run);
        TelemetryWriter telemetry(evaluation.store, std::vector<WatchedNode>{{"gpu1"}, {"gpu2"}, {"nas", true}}, 1s);
        telemetry.add(2, {0, 1s, {{{"disk.latency", "sda"}, 9e6}, {{"drive.temperature", "nvme0"}, 70}}});
        telemetry.add(2, {1,
                          1s,
                          {{{"disk.latency", "sda"}, 2e6},
                           {{"drive.spare_percent", "nvme0"}, 12},
                           {{"endpoint:x:rate", "e k=\"\xff"}, 5},
                           {{"not known} 1", ""}, 1}}});
        evaluation.store.flush();
        const std::string page = evaluation.reader.page(0s);
        QCOMPARE(valueIn(page, "signal_disk_latency_seconds", {"host='nas'", "subject='sda'", "simulated='true'"}),
                 0.002);
        QCOMPARE(valueIn(page, "signal_drive_spare_ratio", {"candidate='a\\'} 1\\nb\\\\'"}), 0.12);
        QCOMPARE(valueIn(page, "endpoint_value", {"metric='x:rate'", "subject='e k=\\'?'"}), 5);
        QVERIFY(!qs(page).contains("temperature") && !qs(page).contains("not known"));
    }

    void aThousandNodesEachKeepToTheirShare()
    {
        Evaluation evaluation;
        const Run run = makeRun("A", 1, 1000, {{"warmup", "0s"}});
        evaluation.begin(run);
        std::vector<WatchedNode> nodes(1000);
        std::ranges::transform(run.nodes, nodes.begin(), [](const RunNode& node) { return WatchedNode{node.host}; });
        TelemetryWriter telemetry(evaluation.store, nodes, 1s);
        Beat beat{0, 1s};
        for (int disk = 100; disk < 200; ++disk) {
            beat.values.emplace_back(Signal{"disk.queue", std::to_string(disk)}, 1);
        }
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            evaluation.store.add(node, makeTick(0, 10, 1ms));
            telemetry.add(node, beat);
        }
        evaluation.store.flush();
        const std::string page = evaluation.reader.page(0s);
        QCOMPARE(valuesIn(page, "node_latency_p99_seconds").size(), 1000U);
        QCOMPARE(valuesIn(page, "signal_disk_queue").size(), 97'000U);
        QCOMPARE(valueIn(page, "left_out_series"), 3000);
    }

    void aPlanMayLeaveOutJustTheProbesThatThereAre()
    {
        std::set<std::string_view> known;
        for (const ProbeKind& probe : probeKinds()) {
            known.insert(probe.name);
        }
        QCOMPARE(known, (std::set<std::string_view>{probeNames.begin(), probeNames.end()}));
    }

    void rudeClientsHoldUpNoOther()
    {
        const Evaluation evaluation;
        const lab::ReservedPort port;
        {
            const MetricsServer server({.metricsAddress = fmt::format("127.0.0.1:{}", port.port())}, evaluation.file,
                                       {});
            std::vector<Descriptor> rude;
            for (const char* words :
                 {"", "GET /metr", "\x16\x03\x01\r\n\r\n", "GET /metrics HTTP/1.1\r\nHost: a\r\n\r\n"}) {
                transmit(rude.emplace_back(lab::connectToLoopback(port.port())), words);
            }
            QCOMPARE(valueIn(bodyOf(port.port(), "/metrics?x=1"), "build_info"), 1);
            VERIFY_CONTAINS(answerOf(port.port(), "GET /"), " 404 ");
            VERIFY_CONTAINS(answerOf(port.port(), "DELETE /metrics"), " 405 ");
        }
        QCOMPARE(answerOf(port.port(), "GET /metrics"), "");
    }

    void aPortInUseOrNotAllowedStopsThePlanAtOnce()
    {
        const lab::TempDir folder;
        const lab::Listener taken;
        const auto refusalOf = [&](const char* address) {
            const Plan plan = parsePlan(fmt::format("[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '.'\n"
                                                    "[[workload]]\nkind = 'block'\n[telemetry]\nserve = '{}:{}'",
                                                    address, taken.port()),
                                        folder / "plan.toml");
            return errorOf([&] { runPlan(plan, folder / "e.feedgauge", {}); });
        };
        VERIFY_CONTAINS(refusalOf("localhost"), "Address already in use. Nothing was run. Give another port");
        VERIFY_CONTAINS(refusalOf("0.0.0.0"), "--allow-commands");
    }
};

QTEST_APPLESS_MAIN(MetricsTest)
#include "metrics_test.moc"
