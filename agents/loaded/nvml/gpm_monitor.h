#pragma once

#include "agents/loaded/nvml/nvml_abi.h"
#include "agents/telemetry/probe.h"

namespace fg {

/// One GPU's activity and PCIe traffic, as means between two readings.
class GpmMonitor : Immovable {
public:
    GpmMonitor(const nvml::Functions& functions, nvml::DeviceHandle device);
    ~GpmMonitor();

    /// The first reading gives nothing, and nor does one that follows another too closely.
    void read(Gauges& gauges, const std::string& gpu);
    /// False once it is known that PCIe traffic must be had another way.
    [[nodiscard]] bool givesTraffic() const { return givesTraffic_; }

private:
    void giveFigures(Gauges& gauges, const std::string& gpu);

    const nvml::Functions& nvml_;
    nvml::DeviceHandle device_;
    nvml::GpmQuestion question_;
    /// Why this GPU has no monitor.
    std::string absence_;
    std::optional<Duration> earlierAt_;
    bool givesTraffic_ = false;
};

} // namespace fg
