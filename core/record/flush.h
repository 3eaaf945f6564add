#pragma once

namespace fg::fact {

// Of a node in a run with `fsync_at_end`, once its flush is over.
inline constexpr const char* flushPrefix = "flush.";

/// From the end of the duration to the end of this node's flush.
inline constexpr const char* flushTime = "flush.ns";
/// The longest gap between completions before the flush, which is itself one long gap.
inline constexpr const char* gapBeforeFlush = "flush.gap_before_ns";

} // namespace fg::fact
