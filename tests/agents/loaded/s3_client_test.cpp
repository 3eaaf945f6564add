#include "agents/loaded/s3/authorities.h"
#include "agents/loaded/s3/errands.h"
#include "agents/loaded/s3/form.h"
#include "agents/loaded/s3/xml.h"
#include "core/measure/text.h"
#include "tests/agents/loaded/curl_declarations.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"
#include "tests/lab/require.h"
#include "tests/lab/scripted_http.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

using namespace fg;
using namespace fg::lab;
using namespace fg::test;

namespace {

const AwsCredentials awsExample{"AKIAIOSFODNN7EXAMPLE", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"};
const S3Patience oneTry{.retryFor = 0s};

S3Site siteAt(const std::vector<std::string>& endpoints)
{
    S3Site site{.bucket = "b", .credentials = {"THEKEY", "the/secret", "the+token==", "the AWS variables"}};
    for (const std::string& endpoint : endpoints) {
        site.endpoints.push_back(parseWebAddress(endpoint));
    }
    return site;
}

ScriptedHttp::Script always(const ScriptedAnswer& answer)
{
    return [answer](const HeardRequest&) { return answer; };
}

/// The last one is repeated.
ScriptedHttp::Script inTurn(const std::vector<ScriptedAnswer>& answers)
{
    return [answers](const HeardRequest& request) { return answers[std::min(request.number, answers.size() - 1)]; };
}

S3Result resultOf(const ScriptedHttp::Script& script, const S3Request& request, S3Patience patience = oneTry)
{
    const ScriptedHttp server(script);
    return S3Errands(siteAt({server.endpoint()}), {}, patience).attempt(request);
}

std::string signatureOf(HttpForm form)
{
    constexpr std::time_t may24th2013 = 1369353600;
    S3Signer signer(awsExample, "us-east-1");
    HttpForm dayBefore = form;
    signer.sign(dayBefore, may24th2013 - 1);
    signer.sign(form, may24th2013);
    return std::string(split(form.headers.at("authorization"), '=').back());
}

std::string listingOf(const std::string& inside)
{
    return "<?xml version=\"1.0\"?>\n<ListBucketResult xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\">" + inside +
           "</ListBucketResult>";
}

} // namespace

class S3ClientTest : public QObject {
    Q_OBJECT

private slots:
    void signaturesAreThoseOfAwsExamples()
    {
        const S3Site site{.bucket = "examplebucket", .virtualHosted = true};
        const WebAddress endpoint = parseWebAddress("https://s3.amazonaws.com:443");
        std::string ten(10, ' ');
        const HttpForm get = formOf(site, endpoint, {.verb = S3Verb::GetRange, .key = "test.txt", .into = ten});
        QCOMPARE(urlOf(endpoint, get), "https://examplebucket.s3.amazonaws.com/test.txt");
        QCOMPARE(signatureOf(get), "f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41");

        HttpForm put = formOf(site, endpoint, {.verb = S3Verb::Put, .key = "test$file.text"});
        put.headers["date"] = "Fri, 24 May 2013 00:00:00 GMT";
        put.headers["x-amz-storage-class"] = "REDUCED_REDUNDANCY";
        put.headers["x-amz-content-sha256"] = payloadHash(std::string_view("Welcome to Amazon S3."));
        QCOMPARE(signatureOf(put), "98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd");

        HttpForm list = formOf(site, endpoint, {.verb = S3Verb::List});
        list.query = "max-keys=2&prefix=J";
        QCOMPARE(signatureOf(list), "34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7");
    }

    void curlSignsTheSameRequestAlike()
    {
        REQUIRE_LAB(run({"sh", "-c", "curl --help all | grep -q sigv4"}).status == 0 ? "" : "it needs curl 7.75");
        const ScriptedHttp server(always({200}));
        const S3Site site = siteAt({server.endpoint()});
        HttpForm form = formOf(site, site.endpoints[0], {.verb = S3Verb::List, .key = "a b/ü+", .after = "x=="});
        run({"curl", "-q", "--noproxy", "*", "--aws-sigv4", "aws:amz:eu-west-3:s3", "-u", "THEKEY:the/secret", "-H",
             "x-amz-security-token: the+token==", "-H", "x-amz-content-sha256: " + payloadHash({}),
             server.endpoint() + "/b?continuation-token=x%3D%3D&list-type=2&max-keys=1000&prefix=a%20b%2F%C3%BC%2B"});
        const HeardRequest theirs = server.heard().at(0);
        std::tm time{};
        strptime(theirs.headers.at("x-amz-date").c_str(), "%Y%m%dT%H%M%SZ", &time);
        S3Signer(site.credentials, "eu-west-3").sign(form, timegm(&time));
        QCOMPARE(form.headers.at("authorization"), theirs.headers.at("authorization"));
    }

    void requestsCarryTheHashAndTheTokenAndKeysAsTheyAre()
    {
        const ScriptedHttp server(always({200, "", {"ETag: \"e\""}}));
        const ScriptedHttp proxy(always({200}));
        qputenv("http_proxy", proxy.endpoint().c_str());
        qunsetenv("no_proxy");
        qunsetenv("NO_PROXY");
        S3Errands errands(siteAt({server.endpoint()}));
        errands.put("a/../b//c d+%&<\"\r\n", std::string(2 * mib, 'x'));
        QCOMPARE(errands.sizeOf("k"), 0U);
        QCOMPARE(errands.get("k"), "");
        qunsetenv("http_proxy");

        const std::vector<HeardRequest> heard = server.heard();
        QCOMPARE(heard.at(0).target, "/b/a/../b//c%20d%2B%25%26%3C%22%0D%0A");
        QCOMPARE(heard[0].headers.at("x-amz-content-sha256"), "UNSIGNED-PAYLOAD");
        QVERIFY(!heard[0].headers.contains("expect"));
        QCOMPARE(heard.at(1).method + heard.at(2).method, "HEADGET");
        QCOMPARE(heard[2].headers.at("x-amz-content-sha256"), run({"sha256sum"}).output.substr(0, 64));
        QCOMPARE(heard[2].headers.at("x-amz-security-token"), "the+token==");
        QCOMPARE(heard[2].connection, 0U);
        QVERIFY(proxy.heard().empty());
    }

    void theLabsProxyNeedsNoHangUpToEndAnAnswer()
    {
        const ScriptedHttp server(always({200, "seven b"}));
        const ScriptedHttp proxy(always({}), parseWebAddress(server.endpoint()).port);
        S3Errands errands(siteAt({proxy.endpoint()}), {}, oneTry);
        QCOMPARE(errands.get("k"), "seven b");
        QCOMPARE(errands.sizeOf("k"), 7U);
    }

    void aFolderStandsForItsBundleOnlyWithAllOfIt()
    {
        const TempDir folder;
        const std::string certificate = "-----BEGIN CERTIFICATE-----\nAA==\n-----END CERTIFICATE-----\n";
        QVERIFY(!holdsBundleByHash(folder.path()) && !holdsBundleByHash(folder / "absent"));
        writeFile(folder / "ca-certificates.crt", certificate + certificate);
        writeFile(folder / "002c0b4f.0", certificate);
        writeFile(folder / "Some_Root.pem", certificate);
        QVERIFY(!holdsBundleByHash(folder.path()));
        writeFile(folder / "002c0b4f.1", certificate);
        QVERIFY(holdsBundleByHash(folder.path()));
    }

    void whatCouldBreakOutOfARequestIsRefused()
    {
        const ScriptedHttp server(always({204}));
        S3Site site = siteAt({server.endpoint()});
        VERIFY_CONTAINS(errorOf([&] { S3Errands(site).remove(std::vector<std::string>{""}); }), "lacks its key");
        site.credentials.sessionToken = "a\r\nHost: b";
        VERIFY_CONTAINS(errorOf([&] { S3Errands(site).put("k", ""); }), "has a space, a line break");
        site.bucket = "b/../c";
        VERIFY_CONTAINS(errorOf([&] { S3Errands(site).put("k", ""); }), "cannot name a bucket");
        QVERIFY(server.heard().empty());
    }

    void throttlingAndBreaksAreCountedAndInsideTheLatency()
    {
        std::string into(5, ' ');
        const S3Result result = resultOf(inTurn({s3Refusal(503, "SlowDown"),
                                                 {429},
                                                 s3Refusal(500, "InternalError"),
                                                 {.status = 200, .body = "wrong", .cutAfter = 46},
                                                 {200, "right"}}),
                                         {.key = "k", .into = into}, {});
        QVERIFY2(result.succeeded(), result.error.c_str());
        QCOMPARE(into, "right");
        QCOMPARE(result.bytes, 5U);
        QCOMPARE(result.tries, 5U);
        QCOMPARE(result.throttled, 2U);
        QVERIFY(result.firstByte >= 25ms + 50ms + 100ms + 200ms);
        QVERIFY(result.finished - result.started >= result.firstByte);
    }

    void aPutIsSentWholeAgainWhenAKeptConnectionDies()
    {
        std::vector<std::string> bodies;
        const ScriptedHttp server([&](const HeardRequest& request) {
            bodies.push_back(request.body);
            return ScriptedAnswer{.status = 200, .cutAfter = request.number == 1 ? 0 : std::string::npos};
        });
        S3Errands errands(siteAt({server.endpoint()}));
        errands.put("k", "first");
        const std::string body = std::string(mib, 'x') + "end";
        const S3Result result = errands.perform({.verb = S3Verb::Put, .key = "k", .body = body});
        QCOMPARE(result.tries, 2U);
        QCOMPARE(result.bytes, body.size());
        QCOMPARE(server.heard().size(), 3U);
        QVERIFY(bodies.back() == body);
    }

    void earlyHeadersAreNotTheFirstByte()
    {
        std::string into(4, ' ');
        const S3Result result = resultOf(always({.status = 200, .body = "data", .delay = 50ms, .bodyDelay = 150ms}),
                                         {.key = "k", .into = into});
        QVERIFY(result.firstByte >= 200ms);
    }

    void slotsAreInFlightTogetherAndEndpointsTakeTurns()
    {
        const ScriptedHttp quick(always({200, "q"}));
        const ScriptedHttp frozen(always({.status = 200, .delay = 1h}));
        S3Client client(siteAt({frozen.endpoint(), quick.endpoint()}), 6, {.silence = 1h});
        std::string into(6, '.');
        for (std::uint32_t slot = 0; slot < 6; ++slot) {
            client.start(slot, {.key = "k", .into = std::span(into).subspan(slot, 1)});
        }
        std::vector<S3Result> results;
        QVERIFY(eventually([&] {
            client.wait(monotonicNow() + 10ms, results);
            return results.size() == 3 && frozen.heard().size() == 3;
        }));
        QCOMPARE(into, ".q.q.q");
        QCOMPARE(client.inFlight(), 3U);
        client.abandon(results);
        QCOMPARE(client.inFlight(), 0U);
        QCOMPARE(results.size(), 6U);
        for (const S3Result& result : results) {
            QCOMPARE(result.endpoint, result.slot % 2);
            QCOMPARE(result.fault, result.endpoint == 0 ? S3Fault::Abandoned : S3Fault::None);
        }
    }

    void onlyErrandsPassOverADeadEndpoint()
    {
        const ReservedPort dead;
        const ScriptedHttp alive(always({200}));
        const std::string address = "127.0.0.1:" + std::to_string(dead.port());
        const S3Site site = siteAt({"http://" + address, alive.endpoint()});
        const S3Result failed = S3Errands(site, {}, {.retryFor = 300ms}).attempt({.key = "k"});
        QCOMPARE(failed.fault, S3Fault::Unreachable);
        QVERIFY(failed.tries >= 2);
        VERIFY_CONTAINS(failed.error, "cannot read s3://b/k at " + address + ", after ");
        VERIFY_CONTAINS(failed.error, "Check that the server runs");
        QCOMPARE(S3Errands(site).perform({.key = "k"}).endpoint, 1U);
    }

    void aSilentServerEndsInAnErrorOrAStop()
    {
        const Listener silent;
        const S3Site site = siteAt({"http://127.0.0.1:" + std::to_string(silent.port())});
        const S3Result result = S3Errands(site, {}, {.silence = 200ms, .retryFor = 100ms}).attempt({.key = "k"});
        VERIFY_CONTAINS(result.error, "nothing came for 200ms");
        QVERIFY(result.finished - result.started >= 200ms);

        std::stop_source stop;
        const std::jthread stopper([&] {
            std::this_thread::sleep_for(100ms);
            stop.request_stop();
        });
        QCOMPARE(errorOf<Cancelled>([&] { S3Errands(site, stop.get_token(), {.silence = 1h}).get("k"); }), "stopped");
    }

    void onlyTheRangeThatWasAskedForIsTaken()
    {
        std::string memory = "<....>";
        const auto faultOf = [&](const ScriptedAnswer& answer, S3Verb verb = S3Verb::GetRange) {
            return resultOf(always(answer), {verb, "k", std::span(memory).subspan(1, 4), 10}).fault;
        };
        QCOMPARE(faultOf({200, "abcd"}), S3Fault::BadAnswer);
        QCOMPARE(faultOf({206, "abcd"}), S3Fault::BadAnswer);
        QCOMPARE(faultOf({206, "abcd", {"Content-Range: bytes 0-3/99"}}), S3Fault::BadAnswer);
        QCOMPARE(faultOf({206, "abc", {"Content-Range: bytes 10-13/99"}}), S3Fault::BadAnswer);
        QCOMPARE(faultOf({206, "abcdefgh", {"Content-Range: bytes 10-13/99"}}), S3Fault::BadAnswer);
        QCOMPARE(faultOf({206, "ab", {"Content-Range: bytes 10-11/12"}}), S3Fault::WrongSize);
        QCOMPARE(faultOf(s3Refusal(416, "InvalidRange")), S3Fault::WrongSize);
        QCOMPARE(faultOf({200, "abcde"}, S3Verb::Get), S3Fault::WrongSize);
        QCOMPARE(faultOf({206, "wxyz", {"content-range: bytes 10-13/*"}}), S3Fault::None);
        QCOMPARE(memory, "<wxyz>");
    }

    void aCompletionThatSays200MayHaveFailed()
    {
        const S3Request complete{.verb = S3Verb::CompleteUpload, .key = "k", .uploadId = "u"};
        ScriptedAnswer late = s3Refusal(200, "InvalidPart");
        late.body.insert(0, "  \n");
        VERIFY_CONTAINS(resultOf(always(late), complete).error, "HTTP 200 InvalidPart");
        const S3Result result =
            resultOf(inTurn({s3Refusal(200, "InternalError"), {200, "  "}, {200, "<CompleteMultipartUploadResult/>"}}),
                     complete, {});
        QVERIFY(result.succeeded());
        QCOMPARE(result.tries, 3U);
    }

    void eachRefusalHasItsCauseAndNextStepAndIsNotRepeated()
    {
        const ScriptedHttp elsewhere(always({200}));
        const std::vector<std::pair<ScriptedAnswer, std::string>> cases{
            {s3Refusal(400, "AuthorizationHeaderMalformed", "<Region>eu-west-1</Region>"),
             "Set region = \"eu-west-1\""},
            {{301, "", {"x-amz-bucket-region: ap-south-1"}}, "Set region = \"ap-south-1\""},
            {{307, "", {"Location: " + elsewhere.endpoint()}}, "redirects are not followed"},
            {s3Refusal(403, "RequestTimeTooSkewed"), "clock and the server's differ"},
            {{403, "", {"Date: Fri, 24 May 2013 00:00:00 GMT"}}, "clock and the server's differ"},
            {s3Refusal(400, "ExpiredToken"), "token from the AWS variables has expired"},
            {s3Refusal(403, "AccessDenied", "<Region>other</Region>"), "may need more rights"},
            {s3Refusal(507, "InsufficientStorage"), "the bucket is full"},
            {{501, "<html>no"}, "the server refuses (HTTP 501)"}};
        for (const auto& [answer, words] : cases) {
            const S3Result result = resultOf(always(answer), {.key = "k"}, {});
            VERIFY_CONTAINS(result.error, words);
            QCOMPARE(result.tries, 1U);
        }
        QVERIFY(elsewhere.heard().empty());
    }

    void aServersWordsAreShortPrintableAndWithoutSecrets()
    {
        const std::string words = "<Message>\x1b[2Jthe+token== the/secret " + std::string(9000, 'x') + "</Message>";
        const std::string error = resultOf(always(s3Refusal(403, "SignatureDoesNotMatch", words)), {.key = "k"}).error;
        VERIFY_CONTAINS(error, "xxx");
        QVERIFY(error.size() < 600);
        for (const char* never : {"\x1b", "the+token", "the/secret"}) {
            QCOMPARE(error.find(never), std::string::npos);
        }
        const S3Request list{.verb = S3Verb::List};
        QCOMPARE(resultOf(always({200, std::string(9 * mib, ' ')}), list).fault, S3Fault::BadAnswer);
        const std::vector<std::string> headers(1000, "X: " + std::string(100, 'x'));
        QCOMPARE(resultOf(always({200, "", headers}), list).fault, S3Fault::BadAnswer);
    }

    void listingsKeepToThePrefixAndEnd()
    {
        const std::string more = "<IsTruncated>true</IsTruncated>";
        const std::string page = listingOf(more + "<NextContinuationToken>t</NextContinuationToken>"
                                                  "<Contents><Key>theirs</Key><Size>1</Size></Contents>"
                                                  "<Contents><Key>p/ &#x1F600;&#233;&lt;<![CDATA[&]]> </Key>"
                                                  "<Size>5000000000</Size></Contents>");
        const std::vector<S3Object> objects = parseObjectPage(page, "p/").objects;
        QCOMPARE(objects.size(), 1U);
        QCOMPARE(objects[0].key, "p/ 😀é<& ");
        QCOMPARE(objects[0].size, 5'000'000'000U);
        VERIFY_CONTAINS(errorOf([&] { parseObjectPage(listingOf(more), ""); }), "no token for the next");
        VERIFY_CONTAINS(errorOf([&] { parseObjectPage("<html></html>", ""); }), "not a whole ListBucketResult");
        const ScriptedHttp circling(always({200, page}));
        S3Errands errands(siteAt({circling.endpoint()}));
        VERIFY_CONTAINS(errorOf([&] { errands.list("p/", [](const S3ObjectPage&) { return true; }); }), "pages repeat");
    }

    void uploadsAreListedOverPages()
    {
        const auto page = [](const std::string& id, const std::string& more) {
            return ScriptedAnswer{200, "<ListMultipartUploadsResult><Upload><Key>p/a</Key><UploadId>" + id +
                                           "</UploadId></Upload>" + more + "</ListMultipartUploadsResult>"};
        };
        const ScriptedHttp server(inTurn({page("1+", "<IsTruncated>true</IsTruncated>"), page("2", "")}));
        QCOMPARE(S3Errands(siteAt({server.endpoint()})).uploads("p/").size(), 2U);
        QCOMPARE(server.heard().at(1).target, "/b?key-marker=p%2Fa&prefix=p%2F&upload-id-marker=1%2B&uploads=");
    }

    void anyKeySurvivesAUrlAndXml()
    {
        QVERIFY(holds([](const std::string& rest) {
            const std::string key = "k" + rest;
            const HttpForm form = formOf({.bucket = "b"}, {}, {.key = key});
            RC_ASSERT(form.path == "/b/" + QByteArray::fromStdString(key).toPercentEncoding("/").toStdString());
            const std::string xml = listingOf("<Contents><Key>" + asXmlText(key) + "</Key><Size>0</Size></Contents>");
            RC_ASSERT(parseObjectPage(xml, "").objects.at(0).key == key);
            RC_ASSERT(!parseXml(xml.substr(0, *rc::gen::inRange<std::size_t>(0, xml.size()))));
        }));
    }

    void xmlIsTakenOnlyIfItsTagsPair()
    {
        QVERIFY(holds([] {
            const auto pieces = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                "<a>", "</a>", "<b x='>'>", "</b>", "<c/>", "&amp;", "<!-- <a> -->", "text", "<![CDATA[</r>]]>"));
            std::string open;
            bool pairs = true;
            for (const std::string& piece : pieces) {
                if (piece.starts_with("</")) {
                    pairs = pairs && open.ends_with(piece[2]);
                    open.resize(open.size() - (pairs ? 1 : 0));
                } else if (piece.starts_with("<a") || piece.starts_with("<b")) {
                    open += piece[1];
                }
            }
            RC_ASSERT(parseXml("<r>" + join(pieces, "") + "</r>").has_value() == (pairs && open.empty()));
        }));
        const std::vector<std::string> many(200'000, "<a/>");
        QVERIFY(!parseXml("<r>" + join(many, "") + "</r>"));
        QVERIFY(!parseXml(replaceAll(join(many, ""), "/", "")));
        QVERIFY(!parseXml("<!DOCTYPE r [<!ENTITY e 'x'>]><r>&e;</r>"));
        QVERIFY(!parseXml("<r>&#x110000;</r>"));
    }
};

QTEST_APPLESS_MAIN(S3ClientTest)
#include "s3_client_test.moc"
