#pragma once

#include "core/exchange/fio/log_file.h"
#include "core/record/interval.h"

namespace fg {

/// Longer logs get longer ticks.
inline constexpr std::int64_t mostLogTicks = 10'000;

/// Logs of one kind, one for each job, laid on one axis.
class FioLogCourse {
public:
    /// `logs` are not empty, and are alike in kind and in whether they have windows. Throws BadInput.
    explicit FioLogCourse(std::span<const FioLog* const> logs);

    /// From the start to the last row.
    [[nodiscard]] double seconds() const { return static_cast<double>(end_ - origin_) / 1000; }
    /// In seconds since 1970, if the logs are stamped so.
    [[nodiscard]] std::optional<std::int64_t> started() const;
    [[nodiscard]] bool wasMended() const;

    /// Whole ticks with nothing in them, of a length that suits the logs. There may be none.
    [[nodiscard]] std::vector<Interval> emptyTicks() const;

    /// Adds the requests of histogram logs, or of logs with a row for each, and returns all of them, also those after
    /// the last tick. Latencies are multiplied by `unit`; with 0 they are left out.
    Interval addRequests(std::vector<Interval>& ticks, std::uint64_t unit, std::optional<double> requestBytes) const;
    /// Adds the rates of windows as `amount`, multiplied by `unit`, and returns their sum.
    Interval addRates(std::vector<Interval>& ticks, std::uint64_t Tally::* amount, double unit) const;
    /// The values of all windows in which there were requests, by operation.
    [[nodiscard]] std::map<std::string, std::vector<double>> values() const;

private:
    /// Calls `visit` with each row, its log, and when its window began and ended on the axis.
    template <class Visit>
    void forEachWindow(Visit visit) const;

    std::vector<FioLogRows> logs_;
    // In milliseconds. The window is 0 where rows are requests.
    std::int64_t window_ = 0;
    std::int64_t origin_ = 0;
    std::int64_t end_ = 0;
};

} // namespace fg
