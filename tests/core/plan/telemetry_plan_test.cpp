#include "core/plan/commands.h"
#include "core/plan/editing.h"
#include "core/plan/fields.h"
#include "core/plan/metrics_address.h"
#include "core/plan/terms.h"
#include "core/settings/web_address.h"
#include "tests/core/plan/plan_texts.h"
#include "tests/support/property.h"

using namespace fg;
using namespace fg::test;

namespace {

// Seven lines come before either.
const std::string telemetry = smallest + "[telemetry]\n";
const std::string endpoint = smallest + "[[endpoint]]\nname = 'array'\n";
const std::string page = "url = 'http://array1/metrics'\n";

const std::string everything = "[[node]]\nhost = 'al@oss[1-3]'\nrole = 'storage'\n"
                               "[[candidate]]\nname = 'B'\npath = '/b'\nservers = 'oss[2-3]'\n"
                               "[Telemetry]\nprobes = true\nevery = '250 ms'\nsudo = true\nwithout = ['NVMe', 'gds']\n"
                               "dcgm = 'HTTP://localhost:9400/metrics'\nserve = 9464\n"
                               "[[endpoint]]\nname = 'array'\nurl = 'https://[fd00::1]:8443?x=1#top'\n"
                               "metrics = ['a_b', 'c:*']\nqueue = 'q'\nqueue_limit = 256\ncandidate = 'b'\n"
                               "host = 'OSS1'\n";

} // namespace

class TelemetryPlanTest : public QObject {
    Q_OBJECT

private slots:
    void everyKeyIsRead()
    {
        const Plan plan = parse(smallest + everything);
        const Endpoint array{"array", "https://[fd00::1]:8443/?x=1", {"a_b", "c:*"}, "q", 256, "B", "al@oss1"};
        QCOMPARE(plan.probing, (Probing{true, 250ms, true, {"gds", "nvme"}, "http://localhost:9400/metrics", {array}}));
        QCOMPARE(plan.metricsAddress, "127.0.0.1:9464");
        QCOMPARE(plan.serversOf(0), (std::vector<std::size_t>{1}));
        QCOMPARE(parse(smallest + "[[node]]\nhost = 'oss[1-2]'\nrole = 'storage'").serversOf(0).size(), 2U);
        QCOMPARE(plan.serversOf(1), (std::vector<std::size_t>{2, 3}));
        QCOMPARE(plan.workloads[0].fingerprint(), parse(smallest).workloads[0].fingerprint());
        QCOMPARE(parse(telemetry).probing, Probing{});
        QVERIFY(!parse(telemetry + "probes = 'False'").probing.enabled);
        QCOMPARE(termsOfPlan(smallest + "[alerts]\ngds_fallback = false", {}).at(0).text("gds_fallback"), "off");
    }

    void mistakesAreNamedWithTheirLines()
    {
        const std::vector<std::pair<std::string, const char*>> mistakes{
            {telemetry + "evry = '1s'", ":9: unknown key \"evry\" in [telemetry]. The nearest known key is \"every\""},
            {telemetry + "every = '1ms'", ":9: every: "},
            {telemetry + "sudo = 'maybe'", ":9: sudo: "},
            {telemetry + "without = ['cpu',\n'nvmee']",
             ":10: without: \"nvmee\" is not a probe. The nearest is \"nvme"},
            {telemetry + "dcgm = true", ":9: dcgm: true or false does not say where"},
            {telemetry + "dcgm = 'localhost:9400'", ":9: dcgm: it does not start with http"},
            {telemetry + "serve = true", ":9: serve: true or false does not say where"},
            {telemetry + "serve = 65536", "does not end in a port"},
            {telemetry + "serve = ':9464'", "has no IP address"},
            {telemetry + "serve = '127.example:9464'", "has no IP address"},
            {endpoint, ":8: this [[endpoint]] has no url"},
            {endpoint + page, ":8: this [[endpoint]] has no metrics"},
            {endpoint + "url = 'file:///etc/passwd'", ":10: url: it does not start with http"},
            {endpoint + "url = 'http://-o/'", "does not name one host"},
            {endpoint + "url = 'http://../'", "does not name one host"},
            {endpoint + "url = 'http://a:0/'", "its port is not"},
            {endpoint + "url = 'http://a/b c'", "it has a space"},
            {endpoint + page + "metrics = 'a{b=1}'", ":11: metrics: \"a{b=1}\" is not a metric's name"},
            {endpoint + page + "metrics = 'a*b'", "is not a metric's name"},
            {endpoint + page + "metrics = [" + numbered(49, "'m#',") + "]", "an endpoint can have 48"},
            {endpoint + page + "queue = 'a*'", ":11: queue: "},
            {endpoint + page + "metrics = '*'\nqueue_limit = 4", ":12: queue_limit: it has no effect"},
            {endpoint + page + "queue = 'q'\ncandidate = 'Z'", ":12: candidate: \"Z\" is not a candidate"},
            {endpoint + page + "queue = 'q'\nhost = 'gpu02'", ":12: host: \"gpu02\" is not a node"},
            {endpoint + page + "queue = 'q'\nhost = 'a,b'\n[[node]]\nhost = 'a,b'", "this names 2 nodes"},
            {smallest + numbered(2, "[[endpoint]]\nname = 'e'\nqueue = 'q'\n" + page), "already used on line 9"},
            {smallest + numbered(17, "[[endpoint]]\nname = 'e#'\nqueue = 'q'\n" + page), ":72: a plan can have 16"},
            {node + candidate + "servers = []\n" + workload, ":6: servers: the list is empty"},
            {node + candidate + "servers = 'oss1'\n" + workload, ":6: servers: \"oss1\" is not a node"}};
        for (const auto& [text, part] : mistakes) {
            VERIFY_CONTAINS(refusalOf(text), part);
        }
    }

    void aSecretInAUrlIsRefusedAndNotRepeated()
    {
        for (const char* url : {"https://al:hunter2@a/m", "http://hunter2@a", "http://al:12/hunter2@a/m",
                                "http://al:12#hunter2@a/m", "https://a/m?x=1&API_Key=hunter2"}) {
            for (const std::string& start : {endpoint + "queue = 'q'\nurl = '", telemetry + "dcgm = '"}) {
                const std::string refusal = refusalOf(start + url + "'");
                VERIFY_CONTAINS(refusal, "a password or a token");
                QCOMPARE(refusal.find("hunter2"), std::string::npos);
            }
        }
    }

    void rootAndOpenPortsMustBeAllowed()
    {
        for (const char* quiet : {"serve = 9464", "serve = 'LocalHost:1'", "serve = '[0::1]:1'", "sudo = false"}) {
            QVERIFY2(commandsIn(parse(telemetry + quiet)).empty(), quiet);
        }
        for (const auto& [line, shown] : {std::pair{"sudo = true", "as root: sudo -n"},
                                          {"serve = '0.0.0.0:9464'", "/metrics at 0.0.0.0:9464"},
                                          {"serve = '[::]:80'", "/metrics at [::]:80"},
                                          {"serve = '192.0.2.127:80'", "/metrics at 192.0.2.127:80"}}) {
            const Plan plan = parse(telemetry + line);
            VERIFY_CONTAINS(errorOf<BadInput>([&] { allowedSshConfig(plan, {}); }), shown);
            QVERIFY(!allowedSshConfig(plan, commandsIn(plan)));
        }
    }

    void theFormsWriteWhatTheReaderReads()
    {
        std::string text = withTable(smallest, "endpoint", {"name = 'array'"});
        const auto type = [&](const TableRef& table, std::string_view key, std::string_view typed) {
            const std::vector<Field> fields = fieldsOf({.ref = table});
            text = withValue(text, table, key, std::ranges::find(fields, key, &Field::key)->toml(typed));
        };
        type({"telemetry"}, "sudo", "true");
        type({"telemetry"}, "without", "nvme, gds");
        type({"telemetry"}, "serve", "9464");
        type({"endpoint"}, "url", "http://a/m?x=1,2;3");
        type({"endpoint"}, "metrics", "a, b*");
        VERIFY_CONTAINS(text, "sudo = true\nwithout = [\"nvme\", \"gds\"]\nserve = 9464\n");
        QCOMPARE(parse(text).probing.endpoints.at(0), (Endpoint{"array", "http://a/m?x=1,2;3", {"a", "b*"}}));
    }

    void anyUrlIsRefusedOrSafeAndReadsBack()
    {
        QVERIFY(holds([] {
            const Names parts{"a", "b.c", "/", ":", "80", "[", "]", "::1", "?", "#", "@", "-", "..", " ", "\r\n", "%"};
            const std::string url =
                "http://" + join(*rc::gen::scale(0.08, rc::gen::container<Names>(rc::gen::elementOf(parts))), "");
            WebAddress address;
            if (errorOf<BadInput>([&] { address = parseWebAddress(url); }) == "no error") {
                RC_ASSERT(address.host.find_first_of("/@ \r\n") == std::string::npos);
                RC_ASSERT(address.target.starts_with('/'));
                RC_ASSERT(address.target.find_first_of(" \r\n#") == std::string::npos);
                RC_ASSERT(parseWebAddress(address.text()).text() == address.text());
            }
        }));
    }
};

QTEST_APPLESS_MAIN(TelemetryPlanTest)
#include "telemetry_plan_test.moc"
