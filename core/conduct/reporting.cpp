#include "core/conduct/reporting.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// Setting the cache state and agreeing on a start, for a small dataset.
constexpr Duration gapBetweenRuns = 400ms;

} // namespace

bool Pace::isDue()
{
    const bool due = monotonicNow() >= next_;
    next_ = due ? monotonicNow() + 200ms : next_;
    return due;
}

void announce(const Conduct& conduct, std::string activity)
{
    if (conduct.onStatus) {
        conduct.onStatus({.activity = std::move(activity)});
    }
}

void NodeProblems::add(const std::string& host, const std::string& problem)
{
    if (!problem.empty()) {
        const auto same = std::ranges::find(problems_, problem, &Shared::problem);
        std::vector<std::string>& hosts =
            (same == problems_.end() ? problems_.emplace_back(Shared{problem}) : *same).hosts;
        // Each stream of a mix reports a lost node.
        if (std::ranges::find(hosts, host) == hosts.end()) {
            hosts.push_back(host);
        }
    }
}

std::vector<std::string> NodeProblems::lines() const
{
    constexpr std::size_t most = 12;
    std::vector<std::string> lines;
    for (const auto& [problem, hosts] : std::span(problems_).first(std::min(problems_.size(), most))) {
        const std::size_t named = std::min(hosts.size(), most);
        lines.push_back(fmt::format("{}{}: {}", join(std::span(hosts).first(named), ", "),
                                    hosts.size() > named ? fmt::format(" and {} more", hosts.size() - named) : "",
                                    problem));
    }
    if (problems_.size() > most) {
        lines.push_back(fmt::format("And {} more.", problems_.size() - most));
    }
    return lines;
}

std::string NodeProblems::text() const
{
    return join(lines(), "\n");
}

void Tracker::nextRun(std::string label, Duration length, std::size_t runsLeft, Duration timeLeft)
{
    before_ += length_;
    length_ = length;
    total_ = before_ + timeLeft;
    status_.runCount = status_.runNumber + runsLeft;
    ++status_.runNumber;
    status_.runLabel = std::move(label);
    status_.run.reset();
    status_.motion = Motion::Unknown;
    activity_.clear();
}

void Tracker::preparing(const wire::Progress& progress)
{
    if (progress.activity != activity_) {
        activity_ = progress.activity;
        activityBegan_ = monotonicNow();
    }
    status_.activity = activity_.empty() ? "Preparing" : activity_;
    Duration extra{};
    if (progress.doneBytes > 0 && progress.doneBytes < progress.totalBytes) {
        status_.activity +=
            fmt::format(" ({} of {})", format(Bytes{progress.doneBytes}), format(Bytes{progress.totalBytes}));
        const double factor =
            static_cast<double>(progress.totalBytes - progress.doneBytes) / static_cast<double>(progress.doneBytes);
        const std::chrono::duration<double> estimate = (monotonicNow() - activityBegan_) * factor;
        extra = std::chrono::duration_cast<Duration>(std::min<std::chrono::duration<double>>(estimate, 24h * 365));
    }
    publish(0s, extra);
}

void Tracker::running(RunId run, Duration done, const std::string& phase, const Pulse& pulse)
{
    status_.run = run;
    status_.motion = pulse.motion();
    status_.activity = pulse.describe(phase);
    publish(std::clamp(done, 0ns, length_), 0s);
}

void Tracker::tidying()
{
    status_.motion = Motion::Unknown;
    status_.activity = "Removing the run's files";
    publish(length_, 0s);
}

void Tracker::publish(Duration runDone, Duration extra)
{
    const auto runsLeft = static_cast<std::int64_t>(status_.runCount - status_.runNumber);
    status_.fraction = toSeconds(before_ + runDone) / toSeconds(total_);
    status_.left = total_ - before_ - runDone + extra + (runsLeft * gapBetweenRuns);
    if (conduct_.onStatus) {
        conduct_.onStatus(status_);
    }
}

} // namespace fg
