#include "core/measure/text.h"
#include "core/store/terms.h"
#include "tests/lab/generated.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

using namespace fg;
using namespace fg::lab;

namespace {

const char* const claimAndTerms = "[[claim]]\ncandidate = 'A'\nname = 'Peak'\niops = '900 billion'\n"
                                  "block_size = '8kB'\nqueue_depth = 2\nworkers = 1\ncache = 'warm'\n"
                                  "[[requirement]]\nworkload = 'work'\nmetric = 'read.iops'\nat_least = 1\n"
                                  "[network]\nread_volume = '36TB'\nread_within = '1h'\n";

} // namespace

class DecideCommandTest : public QObject {
    Q_OBJECT

private slots:
    void aClaimFindsTheRunsOfItsOwnWorkload()
    {
        const TempDir folder;
        const std::string brief = "warmup = 0\nduration = '200ms'\n";
        const Workbench workbench({.candidates = {folder.path()},
                                   .workload = "kind = 'block'\ncache = 'warm'\ndataset_size = '4MiB'\n" + brief});
        writeFile(workbench.plan(), readFile(workbench.plan()) + claimAndTerms);
        QCOMPARE(workbench.run().status, 0);
        Json json = workbench.json({"decide", workbench.evaluation()});
        QCOMPARE(json["claims"][0]["iops"]["verdict"], "other_conditions");
        QCOMPARE(json["claims"][0]["iops"]["claimed"], 9e11);
        QCOMPARE(json["claims"][0]["iops"]["measured"], workbench.runs()[0]["ops"]["read"]["iops"]);
        QVERIFY(json["claims"][0].at("latency_ns").is_null());
        QCOMPARE(json.at("requirements").size(), 1U);
        QCOMPARE(json["requirements"], workbench.json({"compare", workbench.evaluation()})["requirements"]);
        QCOMPARE(json["network"]["read_bytes_per_s"], 1e10);
        QVERIFY(json["network"].at("uplinks").is_null());
        QVERIFY(json["features"]["scores"][0].at("score").is_null());
        QCOMPARE(json["brief"][0]["protocol"]["from_runs"], true);

        const std::string table = workbench.command({"decide", workbench.evaluation(), "--test-claim", "peak"}).output;
        writeFile(workbench.plan(), readFile(workbench.plan()) + replaceAll(table, "1GiB", "4MiB") + brief);
        QCOMPARE(workbench.run().status, 0);
        json = workbench.json({"decide", workbench.evaluation(), "--topic", "claims"});
        QCOMPARE(json["claims"][0]["measured_by"]["workload"], "claim: 8KiB random reads, 2x1, warm");
        QCOMPARE(json["claims"][0]["measured_by"]["differences"], Json::array());
        QCOMPARE(json["claims"][0]["iops"]["verdict"], "unproven");
        QVERIFY(!json.contains("network"));
    }

    void textIsWrappedAndCannotDriveTheTerminal()
    {
        const Workbench workbench({.candidates = {"/mnt/a"}, .workload = "kind = 'block'"});
        generateEvaluation(workbench.evaluation(), {.ticks = 3, .names = {">Söhne", "=1+1"}, .gpus = 0});
        for (const char* candidate : {">Söhne", "=1+1"}) {
            saveTerm(workbench.evaluation(),
                     {"claim", {{"candidate", candidate}, {"name", "Peak"}, {"iops", "5"}, {"note", "a\x1b[2Jb"}}});
        }
        saveTerm(workbench.evaluation(), {"rating", {{"candidate", "=1+1"}, {"feature", "QoS"}, {"score", "4"}}});
        const Outcome all = workbench.command({"decide", workbench.evaluation()});
        QCOMPARE(all.status, 0);
        VERIFY_CONTAINS(all.output, "Claims\n======\n");
        VERIFY_CONTAINS(all.output, "a?[2Jb");
        VERIFY_CONTAINS(test::qs(all.output).simplified(), "Feature Weight >Söhne =1+1");
        VERIFY_CONTAINS(all.output, "- The network is not sized.");
        for (const QString& line : test::qs(all.output).split('\n')) {
            QVERIFY2(line.size() <= 120, qPrintable(line));
        }

        const auto refusal = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), {"decide", workbench.evaluation()});
            const Outcome outcome = workbench.command(arguments);
            return outcome.status == 2 ? outcome.errors : "not refused";
        };
        VERIFY_CONTAINS(refusal({"--topic", "price"}), "Use one of: requirements, claims, cost");
        VERIFY_CONTAINS(refusal({"--test-claim", "Top"}), "no such claim");
        VERIFY_CONTAINS(refusal({"--test-claim", "Peak"}), "Add --candidate");
        QCOMPARE(refusal({"--test-claim", "Peak", "--candidate", "=1+1"}), "not refused");
    }
};

QTEST_APPLESS_MAIN(DecideCommandTest)
#include "decide_command_test.moc"
