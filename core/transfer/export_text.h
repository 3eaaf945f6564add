#pragma once

#include "core/store/reader.h"
#include "core/transfer/export.h"

// The formats that are written line by line, so that their size takes no memory.
namespace fg {

std::vector<std::string> writeCsv(const ExportTask& task);
std::vector<std::string> writeHdrLog(const ExportTask& task);

/// Throws Error when the disk is full, and Cancelled.
using WriteText = std::function<void(std::string_view)>;
/// Gets the chosen runs. It may be called again, and then starts an empty file. It returns sentences for the user.
using TextExport = std::function<std::vector<std::string>(const StoreReader&, std::span<const Run>, const WriteText&)>;

/// Adds sentences on those of the runs that are not plain measurements.
std::vector<std::string> exportText(const ExportTask& task, const TextExport& write);

/// Ticks are read so many at a time. It is a whole number of roll-ups.
inline constexpr std::int64_t ticksAtOnce = 256;

/// The ticks that start in [from, to), or what a slim copy has in their place. Without a node, the pool's.
std::vector<Interval> finestRows(const StoreReader& store, const Run& run, std::optional<std::size_t> node,
                                 std::int64_t from, std::int64_t to);
/// Says so, if a slim copy lacks single ticks of any of these runs.
void noteCoarseness(const StoreReader& store, std::span<const Run> runs, bool ofNodes,
                    std::vector<std::string>& sentences);

} // namespace fg
