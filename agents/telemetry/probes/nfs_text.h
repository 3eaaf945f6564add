#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace fg {

/// All requests of one kind that have ended.
struct NfsOperation {
    std::string name;
    std::uint64_t count = 0;
    std::uint64_t transmissions = 0;
    std::uint64_t queuedMs = 0;
    std::uint64_t roundTripMs = 0;
};

struct NfsMountStats {
    std::string point;
    /// What went over the wire, and not what programs asked for. None where the line is missing.
    std::optional<std::uint64_t> serverRead;
    std::optional<std::uint64_t> serverWritten;
    /// "tcp", "rdma".
    std::string transport;
    std::size_t connections = 0;
    std::vector<NfsOperation> operations;
};

/// The NFS mounts in the text of /proc/self/mountstats: all, or those at one point, of which the last is on top.
std::vector<NfsMountStats> parseMountStats(std::string_view text, std::string_view onlyAt = {});

} // namespace fg
