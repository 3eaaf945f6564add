#include "core/analysis/decision/claim.h"

#include "core/analysis/decision/vendor_units.h"
#include "core/measure/quantity.h"
#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

std::optional<double> blockSizeOf(const Term& term)
{
    const std::optional<double> size = term.number("block_size");
    const std::string text = lowerCase(trim(term.text("block_size")));
    if (size && text.ends_with("kb")) {
        return std::round(*size * kib / 1e3);
    }
    return size && text.ends_with("mb") ? std::round(*size * mib / 1e6) : size;
}

std::string mixText(std::optional<double> readPercent)
{
    if (!readPercent) {
        return "I/O";
    }
    if (*readPercent == 100 || *readPercent == 0) {
        return *readPercent == 0 ? "writes" : "reads";
    }
    return fmt::format("I/O, {:.3g}% reads", *readPercent);
}

} // namespace

std::string ClaimedLoad::accessText() const
{
    if (!blockSize && !readPercent && pattern.empty()) {
        return "";
    }
    return joinedIfAny({blockSize ? blockText(*blockSize) : "", pattern, mixText(readPercent)}, " ");
}

std::string ClaimedLoad::concurrencyText() const
{
    return joinedIfAny({queueDepth ? "depth " + wholeText(*queueDepth) : "",
                        workers ? countedText(*workers, "worker") : "", clients ? countedText(*clients, "client") : ""},
                       " × ");
}

std::vector<std::string> ClaimedLoad::unstated() const
{
    std::vector<std::string> names{blockSize ? "" : "block size",    readPercent ? "" : "mix",
                                   pattern.empty() ? "pattern" : "", queueDepth ? "" : "queue depth",
                                   workers ? "" : "workers",         clients ? "" : "clients",
                                   cache.empty() ? "cache" : ""};
    std::erase(names, "");
    return names;
}

Claim claimOf(const Term& term)
{
    return {.term = term.id,
            .candidate = term.text("candidate"),
            .name = term.text("name"),
            .source = term.text("source"),
            .note = term.text("note"),
            .workload = term.text("workload"),
            .iops = term.number("iops"),
            .throughput = term.number("throughput"),
            .binaryThroughput = lowerCase(term.text("throughput")).find("ib") != std::string::npos,
            .latency = term.number("latency"),
            .statistic = term.text("statistic"),
            .load = {.blockSize = blockSizeOf(term),
                     .readPercent = term.number("read_percent"),
                     .pattern = term.text("pattern"),
                     .queueDepth = term.number("queue_depth"),
                     .workers = term.number("workers"),
                     .clients = term.number("clients"),
                     .cache = term.text("cache")},
            .link = term.number("link"),
            .links = term.number("links").value_or(1)};
}

std::optional<double> SpecSheet::index() const
{
    return iops && throughput ? std::optional(*iops * (*throughput / 1e9)) : std::nullopt;
}

std::vector<SpecSheet> specSheetsOf(std::span<const Claim> claims, std::span<const std::string> candidates)
{
    std::vector<SpecSheet> sheets;
    for (const std::string& candidate : candidates) {
        SpecSheet sheet{.candidate = candidate};
        for (const Claim& claim : claims) {
            if (claim.candidate != candidate) {
                continue;
            }
            sheet.iops = std::max(sheet.iops, claim.iops);
            sheet.throughput = std::max(sheet.throughput, claim.throughput);
            if (claim.latency && (!sheet.latency || *claim.latency < *sheet.latency)) {
                sheet.latency = claim.latency;
                sheet.statistic = claim.statistic;
            }
        }
        if (sheet.iops || sheet.throughput || sheet.latency) {
            sheets.push_back(std::move(sheet));
        }
    }
    return sheets;
}

} // namespace fg
