#include "agents/loaded/s3/errands.h"
#include "core/measure/random.h"
#include "core/measure/text.h"
#include "tests/lab/require.h"
#include "tests/lab/s3_server.h"
#include "tests/lab/scripted_http.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;
using namespace fg::test;

namespace {

S3Site siteAt(const std::string& endpoint)
{
    return {.endpoints = {parseWebAddress(endpoint)},
            .bucket = S3Server::bucket,
            .credentials = {S3Server::accessKey, S3Server::secretKey, "", "the AWS variables"}};
}

std::string noise(std::size_t size)
{
    std::string bytes(size, ' ');
    std::ranges::generate(bytes, [random = Random(size)]() mutable { return static_cast<char>(random.next()); });
    return bytes;
}

std::vector<std::string> keysUnder(S3Errands& errands, const std::string& prefix)
{
    std::vector<std::string> keys;
    errands.list(prefix, [&](const S3ObjectPage& page) {
        std::ranges::transform(page.objects, std::back_inserter(keys), &S3Object::key);
        return true;
    });
    std::ranges::sort(keys);
    return keys;
}

} // namespace

class ClientS3Test : public QObject {
    Q_OBJECT

    std::unique_ptr<S3Server> server_;
    S3Site site_;

private slots:
    void initTestCase()
    {
        REQUIRE_LAB(S3Server::obstacle());
        std::ignore = std::signal(SIGPIPE, SIG_IGN);
        server_ = std::make_unique<S3Server>(S3ServerOptions{.tls = true});
        site_ = siteAt(server_->endpoint());
    }

    void objectsAreWrittenReadAndDeleted()
    {
        S3Errands errands(site_);
        const std::string data = noise((3 * mib) + 17);
        errands.put("ours", data);
        errands.put("empty", "");
        QVERIFY(server_->get("ours") == data);
        server_->put("theirs", data);
        QVERIFY(errands.get("theirs", 4 * mib) == data);
        QCOMPARE(errands.get("empty"), "");
        QCOMPARE(errands.sizeOf("theirs"), data.size());

        std::string part(100'001, ' ');
        const S3Result range = errands.perform({S3Verb::GetRange, "theirs", part, mib - 1});
        QVERIFY(part == data.substr(mib - 1, part.size()));
        QCOMPARE(range.objectSize, data.size());
        QCOMPARE(errands.attempt({S3Verb::GetRange, "theirs", part, 3 * mib}).fault, S3Fault::WrongSize);
        QCOMPARE(errands.attempt({S3Verb::GetRange, "theirs", part, 4 * mib}).fault, S3Fault::WrongSize);
        QCOMPARE(errands.attempt({.verb = S3Verb::Put, .key = "ours", .onlyIfAbsent = true}).fault, S3Fault::Exists);

        errands.remove(std::vector<std::string>{"ours", "theirs", "empty", "never there"});
        QCOMPARE(errands.get("ours"), std::nullopt);
        QCOMPARE(errands.sizeOf("ours"), std::nullopt);
        QVERIFY(server_->keys().empty());
    }

    // SeaweedFS keeps keys as paths, so it cannot hold "//" and "..". s3_client_test has those.
    void oddKeysArriveAsTheyAre()
    {
        S3Errands errands(site_);
        std::vector<std::string> keys;
        for (const char* name : {"a b", "a+b", "a%20b", "100%", "x&y=z?#", "<tag>", "\"it's\"", "a..b", "数据/данные",
                                 "😀", "~*$;,:@[]", " edges "}) {
            keys.push_back(std::string("odd +%&/") + name);
            errands.put(keys.back(), name);
            QCOMPARE(server_->get(keys.back()), name);
            QCOMPARE(errands.get(keys.back()), name);
        }
        std::ranges::sort(keys);
        QCOMPARE(join(keysUnder(errands, "odd +%&/"), "|"), join(keys, "|"));
        std::vector<std::string> folders;
        errands.list("odd +%&/", [&](const S3ObjectPage& page) { return (folders = page.folders).empty(); }, "/");
        QCOMPARE(join(folders, "|"), "odd +%&/数据/");
        errands.remove(keys);
        QVERIFY(server_->keys().empty());
    }

    void moreThanAThousandKeysAreListedAndDeleted()
    {
        S3Errands errands(site_);
        errands.put("many-not", "");
        errands.performAll(1100, [](std::uint64_t item, std::uint32_t) {
            return S3Request{.verb = S3Verb::Put, .key = "many/a+b " + std::to_string(item)};
        });
        std::vector<std::size_t> pages;
        errands.list("many/", [&](const S3ObjectPage& page) {
            pages.push_back(page.objects.size());
            return true;
        });
        QCOMPARE(pages, (std::vector<std::size_t>{1000, 100}));
        errands.remove(keysUnder(errands, "many/"));
        QCOMPARE(join(server_->keys(), "|"), "many-not");
    }

    void uploadsAreCompletedOrLeaveNothing()
    {
        S3Errands errands(site_);
        const std::string data = noise(11 * mib);
        const S3Upload kept{"up/kept &+", errands.createUpload("up/kept &+")};
        const S3Upload dropped{"up/dropped <&+", errands.createUpload("up/dropped <&+")};
        std::vector<std::string> etags(3);
        const auto part = [&](std::uint64_t item, std::uint32_t) {
            return S3Request{.verb = S3Verb::PutPart,
                             .key = kept.key,
                             .body = std::string_view(data).substr(item * 5 * mib, 5 * mib),
                             .uploadId = kept.id,
                             .part = static_cast<std::uint32_t>(item + 1)};
        };
        errands.performAll(3, part, [&](std::uint64_t item, const S3Result& result) { etags[item] = result.text; });
        QCOMPARE(server_->openUploads(), 2U);
        errands.completeUpload(kept, etags);
        QVERIFY(server_->get(kept.key) == data);

        QVERIFY(errands.uploads("other/").empty());
        const std::vector<S3Upload> left = errands.uploads("up/");
        QCOMPARE(left.size(), 1U);
        QCOMPARE(left[0].key + left[0].id, dropped.key + dropped.id);
        errands.abortUpload(left[0]);
        errands.abortUpload(left[0]);
        QCOMPARE(server_->openUploads(), 0U);
    }

    void wrongCredentialsAndAMissingBucketAreNamed()
    {
        const auto errorAt = [](const S3Site& site) { return errorOf([&] { S3Errands(site).put("k", "x"); }); };
        S3Site site = site_;
        site.credentials.secretKey = "not-the-secret";
        VERIFY_CONTAINS(errorAt(site), "the secret key from the AWS variables does not belong to the access key");
        site.credentials.accessKey = "NOBODY";
        VERIFY_CONTAINS(errorAt(site), "does not know the access key");
        site.credentials = {};
        VERIFY_CONTAINS(errorAt(site), "access is denied");
        site = site_;
        site.bucket = "absent";
        VERIFY_CONTAINS(errorOf([&] { S3Errands(site).get("k"); }), "there is no such bucket");
    }

    void tlsIsVerified()
    {
        const auto attempt = [](const S3Site& site) { return S3Errands(site).attempt({.verb = S3Verb::List}); };
        S3Site site = siteAt(server_->secureEndpoint());
        const S3Result untrusted = attempt(site);
        QCOMPARE(untrusted.fault, S3Fault::Certificate);
        VERIFY_CONTAINS(untrusted.error, "Name its authority with ca_file");
        site.caFile = server_->caFile();
        QCOMPARE(attempt(site).error, "");
        site.caText = "not a certificate";
        VERIFY_CONTAINS(attempt(site).error, "a file in PEM form");

        site.caText = readFile(server_->caFile());
        const std::string data = noise(2 * mib);
        S3Errands errands(site);
        errands.put("secure", data);
        QVERIFY(errands.get("secure", data.size()) == data);
        site.endpoints = {parseWebAddress(replaceAll(server_->secureEndpoint(), "127.0.0.1", "localhost"))};
        QCOMPARE(attempt(site).fault, S3Fault::Certificate);
        site.endpoints = {parseWebAddress(replaceAll(server_->endpoint(), "http", "https"))};
        VERIFY_CONTAINS(attempt(site).error, "Check that this port speaks https");
    }

    void throttledRequestsAreSignedAgainAndSucceed()
    {
        const ScriptedHttp throttle(
            [](const HeardRequest& request) {
                return request.number % 3 == 2 ? ScriptedAnswer() : s3Refusal(503, "SlowDown");
            },
            server_->port());
        S3Errands errands(siteAt(throttle.endpoint()));
        std::uint32_t throttled = 0;
        errands.onResult = [&](S3Verb, const S3Result& result) { throttled += result.throttled; };
        const std::string data = noise(mib);
        errands.put("throttled", data);
        QVERIFY(errands.get("throttled") == data);
        QCOMPARE(throttled, 4U);
    }

    void aServerThatDiesEndsInAClearError()
    {
        server_->put("last", "x");
        S3Errands errands(site_, {}, {.retryFor = 500ms});
        std::array<char, S3Errands::depth> into{};
        const auto read = [&](std::uint64_t item, std::uint32_t slot) {
            if (item == 100) {
                server_->kill();
            }
            return S3Request{.key = "last", .into = std::span(into).subspan(slot, 1)};
        };
        const std::string error = errorOf([&] { errands.performAll(1000, read); });
        VERIFY_CONTAINS(error, "cannot read s3://lab/last at 127.0.0.1:");
        VERIFY_CONTAINS(error, "Check that the server runs");
    }
};

QTEST_APPLESS_MAIN(ClientS3Test)
#include "client_s3_test.moc"
