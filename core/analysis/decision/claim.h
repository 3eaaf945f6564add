#pragma once

#include "core/terms/term.h"

namespace fg {

/// What a test asks of storage. Whatever is not stated is none, or empty.
struct ClaimedLoad {
    /// In bytes.
    std::optional<double> blockSize;
    std::optional<double> readPercent;
    std::string pattern;
    std::optional<double> queueDepth;
    std::optional<double> workers;
    std::optional<double> clients;
    std::string cache;

    /// Of all clients. A factor that is not stated counts as 1, so this is then the least that there can have been.
    [[nodiscard]] double inFlight() const { return queueDepth.value_or(1) * workers.value_or(1) * clients.value_or(1); }
    /// "4 KiB random reads". Empty if none of that is stated.
    [[nodiscard]] std::string accessText() const;
    /// "depth 32 × 4 workers × 8 clients".
    [[nodiscard]] std::string concurrencyText() const;
    /// Of "block size", "mix", "pattern", "queue depth", "workers", "clients" and "cache".
    [[nodiscard]] std::vector<std::string> unstated() const;
};

/// A vendor's figures from one test.
struct Claim {
    /// The id of its term.
    std::string term;
    std::string candidate;
    std::string name;
    std::string source;
    std::string note;
    /// The workload that the user wants beside it, or empty.
    std::string workload;

    std::optional<double> iops;
    /// Bytes per second.
    std::optional<double> throughput;
    /// Whether it was given in GiB/s or the like, where the vendor may have meant GB/s.
    bool binaryThroughput = false;
    /// Nanoseconds.
    std::optional<double> latency;
    /// "mean", "p99", or empty.
    std::string statistic;

    ClaimedLoad load;
    /// Bytes per second, of one link.
    std::optional<double> link;
    double links = 1;
};

/// A block of "4kB" or "1MB" is taken as 4 KiB or 1 MiB: no benchmark moves 4,000 bytes.
Claim claimOf(const Term& term);

/// A figure that is published is rounded, by up to this share of it at two digits.
inline constexpr double claimRounding = 0.05;

/// Claimed figures that cannot all be true.
struct Contradiction {
    /// "throughput", "littles_law" or "link".
    std::string code;
    /// With its arithmetic.
    std::string message;
};

std::vector<Contradiction> contradictionsIn(const Claim& claim);

/// The best that a candidate claims of each figure. They need not come from one test.
struct SpecSheet {
    std::string candidate;
    std::optional<double> iops;
    std::optional<double> throughput;
    std::optional<double> latency;
    std::string statistic;

    /// IOPS × GB/s. It has no unit and follows no standard, so nothing may be ranked or sorted by it.
    [[nodiscard]] std::optional<double> index() const;
};

/// In the order of `candidates`, for those that claim anything.
std::vector<SpecSheet> specSheetsOf(std::span<const Claim> claims, std::span<const std::string> candidates);

} // namespace fg
