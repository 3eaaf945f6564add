#include "core/query/sweep_views.h"

#include "core/analysis/caveats/company.h"
#include "core/analysis/emphasis.h"
#include "core/analysis/gds.h"
#include "core/measure/text.h"
#include "core/query/choices.h"
#include "core/query/knee_card.h"
#include "core/query/match_note.h"
#include "core/query/summary.h"
#include "core/record/gpu_tried.h"
#include "core/settings/gpu_use.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

std::string operationOf(const SweptSets& swept)
{
    if (const Run& first = swept.values.front().set->sample(); first.lead().kind != "block") {
        return emphasisOf(first).latency;
    }
    const auto allRead = [&](std::string_view percent) {
        return std::ranges::all_of(swept.values, [&](const SweptSets::Value& value) {
            const std::string own = value.set->sample().lead().setting("read_percent");
            return (own.empty() ? "100" : own) == percent;
        });
    };
    if (allRead("100")) {
        return "read";
    }
    return allRead("0") ? "write" : std::string(bothOperations);
}

/// Null when the candidate has no run in the sweep. A complete run goes before any other.
const Run* latestRunOf(const SweptSets& swept, const std::string& candidate)
{
    const Run* latest = nullptr;
    for (const SweptSets::Value& value : swept.values) {
        const Entry* entry = value.set->entryOf(candidate);
        const Run* run = entry != nullptr ? entry->runs.back() : nullptr;
        if (run != nullptr &&
            (latest == nullptr || std::pair(run->counts(), run->id) > std::pair(latest->counts(), latest->id))) {
            latest = run;
        }
    }
    return latest;
}

/// One of each code, with the values that have it.
class SweptCaveats {
public:
    void add(const Caveat& caveat, const std::string& value)
    {
        if (std::ranges::find(first_, caveat.code, &Caveat::code) == first_.end()) {
            first_.push_back(caveat);
        }
        values_[caveat.code].push_back(value);
    }

    [[nodiscard]] std::vector<Caveat> along(const std::string& key) const
    {
        std::vector<Caveat> caveats = first_;
        for (Caveat& caveat : caveats) {
            const std::span<const std::string> values = values_.at(caveat.code);
            caveat.message = fmt::format("At {} = {}{}: {}", key, values.front(),
                                         values.size() > 1 ? " (likewise " + join(values.subspan(1), "; ") + ")" : "",
                                         caveat.message);
        }
        return caveats;
    }

private:
    std::vector<Caveat> first_;
    std::map<std::string, std::vector<std::string>> values_;
};

/// How the values' data got to the GPUs, and what of that is untried.
class SweptGpuPaths {
public:
    void add(const Standing& standing)
    {
        static const std::map<GdsPath, std::string> words{
            {GdsPath::HostMemory, "cuda goes through host memory by design."},
            {GdsPath::Direct, "cufile was proven direct."},
            {GdsPath::Fallback, "cufile fell back to host memory."},
            {GdsPath::Unproven, "cufile's direct path is unproven."}};
        const Run& run = standing.run();
        if (run.counts() && isGpuEngine(run.lead().setting("engine"))) {
            if (const auto found = words.find(gdsOf(standing.repeats).path); found != words.end()) {
                addNew(paths_, found->second);
            }
        }
        for (const std::string& notice : untriedIn(run)) {
            addNew(untried_, notice);
        }
    }

    void addTo(std::vector<std::string>& remarks) const
    {
        for (const std::vector<std::string>* sentences : {&paths_, &untried_}) {
            if (!sentences->empty()) {
                remarks.push_back(join(*sentences, " "));
            }
        }
    }

private:
    static void addNew(std::vector<std::string>& sentences, const std::string& sentence)
    {
        if (std::ranges::count(sentences, sentence) == 0) {
            sentences.push_back(sentence);
        }
    }

    std::vector<std::string> paths_;
    std::vector<std::string> untried_;
};

void addCurve(SweepView& view, const Snapshot& snapshot, const SweptSets& swept, const Run& latest)
{
    Curve curve{.candidate = latest.candidate, .simulated = latest.simulated()};
    SweptCaveats caveats;
    SweptGpuPaths gpuPaths;
    for (std::size_t place = 0; place < swept.values.size(); ++place) {
        const auto& [value, set] = swept.values[place];
        const Entry* entry = set->entryOf(latest.candidate);
        if (entry == nullptr || entry->runs.front()->state == RunState::Running) {
            continue;
        }
        if (entry->counts() && !samePlace(*entry->runs.front(), latest)) {
            caveats.add({"moved", "Its runs used another path or other nodes, and are left off the curve."}, value);
            continue;
        }
        Standing standing = snapshot.standingOf(*entry);
        for (const Caveat& caveat : allCaveats(standing, set)) {
            caveats.add(caveat, value);
        }
        gpuPaths.add(standing);
        curve.simulated = curve.simulated || standing.run().simulated();
        if (const std::optional<CurvePoint> point = curvePoint(place, std::move(standing), view.operation)) {
            curve.points.push_back(*point);
            view.figure.unit = point->throughputUnit;
        }
    }
    curve.knee = findKnee(curve.points, swept.sweep.key, usesNullEngine(latest));
    view.summary.cards.push_back(makeKneeCard(curve, snapshot.placeOf(curve.candidate), view));
    view.summary.cards.back().caveats = caveats.along(swept.sweep.key);
    gpuPaths.addTo(view.summary.cards.back().remarks);
    view.curves.push_back(std::move(curve));
}

LoadLine lineOf(const Curve& curve, std::size_t place, std::size_t values)
{
    const std::vector<Point> gaps(values, {NAN, NAN});
    LoadLine line{.pooled = {curve.candidate, place, gaps, curve.simulated}, .least = gaps, .most = gaps};
    for (const CurvePoint& point : curve.points) {
        line.pooled.points.at(point.value) = {point.throughput.pooled, point.p99.pooled};
        line.least.at(point.value) = {point.throughput.least, point.p99.least};
        line.most.at(point.value) = {point.throughput.most, point.p99.most};
        if (point.lowerBound) {
            line.lowerBounds.insert(point.value);
        }
    }
    if (curve.knee.state == Knee::State::Found) {
        line.knee = curve.points.at(curve.knee.point).value;
        line.kneeIsClear = curve.knee.from == curve.knee.to;
    }
    return line;
}

/// The first value that is not matched speaks for the sweep.
CompareView matchOf(const SweptSets& swept, std::span<const Unmatched> unmatched)
{
    std::vector<CompareView> each;
    each.reserve(swept.values.size());
    for (const SweptSets::Value& value : swept.values) {
        each.push_back(describeMatch(*value.set, unmatched));
    }
    const auto allShare = [&](std::string CompareView::* text) {
        return std::ranges::all_of(each, [&](const CompareView& other) { return other.*text == each.front().*text; });
    };
    const auto odd = std::ranges::find(each, false, &CompareView::matched);
    CompareView view = odd == each.end() ? each.front() : *odd;
    if (!allShare(&CompareView::match)) {
        view.match = view.matched ? "Matched at every value"
                                  : fmt::format("{}, at {} = {}", view.match, swept.sweep.key,
                                                swept.values.at(static_cast<std::size_t>(odd - each.begin())).text);
    }
    if (!allShare(&CompareView::cacheNote)) {
        view.cacheNote.clear();
    }
    return view;
}

std::string findingOf(const SweepView& view)
{
    const auto having = [&](std::string_view code) {
        std::vector<std::string> names;
        for (const Card& card : view.summary.cards) {
            if (std::ranges::find(card.caveats, code, &Caveat::code) != card.caveats.end()) {
                names.push_back(card.name);
            }
        }
        return names;
    };
    const std::vector<std::string> fallen = having("gds_fallback");
    return (std::ranges::any_of(view.curves, &Curve::simulated) ? "Simulated: " : "") +
           kneeFinding(view.curves, view.figure.key, view.figure.values) + failureNote(having("failed_run")) +
           (fallen.empty() ? "" : " GPUDirect fell back on " + join(fallen, ", ") + ".");
}

SweepView viewOf(const Snapshot& snapshot, const SweptSets& swept, std::span<const Unmatched> unmatched)
{
    SweepView view{.choice = choiceOf(swept),
                   .name = swept.sweep.name,
                   .operation = operationOf(swept),
                   .summary = matchOf(swept, unmatched),
                   .figure = {.key = swept.sweep.key, .continuous = swept.continuous}};
    for (const SweptSets::Value& value : swept.values) {
        view.figure.values.push_back(value.text);
    }
    for (const std::string& candidate : snapshot.candidates) {
        if (const Run* latest = latestRunOf(swept, candidate)) {
            addCurve(view, snapshot, swept, *latest);
            view.figure.lines.push_back(lineOf(view.curves.back(), snapshot.placeOf(candidate), swept.values.size()));
        }
    }
    view.summary.finding = findingOf(view);
    if (std::ranges::any_of(view.curves, &Knee::sought, &Curve::knee)) {
        view.kneeNote =
            "The knee is the value with the most throughput per mean latency. Beyond it, latency grows by a larger "
            "factor than throughput does. A knee is marked unclear when another value's repeats overlap it, or have "
            "more throughput at a lower p99.";
    }
    return view;
}

} // namespace

SweepView readSweepView(const std::filesystem::path& evaluation, const std::string& choiceKey, bool hideNames)
{
    const Snapshot snapshot(evaluation, hideNames);
    const std::vector<SweptSets> sweeps = findSweeps(snapshot.sets);
    const auto swept = std::ranges::find(sweeps, choiceKey, &SweptSets::key);
    if (swept == sweeps.end()) {
        throw Error(
            fmt::format("cannot find this sweep in {}: the file has changed. Open it again.", evaluation.string()));
    }
    SweepView view = viewOf(snapshot, *swept, findUnmatched(snapshot.sets));
    hidePlaces(view.summary, snapshot.disguise);
    return view;
}

std::vector<SweepView> readSweepViews(const std::filesystem::path& evaluation)
{
    return sweepViewsIn(Snapshot(evaluation));
}

std::vector<SweepView> sweepViewsIn(const Snapshot& snapshot)
{
    const std::vector<Unmatched> unmatched = findUnmatched(snapshot.sets);
    std::vector<SweepView> views;
    for (const SweptSets& swept : findSweeps(snapshot.sets)) {
        views.push_back(viewOf(snapshot, swept, unmatched));
    }
    return views;
}

} // namespace fg
