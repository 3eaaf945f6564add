#include "core/analysis/job/traffic.h"

#include "core/analysis/links.h"
#include "core/measure/text.h"
#include "core/record/hardware_facts.h"
#include "core/record/path_facts.h"
#include "core/record/remote_mount.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/path.h"
#include "core/record/signals/path_requests.h"
#include "core/record/signals/system.h"
#include "core/record/watch_facts.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

constexpr std::int64_t beatsAtOnce = 4096;
/// More is no count that a node could have.
constexpr double mostGpus = 1024;
/// In bytes per second. A node that does nothing talks less than this, the agent's own link included.
constexpr double chatter = 256 * kib;

/// Means over the beats of each step.
class StepMeans {
public:
    void add(std::size_t step, double value)
    {
        if (!std::isnan(value)) {
            sums_.resize(std::max(sums_.size(), step + 1));
            sums_[step].first += std::max(value, 0.0);
            ++sums_[step].second;
        }
    }
    [[nodiscard]] bool empty() const { return sums_.empty(); }
    [[nodiscard]] StepValues values(std::size_t steps) const
    {
        StepValues means(steps, NAN);
        for (std::size_t step = 0; step < std::min(steps, sums_.size()); ++step) {
            means[step] = sums_[step].second > 0 ? sums_[step].first / sums_[step].second : NAN;
        }
        return means;
    }

private:
    std::vector<std::pair<double, int>> sums_;
};

struct DirectedMeans {
    StepMeans bytes;
    StepMeans requests;
    StepMeans waiting;

    [[nodiscard]] DirectedTraffic values(std::size_t steps) const
    {
        return {bytes.values(steps), requests.values(steps), waiting.values(steps)};
    }
};

/// Over the subjects that are wanted. A gap if none has a value.
template <class Wanted>
double sumAt(const NodeTracks& tracks, std::string_view name, std::size_t beat, Wanted wanted)
{
    double sum = NAN;
    for (const Track& track : tracks.named(name)) {
        if (!std::isnan(track.values[beat]) && wanted(track.signal.subject)) {
            sum = (std::isnan(sum) ? 0 : sum) + track.values[beat];
        }
    }
    return sum;
}

double sumAt(const NodeTracks& tracks, std::string_view name, std::size_t beat)
{
    return sumAt(tracks, name, beat, [](const std::string& /*subject*/) { return true; });
}

/// Takes a node's beats, and keeps what each source makes of them.
class TrafficIntake {
public:
    explicit TrafficIntake(const RunNode& node) : node_(node)
    {
        const std::string list = node.fact(fact::pathDevices);
        for (const std::string_view drive : split(list, ',')) {
            drives_.emplace_back(trim(drive));
        }
    }

    void add(const NodeTracks& tracks, Duration step)
    {
        const std::size_t beats = tracks.tracks.empty() ? 0 : tracks.tracks.front().values.size();
        if (const std::span<const Track> path = tracks.named(sig::pathReadBytes); !path.empty()) {
            pathSubject_ = path.front().signal.subject;
        }
        for (std::size_t beat = 0; beat < beats; ++beat) {
            addBeat(tracks, beat, (tracks.start + (tracks.step * static_cast<std::int64_t>(beat))) / step);
        }
        addLinks(tracks, sig::netRxBytes, sig::netTxBytes, sig::netSpeed);
        addLinks(tracks, sig::rdmaRxBytes, sig::rdmaTxBytes, sig::rdmaSpeed);
    }

    [[nodiscard]] NodeTraffic finish(const std::string& machine, std::size_t steps) const
    {
        NodeTraffic traffic{.host = node_.host, .source = source(steps), .cached = cached_.values(steps)};
        const auto& [read, write] = bySource_.at(static_cast<std::size_t>(traffic.source));
        traffic.read = read.values(steps);
        traffic.write = write.values(steps);
        if (traffic.source <= TrafficSource::Drives && !machine.empty()) {
            traffic.counters =
                machine + ' ' + (traffic.source == TrafficSource::Path ? pathSubject_ : join(drives_, ","));
        }
        if (isRemoteMount(node_.fact(fact::mountType)) || hasNetworkDevice(node_)) {
            traffic.link = linkThatCarried(traffic.source == TrafficSource::Path ? pathMoved_ : networkMoved_);
        }
        return traffic;
    }

private:
    /// Sums of the beats' rates, in and out.
    struct Moved {
        double in = 0;
        double out = 0;
        double speed = 0;
    };
    using Directions = std::pair<DirectedMeans, DirectedMeans>;

    Directions& of(TrafficSource source) { return bySource_.at(static_cast<std::size_t>(source)); }

    void addBeat(const NodeTracks& tracks, std::size_t beat, std::size_t step)
    {
        const auto at = [&](std::string_view name) { return sumAt(tracks, name, beat); };
        const auto addPath = [&](DirectedMeans& means, double bytes, double requests, double latency) {
            means.bytes.add(step, bytes);
            means.requests.add(step, requests);
            means.waiting.add(step, requests == 0 ? 0 : requests * latency);
            return std::fmax(bytes, 0);
        };
        auto& [read, write] = of(TrafficSource::Path);
        pathMoved_.in += addPath(read, at(sig::pathReadBytes), at(sig::pathReads), at(sig::pathReadLatency));
        pathMoved_.out += addPath(write, at(sig::pathWriteBytes), at(sig::pathWrites), at(sig::pathWriteLatency));

        const auto isDrive = [&](const std::string& subject) { return std::ranges::count(drives_, subject) > 0; };
        of(TrafficSource::Drives).first.bytes.add(step, sumAt(tracks, sig::diskReadBytes, beat, isDrive));
        of(TrafficSource::Drives).second.bytes.add(step, sumAt(tracks, sig::diskWriteBytes, beat, isDrive));

        // A collective sends as much as it receives, so the difference leaves it out.
        const double ethernet = at(sig::netRxBytes) - at(sig::netTxBytes);
        const double rdma = at(sig::rdmaRxBytes) - at(sig::rdmaTxBytes);
        if (!std::isnan(ethernet) || !std::isnan(rdma)) {
            // A port's counters may include what its interface counts, so the two are not added.
            const double net = std::isnan(ethernet) || std::abs(rdma) > std::abs(ethernet) ? rdma : ethernet;
            of(TrafficSource::Network).first.bytes.add(step, std::max(net, 0.0));
            of(TrafficSource::Network).second.bytes.add(step, std::max(-net, 0.0));
            (net > 0 ? networkMoved_.in : networkMoved_.out) += std::abs(net);
        }
        cached_.add(step, at(sig::pageCacheBytes));
    }

    void addLinks(const NodeTracks& tracks, const char* in, const char* out, const char* speed)
    {
        for (const Track& track : tracks.named(speed)) {
            Moved& link = links_[track.signal];
            link.speed = std::max(link.speed, weightedQuantile(track.values, track.values, 0.5));
            for (const auto& [name, sum] : {std::pair{in, &link.in}, {out, &link.out}}) {
                const Track* moved = tracks.find(name, track.signal.subject);
                *sum += moved != nullptr ? sumOf(moved->values) : 0;
            }
        }
    }

    [[nodiscard]] TrafficSource source(std::size_t steps) const
    {
        for (const TrafficSource source : {TrafficSource::Path, TrafficSource::Drives}) {
            if (!bySource_.at(static_cast<std::size_t>(source)).first.bytes.empty()) {
                return source;
            }
        }
        const auto& [read, write] = bySource_.at(static_cast<std::size_t>(TrafficSource::Network));
        const double moved = sumOf(read.bytes.values(steps)) + sumOf(write.bytes.values(steps));
        return isRemoteMount(node_.fact(fact::mountType)) && moved > chatter * static_cast<double>(steps)
                   ? TrafficSource::Network
                   : TrafficSource::None;
    }

    [[nodiscard]] std::optional<double> linkThatCarried(const Moved& job) const
    {
        const double most = std::max(job.in, job.out);
        for (const auto& [signal, link] : links_) {
            const double carried = job.in > job.out ? link.in : link.out;
            if (link.speed > 0 && most > chatter && carried >= 0.9 * most && carried <= 1.25 * most) {
                return link.speed;
            }
        }
        return std::nullopt;
    }

    const RunNode& node_;
    std::vector<std::string> drives_;
    std::string pathSubject_;
    /// In the order of TrafficSource. The last stays empty.
    std::array<Directions, 4> bySource_;
    StepMeans cached_;
    Moved pathMoved_;
    Moved networkMoved_;
    std::map<Signal, Moved> links_;
};

} // namespace

std::string_view nameOf(TrafficSource source)
{
    constexpr auto names = std::to_array<std::string_view>({"path", "drives", "network", "none"});
    return names.at(static_cast<std::size_t>(source));
}

NodeTraffic trafficOf(const RunNode& node, const NodeProfile& profile, const JobTraffic& grid, Duration every,
                      const BeatReader& read)
{
    TrafficIntake intake(node);
    const RunTime end = grid.step * static_cast<std::int64_t>(grid.steps);
    for (RunTime from{}; from < end; from += beatsAtOnce * every) {
        intake.add(read(from, std::min(from + (beatsAtOnce * every), end)), grid.step);
    }
    const RunNode described{.facts = profile.facts};
    NodeTraffic traffic = intake.finish(described.fact(fact::machineId), grid.steps);
    if (const std::optional<double> gpus = described.number(fact::gpus); gpus >= 1 && gpus <= mostGpus) {
        traffic.gpus = gpus;
    }
    const std::optional<double> total = node.number(fact::totalBytes);
    const std::optional<double> free = node.number(fact::freeBytes);
    if (total && free && *total > *free) {
        traffic.used = *total - *free;
    }
    traffic.fileSystem = node.fact(fact::pathIdentity);
    return traffic;
}

double sumOf(std::span<const double> values)
{
    double sum = 0;
    for (const double value : values) {
        sum += std::isnan(value) ? 0 : value;
    }
    return sum;
}

double weightedQuantile(std::span<const double> values, std::span<const double> weights, double share)
{
    std::vector<std::pair<double, double>> known;
    double all = 0;
    for (std::size_t place = 0; place < values.size(); ++place) {
        if (std::isfinite(values[place]) && weights[place] > 0) {
            known.emplace_back(values[place], weights[place]);
            all += weights[place];
        }
    }
    std::ranges::sort(known);
    double below = 0;
    for (const auto& [value, weight] : known) {
        below += weight;
        if (below >= share * all) {
            return value;
        }
    }
    return known.empty() ? 0 : known.back().first;
}

} // namespace fg
