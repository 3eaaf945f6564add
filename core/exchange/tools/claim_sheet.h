#pragma once

#include "core/exchange/source_file.h"
#include "core/exchange/tools/claim_heading.h"

namespace fg::tools {

/// A cell that is not empty.
struct ClaimCell {
    ClaimHeading heading;
    std::string text;
    std::size_t line = 0;
};

/// What a sheet says of one test.
using ClaimRecord = std::vector<ClaimCell>;

/// From a sheet with a row for each test, a row for each figure, or a column for each test. Throws BadInput.
std::vector<ClaimRecord> readClaimRecords(const SourceFile& file);

} // namespace fg::tools
