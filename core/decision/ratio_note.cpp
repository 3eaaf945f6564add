#include "core/decision/ratio_note.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {

void RatioNote::add(const Metric& metric, const Standing& baseline, const Standing& other, std::string_view shown)
{
    const double before = metric.of(baseline.pooled).value_or(0);
    const double after = metric.of(other.pooled).value_or(0);
    if (shown.find("×") == std::string_view::npos || before <= 0 || after <= 0) {
        return;
    }
    const double quotient = after / before;
    const std::optional<Estimate> ratio = contrast(metric, baseline, other).ratio;
    if (const double gap = ratio ? std::max(ratio->value / quotient, quotient / ratio->value) : 1; gap > widest_) {
        widest_ = gap;
        example_ = fmt::format("{} against {} on {} would be {:.2f}×", other.text(metric), baseline.text(metric),
                               other.run().candidate, quotient);
    }
}

void RatioNote::addTo(doc::Table& table) const
{
    if (!example_.empty()) {
        table.caption += fmt::format(" Not every ratio here follows from the pooled values ({}). A ratio is of the "
                                     "repeats' geometric means, in which each repeat counts alike, while one repeat "
                                     "can set a pooled value.",
                                     example_);
    }
}

} // namespace fg
