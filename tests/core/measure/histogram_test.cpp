#include "core/measure/histogram.h"
#include "core/measure/packing.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <numeric>

using namespace fg;
using namespace fg::test;

namespace {

using Samples = std::vector<std::int64_t>;

/// From nanoseconds to hours, evenly in the logarithm.
Samples someSamples()
{
    Samples samples;
    for (const std::uint32_t digits : *rc::gen::nonEmpty<std::vector<std::uint32_t>>()) {
        samples.push_back((std::int64_t{digits} << 12U) >> (digits % 41));
    }
    return samples;
}

Histogram histogramOf(const Samples& samples)
{
    Histogram histogram;
    for (const std::int64_t sample : samples) {
        histogram.record(Duration(sample));
    }
    return histogram;
}

std::string packed(const Histogram& histogram)
{
    Packer out;
    histogram.pack(out);
    return out.bytes();
}

Histogram unpacked(std::string_view bytes)
{
    Unpacker in(bytes);
    Histogram histogram = Histogram::unpack(in);
    in.expectEnd();
    return histogram;
}

/// HdrHistogram's own steps, for a lowest value of 1 and two significant digits.
std::size_t hdrCountsIndex(std::uint64_t value)
{
    constexpr int subBucketHalfCountMagnitude = 7;
    constexpr std::uint64_t subBucketHalfCount = 128;
    constexpr std::uint64_t subBucketMask = 255;
    const int pow2Ceiling = 64 - std::countl_zero(value | subBucketMask);
    const int bucketIndex = pow2Ceiling - (subBucketHalfCountMagnitude + 1);
    const std::uint64_t subBucketIndex = value >> bucketIndex;
    return ((bucketIndex + 1) << subBucketHalfCountMagnitude) + (subBucketIndex - subBucketHalfCount);
}

} // namespace

class HistogramTest : public QObject {
    Q_OBJECT

private slots:
    void bucketsAreHdrHistograms()
    {
        for (std::size_t bucket = 0; bucket < Histogram::bucketCount; ++bucket) {
            const auto highest = static_cast<std::uint64_t>(Histogram::highestIn(bucket).count());
            QCOMPARE(hdrCountsIndex(highest), bucket);
            QCOMPARE(hdrCountsIndex(highest + 1), bucket + 1);
            QCOMPARE(Histogram::bucketOf(highest), bucket);
            QCOMPARE(Histogram::bucketOf(highest + 1), std::min(bucket + 1, Histogram::bucketCount - 1));
        }
    }

    void percentilesAreWithinOnePercentOfSortedSamples()
    {
        QVERIFY(holds([] {
            Samples samples = someSamples();
            const Histogram histogram = histogramOf(samples);
            std::ranges::sort(samples);
            for (const std::size_t permille : {1, 500, 950, 990, 999, 1000}) {
                const std::size_t rank = ((permille * samples.size()) + 999) / 1000;
                const double percent = static_cast<double>(permille) / 10;
                const std::int64_t exact = samples[rank - 1];
                const std::int64_t given = histogram.percentile(percent)->count();
                RC_ASSERT(given >= exact);
                RC_ASSERT(given <= std::min(exact + (exact / 128), samples.back()));
                RC_ASSERT(histogram.samplesBeyond(percent) == samples.size() - rank);
            }
            RC_ASSERT(histogram.count() == samples.size());
            RC_ASSERT(std::cmp_equal(histogram.sum(), std::reduce(samples.begin(), samples.end())));
            RC_ASSERT(histogram.max().count() == samples.back());
        }));
    }

    void oneSlowSampleInAThousandLiesBeyondP999()
    {
        Histogram histogram;
        QVERIFY(!histogram.percentile(50));
        histogram.record(100ns, 999);
        histogram.record(1s);
        QCOMPARE(histogram.percentile(99.9), 100ns);
        QCOMPARE(histogram.percentile(99.91), 1s);
    }

    void extremesAreKeptWithoutOverflow()
    {
        Histogram histogram;
        histogram.record(-5ns);
        histogram.record(Duration::max(), 3);
        QCOMPARE(histogram.percentile(25), 0ns);
        QCOMPARE(histogram.percentile(100), Duration::max());
        QCOMPARE(histogram.sum(), UINT64_MAX);
        QVERIFY(unpacked(packed(histogram)) == histogram);
    }

    void mergingEqualsRecordingEverything()
    {
        QVERIFY(holds([] {
            Samples samples = someSamples();
            const Samples more = someSamples();
            Histogram merged;
            merged.merge(histogramOf(samples));
            merged.merge(Histogram());
            merged.merge(histogramOf(more));
            samples.insert(samples.end(), more.begin(), more.end());
            RC_ASSERT(merged == histogramOf(samples));
        }));
    }

    void countsKeptElsewhereGiveTheSameHistogram()
    {
        QVERIFY(holds([] {
            const Samples samples = someSamples();
            std::vector<std::uint64_t> counts(Histogram::bucketCount);
            for (const std::int64_t sample : samples) {
                ++counts.at(hdrCountsIndex(sample));
            }
            const Histogram recorded = histogramOf(samples);
            RC_ASSERT(Histogram(counts, recorded.sum(), recorded.max()) == recorded);
        }));
    }

    void aRampEqualsItsSamplesOneByOne()
    {
        QVERIFY(holds([] {
            const auto step = *rc::gen::inRange<std::int64_t>(1, 5'000'000);
            const auto longest = *rc::gen::inRange<std::int64_t>(1, step * 3000);
            Histogram slow;
            for (std::int64_t value = longest; value > 0; value -= step) {
                slow.record(Duration(value));
            }
            Histogram quick;
            RC_ASSERT(quick.recordRamp(Duration(longest), static_cast<double>(step)) == slow.count());
            for (const double percent : {0.0, 10.0, 50.0, 99.0, 100.0}) {
                RC_ASSERT(quick.percentile(percent) == slow.percentile(percent));
            }
            // Each bucket's mean is rounded to a whole nanosecond.
            RC_ASSERT(std::max(quick.sum(), slow.sum()) - std::min(quick.sum(), slow.sum()) <= slow.count() / 2);
            RC_ASSERT(unpacked(packed(quick)) == quick);
        }));
    }

    void anHoursFreezeAtAHighRateIsOneRamp()
    {
        Histogram histogram;
        QCOMPARE(histogram.recordRamp(0s, 10), 0U);
        QCOMPARE(histogram.recordRamp(1h, 10), 360'000'000'000U);
        VERIFY_BETWEEN(toSeconds(*histogram.percentile(50)), 1800, 1815);
    }

    void packingKeepsEverything()
    {
        QVERIFY(unpacked(packed({})) == Histogram());
        QVERIFY(holds([] {
            const Histogram histogram = histogramOf(someSamples());
            RC_ASSERT(unpacked(packed(histogram)) == histogram);
        }));
    }

    void theStoredFormStaysReadable()
    {
        // Five buckets from the tenth, a sum of 34, a maximum of 14; then the counts 2, three zeroes and 1.
        const std::string bytes{5, 10, 34, 14, 2, 0, 2, 1};
        QCOMPARE(packed(histogramOf({10, 10, 14})), bytes);
        QVERIFY(unpacked(bytes) == histogramOf({10, 10, 14}));
        VERIFY_CONTAINS(errorOf([] { unpacked(std::string{5, 10, 34, 99, 2, 0, 2, 1}); }), "contradicts");
        VERIFY_CONTAINS(errorOf([] { unpacked(std::string{5, 10, 34, 14, 2, 0, 9, 1}); }), "out of range");
    }
};

QTEST_APPLESS_MAIN(HistogramTest)
#include "histogram_test.moc"
