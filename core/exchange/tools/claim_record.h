#pragma once

#include "core/exchange/tools/claim_numbers.h"

namespace fg::tools {

/// What one test comes to: several claims where its figures are of different loads, or are several latencies. None if
/// it has no figure. A name may be empty or be another claim's. Throws BadInput.
std::vector<SettingTexts> claimsOf(const SourceFile& file, const ClaimRecord& record, const ClaimNumbers& numbers);

} // namespace fg::tools
