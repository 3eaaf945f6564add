#pragma once

#include "core/analysis/result.h"
#include "core/record/telemetry.h"

// What the counters beneath a run saw, set against what the run says that it did.
namespace fg {

/// Null when that node of the run was not watched.
const NodeGists* seenOn(const Result& result, std::size_t node);

/// The bytes that a signal's subjects counted together in the measured time, gaps aside. 0 for a run so short that the
/// probes' timing would matter.
double leastBytes(const Result& result, const NodeGists* seen, std::string_view signal);
/// The same, or none unless they cover nearly all of that time.
std::optional<double> countedBytes(const Result& result, const NodeGists* seen, std::string_view signal);

double bytesOf(const Interval& interval, std::string_view operation);

/// Whether the bytes of its reads and writes are all that it asked of the path, as they are.
bool accountsForItsBytes(const Run& run);

/// Whether its data can be compressed, so that less may lie on the drives than is read.
bool isCompressible(const Run& run);

/// One node's reads, and what the path's counters saw of them.
struct ReadsReached {
    std::size_t node = 0;
    double read = 0;
    double counted = 0;

    /// So few reached the storage that no error of counting explains it.
    [[nodiscard]] bool fellShort() const { return counted < read / 2; }
};

/// Of the node with the lowest share. None where no node's counters can tell.
std::optional<ReadsReached> leastReached(const Result& result);

/// Whether an NVMe controller of a server did next to nothing, as a boot drive or a spare does. Its heat slows no run.
bool isIdleDrive(const NodeGists& seen, const std::string& controller);

/// cacheNote(), with what the path's counters proved, or that it is unknown.
std::string cacheNote(const Result& result);

} // namespace fg
