#pragma once

#include "core/store/import_parcel.h"
#include "core/transfer/import.h"

namespace fg {

/// Adds to the parcel the claims that `held` lacks, with their files, and counts all of them in the outcome. Throws
/// BadInput.
void addClaims(ImportParcel& parcel, ImportOutcome& outcome, const ImportPreview& preview, const Terms& held);

} // namespace fg
