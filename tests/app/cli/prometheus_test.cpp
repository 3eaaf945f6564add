#include "core/conduct/metrics_families.h"
#include "core/conduct/metrics_signals.h"
#include "core/measure/text.h"
#include "core/record/signals/catalogue.h"
#include "core/store/reader.h"
#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"
#include "tests/support/web_page.h"

#include <QRegularExpression>
#include <QUrl>

#include <fmt/core.h>

#include <set>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;

namespace {

const std::filesystem::path checkout = FEEDGAUGE_SOURCE_DIR;
const std::string oddName = "Slow \"日本\" \\ {x}";

std::string tool(const char* name)
{
    return binary("feedgauge").parent_path().parent_path() / "tools/prometheus/usr/bin" / name;
}

/// What promtool has against a page.
std::string complaintsOf(const std::string& page)
{
    const TempDir folder;
    writeFile(folder / "page", page);
    const Outcome outcome = run({"sh", "-c", "exec \"$0\" check metrics < \"$1\"", tool("promtool"), folder / "page"});
    return outcome.status == 0 ? "" : "refused: " + outcome.output + outcome.errors;
}

std::string pageOfAllSignals()
{
    MetricsPage page;
    // Like most signals, these need hardware that this machine may lack.
    for (const MetricFamily* family : {&family::realGpuBusy, &family::realGpuStall, &family::realStallRatio}) {
        page.add(*family, "", 1);
    }
    const SignalMetrics metrics;
    for (const ProbeKind& probe : probeKinds()) {
        for (const SignalKind& kind : probe.signalKinds) {
            if (!kind.isState) {
                metrics.add(page, "", {std::string(kind.name), "x"}, 1);
            }
        }
    }
    return page.text();
}

std::set<std::string> metricsNamedIn(const std::string& text)
{
    std::set<std::string> names;
    for (const QRegularExpressionMatch& match : QRegularExpression("feedgauge_\\w+").globalMatch(qs(text))) {
        names.insert(match.captured().toStdString());
    }
    return names;
}

/// The real one, on the shipped configuration with another port to scrape.
class Prometheus {
public:
    explicit Prometheus(std::uint16_t scraped)
    {
        const std::filesystem::path shipped = checkout / "resources/prometheus";
        writeFile(folder_ / "rules.yml", readFile(shipped / "rules.yml"));
        writeFile(folder_ / "config.yml",
                  replaceAll(readFile(shipped / "prometheus.yml"), "9464", std::to_string(scraped)));
        process_.emplace(std::vector{tool("prometheus"), "--config.file=" + (folder_ / "config.yml").string(),
                                     "--storage.tsdb.path=" + (folder_ / "data").string(),
                                     fmt::format("--web.listen-address=127.0.0.1:{}", port())});
        if (!eventually([&] { return qs(bodyOf(port(), "/api/v1/query?query=up")).contains("feedgauge"); }, 90s)) {
            throw Error("Prometheus does not scrape: " + process_->errors());
        }
    }

    [[nodiscard]] std::uint16_t port() const { return port_.port(); }

    /// Each series with its values since it started, second by second. Throws Error for a query that is refused.
    [[nodiscard]] Json seriesOf(const std::string& query) const
    {
        const std::string answer =
            bodyOf(port(), fmt::format("/api/v1/query_range?step=1&start={}&end={}&query={}", began_, time(nullptr) + 1,
                                       QUrl::toPercentEncoding(qs(query)).toStdString()));
        const Json json = Json::parse(answer);
        if (json["status"] != "success") {
            throw Error(query + ": " + answer);
        }
        return json["data"]["result"];
    }

    /// Of the one series that there must be.
    [[nodiscard]] double lastOf(const std::string& query) const
    {
        const Json series = seriesOf(query);
        return series.size() == 1 ? std::stod(series[0]["values"].back()[1].get<std::string>()) : -1;
    }

private:
    TempDir folder_;
    ReservedPort port_;
    std::time_t began_ = time(nullptr);
    std::optional<Process> process_;
};

std::string planFor(const Appliance& slow, const Appliance& sound, std::uint16_t prometheus)
{
    return fmt::format(
        "[[node]]\nhost = 'local'\n[run]\nrepeats = 1\n"
        "[[candidate]]\nname = '{}'\npath = '{}'\n[[candidate]]\nname = 'Sound'\npath = '{}'\n"
        "[[workload]]\nname = 'reads'\nkind = 'block'\ndataset_size = '4MiB'\nqueue_depth = 1\n"
        "warmup = '1s'\nduration = '8s'\n"
        "[[workload]]\npreset = 'resnet50-h100'\nshrink = 100000\ngpus = 1\nwarmup = 0\nduration = '4s'\n"
        "[[endpoint]]\nname = 'itself'\nurl = 'http://localhost:{}/metrics'\nqueue = 'go_goroutines'\n"
        "metrics = ['prometheus_build_info', 'prometheus_target_interval_length_seconds', "
        "'prometheus_rule_evaluations_total']\n",
        oddName, slow.mountPoint().string(), sound.mountPoint().string(), prometheus);
}

} // namespace

class PrometheusTest : public QObject {
    Q_OBJECT

    ReservedPort served_;
    Workbench workbench_{{}};
    std::optional<Prometheus> prometheus_;
    std::string page_;

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(std::filesystem::exists(tool("promtool")) ? "" : "Prometheus is not here: use ./run test full");
        REQUIRE_APPLIANCE();
        Appliance slow;
        slow.program({}, {{.only = "/0/", .readLatency = 10ms}});
        const Appliance sound;
        prometheus_.emplace(served_.port());
        writeFile(workbench_.plan(), planFor(slow, sound, prometheus_->port()));
        Process running({binary("feedgauge"), "run", workbench_.plan(), "--store", workbench_.evaluation(), "--metrics",
                         std::to_string(served_.port())});
        while (!running.wait(500ms)) {
            const std::string page = bodyOf(served_.port(), "/metrics");
            page_ = metricsNamedIn(page).size() > metricsNamedIn(page_).size() ? page : page_;
        }
        QVERIFY2(running.wait() == 0, running.errors().c_str());
    }

    void promtoolAcceptsThePageAndEverySignalsName()
    {
        VERIFY_CONTAINS(page_, "feedgauge_emulated_gpu_stall_ratio{");
        QCOMPARE(complaintsOf(page_), "");
        QCOMPARE(complaintsOf(pageOfAllSignals()), "");
        VERIFY_CONTAINS(complaintsOf("# TYPE a_ms counter\na_ms 1\n"), "refused");
    }

    void whatWasScrapedAgreesWithWhatWasStored()
    {
        const Json runs = workbench_.runs();
        for (const int id : {1, 2}) {
            const Json& reads = runs.at(id - 1)["ops"]["read"];
            const auto last = [&](const char* name, const char* more = "") {
                return prometheus_->lastOf(fmt::format("feedgauge_{}{{run='{}',simulated='true'{}}}", name, id, more));
            };
            QVERIFY(reads["count"].get<double>() > 0);
            QCOMPARE(last("operations_total"), reads["count"].get<double>());
            QCOMPARE(last("bytes_total"), reads["bytes"].get<double>());
            QCOMPARE(last("errors_total"), 0);
            QCOMPARE(last("measured_seconds_total"), 8);
            VERIFY_NEAR(1e9 * last("latency_seconds_sum") / last("latency_seconds_count"),
                        reads["latency_ns"]["mean"].get<double>(), 1);
        }
        // All that completed took the planted 10 ms. Only the one in flight at the end can be younger.
        VERIFY_BETWEEN(prometheus_->lastOf("feedgauge_latency_seconds_bucket{run='1',le='0.01'}"), 0, 1);
    }

    void theSlowApplianceFiresTheRuleAndTheSoundOneDoesNot()
    {
        const std::string firing = "ALERTS{alertname='FeedgaugeReadLatencyHigh',alertstate='firing',run=";
        QCOMPARE(prometheus_->seriesOf(firing + "'1'}").at(0)["metric"]["candidate"].get<std::string>(), oddName);
        // A machine that is busy enough makes the sound one slow for real.
        const auto isSlow = [](const Interval& tick) {
            return tick.tick >= 0 && tick.ops.contains("read") && tick.ops.at("read").latency.percentile(99) > 2ms;
        };
        const bool wasSlow = std::ranges::any_of(StoreReader(workbench_.evaluation()).ticks(2, 0), isSlow);
        qInfo("The sound appliance %s.", wasSlow ? "had slow ticks" : "had no slow tick");
        QVERIFY(wasSlow || prometheus_->seriesOf(firing + "'2'}").empty());
    }

    void eachRuleFiresJustPastItsLimit()
    {
        const Outcome outcome =
            run({tool("promtool"), "test", "rules", checkout / "tests/app/cli/prometheus_rules.yml"});
        QVERIFY2(outcome.status == 0, (outcome.output + outcome.errors).c_str());
    }

    void theRulesTheDashboardAndTheManualNameOnlyMetricsThatExist()
    {
        const std::set<std::string> known = metricsNamedIn(page_ + pageOfAllSignals());
        for (const char* file :
             {"resources/prometheus/rules.yml", "resources/grafana/feedgauge.json", "docs/prometheus.md"}) {
            const std::set<std::string> named = metricsNamedIn(readFile(checkout / file));
            QVERIFY2(!named.empty(), file);
            for (const std::string& name : named) {
                QVERIFY2(known.contains(name), name.c_str());
            }
        }
    }

    void theDashboardsQueriesAreAnswered()
    {
        // This machine need have none of these.
        const QRegularExpression ofHardware("signal_(net|rdma|nfs|disk|drive|gds|pressure)_");
        const Json dashboard = Json::parse(readFile(checkout / "resources/grafana/feedgauge.json"));
        int answered = 0;
        for (const Json& panel : dashboard["panels"]) {
            for (const Json& target : panel.value("targets", Json::array())) {
                const std::string query =
                    replaceAll(replaceAll(target["expr"].get<std::string>(), "$candidate", ".*"), "$host", ".*");
                const Json series = prometheus_->seriesOf(query);
                QVERIFY2(!series.empty() || qs(query).contains(ofHardware), query.c_str());
                QVERIFY2(series.empty() || series[0]["metric"]["note"] == "(simulated)", query.c_str());
                answered += series.empty() ? 0 : 1;
            }
        }
        QVERIFY(answered >= 12);
    }

    void theAgentReadsPrometheussOwnPage()
    {
        const auto meanOf = [&](const char* metric) {
            return prometheus_->lastOf(
                fmt::format("quantile_over_time(0.5, max(feedgauge_endpoint_value{{metric='{}'}})[10m:1s])", metric));
        };
        QCOMPARE(meanOf("prometheus_build_info"), 1);
        // It scrapes once a second, and evaluates eight rules as often.
        VERIFY_BETWEEN(meanOf("prometheus_target_interval_length_seconds:mean"), 0.5, 2);
        VERIFY_BETWEEN(meanOf("prometheus_rule_evaluations_total:rate"), 4, 16);
    }

    void aWrongAddressIsRefusedBeforeAnythingRuns()
    {
        const Outcome outcome = workbench_.command({"run", workbench_.plan(), "--metrics", "all:80"});
        QCOMPARE(outcome.status, 2);
        VERIFY_CONTAINS(outcome.errors, "--metrics: \"all:80\" has no IP address");
    }
};

QTEST_APPLESS_MAIN(PrometheusTest)
#include "prometheus_test.moc"
