#include "core/query/live.h"

#include "core/analysis/gds.h"
#include "core/measure/units.h"
#include "core/query/alerts.h"
#include "core/query/cards.h"
#include "core/query/events.h"
#include "core/query/evidence_run.h"
#include "core/query/lines.h"
#include "core/query/run_telemetry.h"
#include "core/record/mixes.h"
#include "core/record/run_label.h"
#include "core/store/presence.h"
#include "core/store/terms.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t mostEarlierAlerts = 200;

Plots rivalsOf(const std::filesystem::path& evaluation, const Run& own)
{
    const Snapshot snapshot(evaluation);
    Plots plots = plotsFor(own, true);
    for (const MatchedSet* set : snapshot.setsAndTrials()) {
        if (set->sample().fingerprint != own.fingerprint || set->scale != own.scale ||
            set->workload != own.lead().workload || set->sample().nodes.size() != own.nodes.size()) {
            continue;
        }
        for (const Entry& entry : set->entries) {
            const auto rival = std::ranges::find(entry.runs, own.repeat, &Run::repeat);
            if (entry.candidate != own.candidate && entry.counts() && rival != entry.runs.end()) {
                addLines(plots, snapshot, {rival, 1});
            }
        }
    }
    return plots;
}

/// Adds the ticks in [from, to).
void addToTotals(Result& totals, const StoreReader& store, std::int64_t from, std::int64_t to)
{
    const Run& run = totals.run;
    totals.nodes.resize(run.nodes.size());
    if (from < to) {
        totals.pooled.append(store.merged(run.id, run.leadStream, std::nullopt, from, to));
        for (std::size_t node = 0; node < run.nodes.size(); ++node) {
            totals.nodes[node].append(store.merged(run.id, run.leadStream, node, from, to));
        }
    }
}

std::string sourceOf(const Run& run)
{
    return runLabel(run.lead().workload, scaleLabel(run.scale, run.nodes.front().host), run.candidate, run.repeat) +
           (run.simulated() ? " · simulated" : "");
}

} // namespace

LiveView LiveReader::read(const LiveRequest& request, Duration clock)
{
    requireStillThere(file_);
    thresholds_ = thresholdsIn(termsOf(file_));
    watchesNodes_ = request.nodes;
    const StoreReader store(file_);
    // Short runs can begin and end between two reads, and must not escape the alerts.
    for (RunId next = run_ + 1; run_ != 0 && next <= request.run; ++next) {
        leave(store, clock);
        run_ = next;
    }
    if (run_ != request.run) {
        members_.clear();
        telemetry_ = {};
        run_ = request.run;
    }
    const std::vector<Run> streams = advance(store, run_, clock);
    if (streams.empty()) {
        throw Error(
            fmt::format("cannot find run {} in {}: the file has changed. Open it again.", run_, file_.string()));
    }
    const Run& run = streams[request.member < streams.size() ? request.member : 0];
    const std::vector<Alert> current = alertsOf(store, streams);
    LiveView view{.run = run_,
                  .running = run.state == RunState::Running,
                  .title = fmt::format("{} · {} · repeat {}", run.lead().workload, run.scale, run.repeat),
                  .member = run.leadStream,
                  .now = -run.lead().timeline.warmup,
                  .alerts = current};
    view.alerts.insert(view.alerts.end(), earlier_.begin(), earlier_.end());
    for (const Run& stream : streams) {
        view.now = std::max(view.now, members_[stream.leadStream].nodes.reached(stream));
        if (streams.size() > 1) {
            view.members.push_back(stream.lead().workload);
        }
    }
    if (request.figures) {
        addFigures(view, store, run);
        for (const Alert& alert : current) {
            if (alert.kind != Alert::Kind::Note && alert.source == sourceOf(run)) {
                addEvent(view.plots.events, {toSeconds(alert.at), Event::Kind::Note, "⚠ " + alert.heading});
            }
        }
        view.nodes = members_[run.leadStream].nodes.view(run, clock);
    }
    return view;
}

std::vector<Run> LiveReader::advance(const StoreReader& store, RunId id, Duration clock)
{
    std::optional<Run> whole = store.run(id);
    if (!whole) {
        return {};
    }
    std::vector<Run> streams = splitMixes({std::move(*whole)});
    for (const Run& run : streams) {
        Member& member = run.leadStream < members_.size() ? members_[run.leadStream] : members_.emplace_back(run);
        if (watchesNodes_) {
            member.nodes.advance(store, run, clock, member.alerts);
        }
        member.alerts.advance(store, run, thresholds_);
    }
    telemetry_.advance(store, streams.front(), thresholds_);
    return streams;
}

void LiveReader::leave(const StoreReader& store, Duration clock)
{
    const std::vector<Alert> last = alertsOf(store, advance(store, run_, clock));
    earlier_.insert(earlier_.begin(), last.begin(), last.end());
    earlier_.resize(std::min(earlier_.size(), mostEarlierAlerts));
    members_.clear();
    telemetry_ = {};
}

std::vector<Alert> LiveReader::alertsOf(const StoreReader& store, std::span<const Run> streams) const
{
    std::vector<Alert> alerts;
    for (const Run& run : streams) {
        std::vector<Alert> own = members_[run.leadStream].alerts.alerts();
        if (run.leadStream == 0) {
            std::ranges::move(telemetry_.alerts(), std::back_inserter(own));
        }
        if (run.state != RunState::Running && meansToUseGds(run)) {
            if (std::optional<Alert> fallback = fallbackAlertOf(resultOf(store, run), thresholds_)) {
                own.push_back(std::move(*fallback));
            }
        }
        for (Alert& alert : own) {
            alert.source = sourceOf(run);
            alerts.push_back(std::move(alert));
        }
    }
    for (const RunNote& note : store.notes()) {
        if (note.run == run_ && !streams.empty()) {
            alerts.push_back({.kind = Alert::Kind::Note,
                              .at = note.at,
                              .heading = "Note at " + formatClock(note.at),
                              .detail = note.text,
                              .source = sourceOf(streams.front())});
        }
    }
    std::ranges::stable_sort(alerts, std::greater(), &Alert::at);
    return alerts;
}

void LiveReader::addFigures(LiveView& view, const StoreReader& store, const Run& run)
{
    Member& member = members_[run.leadStream];
    const std::size_t place = placeOf(store, run);
    const std::int64_t end = store.pooledEnd(run.id, run.leadStream);
    member.totals.run = run;
    addToTotals(member.totals, store, member.totalled, end);
    member.totalled = end;
    if (!view.running) {
        member.totals.seen = RunTelemetry(store, run).gists();
        member.totals.warmup = store.merged(run.id, run.leadStream, std::nullopt, run.lead().timeline.firstTick(), 0);
    }
    view.card = makeCard(Standing({member.totals}), place, nullptr);

    // A run that settles early gives back the warm-up that it did not need.
    const Plots own = plotsFor(run, true);
    if (!member.rivals || member.rivals->from != own.from) {
        member.rivals = rivalsOf(file_, run);
    }
    view.plots = *member.rivals;
    view.plots.to = std::max(view.plots.to, own.to);
    addTimeLines(view.plots, store, std::array{&run}, place);
}

} // namespace fg
