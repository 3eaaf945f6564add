#pragma once

#include "core/exchange/tools/claim_sheet.h"
#include "core/terms/numbers.h"

namespace fg::tools {

/// Reads a sheet's numbers. "1,250" is read only where the sheet's other numbers show what a comma is.
class ClaimNumbers {
public:
    explicit ClaimNumbers(const std::vector<ClaimRecord>& records);

    /// The cell's number with its unit or its heading's, spelt as the heading's key takes it. Throws BadInput.
    [[nodiscard]] std::string spelt(const ClaimCell& cell) const;

private:
    [[nodiscard]] WrittenNumber numberIn(std::string_view text, bool isWhole) const;

    /// 0 if the sheet shows neither mark to be the decimal one, or both.
    char decimalMark_ = 0;
};

/// Whether it has words like "up to" or "<" at its number.
bool isHedged(std::string_view cell);
/// In the unit of a claim's key. Throws BadInput.
double claimValue(std::string_view key, std::string_view text);

} // namespace fg::tools
