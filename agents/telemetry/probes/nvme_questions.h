#pragma once

#include "agents/telemetry/probes/nvme_history.h"

namespace fg {

/// What asking a drive has shown. It outlasts a run, so that short runs ask no more often than long ones.
struct DriveMemory {
    std::optional<DriveIdentity> identity;
    std::uint16_t enduranceGroup = 0;
    /// Asking for a log that a drive lacks adds to its count of errors, so that is done once.
    bool mayHaveOcpLog = true;
    bool throughSudo = false;
    /// When the logs were last asked for, with the answer or why there was none.
    std::optional<Duration> askedAt;
    std::optional<DriveReading> reading;
    std::string trouble;
    /// When the temperature was last asked for, from the logs or from hwmon.
    std::optional<Duration> sensedAt;
    std::optional<double> celsius;
    std::optional<double> warningCelsius;
};

/// Reads the logs of the controller that has this folder in sysfs: through libnvme, or where that is not allowed and
/// the scene says so, through sudo and nvme-cli. Throws Error.
DriveReading askDrive(const ProbeScene& scene, const std::string& folder, DriveMemory& memory);

} // namespace fg
