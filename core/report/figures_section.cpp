// Draws [[figure]] terms. pins.cpp makes them.

#include "core/analysis/stall_words.h"
#include "core/decision/wording.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/query/choices.h"
#include "core/query/evidence_run.h"
#include "core/query/heat.h"
#include "core/query/lines.h"
#include "core/query/neighbours.h"
#include "core/query/replacer.h"
#include "core/query/tick_range.h"
#include "core/report/pictures.h"
#include "core/report/sections.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

using MaybePicture = std::optional<doc::Picture>;

/// Longer than any run.
constexpr double forEver = 1e7;

std::optional<Band> timeIn(const Term& pin)
{
    if (!pin.number("from") && !pin.number("to")) {
        return std::nullopt;
    }
    return Band{pin.number("from").value_or(0) / 1e9, pin.number("to").value_or(forEver * 1e9) / 1e9};
}

/// The choice that has the pin's key, or else its names, at the largest scale that fits. Null if there is none.
const Choice* choiceFor(const Term& pin, std::span<const Choice> choices)
{
    const std::string key = pin.text("key");
    const std::string workload = folded(pin.text("workload"));
    const std::string scale = folded(pin.text("scale"));
    const auto fitOf = [&](const Choice& choice) {
        const std::string name = folded(choice.workload);
        const bool hasKey =
            choice.key == key || std::ranges::find(choice.values, key, &Choice::Value::key) != choice.values.end();
        const bool hasNames =
            (scale.empty() || choice.scale == scale) &&
            (name == workload || name.starts_with(workload + ", ") || name.starts_with(workload + " ("));
        return std::tuple(hasKey || hasNames, hasKey, name == workload, choice.nodes);
    };
    const auto best = std::ranges::max_element(choices, {}, fitOf);
    return best != choices.end() && std::get<0>(fitOf(*best)) ? &*best : nullptr;
}

template <class View>
MaybePicture familyPicture(const Term& pin, const std::vector<View>& views, MaybePicture (*pictureOf)(const View&))
{
    std::vector<Choice> choices;
    std::ranges::transform(views, std::back_inserter(choices), &View::choice);
    const Choice* choice = choiceFor(pin, choices);
    MaybePicture picture = choice != nullptr ? pictureOf(views.at(choice - choices.data())) : std::nullopt;
    if (picture) {
        picture->title += fmt::format(" ({}; {})", choice->workload, scaleText(choice->scale, choice->nodes));
    }
    return picture;
}

const MatchedSet* setFor(const Term& pin, const Snapshot& snapshot)
{
    std::vector<Choice> choices = choicesAmong(snapshot.sets);
    for (const SearchSets& search : snapshot.searches) {
        choices.push_back(choiceOf(search));
    }
    const Choice* choice = choiceFor(pin, choices);
    if (choice == nullptr) {
        return nullptr;
    }
    std::string key = choice->values.empty() ? choice->key : "";
    for (const Choice::Value& value : choice->values) {
        key = value.key == pin.text("key") || (key.empty() && value.text == pin.text("value")) ? value.key : key;
    }
    const std::vector<const MatchedSet*> sets = snapshot.setsAndTrials();
    const auto found = std::ranges::find(sets, key, &MatchedSet::key);
    return found == sets.end() ? nullptr : *found;
}

/// The complete runs that the pin asks for.
MatchedSet runsFor(const Term& pin, const MatchedSet& whole, const Snapshot& snapshot)
{
    const std::string keys = pin.text("beside");
    const std::vector<std::string_view> beside = split(keys, ',');
    MatchedSet set = withOthers(whole, snapshot, std::vector<std::string>(beside.begin(), beside.end()));
    const std::optional<double> repeat = pin.number("repeat");
    for (Entry& entry : set.entries) {
        std::erase_if(entry.runs,
                      [&](const Run* run) { return !run->counts() || repeat.value_or(run->repeat) != run->repeat; });
    }
    std::erase_if(set.entries, [](const Entry& entry) { return entry.runs.empty(); });
    return set;
}

Interval pooledOver(const StoreReader& store, const Entry& entry, std::optional<Band> time)
{
    Interval pool;
    for (const Run* run : entry.runs) {
        const TickRange ticks = ticksOf(time.value_or(Band{0, forEver}), run->lead().timeline);
        const std::int64_t end = store.pooledEnd(run->id, run->leadStream);
        if (const std::int64_t to = time ? std::min(ticks.to, end) : end; ticks.from < to) {
            pool.append(store.merged(run->id, run->leadStream, std::nullopt, ticks.from, to));
        }
    }
    return pool;
}

MaybePicture heatPicture(Heat heat, const std::string& title, const char* caption)
{
    if (heat.columns() == 0 || heat.rows.empty()) {
        return std::nullopt;
    }
    const std::string whose = heat.candidate + (heat.simulated ? ", simulated" : "");
    return doc::Picture{.title = title + " on " + whose, .caption = caption, .figure = std::move(heat)};
}

MaybePicture nodesPicture(const Material& material, std::span<const Run* const> runs, const std::string& name,
                          const Term& pin)
{
    const std::optional<Metric> metric = Metric::named(name);
    const TickRange ticks = ticksOf(timeIn(pin).value_or(Band{0, forEver}), timelineOf(runs));
    if (!metric || ticks.from >= ticks.to) {
        return std::nullopt;
    }
    return heatPicture(nodeHeat(material.snapshot.store, runs, *metric, ticks.from, ticks.to),
                       asHeading(phraseOf(*metric, *runs.front())) + " by node",
                       "A row is a node, and time runs to the right.");
}

/// The pin's candidate, or without one whichever does worst.
const Entry* entryFor(const Term& pin, const MatchedSet& set, const StoreReader& store)
{
    if (!pin.text("candidate").empty()) {
        return set.entryOf(pin.text("candidate"));
    }
    const std::optional<Metric> metric = Metric::named(set.sample().lead().governingMetric);
    return &*std::ranges::max_element(set.entries, {}, [&](const Entry& entry) {
        const double value = metric ? metric->of(pooledOver(store, entry, {})).value_or(0) : 0;
        return metric && metric->lowerIsBetter() ? value : -value;
    });
}

MaybePicture setPicture(const Material& material, const Term& pin, const MatchedSet& set, const std::string& shows)
{
    const Snapshot& snapshot = material.snapshot;
    const Lens lens{.operation = pin.text("operation"),
                    .percentile = percentileNamed(pin.text("percentile")).value_or("")};
    const Plots plots = plotsFor(set.sample(), false, lens);
    if (shows == "scaling") {
        return scalingPicture(
            scalingOf(set, snapshot, plots.throughputMetric, static_cast<int>(pin.number("repeat").value_or(0))),
            plots);
    }
    if (shows == "nodes") {
        const Entry* entry = entryFor(pin, set, snapshot.store);
        return entry != nullptr ? nodesPicture(material, repeatsInStep(entry->runs), plots.tailMetric, pin)
                                : std::nullopt;
    }
    if (shows != "percentiles") {
        return overTime(material, set, plotsOf(material, set, lens, timeIn(pin)), shows);
    }
    std::vector<Series> lines;
    lines.reserve(set.entries.size());
    for (const Entry& entry : set.entries) {
        lines.emplace_back(seriesOf(*entry.runs.front(), snapshot.placeOf(entry.candidate))).points =
            byPercentile(pooledOver(snapshot.store, entry, timeIn(pin)), plots.operation);
    }
    return percentilePicture(std::move(lines), plots.operation);
}

std::string stretchText(const Term& pin)
{
    const auto clock = [&](const char* key) {
        return formatClock(Duration(static_cast<std::int64_t>(*pin.number(key))));
    };
    return (pin.number("from") ? "; from " + clock("from") : "") +
           (pin.number("to") ? (pin.number("from") ? " to " : "; up to ") + clock("to") : "");
}

MaybePicture comparePicture(const Material& material, const Term& pin, const std::string& shows)
{
    const MatchedSet* whole = setFor(pin, material.snapshot);
    const MatchedSet set = whole != nullptr ? runsFor(pin, *whole, material.snapshot) : MatchedSet();
    MaybePicture picture = set.entries.empty() ? std::nullopt : setPicture(material, pin, set, shows);
    if (picture) {
        const std::string scale = "; " + scaleText(set.scale, set.sample().nodes.size()) + stretchText(pin);
        picture->title += fmt::format(" ({}{}{})", choiceOf(*whole).workload, shows == "scaling" ? "" : scale,
                                      pin.number("repeat") ? "; repeat " + pin.text("repeat") : "");
        if (std::ranges::any_of(set.entries,
                                [&](const Entry& entry) { return whole->entryOf(entry.candidate) == nullptr; })) {
            picture->caption += " These runs do not match, so they cannot say which candidate is better.";
        }
    }
    return picture;
}

MaybePicture runPicture(const Material& material, const Term& pin, const std::string& shows)
{
    const std::string name = lowerCase(pin.text("run"));
    const auto found = std::ranges::find_if(material.snapshot.runs, [&](const Run& run) {
        return (run.uuid == name || std::to_string(run.id) == name) &&
               run.leadStream == pin.number("stream").value_or(0);
    });
    if (found == material.snapshot.runs.end()) {
        return std::nullopt;
    }
    const Run& run = *found;
    const Plots plots = plotsFor(run, false, {.operation = pin.text("operation")});
    const TickRange ticks = ticksOf(timeIn(pin).value_or(Band{0, forEver}), run.lead().timeline);
    MaybePicture picture;
    if (shows == "run nodes") {
        picture = nodesPicture(material, std::array{&run},
                               pin.text("metric").empty() ? plots.tailMetric : pin.text("metric"), pin);
    } else if (ticks.from < ticks.to) {
        picture = heatPicture(latencyHeat(material.snapshot.store, run, plots.operation, ticks.from, ticks.to),
                              "Share of each latency: " + operationLabel(plots.operation),
                              "A row is a band of latency, and time runs to the right.");
    }
    if (picture) {
        picture->title += fmt::format(" (run {}{}; {}{})", run.id, run.counts() ? "" : ", " + stateText(run),
                                      run.lead().workload, stretchText(pin));
    }
    return picture;
}

MaybePicture pictureOf(const Material& material, const Term& pin)
{
    const std::string shows = pin.text("shows");
    if (shows == "load") {
        return familyPicture(pin, material.sweeps, loadPicture);
    }
    if (shows == "busy") {
        return familyPicture(pin, material.searches, busyPicture);
    }
    return shows.starts_with("run ") ? runPicture(material, pin, shows) : comparePicture(material, pin, shows);
}

} // namespace

Topic figuresSection(const Material& material)
{
    Topic topic;
    for (const Term* pin : termsIn(material.grounds.terms, "figure")) {
        material.proceed();
        MaybePicture picture = pictureOf(material, *pin);
        if (!picture) {
            topic.gaps.push_back(fmt::format(
                "The pinned figure {} is not shown: its runs are gone or excluded, or did not measure that.",
                quote(termTable("figure")->title(*pin))));
            continue;
        }
        if (const std::string own = pin->text("caption"); !own.empty()) {
            picture->caption = sentence(own) + " " + picture->caption;
        }
        topic.blocks.emplace_back(std::move(*picture));
    }
    if (!topic.blocks.empty()) {
        topic.blocks.insert(topic.blocks.begin(),
                            doc::Text{"The author chose these from the evidence. No verdict rests on them."});
    }
    return topic;
}

} // namespace fg
