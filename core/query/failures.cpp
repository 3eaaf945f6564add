#include "core/query/failures.h"

#include "core/analysis/emphasis.h"
#include "core/analysis/metric.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/tail.h"
#include "core/record/bucket_facts.h"
#include "core/record/scenario_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

std::uint64_t errorsIn(const Interval& interval)
{
    std::uint64_t errors = 0;
    for (const auto& [name, tally] : interval.ops) {
        errors += repeatsOtherSeries(name) ? 0 : tally.errors;
    }
    return errors;
}

Stretch stretchOf(const Interval& interval, const Timeline& timeline)
{
    const RunTime from = interval.tick * timeline.interval;
    return {from, from + interval.length, interval.flow};
}

Course courseOf(const StoreReader& store, const Run& run, const StoredFault& fault)
{
    const Timeline& timeline = run.lead().timeline;
    const std::int64_t end = std::min(timeline.endTick(), endOfWork(run));
    const Grain grain = store.grain(run.id);
    Course course{.fault = fault, .errors = errorsIn(store.merged(run.id, run.leadStream, std::nullopt, 0, end))};
    for (std::size_t node = 0; node < run.nodes.size(); ++node) {
        std::vector<Stretch>& stretches = course.nodes.emplace_back();
        for (const Interval& tick : grain.node == 1 ? store.rows(run.id, run.leadStream, node, 1, 0, end, "")
                                                    : std::vector{store.merged(run.id, run.leadStream, node, 0, end)}) {
            stretches.push_back(stretchOf(tick, timeline));
        }
    }
    const std::optional<Metric> rate = Metric::named(emphasisOf(run).rate);
    if (grain.pool != 1 || !rate) {
        return course;
    }
    for (const Interval& tick : store.rows(run.id, run.leadStream, std::nullopt, 1, 0, end)) {
        const Stretch& stretch = course.pool.emplace_back(stretchOf(tick, timeline));
        // A last tick of a millisecond has no rate worth the name.
        if (2 * tick.length >= timeline.interval) {
            course.rates.push_back({stretch.from, stretch.to, rate->of(tick).value_or(0), errorsIn(tick)});
        }
    }
    return course;
}

/// The worst repeat may be missing, or the load may never have needed the storage.
bool mayHideOutage(const Caveat& caveat)
{
    constexpr auto codes = std::to_array<std::string_view>(
        {"failed_run", "null_engine", "not_mounted", "cache_served", "unflushed_writes"});
    return std::ranges::count(codes, caveat.code) > 0;
}

void addCaveats(Survival& survival, const Standing& standing)
{
    constexpr auto worthSaying = std::to_array<std::string_view>({"excluded_run", "moved", "shrunk", "not_linked"});
    for (const Caveat& caveat : standing.caveats()) {
        if (mayHideOutage(caveat) || std::ranges::count(worthSaying, caveat.code) > 0) {
            survival.caveats.push_back(caveat);
        }
    }
    if (survival.worst.met == true && std::ranges::any_of(survival.caveats, mayHideOutage)) {
        survival.worst.met.reset();
    }
}

Survival survivalOf(const Snapshot& snapshot, const Entry& entry)
{
    Survival survival;
    for (const Run* run : entry.runs) {
        if (const std::optional<StoredFault> fault = faultOf(*run); fault && run->counts()) {
            survival.runs.push_back(run);
            survival.repeats.push_back(disruptionIn(courseOf(snapshot.store, *run, *fault)));
        }
    }
    if (!survival.runs.empty()) {
        survival.worst = worstOf(survival.repeats);
        const auto longest = std::ranges::max_element(survival.repeats, {}, &Disruption::outage);
        survival.worstNode = survival.runs[longest - survival.repeats.begin()]->nodes.at(longest->node).host;
        addCaveats(survival, snapshot.standingOf(entry));
    }
    return survival;
}

/// "In 2 of 3 repeats, the ..." or "The ...".
std::string inRepeats(const Survival& survival, std::ptrdiff_t count, std::string text)
{
    if (count < std::ssize(survival.repeats)) {
        return fmt::format("In {} of {} repeats, {}", count, survival.repeats.size(), text);
    }
    text.front() = static_cast<char>(std::toupper(text.front()));
    return text;
}

} // namespace

bool Survival::alwaysTraced() const
{
    return std::ranges::all_of(repeats, &Disruption::leftTrace);
}

std::optional<FailureTest> failureTestOf(const Snapshot& snapshot, const MatchedSet& set)
{
    FailureTest test{.set = &set};
    for (const Entry& entry : set.entries) {
        if (Survival survival = survivalOf(snapshot, entry); !survival.runs.empty()) {
            test.candidates.push_back(std::move(survival));
        }
    }
    if (test.candidates.empty()) {
        return std::nullopt;
    }
    const Run& run =
        std::ranges::max_element(test.candidates, {}, [](const Survival& each) { return each.run().id; })->run();
    test.name = run.nodes.front().fact(fact::scenarioName);
    test.workload = run.nodes.front().fact(fact::scenarioWorkload);
    test.fault = faultOf(run).value_or(StoredFault{});
    return test;
}

std::vector<FailureTest> failureTestsIn(const Snapshot& snapshot)
{
    std::vector<FailureTest> tests;
    for (const MatchedSet& set : snapshot.sets) {
        if (std::optional<FailureTest> test = failureTestOf(snapshot, set)) {
            tests.push_back(std::move(*test));
        }
    }
    return tests;
}

std::vector<Caveat> faultCaveats(const Survival& survival, const StoredFault& fault)
{
    std::vector<Caveat> caveats;
    const auto add = [&](const char* code, const auto& test, const std::string& text) {
        if (const std::ptrdiff_t count = std::ranges::count_if(survival.repeats, test); count > 0) {
            caveats.push_back({code, inRepeats(survival, count, text)});
        }
    };
    add(
        "no_trace", [](const Disruption& each) { return each.formerLevel && !each.leftTrace(); },
        fmt::format("the fault left no trace: no gap, error or dip. That is a perfect failover only if {}.",
                    fault.by == StoredFault::By::Operator ? "the operator did make it, on this storage"
                                                          : "it did strike this storage's path"));
    add(
        "no_former_level", [](const Disruption& each) { return !each.formerLevel; },
        "throughput before the fault is not known, so neither is the recovery: nothing was moved then, or this is a "
        "slim copy that lacks it.");
    add(
        "unsteady_before", [](const Disruption& each) { return !each.wasSteady; },
        "throughput fell below 90% of its mean even before the fault, so the dip and the recovery may be chance.");
    add(
        "errors_before", [](const Disruption& each) { return each.errorsBefore > 0; },
        "operations failed even before the fault.");
    add(
        "brief_recovery",
        [](const Disruption& each) { return each.recovery && each.watched - *each.recovery < holdFor / 2; },
        fmt::format("the run ended less than {} after the recovery, which may not have lasted.", format(holdFor / 2)));
    return caveats;
}

std::vector<std::string> doubtsAbout(const Survival& survival, const StoredFault& fault)
{
    std::vector<std::string> doubts;
    std::ranges::transform(faultCaveats(survival, fault), std::back_inserter(doubts), &Caveat::message);
    std::ranges::transform(survival.caveats, std::back_inserter(doubts), &Caveat::message);
    return doubts;
}

} // namespace fg
