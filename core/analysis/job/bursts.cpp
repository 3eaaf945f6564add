#include "core/analysis/job/bursts.h"

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

/// Less is a log or a journal.
constexpr double leastBytes = 4 * mib;
/// Linux writes a dirty page back within 35 s, so a buffered checkpoint has no longer pause in it.
constexpr double longestPause = 35;
/// Of the peak, above the steady writing.
constexpr double threshold = 0.05;
constexpr double likeness = 1.5;

class BurstFinder {
public:
    BurstFinder(std::span<const double> written, StepSpan job, double step) : written_(written), job_(job), step_(step)
    {
        const std::vector<double> evenly(written.size(), 1);
        steady_ = weightedQuantile(job.of(written), job.of(evenly), 0.25);
        const double peak = weightedQuantile(written, evenly, 1);
        for (std::size_t at = 0; at < written.size() && peak > 3 * steady_; ++at) {
            if (written[at] > steady_ + (threshold * (peak - steady_))) {
                high_.push_back(at);
            }
        }
    }

    /// One checkpoint may reach the storage in lumps. So the longest pause is sought that leaves a regular series.
    [[nodiscard]] BurstSeries find() const
    {
        for (auto pause = static_cast<std::size_t>(longestPause / step_);; pause /= 2) {
            BurstSeries series = seriesWith(pause);
            if (isRegular(series, pause)) {
                series.regular = true;
                return series;
            }
            if (pause == 0) {
                return seriesWith(std::min(static_cast<std::size_t>(longestPause / step_), longestQuiet() / 5));
            }
        }
    }

private:
    [[nodiscard]] std::size_t longestQuiet() const
    {
        std::size_t longest = 0;
        std::size_t last = job_.from;
        for (const std::size_t at : high_) {
            longest = std::max(longest, at - std::min(at, last));
            last = at;
        }
        return std::max(longest, job_.to - std::min(job_.to, last));
    }

    /// Those that lie whole within what was seen.
    [[nodiscard]] std::vector<WriteBurst> burstsWith(std::size_t pause) const
    {
        std::vector<StepSpan> spans;
        for (const std::size_t at : high_) {
            if (spans.empty() || at > spans.back().to + pause) {
                spans.push_back({at, at});
            }
            spans.back().to = at + 1;
        }
        std::vector<WriteBurst> bursts;
        for (const StepSpan span : spans) {
            if (span.from == 0 || span.to == written_.size()) {
                continue;
            }
            // With the step on either side, which may hold its very beginning or end. A gap makes it all unknown.
            double sum = 0;
            double moment = 0;
            for (std::size_t at = span.from - 1; at <= span.to; ++at) {
                const double beyond = written_[at] < steady_ ? 0 : written_[at] - steady_;
                sum += beyond;
                moment += beyond * (static_cast<double>(at) + 0.5);
            }
            if (sum * step_ >= leastBytes) {
                bursts.push_back({span, sum * step_, moment / sum * step_});
            }
        }
        return bursts;
    }

    /// A size that comes again counts before one that does not, such as the copying of a dataset.
    [[nodiscard]] static double likeliestSize(std::span<const WriteBurst> bursts)
    {
        std::vector<double> sizes;
        std::ranges::transform(bursts, std::back_inserter(sizes), &WriteBurst::bytes);
        std::ranges::sort(sizes);
        double likeliest = sizes.back();
        double mostBytes = 0.02 * sizes.back();
        for (const double size : sizes) {
            const auto alike = std::ranges::upper_bound(sizes, size * likeness) - std::ranges::lower_bound(sizes, size);
            if (alike > 1 && static_cast<double>(alike) * size > mostBytes) {
                mostBytes = static_cast<double>(alike) * size;
                likeliest = size;
            }
        }
        return likeliest;
    }

    [[nodiscard]] static std::vector<double> gapsOf(std::span<const WriteBurst> bursts)
    {
        std::vector<double> gaps;
        for (std::size_t next = 1; next < bursts.size(); ++next) {
            gaps.push_back(bursts[next].centre - bursts[next - 1].centre);
        }
        return gaps;
    }

    [[nodiscard]] BurstSeries seriesWith(std::size_t pause) const
    {
        BurstSeries series{burstsWith(pause)};
        if (series.bursts.empty()) {
            return series;
        }
        std::erase_if(series.bursts, [least = likeliestSize(series.bursts)](const WriteBurst& burst) {
            return burst.bytes < least || burst.bytes > least * likeness;
        });
        const std::vector<double> gaps = gapsOf(series.bursts);
        if (const double usual = medianOf(gaps); usual > 0) {
            // Over the whole series, which is far finer than a step. One that was missed leaves a double gap.
            double intervals = 0;
            for (const double gap : gaps) {
                intervals += std::max(1.0, std::round(gap / usual));
            }
            series.interval = sumOf(gaps) / intervals;
        }
        return series;
    }

    [[nodiscard]] bool isRegular(const BurstSeries& series, std::size_t pause) const
    {
        if (!series.interval) {
            return false;
        }
        const double interval = *series.interval / step_;
        const std::vector<double> gaps = gapsOf(series.bursts);
        const auto even = std::ranges::count_if(
            gaps, [&](double gap) { return std::abs((gap / step_) - interval) <= std::max(interval / 4, 1.0); });
        const bool apart = pause == 0 || (static_cast<double>(pause) <= interval / 4 &&
                                          std::ranges::all_of(series.bursts, [&](const WriteBurst& burst) {
                                              return static_cast<double>(burst.steps.size()) <= interval / 2;
                                          }));
        return apart && 3 * even >= 2 * std::ssize(gaps) &&
               static_cast<double>(series.bursts.size()) * interval >= static_cast<double>(job_.size()) / 2;
    }

    std::span<const double> written_;
    StepSpan job_;
    double step_;
    double steady_ = 0;
    /// The steps above the threshold.
    std::vector<std::size_t> high_;
};

} // namespace

BurstSeries findBursts(std::span<const double> written, StepSpan job, double stepSeconds)
{
    return BurstFinder(written, job, stepSeconds).find();
}

double medianOf(std::vector<double> values)
{
    std::ranges::sort(values);
    return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

} // namespace fg
