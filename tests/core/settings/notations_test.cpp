#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/settings/notations.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <set>

using namespace fg;
using namespace fg::test;

namespace {

/// As it is stored, or why it is refused.
std::string resolved(const char* key, const std::string& text, SettingTexts given = {})
{
    try {
        given[key] = text;
        return WorkloadSettings("block", given).texts().at(key);
    } catch (const SettingError& error) {
        return error.what();
    }
}

DatasetShape shapeOf(const SettingTexts& given)
{
    return WorkloadSettings("block", given).dataset();
}

} // namespace

class NotationsTest : public QObject {
    Q_OBJECT

private slots:
    void aMixIsReadInAnySpellingAndOrder()
    {
        QCOMPARE(resolved("block_size", "64k : 30 %,4096:70"), "4KiB:70, 64KiB:30");
        QCOMPARE(meanBlockSize(WorkloadSettings("block", {{"block_size", "4k:75, 8k:25"}})), 5120.0);
        QCOMPARE(WorkloadSettings("block", {{"block_size", "64k:30, 4k:70"}}).fingerprint(),
                 WorkloadSettings("block", {{"block_size", "4KiB:70%, 64KiB:30%"}}).fingerprint());
        QVERIFY(WorkloadSettings("block", {{"block_size", "4k:30, 64k:70"}}).fingerprint() !=
                WorkloadSettings("block", {{"block_size", "4k:70, 64k:30"}}).fingerprint());
    }

    void aWrongMixSaysWhatIsWrong()
    {
        VERIFY_CONTAINS(resolved("block_size", "4k:70, 64k:20"), "add up to 90. Make them 100.");
        VERIFY_CONTAINS(resolved("block_size", "4k:50, 4096:50"), "4KiB is in the mix twice");
        VERIFY_CONTAINS(resolved("block_size", "4k:100"), "Write that size alone");
        VERIFY_CONTAINS(resolved("block_size", "4kB:50, 8k:50"), "4000 bytes is not a multiple of 512");
        VERIFY_CONTAINS(resolved("block_size", "1g:50, 8k:50"), "sizes up to 256MiB");
        for (const char* other : {"4k/70:64k/30", "70% 4k, 30% 64k", "4k:70, 64k", "4k:70,,64k:30", "4k, 64k"}) {
            VERIFY_CONTAINS(resolved("block_size", other), "a mix like \"4KiB:70, 64KiB:30\"");
        }
        VERIFY_CONTAINS(resolved("block_size", "4k:50, 8k:50", {{"pattern", "shuffled"}}), "blocks of one size");
    }

    void aRateInBitsIsNeverReadAsBytes()
    {
        for (const char* bits : {"400Gb/s", "400 Gbps", "400gbps", "400 Gbit/s", "400 GBit/s", "400gbits/sec"}) {
            QCOMPARE(resolved("rate", bits), "50GB/s");
        }
        for (const char* bytes : {"400GB/s", "400 GBps", "400 GB/S", "400000MB/sec"}) {
            QCOMPARE(resolved("rate", bytes), "400GB/s");
        }
        QCOMPARE(resolved("rate", "2048 MiB/s"), "2GiB/s");
        QCOMPARE(resolved("rate", "2gib/s"), "2GiB/s");
        QCOMPARE(resolved("rate", "2 Gib/s"), "256MiB/s");
        for (const char* unclear : {"400gb/s", "400 GBPS"}) {
            VERIFY_CONTAINS(resolved("rate", unclear), "could be bytes or bits");
        }
        VERIFY_CONTAINS(resolved("rate", "500MB"), "Write it like \"500MB/s\"");
        VERIFY_CONTAINS(resolved("rate", "1B/s"), "out of range");
        QCOMPARE(resolved("rate", "20000"), "20000");
        VERIFY_CONTAINS(resolved("rate", "20000/s"), "Write digits alone");
        VERIFY_CONTAINS(resolved("rate", "20k/s"), "Write digits alone");
        QCOMPARE(operationsPerSecond(WorkloadSettings("block", {{"rate", "1MiB/s"}})), 256.0);
    }

    void ratesAndRatiosSurviveAsText()
    {
        QVERIFY(holds([] {
            const auto value =
                *rc::gen::inRange<std::int64_t>(1, 1'000'000) * *rc::gen::element<std::int64_t>(1, 1000, mib);
            RC_ASSERT(parseByteRate(spellByteRate(Bytes{static_cast<std::uint64_t>(value)})).count ==
                      static_cast<std::uint64_t>(value));
            RC_ASSERT(parseThousandths(spellThousandths(value)) == value);
        }));
        QCOMPARE(resolved("compression_ratio", "2.50:1"), "2.5");
        VERIFY_CONTAINS(resolved("compression_ratio", "2,5"), "Use a point for decimals");
        VERIFY_CONTAINS(resolved("dedup_ratio", "50%"), "Write it like 2.5");
    }

    void cpuListsReadAsLinuxWritesThem()
    {
        QCOMPARE(parseCpuList("8, 0-2,1\n"), (std::vector<unsigned>{0, 1, 2, 8}));
        QCOMPARE(resolved("pin", "3,2,1,9"), "1-3,9");
        for (const char* wrong : {"7-3", "1,", "0-9999999", "1-2-3", "0x3", "1 2"}) {
            VERIFY_CONTAINS(resolved("pin", wrong), "Write a list like \"0-7,16\"");
        }
        VERIFY_CONTAINS(resolved("pin", "numa"), "auto, none, or CPUs like");
        QVERIFY(holds([] {
            const auto chosen = *rc::gen::nonEmpty(rc::gen::container<std::set<unsigned>>(rc::gen::inRange(0U, 60U)));
            const std::vector cpus(chosen.begin(), chosen.end());
            RC_ASSERT(parseCpuList(spellCpuList(cpus)) == cpus);
        }));
    }

    void anyTextIsReadOrRefusedAsBadInput()
    {
        QVERIFY(holds([] {
            const auto pieces = *rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>(
                "4", "50", "k", "MB", "b", "/s", "ps", ":", ",", "%", "-", " ", ".", "99999999999"));
            for (const char* key : {"block_size", "rate", "pin", "dedup_ratio"}) {
                const std::string once = resolved(key, join(std::span(pieces).first(pieces.size() % 8), ""));
                RC_ASSERT(once.starts_with(key) || resolved(key, once) == once);
            }
        }));
    }

    void slipsThatFioUsersMakeLeadToTheRightForm()
    {
        VERIFY_CONTAINS(resolved("rate", "100m"), "1 to 100000000, or bytes like \"500MB/s\"");
        VERIFY_CONTAINS(resolved("queue_depth", "1,8,64"), "a list like [1, 8, 64]");
        VERIFY_CONTAINS(resolved("precondition", "true"), "0 to 10");
        for (const auto& [fio, ours] :
             {std::pair{"size", "dataset_size"}, {"numjobs", "workers"}, {"direct", "cache"}}) {
            VERIFY_CONTAINS(resolved(fio, "1"), std::string("nearest known key is \"") + ours);
        }
    }

    void aSettingWithNoEffectIsRefused()
    {
        VERIFY_CONTAINS(resolved("zipf_skew", "2"), "no effect without pattern = \"zipf\"");
        VERIFY_CONTAINS(resolved("arrivals", "poisson"), "no effect without a rate");
        VERIFY_CONTAINS(resolved("fsync_at_end", "true"), "no effect without writes");
        VERIFY_CONTAINS(resolved("steady_round", "5s"), "until_steady = true");
        VERIFY_CONTAINS(resolved("poll", "device", {{"engine", "sync"}}), "only by io_uring");
    }

    void aRunMustHoldACheckpoint()
    {
        const auto make = [] {
            return WorkloadSettings("training", {{"checkpoint.size", "1GiB"}, {"duration", "10s"}});
        };
        VERIFY_CONTAINS(errorOf(make), "30s is longer than the duration of 10s");
    }

    void aDatasetIsSpreadOverFiles()
    {
        QVERIFY(shapeOf({}) == (DatasetShape{64, Bytes{16 * mib}}));
        QVERIFY(shapeOf({{"block_size", "1MiB"}, {"read_percent", "0"}}) == shapeOf({}));
        QVERIFY(shapeOf({{"block_size", "256MiB"}}) == (DatasetShape{4, Bytes{256 * mib}}));
        QVERIFY(shapeOf({{"dataset_size", "5MiB"}}) == (DatasetShape{5, Bytes{mib}}));
        QVERIFY(shapeOf({{"files", "1"}}) == (DatasetShape{1, Bytes{gib}}));
        QVERIFY(shapeOf({{"dedup_ratio", "2"}}) != shapeOf({}));
        VERIFY_CONTAINS(resolved("files", "2048", {{"block_size", "1MiB"}}), "each would have 512 KiB");
        VERIFY_CONTAINS(resolved("files", "4096", {{"workers", "17"}}), "is 69632");
    }
};

QTEST_APPLESS_MAIN(NotationsTest)
#include "notations_test.moc"
