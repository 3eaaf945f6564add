#include "core/analysis/diagnosis/causes.h"
#include "core/analysis/links.h"
#include "core/analysis/result.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/job_facts.h"
#include "core/record/remote_mount.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/system.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

// What lay between the nodes and the storage.
namespace fg::cause {
namespace {

/// In percent, of a link's speed and of the time.
constexpr double fullLink = 88;
constexpr double pausedLink = 10;
constexpr double manyPausesPerSecond = 1000;
constexpr double manyRetransmitsPerSecond = 10;
constexpr double lossyPercent = 1;
/// I/O stops when a path does, and the kernel gives the path up only after its timeout.
constexpr Duration longestTimeout = 35s;

struct LinkKind {
    const char* received;
    const char* sent;
    const char* speed;
    const char* state;
};

constexpr std::array linkKinds{LinkKind{sig::netRxBytes, sig::netTxBytes, sig::netSpeed, sig::netState},
                               LinkKind{sig::rdmaRxBytes, sig::rdmaTxBytes, sig::rdmaSpeed, sig::rdmaState}};

bool usesNetwork(const Circumstances& at)
{
    const RunNode& node = at.run.nodes.front();
    const bool remote = isRemoteMount(node.fact(fact::mountType)) || hasNetworkDevice(node) ||
                        (!avoidsNetwork(node) && !at.readings(sig::fabricPaths).empty());
    return isOneJob(at.run) || (remote && !isStaged(at.run));
}

double ratePerNode(const Circumstances& at, const Interval& pool)
{
    return bytesPerSecondIn(pool) / static_cast<double>(at.run.nodes.size());
}

double trafficOn(const NodeGists& node, const LinkKind& kind, std::string_view link)
{
    double sum = 0;
    for (const char* name : {kind.received, kind.sent}) {
        const Gist* gist = node.find(name, link);
        sum += gist != nullptr ? gist->mean : 0;
    }
    return sum;
}

/// A port that carried nothing is not missed.
bool wasInUse(const Circumstances& at, const NodeEvidence& node, const Signal& signal)
{
    const auto* kind = std::ranges::find_if(linkKinds, [&](const LinkKind& each) { return signal.name == each.state; });
    if (kind == linkKinds.end()) {
        return signal.name == sig::fabricState || signal.name == sig::fabricAna;
    }
    return trafficOn(node.calm, *kind, signal.subject) > 0.05 * ratePerNode(at, at.calm);
}

std::optional<Clue> lossIn(const Circumstances& at, const NodeEvidence& node, const StateChange& change)
{
    const Duration slack = at.beat + at.run.lead().timeline.interval;
    const RunTime latest = std::min(at.to(), at.from() + (at.episode.throughout ? 0s : longestTimeout)) + slack;
    const RunTime earliest = at.episode.throughout ? -at.run.lead().timeline.warmup : at.from() - slack;
    if (!isWorkingState(change.from) || isWorkingState(change.to) || change.at < earliest || change.at > latest ||
        !wasInUse(at, node, change.signal)) {
        return std::nullopt;
    }
    const std::vector<StateChange>& changes = node.during.changes;
    const auto back = std::ranges::find_if(changes, [&](const StateChange& later) {
        return later.at > change.at && later.signal == change.signal && isWorkingState(later.to);
    });
    const bool returned = back != changes.end();
    if (returned && at.episode.throughout && 2 * back->at < at.to()) {
        return std::nullopt;
    }
    const std::string& host = node.during.node.host;
    return Clue{host, true, change.signal.name,
                fmt::format("{} on {} went from {} to {} at {}{}.", change.signal.subject, host, change.from,
                            change.to.empty() ? "gone" : change.to, formatClock(change.at),
                            returned ? fmt::format(", and was {} again at {}", back->to, formatClock(back->at)) : ""),
                -toSeconds(change.at)};
}

void addFewerPaths(const Circumstances& at, std::vector<Clue>& clues)
{
    constexpr double last = -1e12;
    for (const SignalReading& live : at.readings(sig::fabricLivePaths)) {
        const std::optional<SignalReading> all = live.beside(sig::fabricPaths);
        const double usual = at.episode.throughout && all ? all->during->most : live.calm.value_or(0);
        if (live.during->mean <= usual - 0.75) {
            clues.push_back(
                {live.host(), true, sig::fabricLivePaths,
                 fmt::format("{} had {:.1f} live paths on average, of {:.0f}.", live.where(), live.during->mean, usual),
                 last});
        }
    }
    for (const SignalReading& again : at.readings(sig::fabricReconnects)) {
        if (!at.episode.throughout && again.during->most > 0 && again.calm == 0) {
            clues.push_back(
                {again.host(), true, sig::fabricReconnects, fmt::format("{} reconnected.", again.where()), last});
        }
    }
}

struct LinkSurvey {
    std::vector<Clue> full;
    /// In percent of its speed in any one beat, and which it is.
    double busiest = -1;
    std::string where;
};

void addFullLinks(const Circumstances& at, const char* direction, const LinkKind& kind, LinkSurvey& survey)
{
    std::map<std::string, double> carried;
    std::vector<Clue> full;
    for (const SignalReading& bytes : at.readings(direction)) {
        const std::optional<SignalReading> speed = bytes.beside(kind.speed);
        if (!speed || !isCredibleSpeed(speed->during->most, bytes.during->mean)) {
            continue;
        }
        const double used = std::min(100 * bytes.during->mean / speed->during->mean, 100.0);
        const double calmSpeed = speed->calm.value_or(speed->during->mean);
        const auto usedInCalm =
            bytes.calm && calmSpeed > 0 ? std::optional(100 * *bytes.calm / calmSpeed) : std::nullopt;
        if (const double peak = 100 * bytes.during->most / speed->during->mean; peak > survey.busiest) {
            survey.busiest = peak;
            survey.where = bytes.where();
        }
        const bool slowed = speed->during->mean < 0.75 * calmSpeed;
        if (used < fullLink || (usedInCalm >= 0.85 * fullLink && !slowed)) {
            continue;
        }
        carried[bytes.host()] += bytes.during->mean;
        std::string sentence =
            fmt::format("{} {} {}, which is {} of its speed{}.", bytes.where(),
                        direction == kind.sent ? "sent" : "received", format(bytes.during->mean, Unit::BytesPerSecond),
                        format(used, Unit::Percent), at.against(usedInCalm, Unit::Percent));
        if (slowed) {
            sentence += fmt::format(" Its speed was {}{}.", format(speed->during->mean, Unit::BytesPerSecond),
                                    at.against(calmSpeed, Unit::BytesPerSecond));
        }
        full.push_back({bytes.host(), bytes.onServer(), direction, std::move(sentence), used});
    }
    // Links too small to have carried the run are some other network's.
    std::ranges::copy_if(full, std::back_inserter(survey.full), [&](const Clue& clue) {
        const auto node = std::ranges::find(at.run.nodes, clue.host, &RunNode::host) - at.run.nodes.begin();
        const bool known = static_cast<std::size_t>(node) < at.nodes.size();
        return carried[clue.host] >=
               (clue.isShared ? 0.1 : 0.5) * (known ? bytesPerSecondIn(at.nodes[node]) : ratePerNode(at, at.during));
    });
}

std::vector<Clue> pausedLinks(const Circumstances& at)
{
    std::vector<Clue> clues;
    for (const SignalReading& time : at.readings(sig::netPausedPercent)) {
        if (at.reached(time, std::max(pausedLink, 2 * time.calm.value_or(0)))) {
            clues.push_back(
                {time.host(), time.onServer(), sig::netPausedPercent,
                 fmt::format("{} was paused for {} of the time{}.", time.where(),
                             format(time.during->mean, Unit::Percent), at.against(time.calm, Unit::Percent)),
                 time.during->mean});
        }
    }
    // Frames say nothing of how long they held the link, so only their rise counts.
    for (const SignalReading& frames : at.readings(sig::netPauses)) {
        if (frames.calm && !frames.beside(sig::netPausedPercent) &&
            at.reached(frames, std::max(manyPausesPerSecond, 10 * *frames.calm))) {
            clues.push_back(
                {frames.host(), frames.onServer(), sig::netPauses,
                 fmt::format("{} had pause frames at {}{}.", frames.where(),
                             format(frames.during->mean, Unit::PerSecond), at.against(frames.calm, Unit::PerSecond))});
        }
    }
    return clues;
}

/// A server that stands still causes these too, so they are told but not blamed.
std::optional<std::string> lostPackets(const Circumstances& at)
{
    for (const char* name : {sig::tcpRetransmits, sig::rdmaRetransmits}) {
        for (const SignalReading& again : at.readings(name)) {
            const std::optional<SignalReading> sent = again.beside(sig::tcpSegments);
            const double many = std::max({manyRetransmitsPerSecond, 5 * again.calm.value_or(0),
                                          sent ? lossyPercent / 100 * sent->during->mean : 0});
            if (again.during->mean >= many) {
                return fmt::format("{} had retransmits at {}{}, which a congested switch can cause.", again.where(),
                                   format(again.during->mean, Unit::PerSecond),
                                   at.against(again.calm, Unit::PerSecond));
            }
        }
    }
    return std::nullopt;
}

} // namespace

Lead pathLost(const Circumstances& at)
{
    std::vector<Clue> clues;
    bool wasWatched = !at.readings(sig::fabricPaths).empty();
    for (const NodeEvidence& node : at.watched) {
        for (const StateChange& change : node.during.changes) {
            if (std::optional<Clue> loss = at.concerns(node) ? lossIn(at, node, change) : std::nullopt) {
                clues.push_back(std::move(*loss));
            }
        }
    }
    addFewerPaths(at, clues);
    if (!clues.empty()) {
        return fromClues(at, std::move(clues), "Path lost",
                         "Look in the logs of the node, the switch and the target for why. The time that I/O waits "
                         "for a lost path is set by the keep-alive and I/O timeouts.");
    }
    if (hasUnwatchedPaths(at.run.nodes.front()) && !isStaged(at.run)) {
        return unseen("the state of paths");
    }
    if (!usesNetwork(at) && !wasWatched) {
        return {};
    }
    wasWatched = wasWatched || !at.readings(sig::netRxBytes).empty();
    return wasWatched ? ruledOut("a path lost at the watched nodes, as none that was in use went down when this began.")
                      : unseen("the state of paths");
}

Lead linkSaturated(const Circumstances& at)
{
    if (!usesNetwork(at)) {
        return {};
    }
    LinkSurvey survey;
    for (const LinkKind& kind : linkKinds) {
        addFullLinks(at, kind.received, kind, survey);
        addFullLinks(at, kind.sent, kind, survey);
    }
    Lead full = survey.full.empty() ? Lead{}
                                    : fromClues(at, std::move(survey.full), "Link saturated",
                                                "The link is the limit here, so the storage may have more to give. Use "
                                                "more or faster links, or move other traffic off it.");
    if (full.weight == Lead::Weight::Likely) {
        return full;
    }
    if (std::vector<Clue> paused = pausedLinks(at); !paused.empty()) {
        return fromClues(
            at, std::move(paused), "Link paused",
            "Find what asks for the pauses, in the switches' counters, and check the settings of PFC and ECN.");
    }
    if (std::optional<std::string> lost = lostPackets(at)) {
        return doubtful(std::move(*lost));
    }
    if (full.weight == Lead::Weight::Doubtful) {
        return full;
    }
    if (survey.busiest < 0) {
        return unseen("the load of links with a known speed");
    }
    const std::string busiest =
        fmt::format("{}, peaked at {} of its speed", survey.where, format(survey.busiest, Unit::Percent));
    if (survey.busiest >= 60) {
        return doubtful(fmt::format("The busiest link, {}.", busiest));
    }
    return ruledOut(fmt::format("a saturated link at the watched nodes, as the busiest, {}. Links between switches are "
                                "not seen.",
                                busiest));
}

} // namespace fg::cause
