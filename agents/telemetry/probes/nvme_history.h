#pragma once

#include "agents/telemetry/probe.h"
#include "agents/telemetry/probes/nvme_logs.h"

namespace fg {

/// A drive's logs at one moment.
struct DriveReading {
    Duration at{};
    DriveHealth health;
    std::optional<MediaWrites> media;
};

/// Works out a drive's figures from its readings during one run.
class DriveHistory {
public:
    /// Each is later than the last.
    void add(const DriveReading& reading);
    /// The signals that need two readings or more. `isHot` says that it is throttled or too hot now, and is
    /// none where that cannot be told.
    void give(Gauges& gauges, const std::string& subject, double capacityBytes, std::optional<bool> isHot) const;

private:
    std::optional<DriveReading> first_;
    std::optional<DriveReading> before_;
    std::optional<DriveReading> last_;
};

/// Its health, and the figures of its whole life, as a fact's value.
std::string lifetimeOf(const DriveReading& reading, double capacityBytes);

} // namespace fg
