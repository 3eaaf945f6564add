#include "core/query/offers.h"

#include "core/query/snapshot.h"

#include <algorithm>

namespace fg {
namespace {

std::vector<std::string> metricsOf(const Result& result)
{
    std::vector<std::string> names{result.run.lead().governingMetric};
    for (const Metric& metric : Metric::allIn(result.pooled)) {
        if (metric.meansSomething() && metric.name() != names.front()) {
            names.push_back(metric.name());
        }
    }
    return names;
}

} // namespace

std::vector<WorkloadOffer> readWorkloadOffers(const std::filesystem::path& evaluation)
{
    const Snapshot snapshot(evaluation);
    std::vector<WorkloadOffer> offers;
    const auto has = [&](const std::string& name) {
        return std::ranges::find(offers, name, &WorkloadOffer::name) != offers.end();
    };
    const auto add = [&](const MatchedSet& set) {
        if (has(set.workload)) {
            return;
        }
        const auto complete = std::ranges::find_if(set.entries, &Entry::counts);
        const Run& run = complete != set.entries.end() ? *complete->runs.front() : set.sample();
        const std::vector<std::string> metrics = metricsOf(snapshot.resultOf(run));
        if (run.sweep && !has(run.sweep->name)) {
            offers.push_back({run.sweep->name, metrics});
        }
        if (!has(set.workload)) {
            offers.push_back({set.workload, metrics});
        }
    };
    std::ranges::for_each(snapshot.sets, add);
    std::ranges::for_each(snapshot.searches, add, &SearchSets::summary);
    return offers;
}

} // namespace fg
