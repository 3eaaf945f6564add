#include "core/analysis/outage.h"

#include <algorithm>

namespace fg {
namespace {

/// How long before the cue an operator may act, though never in the first half of the time before it.
constexpr Duration earliestOperator = 10s;

bool standsOut(const Gap& gap, Duration usual)
{
    // The longest of many gaps is a matter of chance, and any busy machine stops for some tens of milliseconds.
    return gap.length > (2 * usual) + 100ms;
}

/// Until when all was surely as usual.
RunTime lastUntouched(const StoredFault& fault)
{
    return fault.by == StoredFault::By::Operator ? fault.at - std::min(earliestOperator, fault.at / 2) : fault.from();
}

/// The gaps that stand out: each node's longest, and those in which the run ended.
std::vector<Gap> findOutage(const Course& course, RunTime moment, Disruption& found)
{
    std::vector<NodeGaps> nodes;
    nodes.reserve(course.nodes.size());
    found.usualGap = gapsAround(moment, course.pool).usual;
    for (const std::vector<Stretch>& stretches : course.nodes) {
        const NodeGaps& gaps = nodes.emplace_back(gapsAround(moment, stretches));
        found.usualGap = std::max(found.usualGap, gaps.usual);
        if (gaps.longest.length > found.outage) {
            found.outage = gaps.longest.length;
            found.node = nodes.size() - 1;
        }
    }
    std::vector<Gap> clear;
    for (const NodeGaps& gaps : nodes) {
        for (const Gap& gap : {gaps.longest, gaps.last}) {
            if (standsOut(gap, found.usualGap)) {
                clear.push_back(gap);
            }
        }
    }
    found.outageStandsOut = !clear.empty();
    found.outageIsOpen = std::ranges::any_of(clear, &Gap::open);
    return clear;
}

/// A gap is timed exactly, so a tick counts only if it was over before any gap began.
RunTime firstTrace(const Course& course, RunTime moment, std::span<const Gap> gaps, const TickRate* low)
{
    const RunTime gap = gaps.empty() ? never : std::ranges::min(gaps, {}, &Gap::from).from;
    const auto failing =
        std::ranges::find_if(course.rates, [&](const TickRate& tick) { return tick.to > moment && tick.errors > 0; });
    RunTime first = gap;
    for (const TickRate* tick : {low, failing == course.rates.end() ? nullptr : &*failing}) {
        if (tick != nullptr && tick->to <= gap) {
            first = std::min(first, tick->from);
        }
    }
    return first == never ? course.fault.at : first;
}

void findRecovery(const Course& course, const Levels& levels, std::span<const Gap> gaps, Disruption& found)
{
    // An operator who is late to make the fault is taken to be as late to undo it.
    const RunTime calm = course.fault.until() + std::max(found.start - course.fault.from(), 0ns);
    RunTime allBack = found.start;
    for (const Gap& gap : gaps) {
        // A hiccup long afterwards is not the fault's.
        if (gap.from <= calm + holdFor) {
            allBack = std::max(allBack, gap.open ? never : gap.to());
        }
    }
    const RunTime end = course.rates.back().to;
    const std::optional<RunTime> holds = allBack == never ? std::nullopt : levels.holdsFrom(allBack, calm);
    found.formerLevel = levels.former();
    found.window = levels.window();
    found.wasSteady = levels.wasSteady();
    found.dip = 1 - levels.lowestUntil(holds ? std::max(*holds, calm) + holdFor : end);
    found.watched = end - found.start;
    if (holds) {
        found.recovery = *holds - found.start;
    }
    if (const std::optional<Duration> within = course.fault.recoverWithin) {
        if (holds) {
            // Only its trace shows that an operator made the fault at all.
            const bool happened = course.fault.by != StoredFault::By::Operator || found.leftTrace();
            found.met = happened ? std::optional(found.recovery <= *within) : std::nullopt;
        } else if (found.watched >= *within + found.window) {
            found.met = false;
        }
    }
}

} // namespace

Disruption disruptionIn(const Course& course)
{
    const RunTime moment = lastUntouched(course.fault);
    Disruption found{.start = course.fault.from()};
    const std::vector<Gap> gaps = findOutage(course, moment, found);
    for (const TickRate& tick : course.rates) {
        found.errorsBefore += tick.to <= moment ? tick.errors : 0;
    }
    found.errors = course.errors - std::min(found.errorsBefore, course.errors);
    const Levels levels(course.rates, moment);
    if (course.fault.by == StoredFault::By::Operator) {
        found.start = firstTrace(course, moment, gaps, levels.former() > 0 ? levels.firstLow() : nullptr);
    }
    if (levels.former() > 0) {
        findRecovery(course, levels, gaps, found);
    }
    return found;
}

Disruption worstOf(std::span<const Disruption> repeats)
{
    Disruption worst = std::ranges::max(repeats, {}, &Disruption::outage);
    for (const Disruption& repeat : repeats) {
        worst.outageIsOpen = worst.outageIsOpen || repeat.outageIsOpen;
        worst.outageStandsOut = worst.outageStandsOut || repeat.outageStandsOut;
        worst.wasSteady = worst.wasSteady && repeat.wasSteady;
        worst.usualGap = std::max(worst.usualGap, repeat.usualGap);
        worst.dip = std::max(worst.dip, repeat.dip);
        worst.window = std::max(worst.window, repeat.window);
    }
    // Never is worse than not known, and that is worse than any time.
    const Disruption& slowest = *std::ranges::max_element(repeats, {}, [](const Disruption& repeat) {
        return std::pair(repeat.neverRecovered(), repeat.recovery.value_or(never));
    });
    worst.formerLevel = slowest.formerLevel;
    worst.recovery = slowest.recovery;
    worst.watched = slowest.watched;
    worst.errors = 0;
    worst.errorsBefore = 0;
    worst.met = true;
    for (const Disruption& repeat : repeats) {
        worst.errors += repeat.errors;
        worst.errorsBefore += repeat.errorsBefore;
        worst.met = worst.met == false || repeat.met == true ? worst.met : repeat.met;
    }
    return worst;
}

} // namespace fg
