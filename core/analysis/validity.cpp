#include "core/analysis/validity.h"

#include "core/analysis/caveats/rules.h"
#include "core/analysis/metric.h"
#include "core/record/imported.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

bool governingMetricIsThin(const Result& result)
{
    const std::optional<Metric> metric = Metric::named(result.run.lead().governingMetric);
    return result.pooled.ops.empty() || (metric && metric->hasFewSamples(result.pooled)) ||
           (metric && metric->unit() == Unit::Percent && caveat::tooFewSteps(result));
}

} // namespace

std::string_view nameOf(Validity validity)
{
    constexpr std::array<std::string_view, 5> names{"sound", "doubtful", "invalid", "incomplete", "unchecked"};
    return names.at(static_cast<std::size_t>(validity));
}

bool isSerious(std::string_view code, const Run& run)
{
    if (code == "cache_served") {
        return run.lead().setting("cache") != "warm";
    }
    return code == "client_bound" || code == "gds_fallback" || code == "null_engine" || code == "not_mounted";
}

Appraisal appraise(const Result& result, std::vector<Caveat> caveats)
{
    const auto invalidates = [&](const Caveat& caveat) {
        return isSerious(caveat.code, result.run) ||
               (caveat.code == "too_few_samples" && governingMetricIsThin(result));
    };
    const std::size_t lesser = std::ranges::stable_partition(caveats, invalidates).size();
    Appraisal appraisal{.caveats = std::move(caveats)};
    if (result.run.state != RunState::Complete) {
        appraisal.validity = Validity::Incomplete;
    } else if (appraisal.caveats.empty() && isImported(result.run)) {
        appraisal.validity = Validity::Unchecked;
    } else if (!appraisal.caveats.empty()) {
        const std::size_t grave = appraisal.caveats.size() - lesser;
        appraisal.validity = grave > 0 ? Validity::Invalid : Validity::Doubtful;
        std::ranges::transform(std::span(appraisal.caveats).first(grave > 0 ? grave : lesser),
                               std::back_inserter(appraisal.deciding), &Caveat::code);
    }
    return appraisal;
}

} // namespace fg
