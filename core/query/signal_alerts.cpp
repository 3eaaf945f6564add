#include "core/query/signal_alerts.h"

#include "core/analysis/links.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/live_nodes.h"
#include "core/query/run_telemetry.h"
#include "core/record/signals/drives.h"
#include "core/record/signals/system.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

struct LevelRule {
    const char* code;
    std::string_view signal;
    Alert::Kind kind;
    /// Above zero when the value is past its threshold.
    double (*excess)(const Thresholds&, double value);
    std::string (*heading)(const Thresholds&);
    /// None where the value says nothing to a reader.
    std::optional<Unit> unit;
};

constexpr std::array levelRules{
    LevelRule{"drive_temperature", sig::driveTemperature, Alert::Kind::Slow,
              [](const Thresholds& limits, double value) {
                  return limits.driveCelsius > 0 ? value - limits.driveCelsius : 0;
              },
              [](const Thresholds& limits) { return limits.hotDriveHeading(); }, Unit::Celsius},
    LevelRule{"spare", sig::driveSparePercent, Alert::Kind::Slow,
              [](const Thresholds& limits, double value) { return limits.sparePercent - value; },
              [](const Thresholds& limits) { return limits.lowSpareHeading(); }, Unit::Percent},
    LevelRule{"drive_warning", sig::driveCriticalWarning, Alert::Kind::Fault,
              [](const Thresholds& /*limits*/, double value) { return value; },
              [](const Thresholds& /*limits*/) { return std::string("A drive gives a critical warning"); },
              std::nullopt},
};

struct StateRule {
    const char* code;
    std::array<std::string_view, 2> states;
    const char* heading;
};

constexpr std::array stateRules{
    StateRule{"path_lost", {sig::fabricState, sig::fabricAna}, "A path was lost"},
    StateRule{"link_down", {sig::netState}, "A link went down"},
    StateRule{"port_down", {sig::rdmaState}, "An RDMA port went down"},
};

/// More than any run has, so that no peak is averaged away.
constexpr std::size_t everyBeat = 10'000'000;

std::string placeOf(const std::string& host, const Signal& signal)
{
    return fmt::format("{} on {}", signal.subject, host);
}

std::optional<Alert> lossIn(const RunGists& seen, const StateRule& rule)
{
    std::set<std::string> places;
    std::size_t away = 0;
    RunTime first = never;
    RunTime back{};
    for (const NodeGists& node : seen.nodes) {
        std::set<std::string> lost;
        for (const StateChange& change : node.changes) {
            if (std::ranges::count(rule.states, change.signal.name) == 0) {
                continue;
            }
            if (isWorkingState(change.from) && !isWorkingState(change.to)) {
                lost.insert(change.signal.subject);
                places.insert(placeOf(node.node.host, change.signal));
                first = std::min(first, change.at);
            } else if (isWorkingState(change.to) && lost.erase(change.signal.subject) > 0) {
                back = std::max(back, change.at);
            }
        }
        away += lost.size();
    }
    if (places.empty()) {
        return std::nullopt;
    }
    return Alert{.kind = Alert::Kind::Fault,
                 .code = rule.code,
                 .at = first,
                 .heading = rule.heading,
                 .detail = fmt::format("At {}: {}. {}.", formatClock(first), someOf({places.begin(), places.end()}),
                                       away == 0 ? "Back by " + formatClock(back) : "Not seen to come back"),
                 .gravity = static_cast<double>(places.size() + away)};
}

} // namespace

void SignalWatch::advance(const StoreReader& store, const Run& run, const Thresholds& thresholds)
{
    if (thresholds != thresholds_) {
        *this = SignalWatch();
        thresholds_ = thresholds;
    }
    const RunTelemetry telemetry(store, run);
    const std::shared_ptr<const RunGists> seen = telemetry.gists();
    if (!seen) {
        return;
    }
    read_.resize(seen->nodes.size());
    for (std::size_t place = 0; place < seen->nodes.size(); ++place) {
        const NodeGists& node = seen->nodes[place];
        // A finished run's gists spare the reading of its beats.
        if (!node.gists.empty() && !hasBreach(node)) {
            continue;
        }
        if (const RunTime reached = telemetry.reached(place).value_or(0s); reached > read_[place]) {
            judge(telemetry.tracks(place, read_[place], std::min(reached, run.lead().timeline.duration), everyBeat));
            read_[place] = reached;
        }
        for (const Gist& gist : node.gists) {
            judge(node.node.host, gist.signal, gist.most, std::nullopt);
            judge(node.node.host, gist.signal, gist.least, std::nullopt);
        }
    }
    losses_.clear();
    for (const StateRule& rule : stateRules) {
        if (std::optional<Alert> loss = lossIn(*seen, rule)) {
            losses_.push_back(std::move(*loss));
        }
    }
}

bool SignalWatch::hasBreach(const NodeGists& node) const
{
    return std::ranges::any_of(levelRules, [&](const LevelRule& rule) {
        return std::ranges::any_of(node.named(rule.signal), [&](const Gist& gist) {
            return rule.excess(thresholds_, gist.most) > 0 || rule.excess(thresholds_, gist.least) > 0;
        });
    });
}

void SignalWatch::judge(const NodeTracks& tracks)
{
    for (const LevelRule& rule : levelRules) {
        for (const Track& track : tracks.named(rule.signal)) {
            RunTime end = tracks.start;
            for (const double value : track.values) {
                end += tracks.step;
                judge(tracks.node.host, track.signal, value, end);
            }
        }
    }
}

void SignalWatch::judge(const std::string& host, const Signal& signal, double value, std::optional<RunTime> at)
{
    const auto* rule = std::ranges::find(levelRules, signal.name, &LevelRule::signal);
    if (rule == levelRules.end() || !(rule->excess(thresholds_, value) > 0)) {
        return;
    }
    Breach& breach = breaches_[static_cast<std::size_t>(rule - levelRules.begin())];
    if (breach.places.empty() || rule->excess(thresholds_, value) > rule->excess(thresholds_, breach.worst)) {
        breach.worst = value;
        breach.worstPlace = placeOf(host, signal);
    }
    breach.places.insert(placeOf(host, signal));
    if (at && (!breach.first || at < breach.first)) {
        breach.first = at;
    }
}

std::vector<Alert> SignalWatch::alerts() const
{
    std::vector<Alert> alerts = losses_;
    for (const auto& [place, breach] : breaches_) {
        const LevelRule& rule = levelRules.at(place);
        std::string detail = fmt::format("{}: {}.", breach.first ? "First at " + formatClock(*breach.first) : "Seen",
                                         someOf({breach.places.begin(), breach.places.end()}));
        if (rule.unit) {
            detail += fmt::format(" At worst {}{}.", format(breach.worst, *rule.unit),
                                  breach.places.size() > 1 ? ", for " + breach.worstPlace : "");
        }
        alerts.push_back({.kind = rule.kind,
                          .code = rule.code,
                          .at = breach.first.value_or(0s),
                          .heading = rule.heading(thresholds_),
                          .detail = std::move(detail),
                          .gravity = rule.excess(thresholds_, breach.worst)});
    }
    return alerts;
}

} // namespace fg
