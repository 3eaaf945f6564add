#pragma once

#include "core/conduct/metrics_page.h"
#include "core/record/telemetry.h"

namespace fg {

/// Names signals as Prometheus would: "net.rx_bytes" becomes feedgauge_signal_net_rx_bytes_per_second, in base units.
class SignalMetrics {
public:
    SignalMetrics();

    /// Leaves out a signal that this version does not know, as no name could be promised for it.
    void add(MetricsPage& page, const std::string& labels, const Signal& signal, double value) const;

private:
    struct Named {
        std::string name;
        std::string help;
        double divisor = 1;
    };

    std::map<std::string_view, Named> known_;
};

} // namespace fg
