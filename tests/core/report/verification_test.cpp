#include "core/report/report.h"
#include "core/report/verification.h"
#include "core/store/margin.h"
#include "core/store/merge.h"
#include "core/store/slim.h"
#include "tests/core/store/files.h"
#include "tests/lab/generated.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <fstream>

using namespace fg;
using namespace fg::test;
namespace fs = std::filesystem;

namespace {

const std::string someUuid = "0b0e7a52-9c1d-4e0f-8a3b-5f6d7c8e9f10";
const Digest someDigest{"00112233445566778899aabbccddeeff", "ffeeddccbbaa99887766554433221100"};

/// Two candidates with a run each, long enough for every kind of roll-up, and what a report would print of them.
struct Signed {
    Signed()
    {
        lab::generateEvaluation(file, {.candidates = 2, .nodes = 2, .ticks = 300});
        for (const auto& [id, digest] : digestsToPrint(file)) {
            printed.push_back({.digest = digest});
        }
    }

    lab::TempDir folder;
    fs::path file = folder / "signed.feedgauge";
    std::vector<PrintedDigest> printed;
};

QString outcomes(const fs::path& file, std::span<const PrintedDigest> printed)
{
    QStringList names;
    for (const VerifiedRun& run : verify(file, printed).runs) {
        names << qs(std::string(nameOf(run.outcome)));
    }
    return names.join(", ");
}

} // namespace

class VerificationTest : public QObject {
    Q_OBJECT

private slots:
    void everyChangeToARunIsFound()
    {
        const Signed original;
        QCOMPARE(outcomes(original.file, original.printed), "intact, intact");
        for (const std::string change : {
                 "UPDATE run SET candidate = 1 WHERE id = 2",
                 "UPDATE run SET state = 'failed' WHERE id = 2",
                 "UPDATE run SET started_at = '2020-01-01T00:00:00Z' WHERE id = 2",
                 "UPDATE setting SET value = value || '0' WHERE run = 2 AND name = 'batch_size'",
                 "DELETE FROM fact WHERE run = 2 AND name = 'mount.type'",
                 "UPDATE node SET host = 'other' WHERE run = 2 AND node = 1",
                 "UPDATE series SET bytes = bytes + 1 WHERE run = 2 AND span = 1 AND node = 1 AND tick = 77",
                 "UPDATE series SET bytes = bytes * 2 WHERE run = 2 AND span = -1",
                 "UPDATE series SET count = count + 1 WHERE run = 2 AND span = -1",
                 "UPDATE counter SET amount = amount + 1 WHERE run = 2 AND span = 16 AND tick = 32",
                 "UPDATE interval SET oldest_ns = oldest_ns + 1 WHERE run = 2 AND span = 1 AND tick = -1",
                 "DELETE FROM outline WHERE run = 2 AND span = 256",
             }) {
            const lab::TempDir folder;
            const fs::path forged = folder / "forged.feedgauge";
            fs::copy_file(original.file, forged);
            QCOMPARE(qs(sql(forged, change + "; SELECT changes() > 0")), "1;");
            QVERIFY2(outcomes(forged, original.printed) == "intact, changed", change.c_str());
            QVERIFY2(!verify(forged, {}).passed, change.c_str());
        }
    }

    void aForgerWhoDropsTheFilesDigestIsFoundOutByTheReport()
    {
        const Signed original;
        sql(original.file, "UPDATE series SET bytes = bytes * 2 WHERE run = 2; DELETE FROM digest WHERE run = 2");
        QCOMPARE(outcomes(original.file, {}), "intact, unchecked");
        QCOMPARE(outcomes(original.file, original.printed), "intact, unchecked, missing");
        QVERIFY(!verify(original.file, original.printed).passed);
    }

    void noReportVouchesForAChangedRun()
    {
        const Signed original;
        sql(original.file, "UPDATE run SET candidate = 1 WHERE id = 2");
        VERIFY_CONTAINS(errorOf([&] { composeReport(original.file, {}); }), "run 2 has changed since it ended");
        setExclusion(original.file, 2, "changed");
        const std::vector<std::string> printed = composeReport(original.file, {}).digests;
        VERIFY_CONTAINS(printed.at(0), original.printed.at(0).digest.text());
        QVERIFY(printed.at(1).find(original.printed.at(1).digest.totals) == std::string::npos);
    }

    void theFixtureOfEachFormatKeepsItsDigests()
    {
        QCOMPARE(qs(verify(FEEDGAUGE_SOURCE_DIR "/tests/core/store/formats/1.feedgauge", {}).summary).left(17),
                 "8 runs: 8 intact.");
    }

    void theMarginAndMergingChangeNoDigest()
    {
        const Signed original;
        setExclusion(original.file, 1, "a cable was loose");
        addNote(original.file, {.run = 2, .text = "fans spun up"});
        // The same trials, so that the merged runs get other numbers, and other repeats.
        const Signed other;
        mergeAll(other.file, std::vector{original.file});
        QCOMPARE(outcomes(other.file, original.printed), "unchecked, unchecked, intact, intact");
        QCOMPARE(outcomes(other.file, {}), "intact, intact, intact, intact");
    }

    void aSlimCopyProvesItsTotals()
    {
        const Signed original;
        const fs::path slim = original.folder / "slim.feedgauge";
        writeSlimCopy(original.file, slim, {}, {}, Bytes{1});
        QCOMPARE(outcomes(slim, original.printed), "totals intact, totals intact");
        QVERIFY(digestsToPrint(slim) == digestsToPrint(original.file));
        sql(slim, "UPDATE series SET bytes = bytes + 1 WHERE run = 1 AND span = -1 AND node = 0");
        QCOMPARE(outcomes(slim, original.printed), "changed, totals intact");
    }

    void anInterruptedRunKeepsItsDigestWhenTheNextWriterComes()
    {
        const lab::TempDir folder;
        const fs::path file = folder / "e.feedgauge";
        writeRun(file, 20, false);
        const std::vector<PrintedDigest> printed{{.digest = digestsToPrint(file).at(1)}};
        const fs::path slim = folder / "slim.feedgauge";
        writeSlimCopy(file, slim);
        QCOMPARE(outcomes(slim, printed), "totals intact");
        {
            const StoreWriter next(file);
        }
        QCOMPARE(outcomes(file, printed), "intact");
    }

    void digestsAreFoundHoweverTheyWereCopied()
    {
        const std::vector<PrintedDigest> expected{{someUuid, someDigest}};
        QVERIFY(holds([&] {
            std::string text = "Run 7," + someUuid + ' ' + someDigest.text() + ". See 1-2.";
            for (int breaks = *rc::gen::inRange(0, 6); breaks > 0; --breaks) {
                text.insert(*rc::gen::inRange<std::size_t>(0, text.size()),
                            *rc::gen::element<std::string>(" ", "\r\n", "\t", std::string(1, '\0')));
            }
            const std::string cased = *rc::gen::arbitrary<bool>() ? qs(text).toUpper().toStdString() : text;
            RC_ASSERT(digestsIn(cased + cased) == expected);
        }));
        QVERIFY(digestsIn(someDigest.text().substr(1)).empty());
        QVERIFY(digestsIn(someUuid + someUuid).empty());
    }

    void aFileWithoutDigestsIsRefused()
    {
        const Signed original;
        const fs::path list = original.folder / "list.txt";
        std::ofstream(list) << "nothing here";
        VERIFY_CONTAINS(errorOf([&] { digestsInFile(list); }), "there are none in it");
        VERIFY_CONTAINS(errorOf([&] { digestsInFile(original.file); }), "it is an evaluation");
        VERIFY_CONTAINS(errorOf([&] { digestsInFile(original.folder.path()); }), "it is not a file");
        std::ofstream(list) << "PK\3\4 cut short";
        VERIFY_CONTAINS(errorOf([&] { digestsInFile(list); }), "no whole XLSX workbook");
    }
};

QTEST_GUILESS_MAIN(VerificationTest)
#include "verification_test.moc"
