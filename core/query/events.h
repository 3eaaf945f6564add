#pragma once

#include "core/analysis/thresholds.h"
#include "core/query/alert.h"
#include "core/query/views.h"
#include "core/record/remarks.h"

#include <span>

namespace fg {

/// Keeps the list in order of time, and has each event once.
void addEvent(std::vector<Event>& events, Event event);

/// From the soonest start to the latest end among these repeats. None unless they test failure, and got that far.
std::optional<Band> faultIn(std::span<const Run* const> runs);

/// Adds one candidate's events to a list.
class EventFinder {
public:
    EventFinder(std::vector<Event>& events, std::string candidate, Duration interval,
                const Thresholds* thresholds = nullptr)
        : events_(events),
          candidate_(std::move(candidate)),
          interval_(interval),
          limits_(thresholds != nullptr ? thresholds->latencies : decltype(limits_)())
    {
    }

    /// For each tick in order: a freeze and a spell of errors are events where they begin, and so is the first tick
    /// over a threshold.
    void look(double time, const Interval& tick);
    /// The first of each kind.
    void addAlerts(std::vector<Alert> alerts);
    void addCheckpoints(std::span<const Band> bands);
    void addFault(std::span<const Run* const> runs);
    void addNotes(std::span<const RunNote> notes, std::span<const Run* const> runs);

private:
    std::vector<Event>& events_;
    std::string candidate_;
    Duration interval_;
    /// Those that no tick has passed yet.
    std::vector<Thresholds::Latency> limits_;
    bool frozen_ = false;
    bool failing_ = false;
};

/// The highest point of any candidate's tail latency within the time. None when there is no point.
std::optional<Event> worstMoment(const Plots& plots, Band time);

} // namespace fg
