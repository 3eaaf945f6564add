#include "core/conduct/job_vigil.h"

#include "core/conduct/reporting.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/record/signals/path.h"
#include "core/record/utc.h"
#include "core/record/watched_job.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// For the run to begin in the store, and for the order to reach every node.
constexpr Duration headStart = 500ms;
/// Nodes are told this often to watch for twice as long, so that one which has lost its workbench stops.
constexpr Duration renewal = 5min;

} // namespace

JobVigil::JobVigil(Cluster& cluster, std::size_t candidate, const NodeSet& own, StoreWriter& store,
                   const Conduct& conduct)
    : cluster_(cluster),
      own_(own),
      store_(store),
      conduct_(conduct),
      watcher_(cluster, candidate, own),
      rates_(own.size())
{
}

void JobVigil::getReady(Run& run)
{
    watcher_.getReady();
    watcher_.measureClocks();
    clocks_ = measureClocks(cluster_, own_);
    NodeProblems problems;
    for (std::size_t place = 0; place < own_.size(); ++place) {
        run.nodes[place].facts[fact::clockUncertainty] = std::to_string(clocks_[place].roundTrip.count() / 2);
        if (const std::string* loss = cluster_.lossOf(own_[place])) {
            problems.add(run.nodes[place].host, *loss);
        }
    }
    if (!problems.empty()) {
        throw Error(problems.text());
    }
    const Duration notice =
        headStart + (2 * std::ranges::max(clocks_, {}, &ClockOffset::roundTrip).roundTrip) + (200us * std::ssize(own_));
    const Duration wallClock = std::chrono::system_clock::now().time_since_epoch();
    const auto start = std::chrono::ceil<std::chrono::seconds>(wallClock + notice);
    zero_ = monotonicNow() + start - wallClock;
    run.startedAt = utcText(start.count());
}

std::string JobVigil::keep(const Run& run, std::optional<Duration> length)
{
    const Duration every = cluster_.plan().probing.every;
    RunTime end = length.value_or(longestWatch);
    const auto until = [&](RunTime now) { return std::min(end, ((now / renewal) + 2) * renewal); };
    for (const std::size_t node : own_) {
        cluster_.send(node, wire::Hold{run.uuid});
    }
    watcher_.begin(store_, run, 0ns, every);
    watcher_.setOrigin(0ns);
    watcher_.start(clocks_, zero_, until(0ns));

    std::string failure;
    SleepWatch sleep;
    for (Pace pace; monotonicNow() - zero_ < end;) {
        const std::optional<Cluster::Event> event = cluster_.listen(watcher_.nodes());
        zero_ -= sleep.take();
        watcher_.follow(zero_);
        if (event) {
            take(*event);
        }
        if (!pace.isDue()) {
            continue;
        }
        const RunTime now = std::clamp<RunTime>(monotonicNow() - zero_, 1ms, end);
        failure = lossOfAll();
        end = cluster_.stopRequested() || !failure.empty() ? now : end;
        watcher_.endAt(until(now));
        // So that a run which is interrupted still says how long it was.
        store_.setDuration(0, now);
        store_.flush();
        if (now > 1ms) {
            show(now, length);
        }
        if (now > (3 * every) + 1s) {
            tellOfMissingCounters();
        }
    }
    watcher_.conclude(end);
    store_.setDuration(0, end);
    return failure;
}

void JobVigil::take(const Cluster::Event& event)
{
    const Watcher::Heard heard = watcher_.take(event);
    if (heard.place >= own_.size()) {
        return;
    }
    if (!heard.wallClockAtZero.empty()) {
        store_.setFacts(heard.place, {{fact::wallClockAtZero, heard.wallClockAtZero}});
    }
    if (!heard.beat) {
        return;
    }
    std::optional<Rates>& rates = rates_[heard.place];
    for (const auto& [signal, value] : heard.beat->values) {
        if (signal.name == sig::pathReadBytes) {
            rates = {value, rates.value_or(Rates{}).written};
        } else if (signal.name == sig::pathWriteBytes) {
            rates = {rates.value_or(Rates{}).read, value};
        }
    }
}

void JobVigil::show(RunTime now, std::optional<Duration> length)
{
    if (!conduct_.onStatus) {
        return;
    }
    // No sum, as nodes may share their counters.
    std::optional<Rates> most;
    for (const std::optional<Rates>& rates : rates_) {
        if (rates) {
            most = {std::max(rates->read, most.value_or(Rates{}).read),
                    std::max(rates->written, most.value_or(Rates{}).written)};
        }
    }
    const std::string traffic =
        most ? fmt::format(", {}reading {}, writing {}", own_.size() > 1 ? "the busiest node " : "",
                           format(most->read, Unit::BytesPerSecond), format(most->written, Unit::BytesPerSecond))
             : "";
    Status status{.activity = fmt::format("Watching ({}{}{})", formatClock(now),
                                          length ? " of " + formatClock(*length) : "", traffic),
                  .motion = Motion::Moving,
                  .fraction = length ? toSeconds(now) / toSeconds(*length) : 0,
                  .cutOff = cluster_.cuts().size()};
    if (status.cutOff > 0) {
        status.activity = cluster_.cuts().describe(true);
    }
    conduct_.onStatus(status);
}

/// Nobody should watch for hours to learn this.
void JobVigil::tellOfMissingCounters()
{
    if (std::exchange(toldOfCounters_, true)) {
        return;
    }
    NodeProblems lacking;
    for (std::size_t place = 0; place < own_.size(); ++place) {
        if (!rates_[place]) {
            lacking.add(cluster_.plan().nodes[own_[place]].host,
                        "no counters of the path have come. The profile will rest on the drives beneath it or on the "
                        "network, if they show anything. `feedgauge inspect` says why.");
        }
    }
    if (!lacking.empty()) {
        cluster_.tell(lacking.text());
    }
}

std::string JobVigil::lossOfAll() const
{
    NodeProblems problems;
    for (const std::size_t node : own_) {
        const std::string* loss = cluster_.lossOf(node);
        if (loss == nullptr) {
            return "";
        }
        problems.add(cluster_.plan().nodes[node].host, *loss);
    }
    return problems.text();
}

} // namespace fg
