#include "core/query/live_alerts.h"

#include "core/analysis/metric.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/live_nodes.h"
#include "core/store/reader.h"

#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

struct Limit {
    std::string_view metric;
    Duration most;
    std::string_view heading;
};

constexpr std::array limits{
    Limit{"read.p99", 2ms, "Read p99 over 2 ms"},
    Limit{"write.p99", 5ms, "Write p99 over 5 ms"},
};

constexpr std::int64_t mostTicksAtOnce = 4096;

std::string hostsText(const std::set<std::string>& hosts)
{
    return hosts.empty() ? "all nodes" : someOf({hosts.begin(), hosts.end()});
}

} // namespace

void AlertWatch::Trouble::add(Duration elapsed, Duration size, std::uint64_t times)
{
    first = count == 0 ? elapsed : std::min(first, elapsed);
    last = std::max(last, elapsed);
    if (size > worst) {
        worst = size;
        worstAt = elapsed;
    }
    count += times;
}

void AlertWatch::advance(const StoreReader& store, const Run& run)
{
    timeline_ = run.lead().timeline;
    const std::int64_t from = timeline_.firstTick() + read_;
    for (const Interval& tick : store.rows(run.id, run.leadStream, std::nullopt, 1, from, from + mostTicksAtOnce)) {
        judge(tick);
        read_ = tick.tick + 1 - timeline_.firstTick();
    }
}

void AlertWatch::judge(const Interval& tick)
{
    const Duration elapsed = timeline_.startOf(tick.tick) + tick.length + timeline_.warmup;
    for (std::size_t place = 0; place < limits.size() && tick.tick >= 0; ++place) {
        const Duration p99(static_cast<std::int64_t>(valueOf(limits.at(place).metric, tick).value_or(0)));
        if (p99 > limits.at(place).most) {
            slow_[place].add(elapsed, p99);
        }
    }
    for (const auto& [operation, tally] : tick.ops) {
        if (tally.errors > 0) {
            errors_[operation].add(elapsed, {}, tally.errors);
        }
    }
    // Of the time before anybody watched the nodes, the pool still tells when all of them stood still.
    if (!tick.flow.firstCompletion && tick.flow.inFlight > 0 && tick.length >= shortestFreeze &&
        tick.flow.oldest >= shortestFreeze) {
        freezes_.add(elapsed, shortestFreeze);
    }
}

void AlertWatch::addFreeze(const std::string& host, Duration elapsed, Duration length)
{
    freezes_.add(elapsed, length);
    freezes_.hosts.insert(host);
}

void AlertWatch::addSilence(const std::string& host, Duration elapsed, Duration length)
{
    silences_.add(elapsed, length);
    silences_.hosts.insert(host);
}

std::string AlertWatch::when(const Trouble& trouble) const
{
    const std::string first = formatClock(trouble.first - timeline_.warmup);
    const std::string last = formatClock(trouble.last - timeline_.warmup);
    return first == last ? "At " + first : fmt::format("First at {}, last at {}", first, last);
}

std::vector<Alert> AlertWatch::alerts() const
{
    std::vector<Alert> alerts;
    const auto add = [&](Alert::Kind kind, const Trouble& trouble, std::string heading, const std::string& more) {
        if (trouble.count > 0) {
            alerts.push_back({kind, trouble.first - timeline_.warmup, std::move(heading), when(trouble) + more});
        }
    };
    add(Alert::Kind::Fault, freezes_, "Frozen: " + hostsText(freezes_.hosts),
        fmt::format(". Requests waited, and nothing completed for at least {} s.", freezes_.worst / 1s));
    add(Alert::Kind::Fault, silences_, "Silent: " + hostsText(silences_.hosts),
        fmt::format(". No report came for {} s. Check the node, and this machine's link to it.", silences_.worst / 1s));
    for (const auto& [operation, trouble] : errors_) {
        add(Alert::Kind::Fault, trouble, plural(trouble.count, operationLabel(operation) + " error"), ".");
    }
    for (const auto& [place, trouble] : slow_) {
        add(Alert::Kind::Slow, trouble, std::string(limits.at(place).heading),
            fmt::format(" ({}). At worst {}, at {}.", plural(trouble.count, "tick"), format(trouble.worst),
                        formatClock(trouble.worstAt - timeline_.warmup)));
    }
    return alerts;
}

} // namespace fg
