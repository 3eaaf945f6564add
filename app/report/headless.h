#pragma once

#include "core/record/document.h"

#include <filesystem>
#include <span>
#include <stop_token>

namespace fg {

/// For a process without a window: it starts Qt, on no display. Nothing is written until every format has been made.
/// Throws BadInput, Error or Cancelled.
void saveReportsHeadless(const doc::Document& document, std::span<const std::filesystem::path> files,
                         const std::stop_token& stop);

} // namespace fg
