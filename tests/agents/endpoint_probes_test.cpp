#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/dcgm_text.h"
#include "agents/telemetry/probes/endpoint_rates.h"
#include "agents/telemetry/probes/http_answer.h"
#include "agents/telemetry/probes/http_client.h"
#include "core/measure/text.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"
#include "tests/support/web_page.h"

#include <fmt/core.h>

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

using Texts = std::vector<std::string>;

/// Pages are written here with single quotes.
std::string page(std::string_view text)
{
    return replaceAll(text, "'", "\"");
}

Exposition parsed(std::string_view text, const Texts& wanted = {"*"}, std::size_t most = 100)
{
    return parseExposition(page(text), wanted, most);
}

/// "name labels value; ...", without the gaps.
QString levelsOf(EndpointRates& rates, std::string_view text, double seconds, const Texts& wanted = {"*"})
{
    Texts parts;
    for (const EndpointValue& each : rates.next(parsed(text, wanted).samples, seconds)) {
        if (std::isfinite(each.value)) {
            parts.push_back(fmt::format("{}({})={:g}", each.name, each.labels, each.value));
        }
    }
    return qs(join(parts, " "));
}

QString textOf(const std::vector<std::pair<Signal, double>>& values)
{
    Texts parts;
    for (const auto& [signal, value] : values) {
        parts.push_back(fmt::format("{}({})={:g}", signal.name, signal.subject, value));
    }
    return qs(join(parts, " "));
}

/// On a busy machine a page can be late for a beat, so this reads until one has values.
QString nextValues(Probe& probe, Gauges& gauges)
{
    Beat beat;
    lab::eventually([&] {
        probe.read(gauges);
        beat = gauges.take(monotonicNow(), 0s);
        return !beat.values.empty();
    });
    return textOf(beat.values);
}

std::string failureOf(const std::string& url)
{
    return errorOf([&] { HttpClient(url).get({}); });
}

std::string chunked(const Texts& chunks)
{
    std::string answer = "HTTP/1.1 200 OK\r\nTransfer-Encoding: Chunked\r\n\r\n";
    for (const std::string& chunk : chunks) {
        answer += chunk.empty() ? "" : fmt::format("{:X};x=y\r\n{}\r\n", chunk.size(), chunk);
    }
    return answer + "0\r\n\r\n";
}

std::string soupOf(const Texts& parts)
{
    return join(*rc::gen::container<Texts>(rc::gen::elementOf(parts)), "");
}

const std::string twoGpus = page("DCGM_FI_DEV_GPU_TEMP{gpu='0',modelName='A, B'} 71\n"
                                 "DCGM_FI_DEV_GPU_TEMP{gpu='1'} 2147483634\n"
                                 "DCGM_FI_PROF_SM_ACTIVE{gpu='0'} 0.25\n"
                                 "DCGM_FI_PROF_SM_ACTIVE{gpu='1',GPU_I_ID='3'} 0.5\n"
                                 "DCGM_FI_DEV_CLOCK_THROTTLE_REASONS{gpu='0'} 36\n"
                                 "DCGM_FI_DEV_CLOCKS_EVENT_REASONS{gpu='1'} 5\n");

} // namespace

class EndpointProbesTest : public QObject {
    Q_OBJECT

    lab::TempDir home_;
    QByteArray path_ = qgetenv("PATH");

private slots:
    void init()
    {
        std::filesystem::remove_all(home_ / ".config");
        qputenv("HOME", home_.path().c_str());
        qputenv("PATH", path_);
    }

    void linesAreReadAsTheFormatHasThem()
    {
        const Exposition read =
            parsed("\xef\xbb\xbf# HELP a x\r\n\r\n a { z = 'q\\'\\\\n\\n}#,' , b='\\t', e='', }\t1e3 1500\r\n"
                   "b NaN\nc -Inf\nd{} +Inf\ne 2 # {trace='a b'} 1\n"
                   "f\nf{a='1} 2\nf{a=1} 2\nf 1 2 3\nf 1,5\nf 1 NaN\n<html>");
        QCOMPARE(read.samples.size(), 5U);
        QCOMPARE(read.malformed, 7U);
        const MetricSample& first = read.samples[0];
        QCOMPARE(first.labels, (decltype(first.labels){{"b", "\\t"}, {"z", "q\"\\n\n}#,"}}));
        QCOMPARE(first.value, 1000);
        QCOMPARE(first.at, 1.5);
        QVERIFY(std::isnan(read.samples[1].value) && read.samples[2].value == -INFINITY && !read.samples[4].at);
        QCOMPARE(parsed("a 1 1500.5\n# EOF\n").samples.at(0).at, 1500.5);
        QCOMPARE(parsed("ab 1\nabc 2\nb_x 3\nb 4\nb_total 5", {"ab*", "b"}).samples.size(), 3U);
        QVERIFY(parsed("a 1\nb 2", {"*"}, 1).isCut && !parsed("a 1\nb 2", {"*"}, 2).isCut);
    }

    void anyLabelReadsBack()
    {
        QVERIFY(holds([](const std::string& value, int number) {
            const std::string escaped =
                replaceAll(replaceAll(replaceAll(value, "\\", "\\\\"), "\n", "\\n"), "\"", "\\\"");
            const Exposition read = parseExposition(fmt::format("m{{k=\"{}\"}} {}\n", escaped, number), Texts{"m"}, 1);
            RC_ASSERT(read.samples.size() == 1U);
            RC_ASSERT(std::string(read.samples[0].label("k")) == value);
            RC_ASSERT(read.samples[0].value == number);
        }));
    }

    void anyTextGivesBoundedAndPrintableSeries()
    {
        QVERIFY(holds([] {
            const std::string text =
                soupOf({"a", "_sum", "_count", "{", "}", "=", "'", "\\", ",", " ", "\n", "1", "#", "# TYPE a summary\n",
                        "\na{k='", "'} 1\n", "\x1b", "日本語日本語", "\xff"});
            for (const EndpointValue& each : EndpointRates().next(parsed(text, {"*"}, 3).samples, 0)) {
                RC_ASSERT(each.labels.size() <= 80U);
                RC_ASSERT(printable(each.labels) == each.labels);
            }
            RC_ASSERT(parsed(text, {"*"}, 3).samples.size() <= 3U);
        }));
        const std::string line = "a{k='" + std::string(200, 'x') + "#'} 1\n";
        const auto two = EndpointRates().next(parsed(line + replaceAll(line, "#", "2")).samples, 0);
        QVERIFY(two.at(0).labels != two.at(1).labels);
    }

    void countersBecomeRatesAndAResetIsAGap()
    {
        const auto text = [](int count) {
            return fmt::format("# TYPE a counter\na{{p='1'}} {0}\nb_total {0}\n# TYPE c_total gauge\nc_total {0}\n"
                               "# TYPE d counter\nd_total {0}\nd_created 1.6e9\n",
                               count);
        };
        EndpointRates rates;
        QCOMPARE(levelsOf(rates, text(10), 5), "c_total()=10");
        QCOMPARE(levelsOf(rates, text(16), 7), "a:rate(p=1)=3 b_total:rate()=3 c_total()=16 d_total:rate()=3");
        QCOMPARE(levelsOf(rates, text(2), 8, {"d"}), "");
        QCOMPARE(levelsOf(rates, text(6), 9, {"d"}), "d_total:rate()=4");
    }

    void aPagesOwnTimesCount()
    {
        EndpointRates rates;
        QCOMPARE(levelsOf(rates, "a_total 0 10000", 1), "");
        QCOMPARE(levelsOf(rates, "a_total 50 20000", 2), "a_total:rate()=5");
        QCOMPARE(levelsOf(rates, "a_total 50 20000", 3), "a_total:rate()=5");
    }

    void histogramsAndSummariesBecomeMeans()
    {
        const auto text = [](double sum, int count) {
            return fmt::format(
                "# TYPE h histogram\n# TYPE s summary\nh_bucket{{le='+Inf'}} {1}\nh_count {1}\nh_sum {0}\n"
                "s{{quantile='0.9'}} 7\ns_sum {0}\ns_count {1}\n",
                sum, count);
        };
        EndpointRates rates;
        QCOMPARE(levelsOf(rates, text(100, 10), 0, {"h", "s"}), "s(quantile=0.9)=7");
        QCOMPARE(levelsOf(rates, text(100.5, 30), 2, {"h", "s"}),
                 "h_count:rate()=10 h:mean()=0.025 s(quantile=0.9)=7 s:mean()=0.025 s_count:rate()=10");
        QCOMPARE(levelsOf(rates, text(100.5, 30), 3, {"h"}), "h_count:rate()=0");
    }

    void anAnswerIsWholeOnlyAtItsEnd()
    {
        QVERIFY(holds([](const Texts& chunks, bool inChunks) {
            const std::string body = join(chunks, "");
            const std::string answer =
                inChunks ? chunked(chunks)
                         : fmt::format("HTTP/1.1 200\r\ncontent-LENGTH:{}\r\n\r\n{}", body.size(), body);
            RC_ASSERT(bodyOfAnswer(answer, false) == body);
            const std::string part = answer.substr(0, *rc::gen::inRange<std::size_t>(0, answer.size() - 2));
            RC_ASSERT(!bodyOfAnswer(part, false));
            RC_ASSERT(errorOf([&] { bodyOfAnswer(part, true); }).starts_with("it closed"));
        }));
        VERIFY_CONTAINS(errorOf([] { bodyOfAnswer("SSH-2.0-OpenSSH\r\n", false); }), "not HTTP");
        VERIFY_CONTAINS(errorOf([] { bodyOfAnswer(replaceAll(chunked({"a"}), "1;", "ffffffffffffffff;"), true); }),
                        "closed");
    }

    void failuresSayWhatToDo()
    {
        WebPage elsewhere("a 1");
        WebPage server("");
        server.answerWith("HTTP/1.1 302 Found\r\nLocation: " + elsewhere.url() + "\r\n\r\n");
        VERIFY_CONTAINS(failureOf(server.url()), "302. Redirects are not followed");
        lab::writeFile(home_ / ".config/feedgauge/curl/localhost", "");
        lab::writeFile(home_ / ".curlrc", "location\n");
        VERIFY_CONTAINS(failureOf(server.url("localhost")), "302. Redirects are not followed");
        QVERIFY(elsewhere.requests().empty());
        server.answerWith("HTTP/1.1 401 No\r\n\r\n");
        VERIFY_CONTAINS(failureOf(server.url()), "a token");
        server.show(std::string(largestPage + 1, '#'));
        VERIFY_CONTAINS(failureOf(server.url()), "larger than 8 MiB");
        const lab::ReservedPort closed;
        VERIFY_CONTAINS(failureOf(fmt::format("http://127.0.0.1:{}", closed.port())), "Connection refused");
        qputenv("PATH", home_.path().c_str());
        VERIFY_CONTAINS(failureOf(server.url("localhost")), "curl, which is not on this node's PATH");
    }

    void aNameIsResolvedOnceAndEachOfItsAddressesTried()
    {
        WebPage server("a 1");
        lab::writeScript(home_ / "bin/getent", "echo \"$*\" >> \"$HOME/asked\"; [ \"$2\" = array.test ] || exit 2\n"
                                               "echo '::1   STREAM array.test'; echo '127.0.0.1  STREAM'");
        qputenv("PATH", (home_ / "bin").c_str() + (":" + path_));
        HttpClient client(server.url("array.test"));
        QCOMPARE(client.get({}) + client.get({}), "a 1a 1");
        QCOMPARE(lab::readFile(home_ / "asked"), "ahosts array.test\n");
        VERIFY_CONTAINS(server.requests().at(0), "GET /metrics HTTP/1.1\r\nHost: array.test:");
        VERIFY_CONTAINS(failureOf(server.url("other.test")), "does not know its host");
    }

    void httpsNeedsACertificateThatTheNodeTrusts()
    {
        const std::string certificate = home_ / "certificate";
        const std::string key = home_ / "key";
        QCOMPARE(lab::run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                           "-subj", "/CN=localhost", "-keyout", key, "-out", certificate})
                     .status,
                 0);
        lab::writeFile(home_ / "metrics", "depth 12\n");
        const lab::ReservedPort port;
        lab::Process server({"openssl", "s_server", "-WWW", "-cert", certificate, "-key", key, "-accept",
                             fmt::format("127.0.0.1:{}", port.port())},
                            {.directory = home_.path()});
        QVERIFY(lab::eventually([&] { return static_cast<bool>(lab::connectToLoopback(port.port())); }));
        const std::string url = fmt::format("https://localhost:{}/metrics", port.port());
        VERIFY_CONTAINS(failureOf(url), "does not trust its certificate");
        lab::writeFile(home_ / ".config/feedgauge/curl/localhost", "cacert = " + certificate + "\n");
        Gauges gauges;
        QCOMPARE(nextValues(*openEndpointsProbe({.probing = {.endpoints = {{"array", url, {"depth"}}}}}), gauges),
                 "endpoint:depth(array)=12");
    }

    void aTokenGoesOnlyToItsOwnHostAndCurlRests()
    {
        WebPage server("a 1\n");
        lab::writeFile(home_ / ".config/feedgauge/curl/localhost", page("header = 'Authorization: Bearer abc'\n"));
        QCOMPARE(HttpClient(server.url()).get({}), "a 1\n");
        QVERIFY(!qs(server.requests().at(0)).contains("Bearer"));
        const Duration began = monotonicNow();
        const auto probe = openEndpointsProbe({.probing = {.endpoints = {{"e", server.url("localhost"), {"a"}}}}});
        Gauges gauges;
        for (int beat = 0; beat < 10; ++beat) {
            QCOMPARE(nextValues(*probe, gauges), "endpoint:a(e)=1");
        }
        VERIFY_CONTAINS(server.requests().at(1), "Authorization: Bearer abc");
        VERIFY_BETWEEN(server.requests().size(), 2, 2 + (toSeconds(monotonicNow() - began) / 4));
    }

    void anEndpointThatHangsBlanksNoOther()
    {
        const lab::Listener silent;
        std::string many;
        for (int series = 0; series < 49; ++series) {
            many += fmt::format("wide{{n='{}'}} NaN\n", series);
        }
        WebPage server(page(many + "depth{side='a'} 7\n"));
        const auto probe = openEndpointsProbe(
            {.probing = {.endpoints = {{"hung", fmt::format("http://127.0.0.1:{}/", silent.port()), {"*"}},
                                       {"array", server.url("localhost"), {"wide"}, "depth", 32},
                                       {"typo", server.url(), {"dpeth"}}}}});
        Gauges gauges;
        QCOMPARE(nextValues(*probe, gauges), "endpoint.queue(array side=a)=7 endpoint.queue_limit(array side=a)=32");
        QVERIFY(lab::eventually(
            [&] { return !nextValues(*probe, gauges).isEmpty() && gauges.lacking().contains("hung"); }));
        VERIFY_CONTAINS(gauges.lacking().at("hung"), "no whole answer came in 5 s");
        VERIFY_CONTAINS(gauges.lacking().at("array.metrics"), "only the first 48 series");
        VERIFY_CONTAINS(gauges.lacking().at("typo.metrics"), "its page has no dpeth");
    }

    void nothingIsAskedUnlessThePlanNamesIt()
    {
        VERIFY_CONTAINS(errorOf([] { openDcgmProbe({}); }), "no dcgm");
        VERIFY_CONTAINS(errorOf([] { openEndpointsProbe({}); }), "no [[endpoint]]");
    }

    void dcgmGivesWhatNvidiaSmiDoesNot()
    {
        WebPage server(twoGpus);
        lab::writeScript(home_ / "bin/nvidia-smi", "exit 1");
        qputenv("PATH", (home_ / "bin").c_str());
        const QString activity = "gpu.sm_active_percent(gpu0)=25 gpu.sm_active_percent(gpu1/3)=50";
        Gauges gauges;
        QCOMPARE(nextValues(*openDcgmProbe({.probing = {.dcgm = server.url()}}), gauges), activity);
        QCOMPARE(nextValues(*openDcgmProbe({.probing = {.without = {"gpus"}, .dcgm = server.url()}}), gauges),
                 activity + " gpu.temperature(gpu0)=71 gpu.throttled_percent(gpu0)=100 gpu.throttled_percent(gpu1)=0");
        server.show("<html>");
        VERIFY_CONTAINS(errorOf([&] { nextValues(*openDcgmProbe({.probing = {.dcgm = server.url()}}), gauges); }),
                        "no figures of GPUs");
    }

    void theSampleOfDcgmExporterIsReadRightly()
    {
        const std::string name = "counters/dcgm-exporter-t4.metrics.txt";
        const std::string expected = test::sampleText("EXPECTED.tsv");
        if (expected.empty()) {
            QSKIP("There are no sample files. Set FEEDGAUGE_SAMPLES to their folder.");
        }
        std::map<std::string, double, std::less<>> found;
        std::set<std::string> gpus;
        for (const auto& [signal, value] : parseDcgmPage(test::sampleText(name))) {
            found[signal.subject + replaceAll(signal.name.substr(3), "utilisation", "util")] = value;
            gpus.insert(signal.subject);
        }
        found["gpus"] = static_cast<double>(gpus.size());
        int checked = 0;
        for (const std::string_view line : split(expected, '\n')) {
            if (line.starts_with(name)) {
                const std::vector<std::string_view> cells = split(line, '\t');
                QCOMPARE(found.at(std::string(cells.at(1))), std::stod(std::string(cells.at(2))));
                ++checked;
            }
        }
        QCOMPARE(checked, 3);
    }
};

QTEST_APPLESS_MAIN(EndpointProbesTest)
#include "endpoint_probes_test.moc"
