#include "core/query/live_alerts.h"

#include "core/analysis/bucket_fit.h"
#include "core/analysis/metric.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/live_nodes.h"
#include "core/record/bucket_facts.h"
#include "core/store/reader.h"

#include <fmt/core.h>

namespace fg {
namespace {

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

bool AlertWatch::advance(const StoreReader& store, const Run& run, const Thresholds& thresholds)
{
    if (Thresholds own = thresholdsFor(run, thresholds); limits_ != own.latencies) {
        limits_ = std::move(own.latencies);
        read_ = 0;
        slow_.clear();
        errors_.clear();
    }
    timeline_ = run.lead().timeline;
    sparse_ = store.grain(run.id).pool > 1;
    const std::int64_t from = timeline_.firstTick() + read_;
    const std::int64_t end = store.lastPooledTick(run.id, run.leadStream).value_or(from - 1) + 1;
    const std::int64_t to = sparse_ ? end : std::min(end, from + mostTicksAtOnce);
    const std::vector<Interval> ticks = store.rows(run.id, run.leadStream, std::nullopt, 1, from, to);
    for (const Interval& tick : ticks) {
        judge(tick);
        read_ = tick.tick + 1 - timeline_.firstTick();
    }
    return to >= end || ticks.empty();
}

void AlertWatch::judge(const Interval& tick)
{
    const Duration elapsed = timeline_.startOf(tick.tick) + tick.length + timeline_.warmup;
    for (std::size_t place = 0; place < limits_.size() && tick.tick >= 0; ++place) {
        if (const std::optional<Duration> p99 = limits_[place].breachIn(tick)) {
            slow_[place].add(elapsed, *p99);
        }
    }
    for (const auto& [operation, tally] : tick.ops) {
        if (tally.errors > 0 && !repeatsOtherSeries(operation)) {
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
    const auto add = [&](Alert::Kind kind, std::string code, const Trouble& trouble, std::string heading,
                         const std::string& more) {
        if (trouble.count > 0) {
            alerts.push_back({kind, std::move(code), trouble.first - timeline_.warmup, std::move(heading),
                              when(trouble) + more, toSeconds(trouble.worst)});
        }
    };
    add(Alert::Kind::Fault, "freeze", freezes_, "Frozen: " + hostsText(freezes_.hosts),
        fmt::format(". Requests waited, and nothing completed for at least {} s.", freezes_.worst / 1s));
    add(Alert::Kind::Fault, "silence", silences_, "Silent: " + hostsText(silences_.hosts),
        fmt::format(". No report came for {} s. Check the node, and this machine's link to it.", silences_.worst / 1s));
    for (const auto& [operation, trouble] : errors_) {
        add(Alert::Kind::Fault, "errors", trouble, plural(trouble.count, operationLabel(operation) + " error"), ".");
    }
    for (const auto& [place, trouble] : slow_) {
        add(Alert::Kind::Slow, limits_[place].operation + "_p99", trouble, limits_[place].heading(),
            fmt::format(" ({}{}). At worst {}, at {}.", sparse_ ? "at least " : "", plural(trouble.count, "tick"),
                        format(trouble.worst), formatClock(trouble.worstAt - timeline_.warmup)));
    }
    return alerts;
}

} // namespace fg
