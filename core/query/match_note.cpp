#include "core/query/match_note.h"

#include "core/analysis/bucket_traffic.h"
#include "core/analysis/imports.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace fg {
namespace {

/// Empty when every candidate that has this workload is in the set.
std::string whoIsAbsent(const MatchedSet& set, std::span<const Unmatched> unmatched)
{
    for (const Unmatched& each : unmatched) {
        std::vector<std::string> absent = each.candidates;
        std::erase_if(absent, [&](const std::string& name) { return set.entryOf(name) != nullptr; });
        if (each.workload == set.workload && each.scale == set.scale && !absent.empty()) {
            return fmt::format("Not matched: {} ran with another {}", join(absent, ", "), join(each.differences, ", "));
        }
    }
    return {};
}

std::string cacheText(const Stream& stream)
{
    // It moves no data, and only root can make a node forget names and attributes.
    if (stream.kind == "metadata") {
        return "caches not emptied";
    }
    const std::string cache = stream.setting("cache");
    return cache == "direct" ? "direct I/O" : cache + " cache";
}

/// One that is no bucket, if there is one, as only there does the cache state mean anything.
const Run& cachedSample(const MatchedSet& set)
{
    const auto other =
        std::ranges::find_if(set.entries, [](const Entry& entry) { return !isInBucket(*entry.runs.front()); });
    return !isInBucket(set.sample()) || other == set.entries.end() ? set.sample() : *other->runs.front();
}

std::string matchedText(const MatchedSet& set, std::span<const std::size_t> repeats)
{
    bool sameNodes = true;
    std::set<std::string> engines;
    for (const Entry& entry : set.entries) {
        if (entry.counts()) {
            for (const RunNode& node : entry.runs.front()->nodes) {
                engines.insert(node.fact(fact::engine));
            }
        }
        sameNodes = sameNodes && entry.runs.front()->hosts() == set.sample().hosts();
    }
    std::string but = sameNodes ? "" : ", on different nodes";
    but += engines.size() > 1 ? ", with different engines" : "";
    if (hasImported(set)) {
        but = isAllImported(set) ? ", imported" : ", partly imported";
    }
    const auto [least, most] = std::ranges::minmax(repeats);
    return fmt::format("Matched{} · {} · {}", but,
                       isInBucket(cachedSample(set)) ? "S3 requests" : cacheText(set.sample().lead()),
                       least == most ? plural(most, "repeat") + " each" : fmt::format("{} to {} repeats", least, most));
}

} // namespace

CompareView describeMatch(const MatchedSet& set, std::span<const Unmatched> unmatched)
{
    if (usesNullEngine(set.sample())) {
        return {.match = "Null engine: no storage was touched, and no data checked"};
    }
    const auto imported = std::ranges::find_if(set.entries, [](const Entry& entry) { return isImported(entry); });
    CompareView view{.match = isAllImported(set) ? "" : whoIsAbsent(set, unmatched),
                     .cacheNote =
                         cacheNote(imported != set.entries.end() ? *imported->runs.front() : cachedSample(set))};
    if (!view.match.empty()) {
        return view;
    }
    std::vector<std::size_t> repeats;
    for (const Entry& entry : set.entries) {
        if (entry.counts()) {
            repeats.push_back(entry.runs.size());
        }
    }
    view.matched = repeats.size() >= 2;
    if (view.matched) {
        view.match = matchedText(set, repeats);
    } else if (isAllImported(set) && !repeats.empty()) {
        view.match = "Imported, and compared with no other candidate";
    } else {
        view.match = repeats.empty() ? "No complete run" : "Only one candidate has complete runs";
    }
    return view;
}

} // namespace fg
