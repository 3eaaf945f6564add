#pragma once

#include "core/store/import_parcel.h"
#include "core/transfer/import.h"

namespace fg {

/// One run of a preview, as it would be stored. It has no number, UUID or candidate yet, and is repeat 1.
struct PreviewedRun {
    ImportParcel::Item item;
    std::string identity;
    /// They point into the preview.
    std::vector<std::pair<KeptSource, std::string_view>> sources;
};

/// Each result once, however often the files hold it. With a `workload`, they are called so. Throws BadInput.
std::vector<PreviewedRun> runsOf(const ImportPreview& preview, const std::string& workload = {});

/// Its name starts at the folder that all files of the batch share.
std::vector<KeptSource> keptSourcesOf(const ImportPreview::Batch& batch);

/// It follows from the result, so that a merge of two evaluations that both imported it keeps one.
std::string uuidOfImport(const std::string& candidate, const std::string& identity);

/// Someone's text as a name: printable, on one line, and short.
std::string asName(std::string_view text, std::size_t limit = 200);

} // namespace fg
