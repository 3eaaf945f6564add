#pragma once

#include "core/transfer/import.h"

namespace fg {

/// What each run of the preview would match in the evaluation, or how it differs from the run that is most like it. It
/// stores nothing. Empty where there is no evaluation yet, or the preview has no complete run.
doc::Blocks forecastMatches(const std::filesystem::path& evaluation, const ImportPreview& preview);

} // namespace fg
