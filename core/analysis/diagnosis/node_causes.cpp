#include "core/analysis/diagnosis/causes.h"
#include "core/analysis/emphasis.h"
#include "core/analysis/metric.h"
#include "core/analysis/result.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/freeze.h"
#include "core/record/gpu_time.h"
#include "core/record/job_facts.h"
#include "core/record/signals/system.h"
#include "core/record/starvation.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

// What lay with the nodes that ran the workload.
namespace fg::cause {
namespace {

constexpr double timesTypical = 3;
/// Enough where the typical node keeps its GPUs fed, and this one does not.
constexpr double timesTypicalIfShort = 1.3;
constexpr double timesUsual = 2;
constexpr double strayOperations = 3;
constexpr double fewestOperations = 5;
constexpr std::size_t mostTold = 3;
/// In percent of the time.
constexpr double workerWantsCpu = 85;
constexpr double pollerWaitsForCpu = 50;
constexpr double nodeBusy = 95;
constexpr double nodePressure = 50;
constexpr double nodeStolen = 25;

double percentOfTime(const Interval& interval, std::string_view counter, std::size_t nodes = 1)
{
    const double time = static_cast<double>(interval.length.count()) * static_cast<double>(nodes);
    return time > 0 ? std::min(100 * static_cast<double>(counterIn(interval, counter).value_or(0)) / time, 100.0) : 0;
}

/// How the nodes are told apart, in nanoseconds.
struct Yardstick {
    explicit Yardstick(const Circumstances& at)
        : tail(*Metric::named(emphasisOf(at.run).latency + ".p99")),
          byTail(at.episode.hasTail && !at.episode.stalls),
          freezes(at.episode.frozen > 0ns),
          interval(at.run.lead().timeline.interval)
    {
    }

    [[nodiscard]] std::optional<double> of(const Interval& work) const
    {
        if (freezes) {
            const Duration wait =
                std::max(frozenFor(work, interval).value_or(0ns), std::min(work.flow.longestGap, work.flow.oldest));
            return std::max(static_cast<double>(wait.count()), tail.of(work).value_or(0));
        }
        const TimeSpent data = timeOnData(work);
        const TimeSpent metadata = timeOnMetadata(work);
        if (data.count + metadata.count < fewestOperations) {
            return std::nullopt;
        }
        return byTail ? tail.of(work) : (data.nanoseconds + metadata.nanoseconds) / (data.count + metadata.count);
    }

    [[nodiscard]] std::string name() const
    {
        if (freezes) {
            return "a wait";
        }
        return byTail ? "a " + tail.phrase() : "a mean latency";
    }

    Metric tail;
    bool byTail;
    bool freezes;
    Duration interval;
};

/// Of two in the middle the better, so that a slow half stands out too.
std::optional<double> typicalOf(const Circumstances& at, const Yardstick& yardstick)
{
    std::vector<double> values;
    for (const Interval& node : at.nodes) {
        if (const std::optional<double> value = yardstick.of(node)) {
            values.push_back(*value);
        }
    }
    std::ranges::sort(values);
    return values.size() < 2 ? std::nullopt : std::optional(values[(values.size() - 1) / 2]);
}

/// A node can be slower than the rest and still not be the one that the GPUs wait for.
bool bearsTheStall(const Circumstances& at, const Interval& node)
{
    if (!at.episode.stalls) {
        return true;
    }
    if (node.counters.contains(heldOthersCounter)) {
        return 2 * counterIn(node, heldOthersCounter).value_or(0) >= counterIn(node, stallCounterIn(node));
    }
    return valueOf("gpu.stall", node) >= 1.3 * valueOf("gpu.stall", at.during).value_or(0);
}

/// In one job all stall alike, and only a part of that is the node's own.
double ownStallOf(const Interval& node)
{
    return percentOfTime(node, node.counters.contains(heldOthersCounter) ? heldOthersCounter : stallCounterIn(node));
}

double typicalOwnStall(const Circumstances& at)
{
    std::vector<double> stalls(at.nodes.size());
    std::ranges::transform(at.nodes, stalls.begin(), ownStallOf);
    std::ranges::sort(stalls);
    return stalls.at((stalls.size() - 1) / 2);
}

/// The storage's own tail strikes some node, so a few stray operations say nothing of that node.
double meanWithoutStrays(const Interval& node)
{
    const TimeSpent data = timeOnData(node);
    const TimeSpent metadata = timeOnMetadata(node);
    const double strays = strayOperations * std::max(data.longest, metadata.longest);
    return (data.nanoseconds + metadata.nanoseconds - strays) /
           std::max(data.count + metadata.count - strayOperations, 1.0);
}

std::optional<Clue> starvedWorker(const Circumstances& at, const Interval& work, std::size_t nodes, std::string host)
{
    const std::string poll = at.run.lead().setting("poll");
    const bool polls = !poll.empty() && poll != "none";
    const auto wanted = [&](const Interval& interval, std::size_t among) {
        return percentOfTime(interval, starvedCounter, among) +
               (polls ? 0 : percentOfTime(interval, busiestWorkerCounter, among));
    };
    const double level = polls ? pollerWaitsForCpu : workerWantsCpu;
    const double waited = percentOfTime(work, starvedCounter, nodes);
    const double waitedInCalm = percentOfTime(at.calm, starvedCounter, at.run.nodes.size());
    // One that is always busy can still lose its CPU.
    const bool rose = wanted(at.calm, at.run.nodes.size()) < 0.85 * level || waited >= waitedInCalm + 30;
    if (wanted(work, nodes) < level || !rose) {
        return std::nullopt;
    }
    const auto inCalm = at.calm.length > 0ns ? std::optional(waitedInCalm) : std::nullopt;
    std::string sentence = fmt::format("A worker on {} ran for {} of the time", host.empty() ? "the mean node" : host,
                                       format(percentOfTime(work, busiestWorkerCounter, nodes), Unit::Percent));
    sentence += waited < 1
                    ? at.against(inCalm ? std::optional(wanted(at.calm, at.run.nodes.size())) : inCalm, Unit::Percent)
                    : fmt::format(", and waited for a CPU for {}{}", format(waited, Unit::Percent),
                                  at.against(inCalm, Unit::Percent));
    const bool pooled = host.empty();
    return Clue{std::move(host), pooled, sig::cpuPressurePercent, sentence + ".", 100 + wanted(work, nodes)};
}

/// The kernel's own threads may be the ones that starve. A busy node proves nothing unless it was not busy before.
void addBusyNodes(const Circumstances& at, std::vector<Clue>& clues)
{
    for (const SignalReading& busy : at.readings(sig::cpuBusyPercent)) {
        const std::optional<SignalReading> pressure = busy.beside(sig::cpuPressurePercent);
        if (!busy.onServer() && busy.calm && at.reached(busy, nodeBusy) && pressure &&
            at.reached(*pressure, nodePressure)) {
            clues.push_back(
                {busy.host(), false, sig::cpuBusyPercent,
                 fmt::format("The CPUs of {} were {} busy{}, and tasks waited for one in {} of the time.", busy.host(),
                             format(busy.during->mean, Unit::Percent), at.against(busy.calm, Unit::Percent),
                             format(pressure->during->mean, Unit::Percent)),
                 pressure->during->mean});
        }
    }
    for (const SignalReading& steal : at.readings(sig::cpuStealPercent)) {
        if (!steal.onServer() && steal.calm && at.reached(steal, std::max(nodeStolen, 2 * *steal.calm))) {
            clues.push_back({steal.host(), false, sig::cpuStealPercent,
                             fmt::format("The hypervisor took {} of the CPU time of {}{}.",
                                         format(steal.during->mean, Unit::Percent), steal.host(),
                                         at.against(steal.calm, Unit::Percent)),
                             steal.during->mean});
        }
    }
}

} // namespace

std::vector<std::size_t> slowNodesIn(const Circumstances& at)
{
    const Yardstick yardstick(at);
    const std::optional<double> typical = typicalOf(at, yardstick);
    if (!typical) {
        return {};
    }
    const bool othersSuffer = yardstick.freezes
                                  ? timesTypical * *typical > static_cast<double>(at.episode.frozen.count())
                                  : *typical > timesUsual * yardstick.of(at.calm).value_or(*typical);
    std::vector<std::size_t> slow;
    const double typicalStall = typicalOwnStall(at);
    for (std::size_t node = 0; node < at.nodes.size() && !othersSuffer; ++node) {
        const Interval& own = at.nodes[node];
        const bool aloneIsShort = at.episode.stalls && ownStallOf(own) > 4 * typicalStall;
        const double limit = (aloneIsShort ? timesTypicalIfShort : timesTypical) * *typical;
        const bool isBroad = yardstick.freezes || yardstick.byTail || meanWithoutStrays(own) > limit;
        if (yardstick.of(own) > limit && isBroad && bearsTheStall(at, own)) {
            slow.push_back(node);
        }
    }
    std::ranges::stable_sort(slow, std::greater{}, [&](std::size_t node) { return yardstick.of(at.nodes[node]); });
    return slow;
}

Lead fromClues(const Circumstances& at, std::vector<Clue> clues, std::string title, std::string remedy)
{
    std::set<std::string> slow;
    for (const std::size_t node : slowNodesIn(at)) {
        slow.insert(at.run.nodes[node].host);
    }
    std::ranges::stable_sort(clues, std::greater{}, [&](const Clue& clue) {
        return std::tuple(slow.contains(clue.host), clue.isShared, clue.strength);
    });
    std::set<std::string> others;
    for (const Clue& clue : clues) {
        if (!clue.isShared && !slow.contains(clue.host)) {
            others.insert(clue.host);
        }
    }
    const Clue& first = clues.front();
    const std::size_t nodes = at.run.nodes.size();
    const bool onSlowOnes = slow.contains(first.host) && 2 * others.size() <= nodes - slow.size();
    if (!first.isShared && !(slow.empty() ? 2 * others.size() >= nodes : onSlowOnes)) {
        return doubtful(first.sentence + " But the nodes that had this are not the ones that were slow.");
    }
    Lead lead{Lead::Weight::Likely, {}, std::move(title), std::move(remedy), first.host, first.signal};
    for (std::size_t place = 0; place < std::min(clues.size(), mostTold); ++place) {
        lead.evidence.push_back(clues[place].sentence);
    }
    if (clues.size() > mostTold) {
        lead.evidence.push_back(fmt::format("The like was seen in {}.", plural(clues.size() - mostTold, "more place")));
    }
    return lead;
}

Lead clientCpu(const Circumstances& at)
{
    std::vector<Clue> clues;
    double mostWanted = 0;
    const auto look = [&](const Interval& work, std::size_t nodes, const std::string& host) {
        mostWanted = std::max(mostWanted, percentOfTime(work, busiestWorkerCounter, nodes) +
                                              percentOfTime(work, starvedCounter, nodes));
        if (std::optional<Clue> clue = starvedWorker(at, work, nodes, host)) {
            clues.push_back(std::move(*clue));
        }
    };
    for (std::size_t node = 0; node < at.nodes.size(); ++node) {
        look(at.nodes[node], 1, at.run.nodes[node].host);
    }
    if (at.nodes.empty()) {
        look(at.during, at.run.nodes.size(), "");
    }
    addBusyNodes(at, clues);
    if (!clues.empty()) {
        return fromClues(at, std::move(clues), "Client CPU",
                         "This may measure the client, and not the storage. Stop other work on the nodes, or spread "
                         "the load over more workers or nodes.");
    }
    if (!at.during.counters.contains(busiestWorkerCounter)) {
        return unseen("the workers' CPU time");
    }
    const std::string most = format(std::min(mostWanted, 100.0), Unit::Percent);
    if (mostWanted >= pollerWaitsForCpu) {
        return doubtful(fmt::format("The busiest worker used or waited for a CPU in {} of the time.", most));
    }
    return ruledOut(fmt::format("the workers' CPU, as the busiest used or waited for one in {} of the time.", most));
}

Lead slowNode(const Circumstances& at)
{
    if (at.run.nodes.size() < 2) {
        return {};
    }
    const Yardstick yardstick(at);
    const std::optional<double> typical = typicalOf(at, yardstick);
    if (!typical) {
        return unseen("figures for each node");
    }
    const std::vector<std::size_t> slow = slowNodesIn(at);
    const std::string typicalText = format(*typical, Unit::Nanoseconds);
    if (slow.empty()) {
        double worst = 0;
        for (const Interval& node : at.nodes) {
            worst = std::max(worst, yardstick.of(node).value_or(0));
        }
        const std::string figures = fmt::format("slowest node had {} of {}, and the typical one {}.", yardstick.name(),
                                                format(worst, Unit::Nanoseconds), typicalText);
        return worst > timesTypicalIfShort * *typical ? doubtful("The " + figures)
                                                      : ruledOut("one slow node, as the " + figures);
    }
    Lead lead{.weight = Lead::Weight::Likely,
              .title = slow.size() == 1 ? "One slow node" : plural(slow.size(), "slow node"),
              .remedy = "Check its link, its mount and the server that it talks to, and whether it is slow with the "
                        "other candidates too.",
              .host = at.run.nodes[slow.front()].host};
    for (const std::size_t node : std::span(slow).first(std::min(slow.size(), mostTold))) {
        lead.evidence.push_back(fmt::format("{} had {} of {}, against {} on the typical node.", at.run.nodes[node].host,
                                            yardstick.name(), format(*yardstick.of(at.nodes[node]), Unit::Nanoseconds),
                                            typicalText));
    }
    if (const double held = percentOfTime(at.nodes[slow.front()], heldOthersCounter); held > 0) {
        lead.evidence.push_back(
            fmt::format("The job waited for {} in {} of the time.", lead.host, format(held, Unit::Percent)));
    }
    return lead;
}

} // namespace fg::cause
