#pragma once

#include "core/analysis/standing.h"
#include "core/record/document.h"

namespace fg {

/// A reader divides the pooled values in a table, and expects the ratio beside them. This tells why it may be another.
class RatioNote {
public:
    /// `shown` is the comparison as the table words it, which need not give the ratio.
    void add(const Metric& metric, const Standing& baseline, const Standing& other, std::string_view shown);
    /// To its caption, with the widest gap as the example. Nothing if all are near.
    void addTo(doc::Table& table) const;

private:
    /// As a factor. Less passes for rounding.
    double widest_ = 1.1;
    std::string example_;
};

} // namespace fg
