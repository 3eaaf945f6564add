#include "core/exchange/fio/log_course.h"

#include <array>
#include <cmath>

namespace fg {
namespace {

constexpr std::array<const char*, 3> operations{"read", "write", "trim"};
constexpr std::int64_t day = 86'400'000;
/// In 2001, as milliseconds since 1970.
constexpr std::int64_t earliestDate = 1'000'000'000'000;

/// The usual time between two rows. fio writes them a little late, so it is taken for a round time that is near.
std::int64_t windowOf(const std::vector<FioLogRows>& logs)
{
    std::vector<std::int64_t> gaps;
    for (const FioLogRows& log : logs) {
        std::array<std::optional<std::int64_t>, 3> last;
        for (const FioLogRow& row : log.rows) {
            // The first row of a log that counts from 0 is one window in.
            const std::int64_t before = last.at(row.direction).value_or(row.time < day ? 0 : row.time);
            if (row.time > before) {
                gaps.push_back(row.time - before);
            }
            last.at(row.direction) = row.time;
        }
    }
    if (gaps.empty()) {
        return 1000;
    }
    const auto middle = gaps.begin() + ((std::ssize(gaps) - 1) / 2);
    std::ranges::nth_element(gaps, middle);
    for (const std::int64_t step : {10'000, 1000, 500, 100, 50, 10}) {
        if (const std::int64_t rounded = (*middle + (step / 2)) / step * step;
            std::abs(rounded - *middle) <= std::min<std::int64_t>(*middle / 25, 200)) {
            return rounded;
        }
    }
    return *middle;
}

std::uint64_t amountOf(double amount)
{
    return static_cast<std::uint64_t>(std::llround(std::min(amount, 0x1p61)));
}

std::int64_t lengthOf(const std::vector<Interval>& ticks)
{
    return ticks.empty() ? 1 : ticks.front().length / 1ms;
}

} // namespace

FioLogCourse::FioLogCourse(std::span<const FioLog* const> logs)
{
    std::int64_t first = INT64_MAX;
    double samples = 0;
    for (const FioLog* log : logs) {
        const FioLogRows& read = logs_.emplace_back(readRows(*log));
        for (const FioLogRow& row : read.rows) {
            first = std::min(first, row.time);
            end_ = std::max(end_, row.time);
        }
        for (const std::vector<FioBin>& bins : read.bins) {
            for (const FioBin& bin : bins) {
                samples += static_cast<double>(bin.count);
            }
        }
        if (samples > static_cast<double>(Histogram::mostSamples)) {
            log->file->refuse(0, "the log counts more requests than fio can have made. Get the file as fio wrote it.");
        }
    }
    window_ = logs.front()->hasWindows ? windowOf(logs_) : 0;
    // With `log_unix_epoch` or `log_alternate_epoch`, a log does not say when the job began.
    origin_ = first > day + window_ ? first - window_ : 0;
}

std::optional<std::int64_t> FioLogCourse::started() const
{
    return origin_ > earliestDate ? std::optional(origin_ / 1000) : std::nullopt;
}

bool FioLogCourse::wasMended() const
{
    return std::ranges::any_of(logs_, &FioLogRows::wereMended);
}

std::vector<Interval> FioLogCourse::emptyTicks() const
{
    std::int64_t span = end_ - origin_;
    // A job may or may not write the row of its last window, which would show as a dip.
    for (const FioLogRows& log : logs_) {
        const std::int64_t own = log.rows.back().time - origin_;
        span = own < span && end_ - origin_ - own < window_ * 3 / 2 ? own : span;
    }
    const std::int64_t unit = window_ > 0 ? window_ : (span < 9'900 ? 100 : 1000);
    const std::int64_t least = std::max<std::int64_t>(100, (span + mostLogTicks - 1) / mostLogTicks);
    const std::int64_t length = (least + unit - 1) / unit * unit;
    std::vector<Interval> ticks(length > day ? 0 : static_cast<std::size_t>((span + (length / 10)) / length));
    for (std::size_t at = 0; at < ticks.size(); ++at) {
        ticks[at].tick = static_cast<std::int64_t>(at);
        ticks[at].length = length * 1ms;
    }
    return ticks;
}

template <class Visit>
void FioLogCourse::forEachWindow(Visit visit) const
{
    for (const FioLogRows& log : logs_) {
        std::array<std::int64_t, 3> last{INT64_MAX, INT64_MAX, INT64_MAX};
        for (const FioLogRow& row : log.rows) {
            const std::int64_t to = row.time - origin_;
            // Time goes back where the next job's rows follow in a shared file.
            std::int64_t& from = last.at(row.direction);
            visit(row, log, window_ > 0 && from <= to ? from : std::max<std::int64_t>(to - window_, 0), to);
            from = to;
        }
    }
}

Interval FioLogCourse::addRequests(std::vector<Interval>& ticks, std::uint64_t unit,
                                   std::optional<double> requestBytes) const
{
    Interval all;
    const std::int64_t length = lengthOf(ticks);
    forEachWindow([&](const FioLogRow& row, const FioLogRows& log, std::int64_t from, std::int64_t /*to*/) {
        // A window's row is written by the first completion after it, which a freeze delays. So it goes by its start.
        const auto tick = static_cast<std::size_t>((from + (window_ / 2)) / length);
        Tally& tally = (tick < ticks.size() ? ticks[tick] : all).ops[operations.at(row.direction)];
        if (log.bins.empty()) {
            ++tally.count;
            tally.bytes += row.blockSize;
            tally.latency.record(Duration(row.value * unit), unit > 0 ? 1 : 0);
        } else {
            const Histogram latency = histogramOf(log.bins[row.value]);
            tally.count += latency.count();
            tally.bytes += amountOf(static_cast<double>(latency.count()) * requestBytes.value_or(row.blockSize));
            tally.latency.merge(latency);
        }
    });
    for (const Interval& tick : ticks) {
        all.append(tick);
    }
    return all;
}

Interval FioLogCourse::addRates(std::vector<Interval>& ticks, std::uint64_t Tally::* amount, double unit) const
{
    const std::int64_t length = lengthOf(ticks);
    // Each window's amount is shared by time among the ticks that it touches. Whole ticks go into `steps`, as changes
    // of rate, so that a long window costs no more than a short one.
    std::array<std::vector<double>, 3> edges;
    std::array<std::vector<double>, 3> steps;
    std::array<double, 3> sums{};
    const std::int64_t end = std::ssize(ticks) * length;
    forEachWindow([&](const FioLogRow& row, const FioLogRows& /*log*/, std::int64_t from, std::int64_t to) {
        const double rate = static_cast<double>(row.value) * unit / 1000;
        sums.at(row.direction) += rate * static_cast<double>(to - from);
        edges.at(row.direction).resize(ticks.size() + 1);
        steps.at(row.direction).resize(ticks.size() + 1);
        for (const auto& [time, sign] : {std::pair(std::min(from, end), 1), std::pair(std::min(to, end), -1)}) {
            const auto tick = static_cast<std::size_t>(time / length);
            steps.at(row.direction)[tick] += sign * rate * static_cast<double>(length);
            edges.at(row.direction)[tick] -= sign * rate * static_cast<double>(time % length);
        }
    });
    Interval all;
    for (std::size_t direction = 0; direction < operations.size(); ++direction) {
        if (steps.at(direction).empty()) {
            continue;
        }
        double level = 0;
        for (std::size_t at = 0; at < ticks.size(); ++at) {
            level += steps.at(direction)[at];
            ticks[at].ops[operations.at(direction)].*amount = amountOf(std::max(level + edges.at(direction)[at], 0.0));
        }
        all.ops[operations.at(direction)].*amount = amountOf(sums.at(direction));
    }
    return all;
}

std::map<std::string, std::vector<double>> FioLogCourse::values() const
{
    std::map<std::string, std::vector<double>> values;
    for (const FioLogRows& log : logs_) {
        for (const FioLogRow& row : log.rows) {
            if (row.value > 0) {
                values[operations.at(row.direction)].push_back(static_cast<double>(row.value));
            }
        }
    }
    return values;
}

} // namespace fg
