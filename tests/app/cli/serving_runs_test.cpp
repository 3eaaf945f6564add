#include "tests/app/cli/on_appliance.h"
#include "tests/lab/loop_device.h"

using namespace fg;
using namespace fg::lab;

namespace {

constexpr std::string_view search = "kind = 'vector'\nvectors = 512\nrounds = 4\nbeam = 3\nconcurrency = 4\n"
                                    "warmup = '0s'\nduration = '1s'\n";
/// Each turn restores 256 KiB in two rounds of two reads, and appends 32 KiB.
constexpr std::string_view chat = "kind = 'kvcache'\nbytes_per_token = '4KiB'\nmin_tokens = 64\nmax_tokens = 64\n"
                                  "new_tokens = 8\nusers = 4\nconcurrency = 2\nrequest_size = '64KiB'\nrequests = 2\n"
                                  "compute_time = '5ms'\nwarmup = '0s'\nduration = '1s'\n";

PlanParts planOf(const Appliance& appliance, std::string_view workload, std::string_view more = "")
{
    return {.candidates = {appliance.mountPoint()}, .workload = std::string(workload).append(more)};
}

} // namespace

class ServingRunsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { REQUIRE_APPLIANCE(); }

    void aQueryTakesFourReadLatencies_data() { test::addEngineRows(); }

    void aQueryTakesFourReadLatencies()
    {
        QFETCH(const std::string, engine);
        const Appliance appliance({.readLatency = 10ms});
        const Workbench workbench(planOf(appliance, search, "rate = 20\narrivals = 'even'\nengine = '" + engine + "'"));
        const Json run = workbench.measure();
        const Json& queries = run["ops"]["query"];
        QCOMPARE(run["governing_metric"], "query.p99");
        QVERIFY(queries["count"].get<int>() + queries["unfinished"].get<int>() > 15);
        // One read after another would take 120 ms.
        VERIFY_BETWEEN(queries["service_ns"]["p50"].get<double>(), 39.6e6, 110e6);
        QVERIFY(run["ops"]["read"]["bytes"] >= queries["count"].get<int>() * 12 * 8192);
        QCOMPARE(run["data"]["checked"], true);
        VERIFY_CONTAINS(workbench.command({"results", workbench.evaluation()}).output, " query ");
    }

    void tooManyQueriesGiveLowerBoundsAndNoWinner()
    {
        // Four places serve at most 100 and 25 queries a second.
        const Appliance one({.readLatency = 10ms});
        const Appliance other({.readLatency = 40ms});
        const Workbench workbench({.candidates = {one.mountPoint(), other.mountPoint()},
                                   .workload = std::string(search) + "rate = 200\narrivals = 'even'",
                                   .run = "repeats = 2"});
        VERIFY_CONTAINS(workbench.measure()["ops"]["query"]["lower_bounds"].dump(), R"(["p50","p95","p99",)");
        VERIFY_CONTAINS(workbench.command({"compare", workbench.evaluation()}).output, "A lower bound cannot show");
        const Json rows = workbench.json({"compare", workbench.evaluation()})["comparisons"];
        const Json row =
            *std::find_if(rows.begin(), rows.end(), [](const Json& each) { return each["metric"] == "query.p50"; });
        QCOMPARE(row["verdict"], "unclear");
        QVERIFY(row["lower_bound"] == true && row["baseline_lower_bound"] == true);
    }

    void aTurnRestoresAndAppendsWhatThePlanSays()
    {
        Appliance appliance;
        const Workbench first(planOf(appliance, chat));
        std::ignore = first.measure();
        appliance.program({}, {{.only = "/0/", .readLatency = 10ms, .log = true}});
        const Json run = Workbench(planOf(appliance, chat)).measure();
        const Json& restores = run["ops"]["restore"];
        QCOMPARE(run["governing_metric"], "restore.p99");
        QVERIFY(restores["latency_ns"]["p50"] >= 19.8e6);
        QVERIFY(run["data"]["writes_read_back"] > 0);

        const std::vector<Request> writes = ofKind(appliance.requests(), Request::Kind::Write);
        VERIFY_NEAR(writes.size(), restores["count"].get<double>(), 2);
        QVERIFY(writes.size() > 5);
        for (const Request& write : writes) {
            QCOMPARE(write.offset, 256 * kib);
            QCOMPARE(write.bytes, 32 * kib);
        }
        QVERIFY(mostAtOnce(ofKind(appliance.requests(), Request::Kind::Read)) <= 4);
    }

    void wrongDataFailsTheRun()
    {
        const Appliance appliance({}, {{.only = "/0/", .zeroReads = true}});
        for (const std::string_view workload : {search, chat}) {
            const Outcome outcome = Workbench(planOf(appliance, workload)).run();
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.errors, "cannot trust");
        }
    }

    void aBlockDeviceServesBothButTakesAppendsOnlyIfDisposable()
    {
        REQUIRE_LOOP_DEVICES();
        const LoopDevice loop(Bytes{16 * mib});
        const std::string device = fmt::format("[[candidate]]\nname = 'A'\npath = '{}'\n", loop.path().string());
        const std::string disposable = fmt::format("{}disposable = ['{}']", device, loop.backing().string());
        QVERIFY(Workbench({.workload = std::string(search) + device}).measure()["ops"]["query"]["count"] > 0);

        VERIFY_CONTAINS(Workbench({.workload = std::string(chat) + device}).run().errors, "disposable");
        QCOMPARE(loop.contents().find_first_not_of('\0'), std::string::npos);
        const Json run = Workbench({.workload = std::string(chat) + disposable}).measure();
        QVERIFY(run["ops"]["restore"]["count"] > 0);
        QCOMPARE(run["data"]["checked"], true);
    }

    void anIndexThatDoesNotFitIsRefused()
    {
        const Appliance appliance({.reportedSpace = Bytes{mib}});
        const Outcome outcome = Workbench(planOf(appliance, search)).run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "4.00 MiB");
    }
};

QTEST_APPLESS_MAIN(ServingRunsTest)
#include "serving_runs_test.moc"
