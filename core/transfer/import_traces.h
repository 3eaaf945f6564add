#pragma once

#include "core/store/import_parcel.h"
#include "core/transfer/import.h"

// The part of an import that is traces of PyTorch's profiler.
namespace fg {

/// A larger file leaves only its digest and its figures in the evaluation, as do those that come after so much in all.
inline constexpr Bytes largestKeptTrace{16 * mib};
inline constexpr Bytes mostKeptOfTraces{64 * mib};
inline constexpr std::size_t mostImportedTraces = 4096;

/// Appends it, unless it is there already. Throws BadInput or Cancelled.
void previewTrace(std::vector<ImportPreview::Trace>& traces, const std::filesystem::path& path,
                  const std::stop_token& stop, const std::function<void(double)>& progress);
doc::Blocks blocksOfTraces(std::span<const ImportPreview::Trace> traces);

/// Adds a run for each job that the traces are of, and says in the outcome where they lie. `held` are the evaluation's
/// runs. Throws BadInput.
void addTraces(ImportParcel& parcel, ImportOutcome& outcome, const ImportPreview& preview, const ImportRequest& request,
               std::span<const Run> held);

} // namespace fg
