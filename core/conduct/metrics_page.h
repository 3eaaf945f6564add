#pragma once

#include "core/measure/histogram.h"

#include <map>
#include <string>
#include <string_view>

namespace fg {

/// One label, with a comma after it, so that labels are joined by adding them. Any text is safe as its value.
std::string metricLabel(std::string_view key, std::string_view value);

/// Its name is without "feedgauge_". One whose name ends in "_total" is a counter.
struct MetricFamily {
    std::string_view name;
    std::string_view help;
};

/// A page in Prometheus's text format. Samples may come in any order.
class MetricsPage {
public:
    /// A value that is not finite is left out.
    void add(const MetricFamily& family, std::string_view labels, double value);
    /// In seconds.
    void add(const MetricFamily& family, const std::string& labels, const Histogram& latency);

    [[nodiscard]] std::string text() const;

private:
    std::string& linesOf(const MetricFamily& family, std::string_view type);

    std::map<std::string, std::string, std::less<>> families_;
};

} // namespace fg
