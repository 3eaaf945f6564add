#include "core/analysis/caveats/imported.h"

#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

using Message = std::optional<std::string>;

/// Tools print two or three digits, and take their figures over slightly different times.
constexpr double agreement = 1.1;
constexpr std::array transfers{"read", "write"};

std::optional<double> figure(const ImportRecord& record, std::string_view operation, std::string_view statistic)
{
    const auto found = record.figures.find(fmt::format("{}.{}", operation, statistic));
    return found == record.figures.end() ? std::nullopt : std::optional(found->second);
}

bool occurred(const ImportRecord& record, const char* operation)
{
    return figure(record, operation, "iops") || figure(record, operation, "throughput");
}

/// Over the reads and the writes. None unless `of` knows it for each that occurred.
template <class Of>
std::optional<double> summed(const ImportRecord& record, const Of& of)
{
    std::optional<double> sum;
    for (const char* operation : transfers) {
        if (occurred(record, operation)) {
            const std::optional<double> own = of(operation);
            if (!own) {
                return std::nullopt;
            }
            sum = sum.value_or(0) + *own;
        }
    }
    return sum;
}

std::optional<double> total(const ImportRecord& record, const char* statistic)
{
    return summed(record, [&](const char* operation) { return figure(record, operation, statistic); });
}

/// How far a figure may be off that was cut to whole steps.
double roundingOf(double value, double step)
{
    return std::fmod(value, step) == 0 ? step : 0;
}

Message bandwidth(const ImportRecord& record, const Run& run)
{
    const std::optional<double> iops = total(record, "iops");
    const std::optional<double> throughput = total(record, "throughput");
    std::optional<double> size = record.requestBytes;
    if (const auto count = total(record, "count"), bytes = total(record, "bytes");
        !size && count > 0 && bytes && importedPartsOf(run).size() < 2) {
        size = *bytes / *count;
    }
    if (!iops || !throughput || !size) {
        return std::nullopt;
    }
    const double implied = *iops * *size;
    if (implied <= (*throughput + roundingOf(*throughput, mib)) * agreement &&
        *throughput <= (*iops + (2 * roundingOf(*iops, 1))) * *size * agreement) {
        return std::nullopt;
    }
    return fmt::format("The figures contradict each other: {:.0f} IOPS × {} is {}, and the source gives {}. Ask for "
                       "the tool's own output, unedited.",
                       *iops, format(*size, Unit::Size), format(implied, Unit::BytesPerSecond),
                       format(*throughput, Unit::BytesPerSecond));
}

bool isPaced(const ImportRecord& record, const Run& run)
{
    return !run.lead().setting("rate").empty() ||
           std::ranges::any_of(record.otherOptions, [](const std::string& option) {
               return std::ranges::any_of(std::array{"rate", "think", "latency_target", "flow", "limit", "sync"},
                                          [&](const char* word) { return option.find(word) != std::string::npos; });
           });
}

/// Requests in flight are IOPS times the mean latency.
Message littlesLaw(const ImportRecord& record, const Run& run)
{
    const std::optional<double> inFlight = summed(record, [&](const char* operation) -> std::optional<double> {
        std::optional<double> iops = figure(record, operation, "iops");
        if (const auto throughput = figure(record, operation, "throughput"); !iops && record.requestBytes) {
            iops = *throughput / *record.requestBytes;
        }
        const std::optional<double> mean = figure(record, operation, "mean");
        return iops && mean ? std::optional(*iops * *mean / 1e9) : std::nullopt;
    });
    if (!inFlight || !record.depth) {
        return std::nullopt;
    }
    const std::string arithmetic =
        fmt::format("By Little's law, its IOPS × its mean latency is {:.{}f} requests in flight", *inFlight,
                    *inFlight < 10 ? 2 : 0);
    if (*inFlight > *record.depth * agreement) {
        return fmt::format("The figures contradict each other. {}, and it could have only {:.0f}. Ask for the tool's "
                           "own output, unedited.",
                           arithmetic, *record.depth);
    }
    // Pauses between requests leave the queue short. Workers that end early can halve it.
    if (*inFlight < *record.depth / 3 && *record.depth > 1 && !isPaced(record, run) &&
        run.lead().setting("fsync_every").empty()) {
        return fmt::format("{}, and it asked for {:.0f}. Either the client never reached that depth, or the latency is "
                           "understated. Ask which.",
                           arithmetic, *record.depth);
    }
    return std::nullopt;
}

Message latencies(const ImportRecord& record, const Run& /*run*/)
{
    constexpr auto rising = std::to_array<std::pair<const char*, const char*>>(
        {{"p50", "p95"}, {"p50", "p99"}, {"p95", "p99"}, {"p99", "p99.9"}, {"p99", "max"}, {"mean", "max"}});
    for (const char* operation : transfers) {
        for (const auto& [lower, higher] : rising) {
            const std::optional<double> low = figure(record, operation, lower);
            if (const std::optional<double> high = figure(record, operation, higher);
                low && high && *low > *high * agreement) {
                return fmt::format("The figures contradict each other: {} {} is {}, which is above its {} of {}. Ask "
                                   "for the tool's own output, unedited.",
                                   operation, lower, format(*low, Unit::Nanoseconds), higher,
                                   format(*high, Unit::Nanoseconds));
            }
        }
    }
    return std::nullopt;
}

struct ImportRule {
    const char* code;
    Message (*find)(const ImportRecord&, const Run&);
};

constexpr std::array contradictions{
    ImportRule{"bandwidth_contradicts", bandwidth},
    ImportRule{"littles_law", littlesLaw},
    ImportRule{"latencies_contradict", latencies},
};

} // namespace

std::vector<Caveat> caveatsOfImport(const Run& run)
{
    const ImportRecord record = importOf(run);
    std::vector<Caveat> caveats;
    // What failed may have counted requests that moved nothing.
    for (const ImportRule& rule :
         run.state == RunState::Failed ? std::span<const ImportRule>() : std::span<const ImportRule>(contradictions)) {
        if (Message message = rule.find(record, run)) {
            caveats.push_back({rule.code, std::move(*message)});
        }
    }
    if (!record.doubts.empty()) {
        caveats.push_back({"source_doubt", join(record.doubts, " ")});
    }
    return caveats;
}

} // namespace fg
