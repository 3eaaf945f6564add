#pragma once

#include "core/analysis/verdict.h"
#include "core/record/measured_stall.h"
#include "core/record/series.h"

// What the traces of one job say together.
namespace fg {

/// One of the three shares.
struct StallFigure {
    /// "Stall, measured".
    const char* label;
    std::optional<Duration> StallTimes::* time;
    std::optional<double> StallShares::* share;
};

inline constexpr StallFigure measuredStall{"Stall, measured", &StallTimes::stall, &StallShares::stall};
inline constexpr StallFigure loaderWait{"DataLoader wait", &StallTimes::wait, &StallShares::wait};
inline constexpr StallFigure gpuIdle{"GPU idle", &StallTimes::idle, &StallShares::idle};

/// The stall, or where that is unknown, what is known in its place.
StallFigure leadingFigureOf(std::span<const RankTrace> traces);
/// The place of the trace in which the figure is highest.
std::optional<std::size_t> worstOf(std::span<const RankTrace> traces, const StallFigure& figure);

/// The figure in percent against seconds, pooled over the traces that are laid on a time axis. A point stands for the
/// time that ends at it, and where nothing was traced there is a gap.
std::vector<Point> courseOf(std::span<const RankTrace> traces, const StallFigure& figure);
/// From the start of the first of those to the end of the last.
std::optional<Band> tracedTime(std::span<const RankTrace> traces);

/// One sentence, which claims no stall that is unknown.
std::string stallFinding(std::span<const RankTrace> traces);
std::vector<Caveat> caveatsOnTraces(std::span<const RankTrace> traces);

} // namespace fg
