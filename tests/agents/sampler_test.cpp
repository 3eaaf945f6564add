#include "agents/telemetry/sampler.h"
#include "core/measure/random.h"
#include "core/record/watch_facts.h"
#include "tests/lab/process.h"
#include "tests/support/checks.h"
#include "tests/support/property.h"

#include <atomic>
#include <set>
#include <thread>
#include <utility>

using namespace fg;
using namespace fg::test;

namespace {

constexpr Duration every = 100ms;

/// What the probes of a test share with it, since their makers are plain functions.
struct Stage {
    std::atomic<Duration> zero = 0ns;
    std::atomic<bool> hangs = false;
    std::atomic<int> hanging = 0;
    std::atomic<int> opened = 0;
    std::atomic<int> alive = 0;
} stage;

void hangIfTold()
{
    if (stage.hangs) {
        ++stage.hanging;
        stage.hangs.wait(true);
        --stage.hanging;
    }
}

void release()
{
    stage.hangs = false;
    stage.hangs.notify_all();
}

enum class Habit : std::uint8_t { Sound, HangsInOpen, HangsInDescribe, HangsInRead, Pauses, Throws };

/// Tells the time of its reading, in seconds from zero, under the subject "sound" or "other".
template <Habit Own>
class Clock : public Probe {
public:
    Clock()
    {
        ++stage.opened;
        ++stage.alive;
        hangIn(Habit::HangsInOpen);
    }
    ~Clock() override { --stage.alive; }

    void describe(Facts& facts) override
    {
        hangIn(Habit::HangsInDescribe);
        facts[subject] = "described";
    }
    void read(Gauges& gauges) override
    {
        const RunTime now = monotonicNow() - stage.zero.load();
        gauges.level("time", subject, toSeconds(now));
        gauges.level("since", subject, toSeconds(now - std::exchange(last_, now)));
        gauges.lacks("date", "it has no calendar.");
        hangIn(Habit::HangsInRead);
        if (Own == Habit::Throws) {
            throw Error("it is broken.");
        }
    }
    [[nodiscard]] Duration leastPause() const override { return Own == Habit::Pauses ? 5 * every : 0ns; }

private:
    static constexpr const char* subject = Own == Habit::Sound ? "sound" : "other";

    static void hangIn(Habit habit)
    {
        if (habit == Own) {
            hangIfTold();
        }
    }

    RunTime last_{};
};

template <Habit Own>
ProbeRow rowOf()
{
    return {Own == Habit::Sound ? "sound" : "other",
            [](const ProbeScene&) -> std::unique_ptr<Probe> { return std::make_unique<Clock<Own>>(); }};
}

/// A sampler of a sound probe and another, and what it has reported of its latest watch.
class Rig {
public:
    explicit Rig(ProbeRow other)
        : sampler([this](const wire::Report& report) { take(report); }, std::array{rowOf<Habit::Sound>(), other}, "")
    {
    }

    void watch(RunTime from = {}, RunTime until = 1h)
    {
        stage.zero = monotonicNow() + 50ms - from;
        beats.clear();
        profile = {};
        over = false;
        unpacker_ = {};
        sampler.on(wire::Watch{.id = 1, .zero = stage.zero, .from = from, .until = until, .probing = probing});
    }
    /// Plays the reporter. A busy machine makes gaps, so tests wait for what they need and count no beats.
    bool reportUntil(const std::function<bool()>& condition)
    {
        for (const Duration limit = monotonicNow() + 60s; !condition() && monotonicNow() < limit;) {
            const Duration due = sampler.report();
            std::this_thread::sleep_for(std::min<Duration>(due - monotonicNow(), 20ms));
        }
        return condition();
    }
    bool gather(const char* subject, std::size_t count)
    {
        const std::size_t before = times(subject).size();
        return reportUntil([&] { return times(subject).size() >= before + count; });
    }
    bool finish()
    {
        sampler.on(wire::Unwatch{});
        return reportUntil([this] { return over; });
    }
    /// By beat.
    [[nodiscard]] std::map<std::int64_t, double> times(std::string_view subject, std::string_view name = "time") const
    {
        std::map<std::int64_t, double> times;
        for (const Beat& beat : beats) {
            for (const auto& [signal, value] : beat.values) {
                if (signal.subject == subject && signal.name == name) {
                    times[beat.number] = value;
                }
            }
        }
        return times;
    }

    Probing probing{.every = every};
    std::vector<Beat> beats;
    NodeProfile profile;
    bool over = false;
    Sampler sampler;

private:
    void take(const wire::Report& report)
    {
        if (const auto* profiled = std::get_if<wire::Profiled>(&report)) {
            profile.facts.insert(profiled->facts.begin(), profiled->facts.end());
            profile.notCollected.insert(profiled->notCollected.begin(), profiled->notCollected.end());
            return;
        }
        const auto& sampled = std::get<wire::Sampled>(report);
        over = sampled.over;
        if (!sampled.beat.empty()) {
            beats.push_back(unpacker_.unpack(sampled.beat));
        }
    }

    wire::BeatUnpacker unpacker_;
};

/// A reading's middle may be 0.3 beats late. Its thread can be held up just before the probe looks, at its very end.
constexpr double latestLook = 0.6;

/// Each was read at the end of its beat, or within the grace.
void verifyOnTime(const std::map<std::int64_t, double>& times)
{
    for (const auto& [beat, time] : times) {
        VERIFY_BETWEEN(time - toSeconds((beat + 1) * every), -1e-5, (toSeconds(every) * latestLook) + 1e-5);
    }
}

} // namespace

Q_DECLARE_METATYPE(fg::ProbeRow)

class SamplerTest : public QObject {
    Q_OBJECT

private slots:
    void init() { stage.opened = 0; }

    void cleanup()
    {
        release();
        QVERIFY(lab::eventually([] { return stage.alive == 0; }));
    }

    void aTotalThatWrapsOrIsResetLeavesAGapAndNoSpike()
    {
        QVERIFY(holds([](std::uint64_t seed) {
            Random random(seed);
            Gauges gauges;
            std::uint32_t counter = UINT32_MAX - 3000;
            bool hadLast = false;
            for (std::int64_t moment = 0; moment < 40; ++moment) {
                const std::uint32_t before = counter;
                const auto growth = static_cast<std::uint32_t>(random.below(1000));
                const bool reset = random.below(8) == 0 && counter > 0;
                counter = reset ? static_cast<std::uint32_t>(random.below(counter)) : counter + growth;
                const bool given = random.below(8) != 0;
                if (given) {
                    gauges.total("bytes", "", counter, 512);
                }
                if (random.below(8) == 0) {
                    gauges.skip();
                    hadLast = false;
                    continue;
                }
                const Beat beat = gauges.take(moment * 2s, {});
                const bool known = given && hadLast && counter >= before;
                RC_ASSERT(beat.values.size() == (known ? 1U : 0U));
                if (known) {
                    RC_ASSERT(beat.values[0].second == growth * 256.0);
                }
                hadLast = given;
            }
        }));
    }

    void aMeanIsOverWhatCameSinceTheLastMoment()
    {
        Gauges gauges;
        auto next = [&, clock = 0s](std::uint64_t sum, std::uint64_t count) mutable {
            gauges.mean("latency", "", sum, count, 1000);
            const Beat beat = gauges.take(++clock, {});
            return beat.values.empty() ? -1 : beat.values[0].second;
        };
        QCOMPARE(next(100, 10), -1);
        QCOMPARE(next(130, 20), 3000);
        QCOMPARE(next(130, 20), -1);
        QCOMPARE(next(140, 2), -1);
        QCOMPARE(next(148, 4), 4000);
    }

    void aFailedMomentChangesNoState()
    {
        Gauges gauges;
        gauges.state("path", "a", "live");
        gauges.state("path", "b", "live");
        QVERIFY(gauges.take(0s, 0s).changes.empty());
        gauges.state("path", "a", "live");
        gauges.skip();
        gauges.state("path", "b", "connecting");
        const std::vector<StateChange> expected{{2s, {"path", "b"}, "live", "connecting"},
                                                {2s, {"path", "a"}, "live", ""}};
        QVERIFY(gauges.take(2s, 2s).changes == expected);
    }

    void beatsAreCutLikeTicks()
    {
        Rig rig(rowOf<Habit::Throws>());
        const std::map<std::int64_t, Duration> expected{{-2, 50ms}, {-1, 100ms}, {0, 100ms}, {1, 70ms}};
        std::map<std::int64_t, Duration> lengths;
        // Until each has once been on time.
        for (int attempt = 0; attempt < 100 && lengths.size() < expected.size(); ++attempt) {
            rig.watch(-150ms, 170ms);
            QVERIFY(rig.reportUntil([&] { return rig.over; }));
            for (const Beat& beat : rig.beats) {
                lengths[beat.number] = beat.length;
            }
        }
        QVERIFY(lengths == expected);
    }

    void whatAProbeSaysIsInTheProfile()
    {
        Rig rig(rowOf<Habit::Throws>());
        rig.watch();
        QVERIFY(rig.gather("sound", 3));
        QVERIFY(rig.reportUntil([&] { return rig.profile.notCollected.contains("other.date"); }));
        QVERIFY(rig.finish());
        QVERIFY(rig.times("other").empty());
        QCOMPARE(rig.profile.notCollected.at("other"), "it is broken.");
        QCOMPARE(rig.profile.notCollected.at("sound.date"), "it has no calendar.");
        QCOMPARE(rig.profile.facts.at("sound"), "described");
        QVERIFY(!rig.profile.facts.at(fact::machineId).empty());
    }

    void aProbeThatHangsHoldsUpNothingAndKeepsOneThread_data()
    {
        QTest::addColumn<ProbeRow>("row");
        QTest::newRow("open") << rowOf<Habit::HangsInOpen>();
        QTest::newRow("describe") << rowOf<Habit::HangsInDescribe>();
        QTest::newRow("read") << rowOf<Habit::HangsInRead>();
    }
    void aProbeThatHangsHoldsUpNothingAndKeepsOneThread()
    {
        QFETCH(const ProbeRow, row);
        stage.hangs = true;
        Rig rig(row);
        for (int run = 0; run < 3; ++run) {
            rig.watch();
            QVERIFY(rig.gather("sound", 2));
            verifyOnTime(rig.times("sound"));
            QVERIFY(rig.reportUntil([] { return stage.hanging > 0; }));
            QVERIFY(rig.finish());
            QVERIFY(rig.times("other").empty());
            VERIFY_CONTAINS(rig.profile.notCollected.at("other"), "answer");
            QCOMPARE(stage.hanging, 1);
        }
        rig.watch();
        release();
        QVERIFY(rig.gather("other", 2));
    }

    void aLateReadingIsAGap()
    {
        Rig rig(rowOf<Habit::HangsInRead>());
        rig.watch();
        QVERIFY(rig.gather("other", 1));
        stage.hangs = true;
        QVERIFY(rig.reportUntil([] { return stage.hanging > 0; }));
        QVERIFY(rig.gather("sound", 4));
        release();
        QVERIFY(rig.gather("other", 2));
        const std::map<std::int64_t, double> times = rig.times("other");
        verifyOnTime(times);
        QVERIFY(times.rbegin()->first - times.begin()->first > std::ssize(times));
        for (const auto& [beat, since] : rig.times("other", "since")) {
            VERIFY_BETWEEN(since / toSeconds(every), 0.999 - latestLook, 1.001 + latestLook);
        }
        QVERIFY(rig.finish());
        VERIFY_CONTAINS(rig.profile.notCollected.at("other.beats"), "are missing: it did not answer within 60ms");
    }

    void aProbeThatPausesHasItsValuesHeld()
    {
        Rig rig(rowOf<Habit::Pauses>());
        rig.watch();
        QVERIFY(rig.gather("other", 12));
        std::set<std::int64_t> readAt;
        for (const auto& [beat, time] : rig.times("other")) {
            readAt.insert(std::llround(time * 1e6));
            QVERIFY(time > toSeconds((beat - 7) * every));
        }
        VERIFY_BETWEEN(readAt.size(), 2, 2 + (static_cast<double>(rig.beats.back().number) / 5));
    }

    void probesThatWereMadeReadyAreNotOpenedAgain()
    {
        Rig rig(rowOf<Habit::Pauses>());
        rig.sampler.on(wire::Watch{.id = wire::getReady, .probing = rig.probing});
        QVERIFY(rig.reportUntil([] { return stage.opened == 2; }));
        QVERIFY(rig.profile.facts.empty());
        rig.watch();
        QVERIFY(rig.gather("sound", 1));
        QCOMPARE(stage.opened, 2);
        QCOMPARE(rig.profile.facts.at("sound"), "described");
        rig.sampler.abandon();
        QVERIFY(rig.reportUntil([] { return stage.alive == 0; }));
        QVERIFY(!rig.over);
    }

    void aPlanCanAskForLess()
    {
        Rig rig(rowOf<Habit::Pauses>());
        rig.probing.enabled = false;
        rig.probing.without = {"other"};
        rig.watch();
        QVERIFY(rig.reportUntil([&] { return rig.over; }));
        QVERIFY(rig.beats.empty());
        QCOMPARE(stage.opened, 1);
        QCOMPARE(rig.profile.facts.at("sound"), "described");
        VERIFY_CONTAINS(rig.profile.notCollected.at("sound"), "only for facts");
        VERIFY_CONTAINS(rig.profile.notCollected.at("other"), "leaves it out");
    }
};

QTEST_APPLESS_MAIN(SamplerTest)
#include "sampler_test.moc"
