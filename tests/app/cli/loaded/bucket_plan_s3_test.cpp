#include "core/measure/text.h"
#include "tests/lab/require.h"
#include "tests/lab/s3_server.h"
#include "tests/lab/scripted_http.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

using namespace fg;
using namespace fg::lab;
using test::qs;

namespace {

constexpr std::string_view reads = "[[workload]]\nname = 'fetch'\nkind = 'block'\nblock_size = '64KiB'\n"
                                   "queue_depth = 4\ndataset_size = '2MiB'\nwarmup = 0\nduration = '2s'\n";

bool has(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

} // namespace

class BucketPlanS3Test : public QObject {
    Q_OBJECT

    /// `keys` are the bucket's, which is called Glacial.
    void plan(Workbench& workbench, const std::string& keys, std::string_view rest = reads) const
    {
        workbench.options.environment = server_->environment();
        writeFile(workbench.plan(), fmt::format("[[node]]\nhost = 'local'\n[run]\nrepeats = 1\n[[candidate]]\n"
                                                "name = 'Glacial'\npath = 's3://lab/icebox'\n{}\n{}",
                                                keys, rest));
    }

    [[nodiscard]] std::string direct() const { return fmt::format("endpoint = '{}'\n", server_->endpoint()); }

    std::optional<S3Server> server_;

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(S3Server::obstacle());
        server_.emplace(S3ServerOptions{.tls = true});
    }

    void checkSaysWhoseCredentialsAreUsed()
    {
        Workbench workbench({});
        plan(workbench, direct());
        const Outcome sent = workbench.command({"check", workbench.plan()});
        QVERIFY2(sent.status == 0, sent.errors.c_str());
        VERIFY_CONTAINS(sent.output, "Glacial: the workbench's credentials, from the AWS variables, are sent");
        VERIFY_CONTAINS(sent.output, "is plain http");

        plan(workbench, fmt::format("endpoint = '{}'\nca_file = '{}'\ncredentials = 'node'", server_->secureEndpoint(),
                                    server_->caFile().string()));
        const Outcome own = workbench.command({"check", workbench.plan()});
        VERIFY_CONTAINS(own.output + own.errors, "Glacial: the workbench sends no credentials");
        VERIFY_CONTAINS(own.output, "The plan is ready to run.");

        plan(workbench, direct() + "credentials = 'workbench'\nprofile = 'absent'");
        for (const char* command : {"check", "clean"}) {
            const Outcome none = workbench.command({command, workbench.plan()});
            QCOMPARE(none.status, 1);
            VERIFY_CONTAINS(none.errors, "the plan asks for the workbench's credentials");
        }
    }

    void keysFromFilesGoToOtherNodesOnlyWhenAllowed()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const TempDir home;
        Workbench workbench({});
        writeFile(home / "credentials", fmt::format("[mine]\naws_access_key_id = {}\naws_secret_access_key = {}\n",
                                                    S3Server::accessKey, S3Server::secretKey));
        const auto check = [&](const std::string& keys, const std::string& host) {
            plan(workbench, direct() + keys, fmt::format("{}[ssh]\nconfig = '{}'\n", reads, sshd.config().string()));
            writeFile(workbench.plan(), replaceAll(readFile(workbench.plan()), "'local'", host));
            workbench.options.environment["AWS_SHARED_CREDENTIALS_FILE"] = home / "credentials";
            return workbench.command({"check", workbench.plan()});
        };
        const Outcome refused = check("profile = 'mine'", "'node[1-2]'");
        QCOMPARE(refused.status, 2);
        for (const char* part : {"profile \"mine\" to node1, node2", "credentials = \"node\"", "--allow-commands"}) {
            VERIFY_CONTAINS(refused.errors, part);
        }
        QVERIFY(!has(sshd.log(), "Accepted"));
        const Outcome allowed = workbench.command({"check", workbench.plan(), "--allow-commands"});
        QVERIFY2(allowed.status == 0 && has(sshd.log(), "Accepted"), allowed.errors.c_str());

        QCOMPARE(check("profile = 'mine'", "'local'").status, 0);
        VERIFY_CONTAINS(check("profile = 'mine'\ncredentials = 'node'", "'node1'").errors, "there are no credentials");
        VERIFY_CONTAINS(check("profile = 'mien'", "'local'").errors, "a profile \"mien\". Correct profile in the plan");

        plan(workbench, direct(), fmt::format("{}[ssh]\nconfig = '{}'\n", reads, sshd.config().string()));
        writeFile(workbench.plan(), replaceAll(readFile(workbench.plan()), "'local'", "'node[1-2]'"));
        workbench.options.environment["AWS_SECRET_ACCESS_KEY"] = "wrong";
        const std::string denied = workbench.command({"check", workbench.plan()}).errors;
        VERIFY_CONTAINS(denied, "cannot list s3://lab/icebox/ at");
        QCOMPARE(denied.find("cannot list"), denied.rfind("cannot list"));
    }

    void aMixRunsOverSshAndTls()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        Workbench workbench({});
        const std::string brief = "kind = 'block'\nblock_size = '64KiB'\nfiles = 4\ndataset_size = '256KiB'\n"
                                  "queue_depth = 1\nwarmup = 0\nduration = '1s'\n";
        plan(workbench,
             fmt::format("endpoint = '{}'\nca_file = '{}'", server_->secureEndpoint(), server_->caFile().string()),
             fmt::format("[[workload]]\nname = 'get'\n{0}[[workload]]\nname = 'put'\nread_percent = 0\n{0}"
                         "[[workload]]\nname = 'both'\nmix = ['get', 'put']\n[alerts]\nread_p99 = '1us'\n"
                         "[ssh]\nconfig = '{1}'\n",
                         brief, sshd.config().string()));
        writeFile(workbench.plan(), replaceAll(readFile(workbench.plan()), "'local'", "'node1'"));
        const Outcome outcome = workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        VERIFY_CONTAINS(outcome.errors, "from the AWS variables, are sent over the link and kept in memory by node1");
        const Json runs = workbench.runs();
        QCOMPARE(runs.size(), 4U);
        const Json& gets = runs[2]["bucket"]["requests"];
        const Json& puts = runs[3]["bucket"]["requests"];
        QVERIFY(gets["get"] > 0 && gets["put"] == 0 && puts["put"] > 0 && puts["get"] == 0);
        QCOMPARE(runs[2]["nodes"][0]["facts"]["bucket.tls"], "verified");
        VERIFY_CONTAINS(runs[0]["alerts"].dump(), "read_p99");

        QCOMPARE(workbench.command({"clean", workbench.plan()}).status, 0);
        QCOMPARE(qs(join(server_->keys(), " ")), "");
    }

    void aSecretInThePlanIsNeverStored()
    {
        Workbench workbench({});
        plan(workbench, direct() + "# secret_key = 'hunter2'");
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 2);
        QVERIFY(!has(outcome.errors + outcome.output, "hunter2") && !exists(workbench.evaluation()));
    }

    void eachEndpointIsShownAndNoneIsResumedAsAnother()
    {
        std::size_t gets = 0;
        const ScriptedHttp slow(
            [&](const HeardRequest& request) {
                const bool isRead = request.method == "GET" && request.headers.contains("range");
                return isRead && ++gets % 4 == 2 ? s3Refusal(503, "SlowDown") : ScriptedAnswer{.delay = 20ms};
            },
            server_->port());
        const TempDir folder;
        const std::string rest =
            fmt::format("[[candidate]]\nname = 'Filer'\npath = '{}'\n{}[[requirement]]\nworkload = 'fetch'\nmetric = "
                        "'first_byte.p50'\nat_most = '1us'\n",
                        folder.path().string(), reads);
        Workbench workbench({});
        plan(workbench, fmt::format("endpoint = ['{}', '{}']", server_->endpoint(), slow.endpoint()), rest);
        const Outcome outcome = workbench.run();
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());

        const Json runs = workbench.runs();
        const Json& bucket = runs[0]["bucket"];
        QVERIFY(runs[1]["bucket"].is_null() && runs[0]["path"] == "s3://lab/icebox");
        std::uint64_t bytes = 0;
        for (const Json& endpoint : bucket["endpoints"]) {
            bytes += endpoint["ops"]["read"]["bytes"].get<std::uint64_t>();
            if (endpoint["url"] == slow.endpoint()) {
                QVERIFY(endpoint["retries"] > 0 && endpoint["ops"]["read"]["latency_ns"]["p50"] >= 19'000'000);
            }
        }
        QCOMPARE(bucket["endpoints"].size(), 2U);
        // A read at the edge of the measured time can fall either way.
        VERIFY_NEAR(bytes, runs[0]["ops"]["read"]["bytes"].get<double>(), 8 * 65536.0);
        QCOMPARE(runs[0]["ops"].size(), 2U);
        QVERIFY(runs[0]["ops"]["first_byte"]["latency_ns"]["p50"] > 0 && bucket["throttled"] > 0);
        QVERIFY(bucket["requests"]["get"] > runs[0]["ops"]["read"]["count"]);
        VERIFY_CONTAINS(runs[0]["caveats"].dump(), "\"throttled\"");
        QVERIFY(!has(runs[0]["alerts"].dump(), "read_p99"));
        VERIFY_CONTAINS(workbench.command({"results", workbench.evaluation()}).output, "read at endpoint 2");
        const Outcome compared = workbench.command({"compare", workbench.evaluation(), "--require"});
        QCOMPARE(compared.status, 3);
        VERIFY_CONTAINS(compared.output, "Endpoints of Glacial");

        const std::string stored = readFile(workbench.evaluation()) + outcome.output + outcome.errors;
        QVERIFY(has(stored, "icebox") && !has(stored, S3Server::secretKey) && !has(stored, S3Server::accessKey));

        const auto reportFor = [&](const char* vendor) {
            std::ignore =
                workbench.command({"report", workbench.evaluation(), "-o", folder / "r.html", "--vendor", vendor});
            return readFile(folder / "r.html");
        };
        const std::string address = slow.endpoint().substr(7);
        QVERIFY(has(reportFor("Glacial"), address));
        const std::string rivals = reportFor("Filer");
        QVERIFY(has(rivals, "Requests to buckets") && !has(rivals, "127.0.0.1") && !has(rivals, "icebox"));

        plan(workbench, fmt::format("endpoint = ['{}/', '{}']", slow.endpoint(), server_->endpoint()), rest);
        QVERIFY(workbench.run().status == 0 && workbench.runs().size() == 2);
        plan(workbench, direct(), rest);
        QVERIFY(workbench.run().status == 0 && workbench.runs().size() == 3);
        VERIFY_CONTAINS(workbench.command({"compare", workbench.evaluation()}).output, "Run 1 used another path");

        QVERIFY(!server_->keys().empty());
        QCOMPARE(workbench.command({"clean", workbench.plan()}).status, 0);
        QCOMPARE(qs(join(server_->keys(), " ")), "");
    }
};

QTEST_GUILESS_MAIN(BucketPlanS3Test)
#include "bucket_plan_s3_test.moc"
