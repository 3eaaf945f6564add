#include "tests/app/cli/loaded/on_bucket.h"

#include <set>

using namespace fg;
using namespace fg::lab;
using namespace fg::test;

namespace {

const std::string smallReads = std::string(briefly) + "kind = 'block'\ndataset_size = '4MiB'\nqueue_depth = 4\n";
const std::string training = "kind = 'training'\ngpus = 2\nreaders = 2\nbatch_size = 1\nstep_time = '5ms'\n"
                             "warmup = '0s'\nduration = '1s'\n";

std::uint64_t countOf(const ScriptedHttp& proxy, bool (*which)(const HeardRequest&))
{
    return static_cast<std::uint64_t>(std::ranges::count_if(proxy.heard(), which));
}

} // namespace

/// The three kinds of workload in a real S3 server. A proxy in front of it is the witness of their requests.
class BucketWorkTest : public QObject {
    Q_OBJECT

    std::unique_ptr<S3Server> server_;

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(S3Server::obstacle());
        server_ = std::make_unique<S3Server>();
    }

    void blocksAreRangesAndEachEndpointHasItsSeries()
    {
        const ScriptedHttp quick(passOn, server_->port());
        const ScriptedHttp slow(
            [](const HeardRequest& request) { return ScriptedAnswer{.bodyDelay = readsFile(request) ? 30ms : 0ms}; },
            server_->port());
        const OnBucket workbench(*server_, {"blocks", smallReads, {quick.endpoint(), slow.endpoint()}});
        const Json run = workbench.measure();
        const std::uint64_t reads = figureOf(run, "read");
        const std::uint64_t heard = countOf(quick, readsFile) + countOf(slow, readsFile);
        QVERIFY(reads > 0 && reads <= heard && heard <= reads + 4);
        QCOMPARE(figureOf(run, "read", "bytes"), reads * 4096);
        QCOMPARE(figureOf(run, "first_byte"), reads);
        QVERIFY(run["bucket"]["requests"]["get"] == reads && run["bucket"]["egress_bytes"] == reads * 4096);
        const Json& endpoints = run["bucket"]["endpoints"];
        QCOMPARE(figureOf(endpoints.at(0), "read") + figureOf(endpoints.at(1), "read"), reads);
        for (const HeardRequest& request : quick.heard()) {
            QVERIFY(!readsFile(request) || request.headers.contains("range"));
        }

        const Json& facts = run["nodes"][0]["facts"];
        const Json& ofSlow = endpoints[endpoints[0]["url"] == slow.endpoint() ? 0 : 1];
        QVERIFY(ofSlow["ops"]["read"]["latency_ns"]["p50"] >= 30e6);
        VERIFY_BETWEEN(countOf(slow, readsFile) - figureOf(ofSlow, "read"), 0, 4);
        QVERIFY(facts["mount.type"] == "s3" && facts["bucket.tls"] == "none" && run["data"]["checked"] == true);
        // The dataset, its two records, and the marker.
        VERIFY_BETWEEN(std::stod(facts["bucket.preparing.uploaded_bytes"].get<std::string>()), 4 * mib, 4 * mib + 1000);
    }

    void aDatasetIsReusedAndMended()
    {
        const ScriptedHttp proxy(passOn, server_->port());
        const OnBucket workbench(*server_, {"reuse", smallReads, {proxy.endpoint()}, nullptr, 2});
        QCOMPARE(workbench.run().status, 0);
        QCOMPARE(countOf(proxy, writesFile), 4U);

        const std::string dataset = spaceOf("reuse") + "dataset-4x1048576/0/";
        server_->ask("DELETE", '/' + dataset + '1');
        server_->put(dataset + '2', "too short");
        workbench.setPlan({"reuse", smallReads + "pattern = 'sequential'\nblock_size = '1MiB'", {proxy.endpoint()}});
        QCOMPARE(workbench.measure()["state"], "complete");
        QCOMPARE(countOf(proxy, writesFile), 6U);
        // A read of all of an object has no range.
        const std::vector<HeardRequest> heard = proxy.heard();
        QVERIFY(!std::ranges::find_if(heard.rbegin(), heard.rend(), readsFile)->headers.contains("range"));
    }

    void wrongDataFailsTheRun()
    {
        const OnBucket workbench(*server_, {"wrong", smallReads + "files = 1"});
        QCOMPARE(workbench.run().status, 0);
        const std::string key = spaceOf("wrong") + "dataset-1x4194304/0/0";
        server_->put(key, std::string(4 * mib, 'x'));
        workbench.setPlan({"wrong", smallReads + "files = 1\nblock_size = '8KiB'"});
        const Outcome outcome = workbench.run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "cannot trust s3://lab/" + key);
    }

    void blockWritesReplaceWholeObjects_data()
    {
        QTest::addColumn<bool>("dropped");
        QTest::newRow("kept") << false;
        QTest::newRow("dropped") << true;
    }
    void blockWritesReplaceWholeObjects()
    {
        QFETCH(const bool, dropped);
        int writes = 0;
        const ScriptedHttp proxy(
            [&](const HeardRequest& request) {
                const bool drops = dropped && writesFile(request) && ++writes > 8;
                return drops ? ScriptedAnswer{.status = 200, .headers = {"ETag: \"x\""}} : ScriptedAnswer{};
            },
            server_->port());
        const OnBucket workbench(*server_, {dropped ? "dropped" : "writes",
                                            "kind = 'block'\nread_percent = 0\nblock_size = '64KiB'\nfiles = 8\n"
                                            "dataset_size = '512KiB'\nqueue_depth = 1\nwarmup = '0s'\nduration = '1s'",
                                            {proxy.endpoint()}});
        const Outcome outcome = workbench.run();
        if (dropped) {
            VERIFY_CONTAINS(outcome.errors, "stale data");
            return;
        }
        const Json run = workbench.runs().at(0);
        QCOMPARE(run["state"], "complete");
        VERIFY_BETWEEN(countOf(proxy, writesFile) - 8 - figureOf(run, "write"), 0, 1);
        QCOMPARE(server_->get(spaceOf("writes") + "dataset-8x65536/0/7").size(), 65536U);
    }

    void throttlingIsCountedAndInsideTheLatency()
    {
        int reads = 0;
        const ScriptedHttp proxy(
            [&](const HeardRequest& request) {
                ScriptedAnswer answer = s3Refusal(503, "SlowDown");
                answer.delay = 50ms;
                return readsFile(request) && ++reads % 2 == 1 ? answer : ScriptedAnswer{};
            },
            server_->port());
        const Json run = OnBucket(*server_, {"throttled",
                                             "kind = 'block'\ndataset_size = '1MiB'\nqueue_depth = 1\nwarmup = '0s'\n"
                                             "duration = '1500ms'",
                                             {proxy.endpoint()}})
                             .measure();
        const std::uint64_t done = figureOf(run, "read");
        QVERIFY(done > 0 && figureOf(run, "read", "errors") == 0);
        QVERIFY(run["ops"]["first_byte"]["latency_ns"]["p50"] >= 50e6);
        QVERIFY(run["ops"]["read"]["latency_ns"]["max"] >= 50e6);
        VERIFY_BETWEEN(countOf(proxy, readsFile) - (2 * done), 0, 2);
        const Json& bucket = run["bucket"];
        // The read that the end cut off may have been turned away already.
        const auto throttled = bucket["throttled"].get<std::uint64_t>();
        VERIFY_BETWEEN(throttled - done, 0, 1);
        QVERIFY(bucket["retries"] == throttled && bucket["requests"]["get"] == done + throttled);
    }

    void aSaveIsAnUploadInPartsForEachRank()
    {
        const ScriptedHttp proxy(passOn, server_->port());
        const Json run =
            OnBucket(*server_, {"save", "kind = 'checkpoint'\nranks = 2\nsize = '34MiB'", {proxy.endpoint()}})
                .measure();
        // Each rank's writes of 4 MiB make parts of 8, 8 and 1.
        std::multiset<std::string> lengths;
        for (const HeardRequest& request : proxy.heard()) {
            if (isSavedPart(request)) {
                lengths.insert(request.headers.at("content-length"));
            }
        }
        QVERIFY(lengths.size() == 6 && lengths.count("8388608") == 4 && lengths.count("1048576") == 2);
        QVERIFY(figureOf(run, "write") == 6 && figureOf(run, "write", "bytes") == 34 * mib);
        QVERIFY(figureOf(run, "create") == 2 && figureOf(run, "fsync") == 2 && figureOf(run, "save") == 1);
        QVERIFY(!run["ops"].contains("rename") && !run["ops"].contains("open") && !run["ops"].contains("close"));
        QCOMPARE(run["bucket"]["requests"]["put"], 10);
        QCOMPARE(run["nodes"][0]["facts"]["bucket.part_bytes"], "8388608");
        QCOMPARE(keysUnder(*server_, "save/").size(), 0U);
        QCOMPARE(server_->openUploads(), 0U);
    }

    void aCompletionWhoseAnswerIsLostStillCounts()
    {
        int completions = 0;
        const ScriptedHttp proxy(
            [&](const HeardRequest& request) {
                if (request.method != "POST" || request.target.find("/100000?uploadId=") == std::string::npos) {
                    return ScriptedAnswer{};
                }
                return ++completions == 1 ? ScriptedAnswer{.cutAfter = 20} : s3Refusal(404, "NoSuchUpload");
            },
            server_->port());
        const Json run =
            OnBucket(*server_, {"lost", "kind = 'checkpoint'\nranks = 1\nsize = '64KiB'", {proxy.endpoint()}})
                .measure();
        QCOMPARE(std::ranges::count(proxy.heard(), "HEAD", &HeardRequest::method), 1);
        QVERIFY(figureOf(run, "save") == 1 && figureOf(run, "fsync", "errors") == 0);
    }

    void aSaveThatDoesNotReadBackFails()
    {
        const ScriptedHttp proxy(
            [](const HeardRequest& request) {
                const bool readsBack = request.method == "GET" && request.target.ends_with("/scratch/100000");
                if (!readsBack) {
                    return ScriptedAnswer{};
                }
                const std::string range = request.headers.at("range").substr(std::strlen("bytes="));
                return ScriptedAnswer{206, std::string(512, '\0'), {"Content-Range: bytes " + range + "/65536"}};
            },
            server_->port());
        const Outcome outcome =
            OnBucket(*server_, {"zeroed", "kind = 'checkpoint'\nranks = 1\nsize = '64KiB'", {proxy.endpoint()}}).run();
        QCOMPARE(outcome.status, 1);
        VERIFY_CONTAINS(outcome.errors, "does not hold what the checkpoint wrote");
    }

    void twoNodesTrainOnOneDatasetAndSave()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const ScriptedHttp proxy(passOn, server_->port());
        const std::string keys = "sample_size = '16KiB'\ndataset_size = '256KiB'\nshared_dataset = true\n"
                                 "checkpoint = { size = '256KiB', every = '200ms' }";
        const Json run =
            OnBucket(*server_, {"job", replaceAll(training, "'1s'", "'2s'") + keys, {proxy.endpoint()}, &sshd})
                .measure();
        for (const Json& node : run["nodes"]) {
            QVERIFY(node["facts"]["dataset_shared"] == "true" && node["facts"]["dataset_files"] == "32");
            QVERIFY(figureOf(node, "step") > 0 && !node["ops"].contains("open"));
        }
        QVERIFY(run["gpu"]["stall_percent"] > 0 && run["ops"].contains("save"));
        VERIFY_BETWEEN(countOf(proxy, readsFile) - figureOf(run, "read"), 0, 8);
        // Each node's marker, manifest and files.
        QCOMPARE(keysUnder(*server_, "job/").size(), 2U * 18);
        QCOMPARE(server_->openUploads(), 0U);
    }

    void objectsReachRealGpus()
    {
        const TempDir notes;
        OnBucket workbench(*server_, {"gpus", training + "real_gpus = true\nsample_size = '16KiB'\n"
                                                         "dataset_size = '128KiB'\n"
                                                         "checkpoint = { size = '64KiB', every = '400ms' }"});
        workbench.options.environment["LD_LIBRARY_PATH"] =
            binary("feedgauge").parent_path() / "../tests/stand_ins/libcuda";
        workbench.options.environment["FEEDGAUGE_STAND_IN_LOG"] = notes / "log";
        const Json run = workbench.measure();
        QVERIFY(run["gpu"]["basis"] == "measured" && figureOf(run, "step") > 0);
        // What the stand-in for CUDA saw last on the second GPU.
        const std::string log = readFile(notes / "log");
        QVERIFY(std::stoull(log.substr(log.rfind("\n1 ") + 3)) >= figureOf(run, "step") * 16 * kib);
    }

    void aNodeRestoresWhatTheOtherWrote()
    {
        REQUIRE_SSHD();
        const Sshd sshd;
        const ScriptedHttp proxy(
            [](const HeardRequest& request) {
                const bool ofFirst = readsFile(request) && request.target.find("-node1/") != std::string::npos;
                return ScriptedAnswer{.delay = ofFirst ? 1s : 0s};
            },
            server_->port());
        const std::string keys = "kind = 'checkpoint'\nmode = 'restore'\nranks = 1\njob_ranks = 2\nsize = '18MiB'\n"
                                 "request_size = '5MiB'";
        const Json run = OnBucket(*server_, {"restore", keys, {proxy.endpoint()}, &sshd}).measure();
        QVERIFY(figureOf(run, "read") == 4 && figureOf(run, "read", "bytes") == 18 * mib);
        QVERIFY(run["nodes"][1]["ops"]["restore"]["latency_ns"]["max"] >= 1e9);
        // It was uploaded in parts.
        QCOMPARE(server_->get(spaceOf("restore", "node2") + "dataset-1x9437184/0/0").size(), 9 * mib);
        QCOMPARE(server_->openUploads(), 0U);
    }

    void theUsersObjectsAreOnlyRead()
    {
        const std::vector<std::string> names{"a b.jpg", "c+d&e=f%20#?.jpg", "ü/日本.jpg"};
        for (const std::string& name : names) {
            server_->put("own/images/" + name, std::string(5001, 'x'));
        }
        server_->put("own/images/empty", "");
        server_->put("own/images2/other", "other");
        const ScriptedHttp proxy(passOn, server_->port());
        const Json run = OnBucket(*server_, {"own", training + "source = 'images'", {proxy.endpoint()}}).measure();
        QVERIFY(figureOf(run, "read") >= 3 && figureOf(run, "read", "bytes") == 5001 * figureOf(run, "read"));
        QVERIFY(run["nodes"][0]["facts"]["dataset_bytes"] == "15003" && run["data"]["checked"] == false);
        for (const HeardRequest& request : proxy.heard()) {
            QCOMPARE(request.method, "GET");
        }
    }
};

QTEST_GUILESS_MAIN(BucketWorkTest)
#include "bucket_work_s3_test.moc"
