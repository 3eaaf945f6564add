#include "core/query/events.h"

#include "core/measure/units.h"
#include "core/query/tail.h"
#include "core/record/fault_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg {

void EventFinder::look(double time, const Interval& tick)
{
    const bool frozen = frozenFor(tick, 1s) >= 1s;
    if (!std::exchange(frozen_, frozen) && frozen) {
        addEvent(events_, {time, Event::Kind::Trouble, "A freeze on " + candidate_});
    }
    const bool failing = std::ranges::any_of(tick.ops, [](const auto& entry) { return entry.second.errors > 0; });
    if (!std::exchange(failing_, failing) && failing) {
        addEvent(events_, {time, Event::Kind::Trouble, "Errors on " + candidate_});
    }
    std::erase_if(limits_, [&](const Thresholds::Latency& limit) {
        const bool passed = tick.tick >= 0 && limit.breachIn(tick);
        if (passed) {
            addEvent(events_, {time, Event::Kind::Trouble, limit.heading() + " on " + candidate_});
        }
        return passed;
    });
}

void EventFinder::addAlerts(std::vector<Alert> alerts)
{
    std::ranges::stable_sort(alerts, {}, &Alert::at);
    std::set<std::string> told;
    for (const Alert& alert : alerts) {
        if (told.insert(alert.code).second) {
            addEvent(events_, {toSeconds(alert.at), Event::Kind::Trouble, alert.heading + " on " + candidate_});
        }
    }
}

void EventFinder::addCheckpoints(std::span<const Band> bands)
{
    for (const Band& band : bands) {
        addEvent(events_,
                 {std::min(band.from + toSeconds(interval_), band.to), Event::Kind::Checkpoint, "A checkpoint begins"});
    }
}

std::optional<Band> faultIn(std::span<const Run* const> runs)
{
    std::optional<Band> all;
    for (const Run* run : runs) {
        const std::optional<StoredFault> fault = faultOf(*run);
        if (fault && (fault->began || fault->by == StoredFault::By::Operator || run->state == RunState::Running)) {
            const Band own{toSeconds(fault->from()), toSeconds(fault->until())};
            all = all ? Band{std::min(all->from, own.from), std::max(all->to, own.to)} : own;
        }
    }
    return all;
}

void EventFinder::addFault(std::span<const Run* const> runs)
{
    const std::optional<StoredFault> fault = faultOf(*runs.back());
    if (!fault || !faultIn(runs)) {
        return;
    }
    // At the planned times, which all candidates share.
    const bool byHand = fault->by == StoredFault::By::Operator;
    addEvent(events_, {toSeconds(fault->at), Event::Kind::Trouble,
                       byHand ? "The operator is told to make the fault" : "The fault is made"});
    addEvent(events_, {toSeconds(fault->at + fault->lasts), Event::Kind::Trouble,
                       byHand ? "The operator is told to undo the fault" : "The fault is to be undone"});
}

void EventFinder::addNotes(std::span<const RunNote> notes, std::span<const Run* const> runs)
{
    for (const RunNote& note : notes) {
        if (std::ranges::find(runs, note.run, &Run::id) != runs.end()) {
            addEvent(events_, {toSeconds(note.at), Event::Kind::Note, fmt::format("{}: {}", candidate_, note.text)});
        }
    }
}

void addEvent(std::vector<Event>& events, Event event)
{
    const auto same = std::ranges::equal_range(events, event.time, {}, &Event::time);
    if (std::ranges::find(same, event) == same.end()) {
        events.insert(same.end(), std::move(event));
    }
}

std::optional<Event> worstMoment(const Plots& plots, Band time)
{
    const Series* whose = nullptr;
    Point worst{.y = -1};
    for (const Series& series : plots.tail) {
        for (const Point& point : series.points) {
            if (point.x > time.from && point.x <= time.to && point.y > worst.y) {
                worst = point;
                whose = &series;
            }
        }
    }
    if (whose == nullptr) {
        return std::nullopt;
    }
    return Event{worst.x, Event::Kind::Trouble,
                 fmt::format("The worst moment: {} of {} on {}", plots.tailLabel, format(worst.y, Unit::Nanoseconds),
                             whose->name)};
}

} // namespace fg
