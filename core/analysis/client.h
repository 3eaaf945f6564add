#pragma once

#include "core/analysis/result.h"

namespace fg {

/// How hard a client worked for its figures. What was not recorded is unknown.
struct ClientLoad {
    /// Operations in flight on a node. Only `block` asks for a depth.
    std::optional<double> depthAsked;
    std::optional<double> depthReached;
    /// Nanoseconds for each read or write.
    std::optional<double> cpuPerOperation;
    /// Of one CPU.
    std::optional<double> busiestWorkerPercent;
    /// What the client does with no storage behind it.
    std::optional<double> ceilingIops;
    std::optional<double> ceilingBytesPerSecond;
    std::optional<double> ceilingUsedPercent;
};

ClientLoad clientLoadOf(const Result& result, std::size_t node);
/// Depths are the nodes' mean, ceilings their sum, and the percentages those of the node that has the highest.
ClientLoad clientLoadOf(const Result& result);

/// The mean number in flight on each of the nodes that an interval pools.
std::optional<double> depthReached(const Interval& interval, std::size_t nodes);
/// "0.31", "7.9", "128".
std::string depthText(double depth);

/// Whether what the node read was checked against what had been written.
bool dataIsChecked(const Run& run, const RunNode& node);

} // namespace fg
