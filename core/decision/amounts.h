#pragma once

#include "core/record/document.h"

// The amounts of cost and growth, in words and in cells.
namespace fg {

/// "1,250,000 USD", "12.5 kW", "80%", "512". The unit `moneyUnit` stands for the currency.
std::string amountText(double value, std::string_view unit, std::string_view currency = {});
/// To three figures: "4.69 million USD", "964,000 USD".
std::string roughMoneyText(double amount, std::string_view currency);
/// One that is unknown says so, and has no number.
doc::Cell amountCell(std::optional<double> value, std::string_view unit, std::string_view currency = {});
/// A label as it stands within a sentence: "support per year", "GPUs in use".
std::string midSentence(std::string_view label);

} // namespace fg
