#include "core/exchange/trace/trace_file.h"
#include "tests/support/checks.h"
#include "tests/support/samples.h"

#include <QTemporaryDir>

#include <fmt/core.h>

#include <map>

using namespace fg;
using namespace fg::test;
using namespace std::string_literals;

namespace {

/// Rank 3 alternates between two files, which Darshan lists apart. Rank 12 has two reads in flight at once.
const std::string dxt = R"(# darshan log version: 3.41
# nprocs: 16

# DXT_POSIX module data

# DXT, file_id: 71, file_name: /scratch/a, b.dat
# DXT, rank: 12, hostname: n2
# DXT, write_count: 0, read_count: 3
# DXT, mnt_pt: /scratch, fs_type: lustre
# DXT, Lustre stripe_size: 1048576, Lustre stripe_count: 1
# Module    Rank  Wt/Rd  Segment          Offset       Length    Start(s)      End(s)  [OST]
 X_POSIX      12   read        0               0         4096      7.0000      7.0100  [  4]
 X_POSIX      12   read        1            8192         4096      7.0050      7.0060  [  4]
 X_POSIX      12   read        2           12288            0      7.0200      7.0200  [  4]

# DXT, file_id: 71, file_name: /scratch/a, b.dat
# DXT, rank: 3, hostname: n1
# DXT, write_count: 1, read_count: 1
 X_POSIX       3  write        0             100           50      7.0030      7.0040
 X_POSIX       3   read        0            4096         8192      7.0010      7.0020

# DXT, file_id: 9, file_name: /scratch/out
# DXT, rank: 3, hostname: n1
# DXT, write_count: 2, read_count: 0
 X_POSIX       3  write        0               0         4096      7.0020      7.0025
 X_POSIX       3  write        1            4096         4096      7.5000      7.7500

# DXT_MPIIO module data

# DXT, file_id: 9, file_name: /scratch/out
# DXT, rank: 3, hostname: n1
# DXT, write_count: 1, read_count: 0
 X_MPIIO       3  write        0               0         8192      7.0020      7.7500
)";

const std::string iolog3 = R"(fio version 3 iolog
20 /dev/sda add
21 /mnt/my data add
1000 /dev/sda open
1010 /dev/sda read 8192 4096
1500 /mnt/my data open
1600 /mnt/my data write 0 512
1700 /mnt/my data datasync 0 0
1750 /dev/sda trim 0 4096
2000 /mnt/my data close
3000 /dev/sda close
)";

const std::string iolog2 = R"(fio version 2 iolog
f add
f open
f write 0 4096
f wait 2500 0
f read 0 4096
f wait 99 0
f wait 500 0
f sync 0 0
f close
)";

class Saved {
public:
    explicit Saved(const std::string& bytes) { std::ofstream(path(), std::ios::binary) << bytes; }
    [[nodiscard]] std::filesystem::path path() const { return folder_.filePath("t.txt").toStdString(); }

private:
    QTemporaryDir folder_;
};

IoTrace read(const std::string& bytes)
{
    return readIoTrace(Saved(bytes).path());
}

std::string refusalOf(const std::string& bytes)
{
    return errorOf<BadInput>([&] { read(bytes); });
}

/// "TIME ACTION FILE OFFSET+LENGTH", with commas between steps and bars between strands.
QString stepsOf(const std::vector<StepList>& rank)
{
    std::vector<std::string> strands;
    for (const StepList& strand : rank) {
        std::vector<std::string> steps;
        strand.forEach([&](const ScriptStep& step) {
            steps.push_back(fmt::format("{} {} {} {}+{}", step.at.count(), "RWSC"[static_cast<int>(step.action)],
                                        step.file, step.offset, step.length));
        });
        strands.push_back(join(steps, ", "));
    }
    return qs(join(strands, " | "));
}

std::string inUtf16(const std::string& ascii)
{
    std::string wide = "\xff\xfe";
    for (const char each : ascii) {
        wide += {each, '\0'};
    }
    return wide;
}

std::string oneRequest(std::string_view cells)
{
    return fmt::format("# DXT, file_id: 1\n X_POSIX {}\n", cells);
}

} // namespace

class IoTraceTest : public QObject {
    Q_OBJECT

private slots:
    void theSampleOfDxtHasItsKnownRequests()
    {
        const std::vector<ExpectedValue> expected = expectedOf("traces/darshan-dxt");
        if (expected.empty()) {
            QSKIP("The samples are not here.");
        }
        for (const auto& [file, key, value] : expected) {
            const TraceFacts facts = readIoTrace(samplePath(file)).facts;
            const std::map<std::string, std::uint64_t> found{{"ranks", facts.ranks},
                                                             {"operations", facts.reads + facts.writes},
                                                             {"read_bytes", facts.readBytes},
                                                             {"write_bytes", facts.writeBytes}};
            QCOMPARE(qs(std::to_string(found.at(key))), qs(value));
        }
        const std::filesystem::path counters = samplePath("traces/darshan-3.x-ior-easy.txt");
        QVERIFY(isIoTrace(counters));
        VERIFY_CONTAINS(errorOf<BadInput>([&] { readIoTrace(counters); }), "without DXT");
        QVERIFY(!isIoTrace(samplePath("traces/pytorch-dataloader-step.json.gz")));
        QVERIFY(!isIoTrace(samplePath("traces/nccl-allreduce-pkb.txt")));
    }

    void aRanksRequestsComeInTheOrderOfTime()
    {
        const IoTrace trace = read(dxt);
        QCOMPARE(trace.ranks.size(), 2U);
        QCOMPARE(stepsOf(trace.ranks[0]), "1000 R 0 4096+8192, 2000 W 1 0+4096, 3000 W 0 100+50, 500000 W 1 4096+4096");
        QCOMPARE(stepsOf(trace.ranks[1]), "0 R 0 0+4096 | 5000 R 0 8192+4096");
        QCOMPARE(qs(describe(trace.facts)),
                 "2 ranks, with 3 reads (16.0 KiB) and 3 writes (8.05 KiB) in 2 files, over 750 ms");
        QCOMPARE(trace.facts.unaligned, 1U);
        VERIFY_CONTAINS(join(trace.notes, " "), "1 call of MPI-IO");
        VERIFY_CONTAINS(join(trace.notes, " "), "1 request that moved no data");
    }

    void manyRequestsAreSortedAcrossBatches()
    {
        constexpr std::uint64_t each = 70'000;
        std::string text = "# DXT, file_id: 1\n";
        for (std::uint64_t index = 0; index < 2 * each; ++index) {
            const std::uint64_t turn = (index % each * 2) + (index / each);
            text += fmt::format("X_POSIX 0 {0} 0 {1} 1 0.{1:06} 0.{1:06}\n", index < each ? "write" : "read", turn);
        }
        const IoTrace trace = read(text);
        QCOMPARE(trace.ranks.at(0).size(), 1U);
        std::uint64_t inOrder = 0;
        trace.ranks[0][0].forEach([&](const ScriptStep& step) { inOrder += step.offset == inOrder ? 1 : 0; });
        QCOMPARE(inOrder, 2 * each);
    }

    void iologsKeepTheirTimesAndSyncs()
    {
        const IoTrace three = read(iolog3);
        QCOMPARE(stepsOf(three.ranks.at(0)),
                 "10 R 0 8192+4096, 600 W 1 0+512, 700 S 1 0+0, 1000 C 1 0+0, 2000 C 0 0+0");
        QCOMPARE(qs(join(three.notes, " ")), "Left out: 1 trim, which only a device can take.");
        QCOMPARE(stepsOf(read(iolog2).ranks.at(0)), "0 W 0 0+4096, 2500 R 0 0+4096, 3000 S 0 0+0, 3000 C 0 0+0");
        QCOMPARE(read("fio version 2 iolog\nf read 0 1\n").facts.microseconds, 0U);
    }

    void savedAnyWayItIsTheSameTrace()
    {
        for (const std::string& clean : {dxt, iolog3, iolog2}) {
            for (const std::string& saved :
                 {"\xef\xbb\xbf" + clean, inUtf16(replaceAll(clean, "\n", "\r\n")), replaceAll(clean, "\n", " \n\n"),
                  "al@n1:~$ cat t.txt\n" + clean + "al@n1:~$ ", replaceAll(clean, " read ", "\tREAD\t"),
                  replaceAll(clean, " 7.", ";7,"), replaceAll(replaceAll(clean, "/scratch", "/p"), "sda", "sdb"),
                  clean.substr(0, clean.size() - 1)}) {
                QVERIFY(isIoTrace(Saved(saved).path()));
                QCOMPARE(qs(read(saved).facts.text()), qs(read(clean).facts.text()));
            }
        }
    }

    void anyOtherRequestIsAnotherTrace()
    {
        const std::string content = read(dxt).facts.content;
        for (const auto& [from, to] : {std::pair{" 100 ", " 101 "}, {"7.0030", "7.0031"}, {"_id: 9", "_id: 71"}}) {
            QVERIFY(read(replaceAll(dxt, from, to)).facts.content != content);
        }
    }

    void aFileThatIsCutOffNamesItsLine()
    {
        const auto upTo = [](const std::string& text, std::string_view end) {
            return refusalOf(text.substr(0, text.find(end) + end.size()));
        };
        VERIFY_CONTAINS(upTo(dxt, "7.0025\n"), "t.txt:25: the file ends here, after 1 of the 2 requests in the record "
                                               "that begins at line 22");
        VERIFY_CONTAINS(upTo(dxt, "7.5000      7.7"), "t.txt:26: the file ends within this line");
        VERIFY_CONTAINS(upTo(dxt, "file_name: /scratch/o"), "t.txt:22: the file ends within this line");
        VERIFY_CONTAINS(upTo(dxt, "/scratch/out\n"), "t.txt:22: the file ends here, within the record");
        VERIFY_CONTAINS(upTo(iolog3, "read 8192 40"), "t.txt:5: the file ends within this line");
        VERIFY_CONTAINS(upTo(iolog3, "1600 /mn"), "t.txt:7: the file ends within this line");
        VERIFY_CONTAINS(upTo(iolog2, "f rea"), "t.txt:6: the file ends within this line");
        VERIFY_CONTAINS(read(iolog3.substr(0, iolog3.find("1500"))).notes.at(0),
                        "ends at line 5 with a file still open");
    }

    void recordsThatWerePickedFromAreReplayedAsTheyAre()
    {
        const IoTrace trace = read(replaceAll(dxt, "write_count: 1", "write_count: 5"));
        QCOMPARE(trace.facts.writes, 3U);
        VERIFY_CONTAINS(trace.notes.at(0), "In 2 records, from line 16");
    }

    void whatIsNoTraceSaysHowToGetOne()
    {
        VERIFY_CONTAINS(refusalOf(""), "it is empty");
        VERIFY_CONTAINS(refusalOf("[job]\nrw=read\n"), "it is not a trace");
        VERIFY_CONTAINS(refusalOf("# darshan log version: 3.10\nPOSIX\t0\t1\tPOSIX_READS\t4\n"),
                        "DXT_ENABLE_IO_TRACE=1");
        const std::string binary = "3.41\0\0\0\0\x37\x35\x64\0\0\0\0\0\x01\0"s;
        QVERIFY(isIoTrace(Saved(binary).path()));
        VERIFY_CONTAINS(refusalOf(binary), "Darshan's own binary log");
        VERIFY_CONTAINS(refusalOf("fio version 4 iolog\n"), "only 2 and 3");
        VERIFY_CONTAINS(refusalOf("fio version 3 iolog\n0 f add\n"), "no reads or writes");
        VERIFY_CONTAINS(refusalOf(iolog3 + iolog3), "t.txt:12: a second iolog");
        VERIFY_CONTAINS(refusalOf(dxt + dxt), "a second Darshan log");
        VERIFY_CONTAINS(refusalOf(replaceAll(iolog3, "1500 ", "oops ")), "t.txt:6: \"oops /mnt/my data open\" is not");
        VERIFY_CONTAINS(refusalOf(" X_POSIX 0 read 0 0 1 0.1 0.2\n"), "t.txt:1: no line \"# DXT, file_id");
        VERIFY_CONTAINS(refusalOf(oneRequest("0 read 0 1,024 1 0.1 0.2")), "t.txt:2: \"X_POSIX 0 read 0 1,024");
        QVERIFY(!isIoTrace("/no/such/file"));
    }

    void limitsAreRefusedAtTheirLine()
    {
        VERIFY_CONTAINS(refusalOf(oneRequest("0 read 0 0 4294967296 0.1 0.2")), "t.txt:2: the request has 4.00 GiB");
        VERIFY_CONTAINS(refusalOf("fio version 2 iolog\nf read 18446744073709551615 2\n"), "t.txt:2: the request ends");
        VERIFY_CONTAINS(refusalOf(oneRequest("0 read 0 0 1 604801.0 604801.0")), "t.txt:2: a trace can last");
        std::string text = "# DXT, file_id: 1\n";
        for (std::size_t rank = 0; rank < mostTracedRanks + 5; ++rank) {
            text += fmt::format("X_POSIX {} read 0 0 1 0.1 0.1\n", rank);
        }
        VERIFY_CONTAINS(refusalOf(text), "t.txt:65538: a trace can have 65536 ranks");
    }

    void damagedTextIsReadOrRefused()
    {
        QVERIFY(holds([] {
            const std::string& clean = *rc::gen::arbitrary<bool>() ? dxt : iolog3;
            try {
                const IoTrace trace = read(*rc::gen::arbitrary<bool>() ? mangled(clean) : cutShort(clean));
                std::uint64_t bytes = 0;
                for (const std::vector<StepList>& rank : trace.ranks) {
                    for (const StepList& strand : rank) {
                        strand.forEach([&](const ScriptStep& step) { bytes += step.length; });
                    }
                }
                RC_ASSERT(bytes > 0U);
                RC_ASSERT(bytes == trace.facts.readBytes + trace.facts.writeBytes);
            } catch (const BadInput& error) {
                RC_ASSERT(std::string_view(error.what()).find("t.txt") != std::string_view::npos);
            }
        }));
    }
};

QTEST_APPLESS_MAIN(IoTraceTest)
#include "io_trace_test.moc"
