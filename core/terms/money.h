#pragma once

#include "core/terms/term.h"

namespace fg {

/// "1,250,000", "$1.25M", "EUR 1,25 Mio". Throws BadInput with the cause and a right spelling.
double parseMoney(std::string_view text);

/// The currency that an amount names, or that the text is: "EUR" for "€5", "5 eur" and "€". A sign that several
/// currencies share stays as it is: "$". Empty if it names none.
std::string currencyOf(std::string_view text);
/// Of two results of currencyOf: "$" may be "CAD", and no currency may be any.
bool mayBeSameCurrency(std::string_view one, std::string_view other);
/// Nothing is converted, so this throws BadTerm if `term` names two currencies, or another one than `others` do. Those
/// that have the term's identity are passed over.
void checkCurrency(const Term& term, const Terms& others);

/// "$", "€" and "HK$" go before a number, and "USD" and "kr" after it.
bool isCurrencySymbol(std::string_view currency);
/// "$2M", "2M USD".
std::string withCurrency(std::string figure, std::string_view currency);
/// "897,024 USD", "$12.50", "0.0425 USD". The currency may be empty.
std::string formatMoney(double amount, std::string_view currency);

} // namespace fg
