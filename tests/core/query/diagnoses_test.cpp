#include "core/analysis/diagnosis/episodes.h"
#include "core/analysis/gds.h"
#include "core/record/fault_facts.h"
#include "core/record/job_facts.h"
#include "core/record/path_facts.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/endpoints.h"
#include "core/record/signals/gpus.h"
#include "core/record/signals/path.h"
#include "core/record/signals/system.h"
#include "core/record/starvation.h"
#include "core/store/slim.h"
#include "tests/core/query/story.h"
#include "tests/support/checks.h"
#include "tests/support/diagnoses.h"
#include "tests/support/property.h"

#include <random>

using namespace fg;
using namespace fg::test;

#define VERIFY_FINDS(found, outline) QVERIFY2(outlineOf(found) == (outline), wordsOf(found).c_str())

namespace {

using Now = Story::Now;
using Values = Story::Values;
constexpr std::size_t server = 4;

/// Every layer is watched, and none is in trouble.
void quiet(const Now& now, Values& values)
{
    values = {{{sig::netRxBytes, "eth0"}, 4e6}, {{sig::netTxBytes, "eth0"}, 1e5},
              {{sig::netSpeed, "eth0"}, 1e8},   {{sig::netPausedPercent, "eth0"}, 0},
              {{sig::cpuBusyPercent, ""}, 10},  {{sig::cpuPressurePercent, ""}, 1}};
    if (now.node == server) {
        values.insert({{{sig::diskQueue, "nvme0n1"}, 1},
                       {{sig::diskQueueLimit, "nvme0n1"}, 256},
                       {{sig::diskLatency, "nvme0n1"}, 2e5},
                       {{sig::diskBusyPercent, "nvme0n1"}, 12},
                       {{sig::driveTemperature, "nvme0"}, 41},
                       {{sig::driveThrottledPercent, "nvme0"}, 0},
                       {{sig::driveCriticalWarning, "nvme0"}, 0}});
    }
}

/// These values hold on these nodes in the trouble, and with `always` in the calm too.
auto planted(std::vector<std::size_t> nodes, Values troubled, bool always = false)
{
    return [nodes = std::move(nodes), troubled = std::move(troubled), always](const Now& now, Values& values) {
        quiet(now, values);
        for (const auto& [signal, value] : troubled) {
            if ((always || now.inTrouble) && std::ranges::count(nodes, now.node) > 0) {
                values[signal] = value;
            }
        }
    };
}

void onlyThirdNodeIsSlow(const Now& now, Interval& tick)
{
    Story::add(tick, "read", 1000, now.inTrouble && now.node == 2 ? 30ms : 1ms);
}

void freeze(const Now& now, Interval& tick, RunTime since)
{
    const Duration age = now.time + tick.length - since;
    tick.flow = {.inFlight = 8, .oldest = age, .longestGap = age};
}

Story training(const SettingTexts& more = {})
{
    SettingTexts settings{{"step_time", "100ms"}};
    settings.insert(more.begin(), more.end());
    return Story(4, "training", settings);
}

/// A run that read 100 MiB/s for a minute, where each signal stayed at its value.
GdsFinding gdsWith(const Run& run, const std::map<std::string, double>& values)
{
    Interval totals = makeTick(0, 60 * 25600, 1ms);
    totals.length = 60s;
    NodeGists seen{.node = {"gpu1"}};
    for (const auto& [name, value] : values) {
        seen.gists.push_back({{name, ""}, value, value, value, value, value, 60s});
    }
    return gdsOf(
        {.run = run, .pooled = totals, .nodes = {totals}, .seen = std::make_shared<RunGists>(RunGists{{seen}})});
}

} // namespace

class DiagnosesTest : public QObject {
    Q_OBJECT

private slots:
    void withNothingAmissInAnyLayerItSaysWhatWasRuledOut()
    {
        Story story;
        story.sample = quiet;
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 unexplained");
        QCOMPARE(found[0].symptom, "Read p99 of 30.0 ms, against 1.00 ms as a rule");
        for (const char* cause : {"a path lost", "heat", "a saturated link", "saturation of the watched queues",
                                  "the workers' CPU", "one slow node"}) {
            VERIFY_CONTAINS(wordsOf(found), std::string("Ruled out: ") + cause);
        }
        QVERIFY(wordsOf(found).find("Not collected") == std::string::npos);
    }

    void withoutTelemetryItSaysWhatWasNotCollected()
    {
        Story story;
        story.run.streams[0].timeline.interval = 100ms;
        story.troubles = {{20300ms, 21100ms}};
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20.3-21.1 unexplained");
        VERIFY_CONTAINS(found[0].evidence.back(), "Not collected for this time: the state of paths; the drives' "
                                                  "temperatures; the load of links with a known speed; the queues");
    }

    void noiseMakesNoEpisode()
    {
        QVERIFY(holds([](std::uint32_t seed) {
            std::mt19937 random(seed);
            const int perTick = *rc::gen::element(1, 3, 20, 150);
            std::bernoulli_distribution isSlow(*rc::gen::element(0.0, 0.002, 0.008, 0.012, 0.025, 0.1));
            std::lognormal_distribution<double> scatter(0, *rc::gen::element(0.1, 0.5, 1.0));
            std::vector<Slice> slices(80);
            for (std::size_t tick = 0; tick < slices.size(); ++tick) {
                slices[tick].measured = makeTick(static_cast<std::int64_t>(tick), 0, 0ns);
                for (int each = 0; each < perTick; ++each) {
                    const double latency = (isSlow(random) ? 50e6 : 1e6) * scatter(random);
                    slices[tick].measured.ops["read"].latency.record(Duration(std::llround(std::min(latency, 4e8))));
                }
            }
            RC_ASSERT(surveyEpisodes(makeRun("A"), slices, 12).episodes.empty());
        }));
    }

    void aPlantedSpellIsFoundExactly()
    {
        QVERIFY(holds([] {
            const int from = *rc::gen::inRange(0, 59);
            const int to = std::min(from + *rc::gen::inRange(1, 40), 60);
            const int perTick = *rc::gen::inRange(100, 1'000'000);
            const Duration usual = *rc::gen::inRange(200, 5000) * 1us;
            std::vector<Slice> slices(60);
            for (int tick = 0; tick < 60; ++tick) {
                slices[tick].measured = makeTick(tick, perTick, tick >= from && tick < to ? 8 * usual : usual);
            }
            const std::vector<Episode> found = surveyEpisodes(makeRun("A"), slices, 12).episodes;
            RC_ASSERT(found.size() == 1U);
            RC_ASSERT(found[0].from == from && found[0].to == to);
        }));
    }

    void stallFromEndToEndIsOneEpisodeEvenInWaves()
    {
        Story story = training({{"readers", "8"}});
        story.run.streams[0].timeline.interval = 100ms;
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 100, 20ms);
            Story::stall(tick, now.time % 1200ms < 400ms ? 1 : 0);
        };
        auto found = story.diagnoses();
        VERIFY_FINDS(found, "0-60 unexplained");
        QCOMPARE(found[0].symptom, "Emulated GPU stall of 33.3% over the whole run");

        story.sample = planted({0, 1, 2, 3}, {{{sig::netRxBytes, "eth0"}, 0.97e8}}, true);
        found = story.diagnoses();
        VERIFY_FINDS(found, "0-60 link_saturated");

        story.work = [](const Now& /*now*/, Interval& tick) {
            Story::add(tick, "read", 100, 20ms);
            Story::stall(tick, 0.02);
        };
        QVERIFY(story.diagnoses().empty());
    }

    void pacedWorkThatFallsBehindIsOneEpisode()
    {
        Story story(1, "block", {{"rate", "2000"}});
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 1000, (now.time + 1s) / 2);
            Tally& reads = tick.ops["read"];
            reads.service.record(2ms, 1000);
            tick.flow.oldest = (now.time + 1s) / 2;
            if (now.time == 59s) {
                reads.unfinished = 60'000;
                reads.latency.record(15s, 60'000);
            }
        };
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "0-60 unexplained");
        VERIFY_CONTAINS(found[0].symptom, "Behind its pace, with 50.0%");
    }

    void aCheckpointIsPreferredToTheQueueThatItFills()
    {
        Story story =
            training({{"checkpoint.size", "1GiB"}, {"checkpoint.every", "30s"}, {"checkpoint.mode", "async"}});
        story.troubles = {{15s, 19s}, {45s, 49s}};
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 1000, now.pick(1ms, 30ms));
            Story::stall(tick, now.pick(0.0, 0.6));
            Story::count(tick, checkpointActiveCounter, now.pick(0, 1));
        };
        story.sample = planted({server}, {{{sig::diskQueue, "nvme0n1"}, 250}});
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "15-19 checkpoint_burst, 45-49 checkpoint_burst");
        VERIFY_CONTAINS(found[1].evidence.back(),
                        "Also seen: The queue of nvme0n1 on oss1 held 250 requests of at most 256");
    }

    void aCheckpointThatOnlyCoincidesIsNotBlamed()
    {
        Story story =
            training({{"checkpoint.size", "1GiB"}, {"checkpoint.every", "10s"}, {"checkpoint.mode", "async"}});
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 1000, now.pick(1ms, 30ms));
            Story::stall(tick, now.pick(0.0, 0.6));
            Story::count(tick, checkpointActiveCounter, now.time % 10s < 6s ? 1 : 0);
        };
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 unexplained");
        VERIFY_CONTAINS(wordsOf(found), "do not go together");
    }

    void theCheckpointsOfAnotherMemberOfAMixAreNamed()
    {
        Story story;
        Stream saves = makeRun("A", 1, 1, {}, "checkpoint").streams[0];
        saves.workload = "saves";
        saves.timeline = story.run.lead().timeline;
        story.run.streams.insert(story.run.streams.begin(), saves);
        story.work = [](const Now& now, Interval& tick) {
            if (tick.stream == 1) {
                Story::add(tick, "read", 1000, now.pick(1ms, 30ms));
            } else if (now.inTrouble) {
                Story::add(tick, "write", 6400, 5ms);
                Story::count(tick, flightCounter, 4);
            }
        };
        const auto found = story.diagnoses(1);
        VERIFY_FINDS(found, "20-26 checkpoint_burst");
        VERIFY_CONTAINS(wordsOf(found), "\"saves\" wrote 100 MiB/s");
        QVERIFY(story.diagnoses(0).empty());
    }

    void aQueueIsSaturatedOnlyOnATargetAndOnlyIfItFilled()
    {
        const Values swamped{{{sig::diskQueue, "nvme0n1"}, 60},
                             {{sig::diskLatency, "nvme0n1"}, 25e6},
                             {{sig::diskBusyPercent, "nvme0n1"}, 100}};
        const Values full{{{sig::diskQueue, "nvme0n1"}, 255}, {{sig::diskQueueLimit, "nvme0n1"}, 256}};
        Story story;
        story.sample = planted({server}, swamped);
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 target_queue");
        VERIFY_CONTAINS(found[0].evidence[0], "Each took 25.0 ms there, against 200 µs before");
        QVERIFY(found[0].host == "oss1" && found[0].signal == sig::diskQueue);

        story.sample = planted({0, 1, 2, 3}, full);
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({server}, full, true);
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({0}, {{{sig::endpointQueue, "array"}, 120}, {{sig::endpointQueueLimit, "array"}, 128}});
        VERIFY_FINDS(story.diagnoses(), "20-26 target_queue");
    }

    void slowOpensAreContentionOnlyWhileTheDisksAreSeenIdle()
    {
        Story story = training();
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 100, 1ms);
            Story::add(tick, "open", 100, now.pick(1ms, 40ms));
            Story::stall(tick, now.pick(0.0, 0.5));
        };
        QCOMPARE(story.diagnoses().at(0).cause, "Slow metadata");
        story.sample = planted({server}, {{{sig::diskBusyPercent, "nvme0n1"}, 80}});
        QCOMPARE(story.diagnoses().at(0).cause, "Slow metadata");
        story.sample = quiet;
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 metadata_contention");
        QCOMPARE(found[0].cause, "Metadata contention while the disks idle");
        VERIFY_CONTAINS(found[0].evidence[0], "took 40.0 ms on average, against 1.00 ms before");

        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 100, now.pick(1ms, 10ms));
            Story::add(tick, "open", 100, now.pick(4ms, 40ms));
            Story::stall(tick, now.pick(0.0, 0.5));
        };
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
    }

    void aLinkIsBlamedOnlyIfItFilledOrPausedWhereTheHarmWas()
    {
        const Values full{{{sig::netRxBytes, "eth0"}, 0.97e8}};
        Story story;
        story.sample = planted({0, 1, 2, 3}, full, true);
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({1}, full);
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({0, 1, 2, 3}, {{{sig::netRxBytes, "mgmt0"}, 1e5}, {{sig::netSpeed, "mgmt0"}, 1e5}});
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({server}, {{{sig::netPausedPercent, "eth0"}, 45}});
        auto found = story.diagnoses();
        QCOMPARE(found.at(0).cause, "Link paused");
        QCOMPARE(found[0].evidence.at(0), "eth0 on oss1 was paused for 45.0% of the time, against 0.0% before.");

        story.work = onlyThirdNodeIsSlow;
        story.sample = planted({1}, full);
        VERIFY_FINDS(story.diagnoses(), "20-26 slow_node");
        story.sample = planted({2}, full);
        found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 link_saturated");
        QCOMPARE(found[0].host, "gpu3");
        VERIFY_CONTAINS(found[0].evidence.at(0), "97.0% of its speed, against 4.0% before");
        story.run.nodes[0].facts[fact::mountType] = "xfs";
        VERIFY_FINDS(story.diagnoses(), "20-26 slow_node");
        story.run.nodes[0].facts[fact::pathTransport] = "PCIe, Ceph RBD";
        VERIFY_FINDS(story.diagnoses(), "20-26 link_saturated");
        // A card that carries three times its speed has made that up.
        story.sample = planted({2}, {{{sig::netRxBytes, "eth0"}, 3e8}});
        VERIFY_FINDS(story.diagnoses(), "20-26 slow_node");
    }

    void anUnexplainedEpisodeTellsOfOtherTrafficAndAsksForNothingThatItHas()
    {
        Story story(1);
        story.sample = planted({0}, {{{sig::pathReadBytes, "/srv/A"}, 90e6}}, true);
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 unexplained");
        VERIFY_CONTAINS(found[0].evidence.at(0), "something else used the storage");
        VERIFY_CONTAINS(found[0].remedy, "Ask for the logs");
    }

    void pathsThatNobodyWatchesAreNotRuledOut()
    {
        Story story;
        story.sample = quiet;
        VERIFY_CONTAINS(wordsOf(story.diagnoses()), "Ruled out: a path lost");
        story.run.nodes[0].facts[fact::pathTransport] = "iSCSI";
        const std::string words = wordsOf(story.diagnoses());
        QVERIFY(words.find("Ruled out: a path lost") == std::string::npos);
        VERIFY_CONTAINS(words, "Not collected for this time: the state of paths");
    }

    void clientCpuNeedsAWorkerThatStarvedOrANodeThatFilled()
    {
        const Values busy{{{sig::cpuBusyPercent, ""}, 100}, {{sig::cpuPressurePercent, ""}, 80}};
        Story story;
        story.sample = planted({0, 1, 2, 3}, busy, true);
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({0, 1, 2, 3}, busy);
        VERIFY_FINDS(story.diagnoses(), "20-26 client_cpu");
        story.sample = nullptr;
        story.work = [](const Now& now, Interval& tick) {
            onlyThirdNodeIsSlow(now, tick);
            Story::count(tick, starvedCounter, now.inTrouble && now.node == 2 ? 0.85 : 0);
        };
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 client_cpu");
        VERIFY_CONTAINS(found[0].evidence[0], "on gpu3 ran for 10.0% of the time, and waited for a CPU for 85.0%");
    }

    void theNodeThatAJobWaitsForIsNamed()
    {
        Story story = training();
        story.work = [](const Now& now, Interval& tick) {
            onlyThirdNodeIsSlow(now, tick);
            Story::stall(tick, now.pick(0.0, 0.5));
            Story::count(tick, heldOthersCounter, now.inTrouble && now.node == 2 ? 0.5 : 0);
        };
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 slow_node");
        QCOMPARE(found[0].evidence.at(0), "gpu3 had a mean latency of 30.0 ms, against 1.00 ms on the typical node.");
        QCOMPARE(found[0].evidence.at(1), "The job waited for gpu3 in 50.0% of the time.");
    }

    void aNodeIsBlamedForFallingShortButNotForOneStrayRead()
    {
        Story story = training();
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 100, now.node == 2 ? 16ms : 10ms);
            Story::stall(tick, 0.3);
            Story::count(tick, heldOthersCounter, now.node == 2 ? 0.3 : 0);
        };
        VERIFY_FINDS(story.diagnoses(), "0-60 slow_node");

        story.troubles = {{20s, 21s}};
        story.work = [](const Now& now, Interval& tick) {
            const bool struck = now.inTrouble && now.node == 2;
            Story::add(tick, "read", 100, 1ms);
            Story::add(tick, "read", struck ? 1 : 0, 600ms);
            Story::stall(tick, now.pick(0.0, 0.5));
            Story::count(tick, heldOthersCounter, struck ? 0.5 : 0);
        };
        VERIFY_FINDS(story.diagnoses(), "20-21 unexplained");
    }

    void aNodeThatIsAlwaysSlowIsNotBlamedWhenAllSuffer()
    {
        Story story;
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 1000, now.pick(1ms, 30ms) * (now.node == 2 ? 4 : 1));
        };
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
    }

    void aDriveMustThrottleOrWarnToBeBlamed()
    {
        Story story;
        story.sample = planted({server}, {{{sig::driveTemperature, "nvme0"}, 78}});
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({server}, {{{sig::driveCriticalWarning, "nvme0"}, 1}});
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({server}, {{{sig::driveCriticalWarning, "nvme0"}, 3}});
        VERIFY_FINDS(story.diagnoses(), "20-26 hot_drive");
        // A spare.
        story.sample = planted({server}, {{{sig::driveCriticalWarning, "nvme7"}, 3}});
        VERIFY_FINDS(story.diagnoses(), "20-26 unexplained");
        story.sample = planted({server}, {{{sig::driveTemperature, "nvme0"}, 78},
                                          {{sig::driveThrottledPercent, "nvme0"}, 100},
                                          {{sig::diskQueue, "nvme0n1"}, 255}});
        const auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-26 hot_drive");
        VERIFY_CONTAINS(found[0].evidence[0], "It reached 78 °C, against 41 °C before");
    }

    void aFreezeIsPutDownToTheFaultThenThePathThenTheNode()
    {
        Story story;
        story.work = [](const Now& now, Interval& tick) {
            if (now.inTrouble && now.node == 1) {
                freeze(now, tick, 20s);
                return;
            }
            Story::add(tick, "read", 1000, 1ms);
            if (now.time == 26s && now.node == 1) {
                Story::add(tick, "read", 8, 6s);
            }
        };
        story.sample = quiet;
        // Too late, and of a port that carried nothing.
        story.changes = {{1, {40s, {sig::fabricState, "nvme1"}, "live", "connecting"}},
                         {1, {21s, {sig::netState, "eth7"}, "up", "down"}}};
        auto found = story.diagnoses();
        VERIFY_FINDS(found, "20-27 slow_node");
        VERIFY_CONTAINS(found[0].symptom, "A freeze, with a wait of at least 6.00 s");

        story.changes = {{1, {25s, {sig::fabricState, "nvme1"}, "live", "connecting"}},
                         {1, {35s, {sig::fabricState, "nvme1"}, "connecting", "live"}}};
        found = story.diagnoses();
        VERIFY_FINDS(found, "20-27 path_lost");
        QCOMPARE(found[0].evidence[0],
                 "nvme1 on gpu2 went from live to connecting at 0:25, and was live again at 0:35.");

        StoredFault fault{.by = StoredFault::By::Commands, .at = 20s, .lasts = 15s, .began = 20s, .ended = 35s};
        story.run.nodes[0].facts.merge(factsOf(fault));
        VERIFY_FINDS(story.diagnoses(), "20-27 planned_fault");
        fault.began = 24s;
        story.run.nodes[0].facts = factsOf(fault);
        VERIFY_FINDS(story.diagnoses(), "20-27 path_lost");
    }

    void aLongFsyncIsNoFreeze()
    {
        Story story(1, "checkpoint");
        story.work = [](const Now& now, Interval& tick) {
            now.inTrouble ? freeze(now, tick, 20s) : Story::add(tick, "write", 1000, 1ms);
        };
        QVERIFY(story.diagnoses().empty());
    }

    void onlyTheWorstOfManyAreListed()
    {
        Story story(1);
        story.run.streams[0].timeline.duration = 200s;
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 1000, now.time % 10s == 5s ? 20ms + (now.time / 1000) : 1ms);
        };
        const auto found = story.diagnoses();
        QCOMPARE(found.size(), 12);
        QCOMPARE(found.front().from, 85s);
        VERIFY_CONTAINS(found.back().evidence.back(), "at least 20 episodes");
    }

    void oneBadSecondIsFoundInHoursAndInASlimCopy()
    {
        Story story(2);
        story.run.streams[0].timeline.duration = 2h;
        story.troubles = {{1000s, 1001s}, {5000s, 5700s}};
        story.work = [](const Now& now, Interval& tick) {
            Story::add(tick, "read", 1000, 1ms);
            Story::add(tick, "read", now.inTrouble && now.node == 1 ? 100 : 0, 50ms);
        };
        const lab::TempDir folder;
        story.store(folder / "full");
        VERIFY_FINDS(Story::diagnosesIn(folder / "full"), "1000-1001 slow_node, 5000-5700 slow_node");

        writeSlimCopy(folder / "full", folder / "slim", {}, {}, Bytes{1});
        const auto found = Story::diagnosesIn(folder / "slim");
        QVERIFY2(found.size() == 2 && outlineOf({found.data(), 1}) == "1000-1001 unexplained", wordsOf(found).c_str());
        VERIFY_CONTAINS(found[0].evidence.back(), "figures for each node");
        VERIFY_NEAR(toSeconds(found[1].from), 5000, 256);
        VERIFY_NEAR(toSeconds(found[1].to), 5700, 256);
    }

    void gpuDirectIsJudgedOnlyAsFarAsTheCountersProve()
    {
        constexpr double all = 100.0 * mib;
        const Run plain = makeRun("A");
        Run cufile = plain;
        cufile.streams[0].settings["engine"] = "cufile";
        const auto command = [](const char* line) { return makeRun("A", 1, 1, {{"command", line}}, "command"); };
        const auto verdict = [](const Run& run, const std::map<std::string, double>& values) {
            return std::string(nameOf(gdsWith(run, values).path));
        };
        QCOMPARE(verdict(plain, {{sig::gdsReadBytes, 0}, {sig::gdsSupported, 0}}), "not used");
        QCOMPARE(verdict(plain, {{sig::gdsReadBytes, all}}), "unproven");
        QCOMPARE(verdict(cufile, {{sig::gdsReadBytes, all}}), "direct");
        QCOMPARE(verdict(cufile, {{sig::gdsReadBytes, 3 * all}}), "unproven");
        QCOMPARE(verdict(cufile, {{sig::gdsReadBytes, 0}, {sig::gdsBypass, 0}}), "fallback");
        QCOMPARE(verdict(cufile, {{sig::gdsReadBytes, 0}, {sig::gdsBypass, 1}}), "unproven");
        QCOMPARE(verdict(cufile, {{sig::gdsReadBytes, 0}}), "unproven");
        QCOMPARE(verdict(cufile, {{sig::gdsSupported, 0}}), "fallback");
        VERIFY_CONTAINS(gdsWith(cufile, {{sig::gdsSupported, 1}}).remedy, "rw_stats_enabled");
        QCOMPARE(std::string(nameOf(gdsOf({.run = cufile, .nodes = {makeTick(0, 1, 1ms)}}).path)), "unproven");

        const std::map<std::string, double> flat{
            {sig::gdsReadBytes, 0}, {sig::gdsBypass, 0}, {sig::pathReadBytes, all}};
        QCOMPARE(verdict(command("gdsio -f x -x 0"), flat), "fallback");
        QCOMPARE(verdict(command("gdsio -f x -x 2"), flat), "not used");
        QCOMPARE(verdict(command("CUFILE_ENV_PATH_JSON=own.json gdsio -f x"), flat), "unproven");
        QCOMPARE(verdict(command("./load"), {{sig::gdsReadBytes, all}, {sig::pathReadBytes, all}}), "direct");
        QCOMPARE(verdict(command("./load"), {{sig::gdsReadBytes, all}}), "unproven");
    }
};

QTEST_GUILESS_MAIN(DiagnosesTest)
#include "diagnoses_test.moc"
