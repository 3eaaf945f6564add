#include "agents/telemetry/probes/nvme_history.h"

#include "agents/probes/path_survey.h"
#include "core/measure/units.h"
#include "core/record/signals/drives.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr double secondsPerDay = 86'400;

/// None until the counters' steps, and what a drive holds in its cache, are small beside what was written.
std::optional<double> amplification(const MediaWrites& from, const MediaWrites& to)
{
    const double host = to.hostBytes - from.hostBytes;
    const double media = to.mediaBytes - from.mediaBytes;
    return host >= std::max(50 * to.unit, 10e9) && media > 0 ? std::optional(media / host) : std::nullopt;
}

std::string wordsFor(std::optional<double> value, const char* unit)
{
    return value ? fmt::format("{:.0f}{}", *value, unit) : "not reported";
}

std::string sizeOf(double bytes)
{
    return bytes > 0 ? format(bytes, Unit::Size) : "";
}

} // namespace

void DriveHistory::add(const DriveReading& reading)
{
    if (last_ && (reading.health.writtenBytes < last_->health.writtenBytes ||
                  reading.health.throttledSeconds < last_->health.throttledSeconds)) {
        *this = {};
    }
    before_ = last_;
    last_ = reading;
    if (!first_ || !first_->media) {
        first_ = reading;
    }
}

void DriveHistory::give(Gauges& gauges, const std::string& subject, double capacityBytes,
                        std::optional<bool> isHot) const
{
    const double seconds = before_ ? toSeconds(last_->at - before_->at) : 0;
    const auto perSecond = [&](double DriveHealth::* counter) {
        return seconds > 0 ? (last_->health.*counter - before_->health.*counter) / seconds : 0;
    };
    if (isHot) {
        gauges.level(sig::driveThrottledPercent, subject,
                     *isHot ? 100 : std::min(100.0, 100 * perSecond(&DriveHealth::throttledSeconds)));
    }
    if (seconds > 0 && capacityBytes > 0 && last_->health.writtenBytes > 0) {
        gauges.level(sig::driveWritesPerDay, subject,
                     perSecond(&DriveHealth::writtenBytes) * secondsPerDay / capacityBytes);
    }
    if (const auto factor = last_ && last_->media ? amplification(*first_->media, *last_->media) : std::nullopt) {
        gauges.level(sig::driveWriteAmplification, subject, *factor);
    }
}

std::string lifetimeOf(const DriveReading& reading, double capacityBytes)
{
    const DriveHealth& health = reading.health;
    FactList list;
    list.add("temperature", wordsFor(health.celsius, " °C"))
        .add("spare", wordsFor(health.sparePercent, "%"))
        .add("wear", wordsFor(health.wearPercent, "%"))
        .add("critical warning", std::to_string(health.criticalWarning))
        .add("read", sizeOf(health.readBytes))
        .add("written", sizeOf(health.writtenBytes));
    if (health.hours > 0) {
        list.add("hours", wordsFor(health.hours, ""))
            .add("media errors", wordsFor(health.mediaErrors, ""))
            .add("unsafe shutdowns", wordsFor(health.unsafeShutdowns, ""));
    }
    // Its hours are whole ones, and a new drive's first say nothing of its life.
    if (health.hours >= 24 && capacityBytes > 0 && health.writtenBytes > 0) {
        list.add("drive writes per day",
                 fmt::format("{:.2f}", health.writtenBytes / capacityBytes / (health.hours / 24)));
    }
    if (const auto factor = reading.media ? amplification({}, *reading.media) : std::nullopt) {
        list.add("write amplification", fmt::format("{:.2f} ({} log)", *factor, reading.media->log));
    }
    return list.text;
}

} // namespace fg
