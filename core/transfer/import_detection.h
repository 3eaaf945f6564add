#pragma once

#include "core/exchange/importer.h"
#include "core/transfer/import_kind.h"

namespace fg {

/// From its start alone: an evaluation or a trace, which may be too large to hold. Otherwise Unknown.
DroppedKind kindByStart(const std::filesystem::path& path);
/// Null when none recognises it.
const Importer* importerOf(const SourceFile& file);
/// Of a file that no importer recognises.
DroppedKind kindOfOther(const SourceFile& file);

/// Throws BadInput that says what the file is, and which command takes it.
[[noreturn]] void refuseAs(DroppedKind kind, const std::filesystem::path& path);

} // namespace fg
