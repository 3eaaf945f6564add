#pragma once

// The signals of network file systems. Times are means, in nanoseconds.
namespace fg::sig {

/// Of an operation on the candidate's mount, such as "READ" or "GETATTR".
inline constexpr const char* nfsOps = "nfs.ops";
inline constexpr const char* nfsRoundTrip = "nfs.round_trip";
/// The time that it waited on the client before it was sent.
inline constexpr const char* nfsQueued = "nfs.queued";
/// Of the mount.
inline constexpr const char* nfsRetransmits = "nfs.retransmits";
/// Of a server.
inline constexpr const char* nfsServerCalls = "nfs.server_calls";
inline constexpr const char* nfsServerThreads = "nfs.server_threads";

/// Of a metadata operation, such as "open": on a client, and on a metadata server.
inline constexpr const char* lustreOps = "lustre.ops";
inline constexpr const char* lustreMdsOps = "lustre.mds_ops";
/// Of a client's requests to the metadata servers.
inline constexpr const char* lustreMetadataWait = "lustre.metadata_wait";
inline constexpr const char* lustreLocks = "lustre.locks";
inline constexpr const char* lustreLockCancels = "lustre.lock_cancels";
inline constexpr const char* lustreCacheHitPercent = "lustre.cache_hit_percent";

} // namespace fg::sig
