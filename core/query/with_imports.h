#pragma once

#include "core/query/snapshot.h"
#include "core/query/views.h"

namespace fg {

/// A plain Snapshot has only the measured runs, so that no decision can rest on what another tool reported. This one is
/// for the views that show both, and say which is which.
struct SnapshotWithImports : Snapshot {
    explicit SnapshotWithImports(const std::filesystem::path& evaluation, bool hideNames = false);
};

/// Those that the snapshot lacks, as they are stored.
std::vector<Run> importedRunsBeside(const Snapshot& snapshot);

/// Its totals are what the source reported, with samples only where those cover the whole run.
Result resultOfImport(const StoreReader& store, const Run& run);

/// What a card says first: "Imported from fio 3.33."
std::string importRemark(const Run& run);
bool isImported(const Card& card);
/// What an imported run matches, and how it agrees with its own candidate's measured runs; or else what differs.
std::string matchRemark(const Standing& imported, const Snapshot& snapshot);

/// "imported", "partly imported", or empty.
std::string importedWords(std::span<const Standing> standings);

} // namespace fg
