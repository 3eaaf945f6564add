#include "core/exchange/fio/bins.h"
#include "core/exchange/fio/group.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <cmath>

namespace fg {
namespace {

using Directions = std::vector<const FioDirection*>;

/// fio has been seen to time completions from the start of the run.
bool isImpossible(const FioDirection& direction)
{
    return direction.total.mean && direction.completion.mean > (2 * *direction.total.mean) + 1000;
}

/// Total latency, unless only completion latency has percentiles or was timed at all.
bool takesTotal(const FioGroup& group)
{
    bool totalHasAll = true;
    bool completionHasMore = false;
    for (const FioJob* job : group) {
        for (const auto& [name, direction] : job->directions) {
            if (isImpossible(direction)) {
                return true;
            }
            totalHasAll &= name == "fsync" || !direction.total.percentiles.empty();
            completionHasMore |=
                !direction.completion.percentiles.empty() || (direction.completion.mean && !direction.total.mean);
        }
    }
    return totalHasAll || !completionHasMore;
}

/// fio's last bin takes all that is longer, so a percentile there is only a lower bound. Returns whether there was one.
bool dropBeyondLastBin(ForeignOperation& operation, bool countsMicroseconds)
{
    const auto last = static_cast<double>(countsMicroseconds ? 1000 * middleOfFioBins(oldFioBinCount - 1)
                                                             : middleOfFioBins(fioBinCount - 1));
    if (std::erase_if(operation.percentiles, [&](const auto& entry) { return entry.second >= last; }) == 0) {
        return false;
    }
    operation.latency = {};
    return true;
}

ForeignOperation operationOf(const FioDirection& direction, const FioLatency& latency)
{
    ForeignOperation operation{direction.count, direction.bytes,          std::nullopt,
                               direction.iops,  direction.bytesPerSecond, latency.mean,
                               latency.max,     latency.percentiles,      {}};
    // Bins that hold another number of requests, as those of only one job of several do, would mislead.
    const auto binned = static_cast<double>(latency.bins.count());
    const double count = direction.count ? static_cast<double>(*direction.count) : binned;
    if (std::abs(binned - count) <= (0.05 * count) + 4096) {
        operation.latency = latency.bins;
    }
    return operation;
}

template <class Number>
void addTo(std::optional<Number>& sum, const std::optional<Number>& more)
{
    const bool fits = sum && more && static_cast<double>(*sum) + static_cast<double>(*more) < 0x1p62;
    sum = fits ? std::optional(*sum + *more) : std::nullopt;
}

void pool(ForeignOperation& all, const ForeignOperation& more)
{
    const bool areCounted = all.count && more.count;
    const double weight = areCounted ? static_cast<double>(*all.count) : all.iops.value_or(0);
    const double added = areCounted ? static_cast<double>(*more.count) : more.iops.value_or(0);
    all.mean = all.mean && more.mean && weight + added > 0
                   ? std::optional(((*all.mean * weight) + (*more.mean * added)) / (weight + added))
                   : std::nullopt;
    all.max = all.max && more.max ? std::max(all.max, more.max) : std::nullopt;
    addTo(all.count, more.count);
    addTo(all.bytes, more.bytes);
    addTo(all.errors, more.errors);
    addTo(all.iops, more.iops);
    addTo(all.bytesPerSecond, more.bytesPerSecond);
    all.percentiles.clear();
    if (all.latency.count() > 0 && more.latency.count() > 0 &&
        all.latency.count() + more.latency.count() <= Histogram::mostSamples) {
        all.latency.merge(more.latency);
    } else {
        all.latency = {};
    }
}

void doubtLatency(FioRun& made, const std::string& name, const Directions& directions)
{
    double total = 0;
    double completion = 0;
    for (const FioDirection* direction : directions) {
        if (direction->total.mean && direction->completion.mean) {
            total += *direction->total.mean * direction->iops.value_or(0);
            completion += *direction->completion.mean * direction->iops.value_or(0);
        }
    }
    if (std::ranges::any_of(directions, [](const FioDirection* one) { return isImpossible(*one); })) {
        made.run.doubts.push_back(fmt::format("fio gives {} requests a completion latency (clat) far above their total "
                                              "latency, which cannot be. Only the total is used.",
                                              name));
    } else if (!made.isTotalLatency && completion < 0.8 * total) {
        made.run.doubts.push_back(fmt::format("The {} latencies leave out submission, which took {:.0f}% of a "
                                              "request's time on average. With lat_percentiles=1 fio includes it.",
                                              name, 100 * (1 - (completion / total))));
    }
}

/// Each job's rate is over its own time, so their sum was never reached if some ended early.
void doubtSum(ForeignRun& run, const std::string& name, const Directions& directions)
{
    double longest = 0;
    double moved = 0;
    for (const FioDirection* direction : directions) {
        longest = std::max(longest, direction->seconds.value_or(0));
        moved += direction->bytesPerSecond.value_or(0) * direction->seconds.value_or(0);
    }
    if (const std::optional<double> sum = run.ops.at(name).bytesPerSecond; moved > 0 && sum > 1.05 * moved / longest) {
        run.doubts.push_back(fmt::format(
            "The jobs ran for different times. Their {} rates add up to {}, but over the whole run they moved {}.",
            name, format(*sum, Unit::BytesPerSecond), format(moved / longest, Unit::BytesPerSecond)));
    }
}

/// fio counts a job's errors together, and stops at the first unless it is told to go on.
std::optional<std::uint64_t> errorsOf(const FioJob& job)
{
    if (job.error.empty()) {
        return job.option("ignore_error") ? std::nullopt : std::optional<std::uint64_t>(0);
    }
    return job.directions.size() == 1 && job.errorCount > 0U ? job.errorCount : std::nullopt;
}

} // namespace

void addFigures(FioRun& made, const FioGroup& group)
{
    ForeignRun& run = made.run;
    made.isTotalLatency = takesTotal(group);
    std::map<std::string, Directions> byName;
    std::map<std::pair<std::string, std::string>, std::size_t> namesakes;
    bool isBeyondBins = false;
    for (const FioJob* job : group) {
        const std::size_t number = ++namesakes[{job->host, job->name}];
        ForeignPart part{number == 1 ? job->name : fmt::format("{} ({})", job->name, number), job->host, {}};
        for (const auto& [name, direction] : job->directions) {
            ForeignOperation operation =
                operationOf(direction, made.isTotalLatency || name == "fsync" ? direction.total : direction.completion);
            operation.errors = errorsOf(*job);
            isBeyondBins |= dropBeyondLastBin(operation, made.countsMicroseconds);
            if (const auto [pooled, isFirst] = run.ops.try_emplace(name, operation); !isFirst) {
                pool(pooled->second, operation);
            }
            byName[name].push_back(&direction);
            part.ops[name] = std::move(operation);
        }
        if (job->seconds() > 0) {
            run.seconds = std::max(run.seconds.value_or(0), job->seconds());
        }
        if (group.size() > 1 || !job->host.empty()) {
            run.parts.push_back(std::move(part));
        }
    }
    for (const auto& [name, directions] : byName) {
        doubtLatency(made, name, directions);
        doubtSum(run, name, directions);
    }
    if (isBeyondBins) {
        run.doubts.emplace_back("Some requests took longer than fio's histogram reaches, about 17 s. The percentiles "
                                "among them are not known.");
    }
    if (std::ranges::any_of(run.ops, [](const auto& entry) { return entry.second.max.has_value(); })) {
        run.details.emplace_back("Latency", made.isTotalLatency ? "total (lat)" : "completion only (clat)");
    }
}

} // namespace fg
