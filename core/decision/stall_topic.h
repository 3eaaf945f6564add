#pragma once

#include "core/analysis/job/profile.h"
#include "core/decision/grounds.h"
#include "core/record/measured_stall.h"

namespace fg {

/// The measured stall of a watched job or of an import of traces, and the emulated stall beside it. Empty without
/// traces. With `profile`, the job's reading is drawn on the same time axis.
doc::Blocks stallBlocks(const Grounds& grounds, const Run& job, const JobProfile* profile = nullptr);
/// The same for those who have no grounds at hand. They are read only if there are traces.
doc::Blocks stallBlocks(const std::filesystem::path& evaluation, const StoreReader& store, const Run& job,
                        const JobProfile* profile = nullptr);

/// Without `withNames`, it has no host and no file.
doc::Table ranksTable(std::span<const RankTrace> traces, bool withNames);

} // namespace fg
