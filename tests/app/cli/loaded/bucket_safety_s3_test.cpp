#include "tests/app/cli/loaded/on_bucket.h"

#include <atomic>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;

namespace {

const std::string smallReads = "kind = 'block'\ndataset_size = '1MiB'\nqueue_depth = 2\nwarmup = '0s'\n";
const std::string save = "kind = 'checkpoint'\nranks = 2\nsize = '128KiB'";

/// Holds the parts of uploads up, and says when one has come.
struct SlowParts {
    explicit SlowParts(const S3Server& server)
        : proxy(
              [this](const HeardRequest& request) {
                  came = came || isSavedPart(request);
                  return isSavedPart(request) ? ScriptedAnswer{.status = 503, .delay = 200ms} : ScriptedAnswer{};
              },
              server.port())
    {
    }

    std::atomic<bool> came = false;
    ScriptedHttp proxy;
};

std::vector<pid_t> agentsOf(const Workbench& workbench)
{
    std::vector<pid_t> agents = processesInheriting(workbench.options.environment.at("BUCKET_TEST_MARK"));
    std::erase_if(agents, [](pid_t pid) {
        return readFile(fmt::format("/proc/{}/cmdline", pid)).find("relay") == std::string::npos;
    });
    return agents;
}

} // namespace

/// What is left in a real S3 server, and what is left alone, when things go well and when they do not.
class BucketSafetyTest : public QObject {
    Q_OBJECT

    std::unique_ptr<S3Server> server_;

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(S3Server::obstacle());
        server_ = std::make_unique<S3Server>();
    }

    void aCheckLeavesNothingAndMakesNoBucket()
    {
        const OnBucket workbench(*server_, {"checked", save});
        QCOMPARE(workbench.command({"check", workbench.plan()}).status, 0);
        QVERIFY(keysUnder(*server_, "checked").empty() && server_->openUploads() == 0);

        writeFile(workbench.plan(), replaceAll(readFile(workbench.plan()), "s3://lab/", "s3://absent/"));
        // The second time would find it, had the first made it.
        for (int time = 0; time < 2; ++time) {
            const Outcome outcome = workbench.command({"check", workbench.plan()});
            QCOMPARE(outcome.status, 1);
            VERIFY_CONTAINS(outcome.errors, "NoSuchBucket");
        }
    }

    void wrongCredentialsAreNamedAndNotShown()
    {
        OnBucket workbench(*server_, {"denied", save});
        workbench.options.environment["AWS_SECRET_ACCESS_KEY"] = "not-the-right-one";
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "SignatureDoesNotMatch");
        QVERIFY((outcome.errors + outcome.output).find("not-the-right-one") == std::string::npos);
        QVERIFY(keysUnder(*server_, "denied").empty());
    }

    void anEndpointOfAnotherSystemIsRefused()
    {
        const ScriptedHttp other(
            [](const HeardRequest& request) {
                return request.headers.contains("range") ? s3Refusal(404, "NoSuchKey") : ScriptedAnswer{};
            },
            server_->port());
        const OnBucket workbench(*server_, {"two", save, {server_->endpoint(), other.endpoint()}});
        const Outcome outcome = workbench.command({"check", workbench.plan()});
        VERIFY_CONTAINS(outcome.errors, "List only endpoints of one system");
        QVERIFY(keysUnder(*server_, "two").empty());
    }

    void objectsWithoutOurMarkerAreNeverDeleted()
    {
        const std::vector<std::string> theirs{spaceOf("taken") + "scratch/theirs"};
        server_->put(theirs.front(), "precious");
        const OnBucket workbench(*server_, {"taken", save});
        VERIFY_CONTAINS(workbench.run().errors, "was not made by feedgauge");
        QCOMPARE(workbench.command({"clean", workbench.plan()}).status, 0);
        QCOMPARE(keysUnder(*server_, "taken"), theirs);
    }

    void cleanRemovesOverAThousandObjectsAndSparesTheNeighbours()
    {
        const std::string prefix = "a b+c&d=é%41#?<x>";
        const std::string space = spaceOf(prefix);
        const std::string lookAlike = spaceOf(prefix, "local2");
        std::vector<std::string> neighbours{prefix + "/data", lookAlike + "made-by-feedgauge", lookAlike + "scratch/1",
                                            spaceOf(prefix + "2") + "made-by-feedgauge"};
        std::ranges::sort(neighbours);
        for (const std::string& key : neighbours) {
            server_->put(key, "theirs");
        }
        const OnBucket workbench(*server_, {prefix, std::string(briefly) + "kind = 'training'\nsample_size = '4KiB'\n"
                                                                           "gpus = 1\ndataset_size = '4040KiB'"});
        QCOMPARE(workbench.measure()["state"], "complete");
        QCOMPARE(keysUnder(*server_, space).size(), 1012U);
        QCOMPARE(workbench.command({"clean", workbench.plan()}).status, 0);
        QCOMPARE(keysUnder(*server_, prefix), neighbours);
    }

    void aStopLeavesNoUpload_data()
    {
        QTest::addColumn<QString>("workload");
        QTest::newRow("in a save") << qs(save);
        QTest::newRow("in a dataset") << "kind = 'block'\nfiles = 1\ndataset_size = '9MiB'";
    }
    void aStopLeavesNoUpload()
    {
        QFETCH(const QString, workload);
        const SlowParts slow(*server_);
        const OnBucket workbench(*server_, {"stopped", workload.toStdString(), {slow.proxy.endpoint()}});
        const auto process = workbench.start();
        QVERIFY2(eventually([&] { return slow.came.load(); }), process->errors().c_str());
        QVERIFY(server_->openUploads() > 0);
        process->signal(SIGINT);
        QCOMPARE(process->wait(), 130);
        QVERIFY(eventually([&] { return server_->openUploads() == 0; }));
    }

    void aFailedSaveLeavesNoUpload()
    {
        const ScriptedHttp proxy(
            [](const HeardRequest& request) {
                return isSavedPart(request) ? s3Refusal(403, "QuotaExceeded") : ScriptedAnswer{};
            },
            server_->port());
        const OnBucket workbench(*server_, {"failed", save, {proxy.endpoint()}});
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "QuotaExceeded");
        QVERIFY(figureOf(workbench.runs().at(0), "write", "errors") > 0);
        QVERIFY(keysUnder(*server_, "failed").empty() && server_->openUploads() == 0);
    }

    void whatAKilledAgentLeftGoesLater_data()
    {
        QTest::addColumn<bool>("cleans");
        QTest::newRow("by clean") << true;
        QTest::newRow("by the next run") << false;
    }
    void whatAKilledAgentLeftGoesLater()
    {
        QFETCH(const bool, cleans);
        const std::string theirs = '/' + spaceOf("killed", "local2") + "scratch/100000";
        const std::string answer = server_->ask("POST", theirs + "?uploads=");
        const SlowParts slow(*server_);
        OnBucket workbench(*server_, {"killed", save, {slow.proxy.endpoint()}});
        workbench.options.environment["BUCKET_TEST_MARK"] = workbench.plan().string() + ".mark";
        const auto process = workbench.start();
        QVERIFY2(eventually([&] { return slow.came.load(); }), process->errors().c_str());
        process->signal(SIGSTOP);
        for (const pid_t agent : agentsOf(workbench)) {
            kill(agent, SIGKILL);
        }
        process->signal(SIGKILL);
        QVERIFY(process->wait() && eventually([&] { return agentsOf(workbench).empty(); }));
        QVERIFY(server_->openUploads() > 1);

        const OnBucket next(*server_, {"killed", save});
        QCOMPARE((cleans ? next.command({"clean", next.plan()}) : next.run()).status, 0);
        QVERIFY(keysUnder(*server_, "killed").empty());
        QCOMPARE(server_->openUploads(), 1U);
        const std::size_t start = answer.find("<UploadId>") + std::strlen("<UploadId>");
        server_->ask("DELETE", theirs + "?uploadId=" + answer.substr(start, answer.find("</UploadId>") - start));
        QCOMPARE(server_->openUploads(), 0U);
    }

    void aTestOfFailureCountsErrorsAndGoesOn()
    {
        const TempDir notes;
        const ScriptedHttp proxy(
            [&](const HeardRequest& /*request*/) {
                return std::filesystem::exists(notes / "down") ? s3Refusal(403, "AccessDenied") : ScriptedAnswer{};
            },
            server_->port());
        const OnBucket workbench(*server_, {"fault", "", {proxy.endpoint()}});
        const std::string plan = readFile(workbench.plan());
        writeFile(workbench.plan(),
                  plan.substr(0, plan.find("[[workload]]")) +
                      fmt::format("[[scenario]]\nkind = 'failure'\nwarmup = '0s'\nduration = '3s'\nat = '500ms'\n"
                                  "lasts = '1500ms'\nworkload = {{ kind = 'block', dataset_size = '1MiB' }}\n"
                                  "inject = {{ start = 'touch {0}', stop = 'rm {0}' }}\n",
                                  (notes / "down").string()));
        const Outcome outcome =
            workbench.command({"run", workbench.plan(), "--store", workbench.evaluation(), "--allow-commands"});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const Json run = workbench.runs().back();
        QVERIFY(run["state"] == "complete" && figureOf(run, "read", "errors") > 0);
        QVERIFY(run["nodes"][0]["longest_gap_ns"] >= 3e8);
    }

    void aServerThatIsAwayAtTheEndFailsTheRun()
    {
        int reads = 0;
        const ScriptedHttp proxy(
            [&](const HeardRequest& request) {
                return readsFile(request) && ++reads > 2 ? ScriptedAnswer{.status = 200, .cutAfter = 0}
                                                         : ScriptedAnswer{};
            },
            server_->port());
        const OnBucket workbench(*server_, {"away", smallReads + "duration = '5s'", {proxy.endpoint()}});
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "the run ended while the server was away");
        const Json run = workbench.runs().at(0);
        QVERIFY(run["state"] == "failed" && run["bucket"]["retries"] >= 2);
    }

    // Last, as the server does not come back.
    void aServerThatDiesFailsOnlyTheRunAndNoSecretShows()
    {
        const OnBucket workbench(*server_, {"dies", smallReads + "duration = '300ms'\n[[workload]]\nname = 'long'\n" +
                                                        smallReads + "duration = '5min'"});
        const auto process = workbench.start();
        QVERIFY(process->waitFor("[2/") && eventually([&] {
                    const Json runs = workbench.runs();
                    return runs.size() == 2 && runs[1]["seconds"] > 0;
                }));
        const Json first = workbench.runs()[0];
        QVERIFY(processesNaming(S3Server::secretKey).empty());
        server_->kill();
        QCOMPARE(process->wait(120s), 1);
        VERIFY_CONTAINS(process->errors(), "127.0.0.1:" + std::to_string(server_->port()));

        const Json runs = workbench.runs();
        QVERIFY(runs[0]["state"] == "complete" && runs[0]["ops"] == first["ops"]);
        QVERIFY(runs[1]["state"] == "failed" && figureOf(runs[1], "read", "errors") > 0);
        // While the requests were tried again, nothing completed.
        QVERIFY(runs[1]["nodes"][0]["longest_gap_ns"] >= 5e9);
        std::string all = process->output() + process->errors() + runs.dump();
        for (const auto& entry : std::filesystem::directory_iterator(workbench.evaluation().parent_path())) {
            all += entry.is_regular_file() ? readFile(entry.path()) : "";
        }
        QVERIFY(all.find(S3Server::secretKey) == std::string::npos);
    }
};

QTEST_GUILESS_MAIN(BucketSafetyTest)
#include "bucket_safety_s3_test.moc"
