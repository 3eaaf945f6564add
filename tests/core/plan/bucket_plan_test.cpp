#include "core/plan/buckets.h"
#include "core/plan/fields.h"
#include "core/plan/schedule.h"
#include "core/plan/starter.h"
#include "core/plan/terms.h"
#include "tests/core/plan/plan_texts.h"
#include "tests/support/property.h"

#include <QTemporaryDir>

#include <fstream>

using namespace fg;
using namespace fg::test;

namespace {

// Three lines, and four.
const std::string unplaced = "[[candidate]]\nname = 'C'\npath = 's3://models/cold'\n";
const std::string bucket = unplaced + "endpoint = 'https://s3.example'\n";

/// The keys start on line 6.
std::string withKeys(const std::string& keys)
{
    return node + unplaced + keys + "\n" + workload;
}

/// The keys start on line 7.
std::string withMore(const std::string& keys)
{
    return withKeys("endpoint = 'https://s3.example'\n" + keys);
}

std::string withPath(const std::string& path)
{
    return replaceAll(withMore(""), "s3://models/cold", path);
}

Names workloadsOf(const Plan& plan, std::size_t candidateIndex)
{
    Names names;
    for (const PlannedRun& run : schedule(plan)) {
        if (run.candidate == candidateIndex && run.repeat == 1) {
            names.push_back(plan.workloads[run.workload].name);
        }
    }
    return names;
}

} // namespace

class BucketPlanTest : public QObject {
    Q_OBJECT

private slots:
    void aBucketIsReadAsPeopleWriteIt()
    {
        const Plan plan = parse(replaceAll(
            withKeys("Endpoint = [' HTTPS://B.example:443/', 'http://[::1]:9000', 'https://a.example:9000']\r\n"
                     "region = 'eu-west-1'\nprofile = 'vendor c'\ncredentials = 'Node'"),
            "s3://models/cold", "S3://models//cold ü/{host}/"));
        const Candidate stream = plan.candidates[0].forStream(1);
        QCOMPARE(qs(stream.pathOn(plan.nodes[0])), "s3://models/cold ü/gpu01");
        QCOMPARE(stream.bucket->endpoints, Names({"http://[::1]:9000", "https://a.example:9000", "https://b.example"}));
        QCOMPARE(qs(stream.bucket->region + '|' + stream.bucket->profile), "eu-west-1|vendor c");
        QVERIFY(stream.bucket->credentials == CredentialSource::Node && !stream.bucket->virtualHost);
        QVERIFY(parse(withMore("addressing = 'virtual_host'")).candidates[0].bucket->virtualHost);
        QCOMPARE(bucketWarnings(plan).size(), 1U);
        VERIFY_CONTAINS(bucketWarnings(plan)[0], "C: http://[::1]:9000 is plain http");
        QVERIFY(bucketWarnings(parse(withMore(""))).empty());
    }

    void mistakesAreNamedAtTheirLines()
    {
        const std::vector<std::pair<std::string, const char*>> cases{
            {withKeys(""), ":3: this bucket has no endpoint"},
            {withKeys("endpoint = []"), ":6: this bucket has no endpoint"},
            {withKeys("endpoint = 's3.example'"), ":6: endpoint: it does not start with http:// or https://. Write"},
            {withKeys("endpoint = 'https://s3.example/models'"), ":6: endpoint: it goes on after the host"},
            {withKeys("endpoint = ['https://a',\n'https://A:443']"), ":7: endpoint: https://a is there twice"},
            {withKeys("endpoint = [" + numbered(33, "'https://a#',") + "]"), ":6: endpoint: a bucket can have 32"},
            {withKeys("endpoint = 'https://10.0.0.1'\naddressing = 'virtual-host'"), ":7: addressing: a bucket's name"},
            {withKeys("endpoint = 'http://a'\nca_file = 'ca.pem'"), ":7: ca_file: it has no effect"},
            {withMore("ca_file = '/no/such.pem'"), ":7: ca_file: cannot read /no/such.pem"},
            {withMore("region = 'eu west'"), ":7: region: "},
            {withMore("disposable = ['S1']"), ":7: disposable: it names block devices"},
            {withMore("endpoints = 1"), "The nearest known key is \"endpoint\""},
            {withPath("s3://"), ":5: path: a bucket's name"},
            {withPath("s3://store:9000/models"), ":5: path: a bucket's name has no colon"},
            {withPath("s3://models/a/../b"), ":5: path: servers disagree"},
            {withPath("s3://models/" + std::string(513, 'a')), ":5: path: its prefix has more than 512"},
            {withPath("https://s3.example/models"), ":5: path: the only URL that it takes"},
            {withPath("/mnt/a"), ":6: endpoint: only a bucket has one"},
        };
        for (const auto& [text, expected] : cases) {
            VERIFY_CONTAINS(refusalOf(text), expected);
        }
    }

    void secretsAreRefusedAndNeverRepeated()
    {
        for (const char* line :
             {"secret_key = 'hunter2'", "AWS_Secret_Access_Key=hunter2", "# secret_key = \"hunter2\"",
              "\"secretKey\" = “hunter2”", "password = hunter2", "auth = { access_key = 'hunter2' }",
              "# export AWS_SESSION_TOKEN=hunter2", "# endpoint = 'https://al:hunter2@a'"}) {
            const std::string refusal = refusalOf(withMore(line));
            VERIFY_CONTAINS(refusal, ":7: this line holds a ");
            QVERIFY2(refusal.find("hunter2") == std::string::npos, line);
        }
        for (const std::string& text :
             {withKeys("endpoint = https://al:hunter2@a"), withKeys("endpoint = ['https://a', 'https://hunter2@b']"),
              withKeys("endpoint = 'https://al:12/hunter2@a'"), withKeys("endpoint = 'https://a/?sig=hunter2'"),
              withPath("s3://al:hun/hunter2@models/cold"), withMore("credentials = 'al:hunter2'")}) {
            const std::string refusal = refusalOf(text);
            VERIFY_CONTAINS(refusal, "eval.toml:");
            QVERIFY2(refusal.find("hunter2") == std::string::npos, refusal.c_str());
        }
    }

    void whatOnlyMentionsASecretIsTaken()
    {
        for (const char* line : {"# AWS_SECRET_ACCESS_KEY=$(pass s3)", "# secret_key = <yours>", "# the token = a word",
                                 "# https://blog.example:8443/@al", "# docker://ubuntu:24.04@sha256:00"}) {
            QCOMPARE(qs(refusalOf(withMore(line))), "no error");
        }
    }

    void onlyTheCertificatesOfACaFileAreKept()
    {
        const QTemporaryDir folder;
        const std::filesystem::path file = folder.filePath("ca.pem").toStdString();
        const auto authoritiesIn = [&](const std::string& text) {
            std::ofstream(file) << text;
            return parsePlan(withMore("ca_file = 'ca.pem'"), file.parent_path() / "p.toml")
                .candidates[0]
                .bucket->caText;
        };
        const std::string clean = "-----BEGIN CERTIFICATE-----\nQUJD\n-----END CERTIFICATE-----\n";
        const std::string key = "-----BEGIN PRIVATE KEY-----\nS0VZ\n-----END PRIVATE KEY-----\n";
        QCOMPARE(authoritiesIn("\xef\xbb\xbf# Müller\n" + replaceAll(clean, "\n", "\r\n") + key + clean),
                 clean + clean);
        VERIFY_CONTAINS(errorOf([&] { authoritiesIn(key); }), "has no certificate in PEM");
        VERIFY_CONTAINS(errorOf([&] { authoritiesIn(clean.substr(0, 40)); }), "cut short");
        VERIFY_CONTAINS(errorOf([&] { authoritiesIn(clean + std::string(600'000, '#')); }), "larger than 512KiB");
    }

    void aBucketLeavesOutWhatOnlyAFileSystemCanRun()
    {
        const Plan plan = parse(node + candidate + bucket + "[[workload]]\npreset = 'screen'\n" +
                                "[[workload]]\nname = 'w'\nkind = 'block'\ncache = ['direct', 'cold']\n" +
                                "[[scenario]]\npreset = 'noisy-neighbour'\n");
        QCOMPARE(workloadsOf(plan, 0).size(), 12U);
        QCOMPARE(workloadsOf(plan, 1), Names({"random-read-4k", "sequential-read-1m", "unet3d-h100", "retinanet-b200",
                                              "llama3-8b", "w (cache = direct)"}));
        QCOMPARE(runCount(plan), 3U * (12 + 6));
        const std::string warnings = join(bucketWarnings(plan), "\n");
        VERIFY_CONTAINS(warnings, "eval.toml:10: C will not run \"metadata-private\". kind: a metadata workload needs");
        VERIFY_CONTAINS(warnings, "eval.toml:15: C will not run \"w (cache = cold)\". cache: no page cache");
        VERIFY_CONTAINS(warnings, "eval.toml:16: C will not run \"noisy");
    }

    void whatNobodyCanRunIsRefused()
    {
        const auto only = [](const std::string& keys) { return node + bucket + workload + "[[workload]]\n" + keys; };
        VERIFY_CONTAINS(refusalOf(only("kind = 'vector'")), ":10: kind: a vector workload needs a file system");
        VERIFY_CONTAINS(refusalOf(only("kind = 'block'\nname = 'b'\nengine = 'sync'")), ":12: engine: a bucket is");
        VERIFY_CONTAINS(refusalOf(only("kind = 'checkpoint'\nlayout = 'shared'")), ":11: layout: ");
        QCOMPARE(qs(refusalOf(only("kind = 'checkpoint'\nlayout = 'shared'\nmode = 'restore'"))), "no error");
        VERIFY_CONTAINS(refusalOf(node + candidate + bucket + "[[workload]]\nkind = 'vector'"),
                        ":8: path: this bucket can run none");

        const std::string writes = "kind = 'block'\nname = 'b'\nread_percent = 0\nblock_size = '64KiB'\n";
        VERIFY_CONTAINS(refusalOf(only(writes)), "Set files = 4096 and dataset_size = \"256MiB\"");
        QCOMPARE(qs(refusalOf(only(writes + "files = 4096\ndataset_size = '256MiB'"))), "no error");
    }

    void coldArtifactsRunInABucketAtAnySize()
    {
        for (const char* preset : {"cold-artifacts", "cold-artifacts-upload"}) {
            for (const int shrink : {1, 3, 7, 100, 1'000'000}) {
                const Plan plan =
                    parse(node + bucket + fmt::format("[[workload]]\npreset = '{}'\nshrink = {}\n", preset, shrink));
                QCOMPARE(schedule(plan).size(), 3U);
            }
        }
    }

    void aStoredPathGivesBackItsParts()
    {
        QVERIFY(holds([] {
            const auto pieces = *rc::gen::container<Names>(
                rc::gen::element<std::string>("/", " via ", "https://x", ", ", "ü", "@", "%20", "a", " "));
            const std::string path = parseBucketPath("s3://b/" + join(pieces, "")).text();
            RC_ASSERT(parseBucketPath(path).text() == path);
            const Names endpoints{"http://[::1]:9000", "https://a"};
            RC_ASSERT(plannedPathOf(withEndpoints(path, endpoints)) == path);
            RC_ASSERT(endpointsIn(withEndpoints(path, endpoints)) == endpoints);
        }));
        QCOMPARE(qs(plannedPathOf("/mnt/a via b")), "/mnt/a via b");
    }

    void formsAndTheGuideKnowBuckets()
    {
        const auto keysFor = [](const std::string& text) {
            Names keys;
            for (const Field& field : fieldsOf(outlineOf(text).table({"candidate", 0}))) {
                keys.push_back(field.key);
            }
            return qs(join(keys, " "));
        };
        QCOMPARE(keysFor(candidate), "name path clients servers disposable");
        QCOMPARE(keysFor(unplaced), "name path endpoint profile region credentials ca_file addressing clients servers");
        const Plan plan = parse(starterPlan({.hosts = "local",
                                             .candidates = {{"C", " s3://models ", "https://b, https://a"}},
                                             .workloads = {{"preset", "cold-artifacts"}}}));
        QCOMPARE(qs(storedPathOf(plan.candidates[0])), "s3://models via https://a, https://b");
    }

    void theFirstByteCanBeRequired()
    {
        const auto requiring = [](const std::string& metric) {
            return withMore("") + "[[requirement]]\nworkload = 'block'\nat_most = '50ms'\nmetric = '" + metric + "'\n";
        };
        for (const char* metric : {"first_byte.p99", "First byte p99", "TTFB.p99"}) {
            QCOMPARE(termsOfPlan(parse(requiring(metric)), {}).terms.at(0).number("at_most"), 50e6);
        }
        VERIFY_CONTAINS(refusalOf(requiring("first_byte.iops")), "Did you mean \"read.iops\"?");
    }
};

QTEST_GUILESS_MAIN(BucketPlanTest)
#include "bucket_plan_test.moc"
