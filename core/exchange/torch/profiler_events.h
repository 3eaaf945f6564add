#pragma once

#include "core/exchange/source_stream.h"
#include "core/exchange/torch/time_spans.h"
#include "core/record/measured_stall.h"

namespace fg {

/// These keep a reader under 300 MB. Work on a GPU that follows on without a gap counts once.
inline constexpr std::size_t mostGpuEvents = 14'000'000;
inline constexpr std::size_t mostStepsAndWaits = 1'000'000;
inline constexpr std::size_t mostGpusInATrace = 64;

/// What bears on stall in one trace, in the file's order and without its base time.
struct ProfilerEvents {
    /// With what needs no arithmetic.
    RankTrace head;
    Duration base{};
    TimeSpans steps;
    TimeSpans waits;
    /// Kernels, copies and fills, by device.
    std::map<std::string, TimeSpans> work;
    /// From the host's first event to its last.
    std::optional<TimeSpan> hostTime;
};

/// Throws BadInput or Cancelled.
ProfilerEvents readProfilerEvents(SourceStream& stream);
/// Whether its first events are a trace's. Throws as the above, for what is wrong before that is clear.
bool startsLikeATrace(SourceStream& stream);

} // namespace fg
