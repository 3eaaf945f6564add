#include "core/query/neighbours.h"

#include "core/analysis/imports.h"
#include "core/query/choices.h"
#include "core/query/lines.h"
#include "core/record/job_facts.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

bool adds(const Entry& entry, const MatchedSet& set)
{
    return entry.counts() && set.entryOf(entry.candidate) == nullptr;
}

std::optional<double> perNode(const Entry& entry, const StoreReader& store, std::string_view metric, int repeat)
{
    // The line would not say that one of its points was not measured.
    if (isImported(entry)) {
        return std::nullopt;
    }
    Interval total;
    for (const Run* run : entry.runs) {
        if (run->counts() && (repeat == 0 || run->repeat == repeat)) {
            total.append(
                store.merged(run->id, run->leadStream, std::nullopt, 0, store.pooledEnd(run->id, run->leadStream)));
        }
    }
    const std::optional<double> value = valueOf(metric, total);
    return value ? std::optional(*value / static_cast<double>(entry.runs.front()->nodes.size())) : std::nullopt;
}

} // namespace

std::vector<LensOptions::Other> othersOf(const MatchedSet& set, const Snapshot& snapshot)
{
    std::vector<LensOptions::Other> others;
    for (const MatchedSet& other : snapshot.sets) {
        if (other.sample().lead().kind == set.sample().lead().kind &&
            std::ranges::any_of(other.entries, [&](const Entry& entry) { return adds(entry, set); })) {
            others.push_back(
                {.key = other.key,
                 .label = snapshot.disguise.words(fmt::format("{} · {}", choiceOf(other).workload, other.scale)),
                 .namesake = other.workload == set.workload && other.scale == set.scale});
        }
    }
    std::ranges::stable_partition(others, &LensOptions::Other::namesake);
    return others;
}

MatchedSet withOthers(MatchedSet set, const Snapshot& snapshot, std::span<const std::string> keys)
{
    for (const MatchedSet& other : snapshot.sets) {
        if (std::ranges::find(keys, other.key) == keys.end() ||
            other.sample().lead().kind != set.sample().lead().kind) {
            continue;
        }
        for (const Entry& entry : other.entries) {
            if (adds(entry, set)) {
                set.entries.push_back(entry);
            }
        }
    }
    std::ranges::sort(set.entries, {}, [&](const Entry& entry) { return snapshot.placeOf(entry.candidate); });
    return set;
}

std::vector<Series> scalingOf(const MatchedSet& set, const Snapshot& snapshot, std::string_view metric, int repeat)
{
    std::map<std::size_t, const MatchedSet*> byNodes{{set.sample().nodes.size(), &set}};
    for (const MatchedSet& other : snapshot.sets) {
        if (!isAllImported(other) && other.workload == set.workload &&
            sameWorkAtAnyScale(other.sample(), set.sample())) {
            byNodes.try_emplace(other.sample().nodes.size(), &other);
        }
    }
    std::vector<Series> lines;
    if (byNodes.size() < 2 || isAllImported(set)) {
        return lines;
    }
    for (const Entry& own : set.entries) {
        Series& line = lines.emplace_back(seriesOf(*own.runs.front(), snapshot.placeOf(own.candidate)));
        for (const auto& [nodes, other] : byNodes) {
            const Entry* entry = other->entryOf(own.candidate);
            if (const auto value = entry != nullptr ? perNode(*entry, snapshot.store, metric, repeat) : std::nullopt) {
                line.points.push_back({static_cast<double>(nodes), *value});
            }
        }
    }
    return lines;
}

} // namespace fg
