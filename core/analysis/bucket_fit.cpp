#include "core/analysis/bucket_fit.h"

#include "core/analysis/bucket_traffic.h"
#include "core/settings/in_bucket.h"

namespace fg {

std::string obstacleToBuckets(Run run)
{
    for (run.leadStream = 0; run.leadStream < run.streams.size(); ++run.leadStream) {
        const std::optional<WorkloadSettings> settings = settingsOf(run);
        if (const std::optional<SettingError> error = settings ? whyNotInBucket(*settings) : std::nullopt) {
            return error->what();
        }
    }
    return "";
}

Thresholds thresholdsFor(const Run& run, Thresholds thresholds)
{
    if (isInBucket(run)) {
        for (const Thresholds::Latency& byDefault : thresholdsIn({}).latencies) {
            std::erase(thresholds.latencies, byDefault);
        }
    }
    return thresholds;
}

} // namespace fg
