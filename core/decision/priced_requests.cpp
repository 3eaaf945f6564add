#include "core/decision/priced_requests.h"

#include "core/analysis/bucket_traffic.h"
#include "core/analysis/decision/named_sets.h"
#include "core/analysis/path_traffic.h"
#include "core/decision/grounds.h"
#include "core/measure/lists.h"
#include "core/record/scenario_runs.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr double terabyte = 1e12;

std::size_t bucketsThatDid(const Grounds& grounds, const MatchedSet& set, std::string_view operation)
{
    const auto inBucket = [](const Entry& entry) { return entry.counts() && isInBucket(*entry.runs.front()); };
    if (std::ranges::none_of(set.entries, inBucket)) {
        return 0;
    }
    return std::ranges::count_if(grounds.standingsIn(set), [&](const Standing& each) {
        return each.run().counts() && isInBucket(each.run()) && bytesOf(each.pooled, operation) > 0;
    });
}

/// The first workload that goes by the name, where most buckets ran it, and then at its largest scale.
const MatchedSet* setFor(const Grounds& grounds, const std::string& workload, std::string_view operation)
{
    const MatchedSet* chosen = nullptr;
    std::pair<std::size_t, std::size_t> best;
    for (const MatchedSet* set : setsCalled(workload, grounds.snapshot.sets)) {
        // The retries of a fault or a crowd are not those of a usual year.
        if ((workload.empty() && inScenario(set->sample())) || !hasLatestSettings(*set, grounds.snapshot.sets) ||
            (chosen != nullptr && !sameWorkload(set->workload, chosen->workload))) {
            continue;
        }
        if (const std::pair weight(bucketsThatDid(grounds, *set, operation), set->sample().nodes.size());
            weight.first > 0 && weight > best) {
            chosen = set;
            best = weight;
        }
    }
    return chosen;
}

struct Measured {
    BucketTraffic traffic;
    double terabytes = 0;
};

std::optional<Measured> measuredIn(const Grounds& grounds, const MatchedSet* set, const std::string& candidate,
                                   std::string_view operation)
{
    if (set == nullptr) {
        return std::nullopt;
    }
    for (const Standing& standing : grounds.standingsIn(*set)) {
        const std::optional<BucketTraffic> traffic = bucketTrafficIn(standing.run(), standing.pooled);
        if (const double bytes = bytesOf(standing.pooled, operation);
            standing.run().candidate == candidate && standing.run().counts() && traffic && bytes > 0) {
            return Measured{*traffic, bytes / terabyte};
        }
    }
    return std::nullopt;
}

} // namespace

std::string RequestRuns::origin() const
{
    const auto sentence = [](const char* what, const MatchedSet* set) {
        return set == nullptr ? ""
                              : fmt::format("{} are measured in {} at {} scale, with retries.", what,
                                            quote(set->workload), set->scale);
    };
    return joinedIfAny(
        {sentence("GETs and egress per TB read", reads), sentence("PUTs and DELETEs per TB written", writes)}, " ");
}

bool isBucket(const Grounds& grounds, const std::string& candidate)
{
    return std::ranges::any_of(grounds.snapshot.runs, [&](const Run& run) {
        return run.candidate == candidate && !run.exclusion && isInBucket(run);
    });
}

RequestRuns requestRunsOf(const Grounds& grounds)
{
    const Term cost = termIn(grounds.terms, "cost");
    return {setFor(grounds, cost.text("read_workload"), "read"), setFor(grounds, cost.text("write_workload"), "write")};
}

void addRequestRates(const Grounds& grounds, const RequestRuns& runs, const std::string& candidate, Amounts& amounts)
{
    if (!isBucket(grounds, candidate)) {
        amounts.insert({{"gets_per_tb", 0}, {"egress_per_tb", 0}, {"puts_per_tb", 0}, {"deletes_per_tb", 0}});
        return;
    }
    // An egress that was entered takes the measured one's place, so that nothing is charged twice.
    if (!amounts.try_emplace("egress", 0).second) {
        amounts["egress_per_tb"] = 0;
    }
    if (const std::optional<Measured> reads = measuredIn(grounds, runs.reads, candidate, "read")) {
        amounts["gets_per_tb"] = static_cast<double>(reads->traffic.gets) / reads->terabytes;
        amounts.try_emplace("egress_per_tb",
                            static_cast<double>(reads->traffic.egress.count) / terabyte / reads->terabytes);
    }
    if (const std::optional<Measured> writes = measuredIn(grounds, runs.writes, candidate, "write")) {
        amounts["puts_per_tb"] = static_cast<double>(writes->traffic.puts) / writes->terabytes;
        amounts["deletes_per_tb"] = static_cast<double>(writes->traffic.deletes) / writes->terabytes;
    }
}

} // namespace fg
