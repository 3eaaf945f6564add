#include "core/measure/random.h"
#include "core/measure/text.h"
#include "core/query/replacer.h"
#include "core/record/fault_facts.h"
#include "core/store/margin.h"
#include "tests/core/report/documents.h"
#include "tests/support/hot_drive.h"

using namespace fg;
using namespace fg::test;

namespace {

/// Qt's idea of letter case, which is not the one under test.
void verifyWithout(const doc::Document& document, const QStringList& secrets)
{
    for (const QString& line : qs(Strings(document).text).split('\n')) {
        for (const QString& secret : secrets) {
            QVERIFY2(!line.contains(secret, Qt::CaseInsensitive), qPrintable(secret + " in: " + line));
        }
    }
}

void addRuns(const Evaluation& evaluation, const std::string& candidate, const std::string& workload,
             const Facts& mount)
{
    for (const std::size_t nodes : {1U, 2U}) {
        for (int repeat = 1; repeat <= 2; ++repeat) {
            Run run = shortRun(candidate, repeat, nodes);
            run.streams[0].workload = workload;
            run.streams[0].path = mount.at(fact::path);
            for (RunNode& node : run.nodes) {
                node.facts = mount;
                node.facts[fact::hostname] = "orion" + node.host.substr(3) + ".lab.example.org";
                node.facts[fact::cachedPercent] = "50";
                node.host = "alice@orion" + node.host.substr(3);
                node.rack = "hall-west";
            }
            evaluation.add(run, steady(2000 + repeat, 1ms));
        }
    }
}

void enterTerms(const Evaluation& evaluation, const std::string& candidate, const std::string& price)
{
    enter(evaluation, "quote", {{"candidate", candidate}, {"appliance", price}, {"note", "under 987,654"}});
    enter(evaluation, "claim", {{"candidate", candidate}, {"name", "peak of " + price}, {"iops", price}});
    enter(evaluation, "brief",
          {{"candidate", candidate}, {"tested_order_code", "code " + price}, {"tested_firmware", "7.2.1.0"}});
    enter(evaluation, "rating", {{"candidate", candidate}, {"feature", "Snapshots"}, {"score", "3"}});
    enter(evaluation, "response", {{"candidate", candidate}, {"text", "We stand by " + price}});
}

/// Array A against a rival that is named, in one spelling or another, wherever a name can be.
void writeRivalry(const Evaluation& evaluation, const std::string& rival, const std::string& spelt)
{
    const std::string workload = "reads as " + spelt + " asked";
    addRuns(evaluation, "Array A", workload,
            {{fact::path, "/mnt/array-a"},
             {fact::mountType, "nfs4"},
             {fact::mountSource, "filer7:/export"},
             {fact::mountOptions, "rw,addr=192.0.2.7,clientaddr=2001:db8::5"}});
    addRuns(evaluation, rival, workload,
            {{fact::path, "/mnt/theirs"}, {fact::mountType, "wekafs"}, {fact::mountSource, "backend9/default"}});
    Run failed = shortRun(rival, 3, 2);
    failed.streams[0].workload = workload;
    failed.state = RunState::Failed;
    failed.error = "orion2: cannot read /mnt/theirs/file of " + rival + " from backend9 (192.0.2.99).";
    evaluation.add(failed, {});
    setExclusion(evaluation.file, 1, spelt + " had the cable of ORION1");
    setExclusion(evaluation.file, 9, "They cut the price");
    addNote(evaluation.file,
            {.run = 2, .at = 1s, .text = "Array A beats " + spelt + " on orion[1-2] in hall-west, says alice@bastion"});
    StoreWriter(evaluation.file)
        .adoptPlan("Array A or " + spelt, "# " + rival + " costs 987,654 on orion1", std::vector{rival});
    enter(evaluation, "report",
          {{"decision", "Not " + rival + ", at 987,654"}, {"baseline", rival}, {"author", "ex " + spelt}});
    enter(evaluation, "requirement",
          {{"name", "as good as " + spelt},
           {"workload", workload},
           {"metric", "read.p99"},
           {"at_most", "2ms"},
           {"of", "worst node"},
           {"note", "987,654 buys this"}});
    enter(evaluation, "feature", {{"name", "Imports from " + spelt}, {"weight", "2"}});
    enter(evaluation, "cost", {{"years", "3"}, {"currency", "USD"}});
    enter(evaluation, "figure",
          {{"shows", "nodes"}, {"workload", workload}, {"candidate", rival}, {"caption", "For 987,654"}});
    enterTerms(evaluation, "Array A", "111222");
    enterTerms(evaluation, rival, "987654");
}

} // namespace

class AudienceTest : public QObject {
    Q_OBJECT

private slots:
    void causesAndAlertsAreToldWithoutTheNamesThatAreHidden()
    {
        const Evaluation evaluation;
        writeHotAndSound(evaluation.file);
        const doc::Document whole = composeReport(evaluation.file, {});
        VERIFY_CONTAINS(textOf(whole, "causes"), "1 episode, 25.0% of the time");
        VERIFY_CONTAINS(textOf(whole, "alerts"), "Run 1. First at 0:21: nvme3 on oss-Alpha. At worst 80 °C.");
        VERIFY_CONTAINS(textOf(whole, "alerts"), "Runs of Alpha raised alerts.");
        VERIFY_CONTAINS(textOf(whole, "telemetry"), "1.02 min");

        const doc::Document forBeta = composeReport(evaluation.file, {.audience = {.vendor = "Beta"}});
        VERIFY_CONTAINS(textOf(forBeta, "alerts"), "A drive over 65 °C");
        verifyWithout(forBeta, {"Alpha"});
        verifyWithout(composeReport(evaluation.file, {.audience = {.hideHosts = true}}), {"oss-", "gpu1"});
    }

    void aVendorsCopyNamesNoRival_data()
    {
        QTest::addColumn<QString>("rival");
        QTest::addColumn<QString>("spelt");
        QTest::addColumn<QStringList>("secrets");
        QTest::newRow("shared word") << "Array B" << "ARRAY_B" << QStringList{"array b", "array_b"};
        QTest::newRow("run together") << "Vendor Q" << "/mnt/vendorq" << QStringList{"vendor q", "vendorq"};
        QTest::newRow("umlauts") << "Müller & Söhne" << "MÜLLER, mueller-soehne"
                                 << QStringList{"müller", "söhne", "mueller", "soehne"};
        QTest::newRow("within words") << "Zenith Storage" << "myZenith zenithfs2" << QStringList{"zenith"};
        QTest::newRow("formula") << "=1+1" << "=1+1" << QStringList{"=1+1"};
        QTest::newRow("markup") << "<script>" << "<SCRIPT>" << QStringList{"<script"};
        QTest::newRow("no spaces") << "華存科技" << "比華存科技好" << QStringList{"華存"};
    }

    void aVendorsCopyNamesNoRival()
    {
        QFETCH(QString, rival);
        QFETCH(QString, spelt);
        QFETCH(QStringList, secrets);
        const Evaluation evaluation;
        writeRivalry(evaluation, rival.toStdString(), spelt.toStdString());
        secrets += {"/mnt/theirs", "wekafs", "backend9", "987,654", "We stand by 987654"};
        const doc::Document whole = composeReport(evaluation.file, {});
        for (const QString& secret : secrets) {
            QVERIFY2(qs(Strings(whole).text).contains(secret, Qt::CaseInsensitive), qPrintable(secret));
        }

        const doc::Document copy = composeReport(evaluation.file, {.audience = {.vendor = "array a"}});
        verifyWithout(copy, secrets + QStringList{"of 987654", "code 987654"});
        QVERIFY(copy.title.starts_with("Array A or "));
        QCOMPARE(copy.marks, std::vector<std::string>{"Copy for Array A"});
        for (const char* remark : {"Array A beats ", "cannot read"}) {
            VERIFY_CONTAINS(textOf(whole, "runs"), remark);
            verifyWithout(copy, {remark});
        }
        VERIFY_CONTAINS(textOf(copy, "runs"), "had the cable");
        VERIFY_CONTAINS(textOf(whole, "runs"), "cut the price");
        verifyWithout(copy, {"cut the price", "3 years", "no price is recorded"});
        VERIFY_CONTAINS(textOf(copy, "signatures"), "We stand by 111222");
        VERIFY_CONTAINS(textOf(copy, "summary"), "leaves out the buyer's decision");
        VERIFY_CONTAINS(textOf(copy, "figures"), "on Candidate 2");
        // The requirement still finds its workload, and the rival's runs have the caveat that they had.
        QCOMPARE(allIn<doc::Tiles>(copy, "summary").at(0).tiles.at(0).figure.text,
                 allIn<doc::Tiles>(whole, "summary").at(0).tiles.at(0).figure.text);
        QCOMPARE(copy.data.at(0).rows.size(), whole.data.at(0).rows.size());
        QCOMPARE(copy.digests, whole.digests);
        const Grounds veiled(evaluation.file, {.vendor = "Array A"});
        const std::vector<Caveat> caveats = veiled.standingsIn(veiled.snapshot.sets.front()).at(1).caveats();
        QCOMPARE(caveats.at(0).code, "cache_served");
        VERIFY_CONTAINS(caveats.at(0).message, "a network file system");
    }

    void everydayNamesGarbleNothing()
    {
        const auto textWith = [](const std::string& rival, const std::string& other) {
            const Evaluation evaluation;
            for (const std::string& name : {std::string("Ours"), rival, other}) {
                addRuns(evaluation, name, "A random read", {{fact::path, "/srv/" + std::to_string(name.size())}});
            }
            const doc::Document copy = composeReport(evaluation.file, {.audience = {.vendor = "Ours"}});
            std::string text =
                textOf(copy, "method") + textOf(copy, "untested") + textOf(copy, "scaling") + textOf(copy, "summary");
            // Links name their runs by UUID.
            for (const Run& run : StoreReader(evaluation.file).runs()) {
                text = replaceAll(text, run.uuid, "a run");
            }
            return text;
        };
        const std::string plain = textWith("Zenith", "Nadir");
        VERIFY_CONTAINS(plain, "A random read");
        QCOMPARE(qs(textWith("A", "read")), qs(plain));
        QCOMPARE(qs(textWith("Latency", "Candidate 2")), qs(plain));
    }

    void hiddenHostsAreNowhere()
    {
        const Evaluation evaluation;
        writeRivalry(evaluation, "Array B", "Array B");
        const QStringList secrets{"orion",    "alice",   "hall-west", "filer7",
                                  "backend9", "192.0.2", "2001:db8",  "bastion"};
        const std::string whole = Strings(composeReport(evaluation.file, {})).text;
        for (const QString& secret : secrets) {
            VERIFY_CONTAINS(whole, secret);
        }
        const doc::Document hidden = composeReport(evaluation.file, {.audience = {.hideHosts = true}});
        verifyWithout(hidden, secrets + QStringList{"example.org"});
        VERIFY_CONTAINS(textOf(hidden, "summary"), "Not Array B, at 987,654");
        VERIFY_CONTAINS(textOf(hidden, "brief"), "7.2.1.0");
        const Heat heat = std::get<Heat>(allIn<doc::Picture>(hidden, "figures").at(0).figure);
        QCOMPARE(heat.rows, (std::vector<std::string>{"node-1", "node-2"}));
        verifyWithout(composeReport(evaluation.file, {.audience = {"Array A", true}}),
                      secrets + QStringList{"Array B"});
    }

    void aRivalsOwnClientsAreNotNamed()
    {
        const Evaluation evaluation;
        evaluation.add(shortRun("Array A", 1, 2), steady(2000, 1ms));
        Run lab = shortRun("Array B", 1, 2);
        lab.nodes = {{"quasar1", "fremont"}, {"quasar2", "fremont"}};
        evaluation.add(lab, steady(2000, 1ms));
        const doc::Document copy = composeReport(evaluation.file, {.audience = {"Array A"}});
        verifyWithout(copy, {"quasar", "fremont"});
        VERIFY_CONTAINS(Strings(copy).text, "gpu2");
    }

    void theNodeThatMadeAFaultIsHiddenToo()
    {
        const Evaluation evaluation;
        Run run = shortRun("A", 1, 2);
        run.nodes[0].facts.merge(factsOf(StoredFault{.by = StoredFault::By::Commands, .at = 1s, .lasts = 1s}));
        run.state = RunState::Failed;
        run.error = "oss07: cannot make the fault.";
        evaluation.add(run, {});
        VERIFY_CONTAINS(textOf(composeReport(evaluation.file, {}), "runs"), "oss07");
        verifyWithout(composeReport(evaluation.file, {.audience = {.hideHosts = true}}), {"oss07"});
    }

    void anUnknownVendorGetsTheList()
    {
        const Evaluation evaluation;
        writeRivalry(evaluation, "Array B", "Array B");
        VERIFY_CONTAINS(errorOf<BadInput>([&] { composeReport(evaluation.file, {.audience = {.vendor = "Array"}}); }),
                        "Name one of: Array A, Array B.");
    }

    void replacingLeavesAllElseAsItWas()
    {
        Replacer replace;
        replace.add("gpu1", "node-1");
        replace.add("ΟΔΟΣ", "X");
        QCOMPARE(replace("GPU1, gpu10, gpu1-ib, οδος"), "node-1, gpu10, node-1-ib, X");
        Random random(7);
        for (int round = 0; round < 200; ++round) {
            std::u32string letters(20, U' ');
            for (char32_t& letter : letters) {
                const auto code = static_cast<char32_t>(1 + random.below(std::uint64_t{1} << (7 + (round % 14))));
                letter = QChar::isSurrogate(code) ? U'a' : code;
            }
            const std::string text = QString::fromStdU32String(letters).toStdString();
            QCOMPARE(replace(text), text);
        }
    }
};

QTEST_GUILESS_MAIN(AudienceTest)
#include "audience_test.moc"
