#include "core/conduct/cuts.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <cstdlib>
#include <ctime>

namespace fg {

Duration reconnectWithin()
{
    const char* chosen = std::getenv("FEEDGAUGE_RECONNECT_WITHIN");
    try {
        return chosen != nullptr && *chosen != '\0' ? parseDuration(chosen) : 30min;
    } catch (const BadInput& error) {
        throw BadInput(fmt::format("cannot read FEEDGAUGE_RECONNECT_WITHIN: {}", error.what()));
    }
}

std::string leftAloneText(std::size_t agents, Duration patience)
{
    return fmt::format(
        "{} could not be told to stop. An agent finishes its run, waits {} for feedgauge, then removes "
        "the run's files and leaves. Until then, running the plan again takes over, and `feedgauge stop` "
        "ends it.",
        plural(agents, "agent"), spell(patience));
}

void Cuts::add(std::size_t node, std::string host, Duration since)
{
    since_ = cuts_.empty() ? since : std::min(since_, since);
    cuts_[node] = std::move(host);
    ++total_;
}

std::string Cuts::describe(bool measuring) const
{
    const bool one = cuts_.size() == 1;
    return fmt::format("Lost the link to {} {} s ago; {} on{}. Reconnecting…",
                       one ? cuts_.begin()->second : plural(cuts_.size(), "node"), (monotonicNow() - since_) / 1s,
                       one ? "it goes" : "they go", measuring ? " measuring" : "");
}

Duration SleepWatch::asleepSinceBoot()
{
    timespec boot{};
    clock_gettime(CLOCK_BOOTTIME, &boot);
    // In this order, a pause between the two readings can only make it seem less.
    return std::chrono::seconds(boot.tv_sec) + Duration(boot.tv_nsec) - monotonicNow();
}

Duration SleepWatch::take()
{
    const Duration slept = asleepSinceBoot() - seen_;
    if (slept < 500ms) {
        return 0ns;
    }
    seen_ += slept;
    return slept;
}

} // namespace fg
