#pragma once

#include "agents/telemetry/probes/exposition.h"

namespace fg {

struct EndpointValue {
    /// The metric's name. ":rate" follows a counter's, and ":mean" that of a histogram or a summary.
    std::string name;
    /// "port=1,side=a": short, printable, and different for each series.
    std::string labels;
    /// Not finite where there is a gap.
    double value = 0;
};

/// Turns one page after another into levels. A counter that falls, or was not on the last page, leaves a gap.
class EndpointRates {
public:
    /// `seconds` is when the page was read, and holds for the samples that have no time of their own.
    std::vector<EndpointValue> next(std::span<const MetricSample> samples, double seconds);

private:
    struct Series {
        std::string name;
        std::string labels;
        double value = 0;
        double at = 0;
        double rate = 0;
    };

    static const Series* find(std::span<const Series> among, std::string_view name, std::string_view labels);

    std::vector<Series> last_;
};

} // namespace fg
