#pragma once

#include "core/exchange/foreign.h"
#include "core/exchange/source_file.h"

#include <span>

namespace fg {

/// Reads one tool's results, in all their forms.
struct Importer {
    std::string_view name;
    /// By its content. It is quick, throws nothing, and also takes a file that is cut off, so that `read` can say so.
    bool (*recognises)(const SourceFile&);
    /// Gets all the files of one import that it recognised, as some belong together: a result and its logs. Throws
    /// BadInput.
    ForeignResults (*read)(std::span<const SourceFile>);
};

Importer fioImporter();
Importer elbenchoImporter();
Importer mlperfImporter();
Importer io500Importer();
Importer gdsioImporter();
Importer claimsImporter();

/// In the order in which they are asked.
std::span<const Importer> importers();

} // namespace fg
