#include "core/terms/money.h"

#include "core/measure/text.h"
#include "core/terms/identity.h"
#include "core/terms/numbers.h"
#include "core/terms/own_units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

constexpr std::string_view example = R"("1250000", "1,250,000.00" or "1.25M")";

constexpr std::string_view codes =
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW KWD KZT "
    "MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR";

struct Sign {
    /// In lower case.
    std::string_view text;
    /// The codes that it may stand for.
    std::string_view meanings;
};

// clang-format off
constexpr auto signs = std::to_array<Sign>({
    {"$", "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"}, {"¥", "JPY CNY"}, {"￥", "JPY CNY"}, {"kr", "SEK NOK DKK ISK"},
    {"rs", "INR PKR"}, {"€", "EUR"}, {"euro", "EUR"}, {"euros", "EUR"}, {"£", "GBP"}, {"₹", "INR"}, {"₩", "KRW"},
    {"₪", "ILS"}, {"₺", "TRY"}, {"zł", "PLN"}, {"kč", "CZK"}, {"円", "JPY"}, {"元", "CNY"}, {"rmb", "CNY"},
    {"us$", "USD"}, {"c$", "CAD"}, {"ca$", "CAD"}, {"a$", "AUD"}, {"au$", "AUD"}, {"s$", "SGD"}, {"hk$", "HKD"},
    {"nz$", "NZD"}, {"nt$", "TWD"}, {"r$", "BRL"}, {"fr", "CHF"},
});
// clang-format on

/// Empty unless the whole word is one.
std::string currencyCalled(std::string_view word)
{
    const std::string lower = lowerCase(word.ends_with('.') ? word.substr(0, word.size() - 1) : word);
    if (const auto* sign = std::ranges::find(signs, lower, &Sign::text); sign != signs.end()) {
        return std::string(sign->meanings.size() == 3 ? sign->meanings : sign->text);
    }
    for (const std::string_view code : split(codes, ' ')) {
        if (lowerCase(code) == lower) {
            return std::string(code);
        }
    }
    return {};
}

struct Amount {
    double value = 0;
    std::string currency;
};

Amount readAmount(std::string_view text, LoneMark mark)
{
    const WrittenNumber number = splitWritten(text, example, mark);
    const std::string before = currencyCalled(number.before);
    const std::string_view rest = number.after;
    // What follows is a magnitude, a currency, or the one and then the other: "Mio. €", "M€", "kEUR".
    for (std::size_t at = 0; at <= rest.size() && before.empty() == number.before.empty(); ++at) {
        const std::string_view word = trim(rest.substr(0, at));
        const std::optional<double> factor = magnitudeOf(word == "B" ? "bn" : word);
        const std::string after = currencyCalled(trim(rest.substr(at)));
        if (factor && (at == rest.size() || !after.empty()) && mayBeSameCurrency(before, after)) {
            return {number.value * *factor, after.size() == 3 || before.empty() ? after : before};
        }
    }
    throw Misspelt(quote(text) + " is not an amount of money", example);
}

struct Mention {
    const TermKey* key;
    std::string currency;
};

std::vector<Mention> mentionsIn(const Term& term)
{
    std::vector<Mention> mentions;
    if (const TermTable* table = termTable(term.table)) {
        for (const TermKey& key : table->keys) {
            if (key.type == TermType::Money || key.name == "currency") {
                const std::string text = withoutOwnUnit(key, term.text(key.name));
                const std::string known = currencyOf(text);
                mentions.push_back({&key, known.empty() && key.type != TermType::Money ? text : known});
            }
        }
    }
    return mentions;
}

void requireSameCurrency(const Term& term, const Term& other)
{
    const std::vector<Mention> theirs = mentionsIn(other);
    for (const Mention& own : mentionsIn(term)) {
        for (const Mention& their : theirs) {
            if (!mayBeSameCurrency(own.currency, their.currency)) {
                throw BadTerm(own.key->name,
                              fmt::format("{} is in {}, but {} of {} is in {}. feedgauge converts nothing: give all "
                                          "amounts in one currency, and name it as `currency` in [cost].",
                                          quote(term.text(own.key->name)), own.currency, their.key->name,
                                          describe(other), their.currency));
            }
        }
    }
}

} // namespace

double parseMoney(std::string_view text)
{
    const double value = readAmount(text, LoneMark::ThousandsFromTen).value;
    if (value > 1e15) {
        throw BadInput(fmt::format("{} is too large for an amount of money. Check its digits.", quote(text)));
    }
    return plausible(value, text);
}

std::string currencyOf(std::string_view text)
{
    if (text.find_first_of("0123456789") == std::string_view::npos) {
        return text.empty() ? "" : currencyCalled(trim(text));
    }
    try {
        return readAmount(text, LoneMark::Thousands).currency;
    } catch (const BadInput&) {
        return {};
    }
}

bool mayBeSameCurrency(std::string_view one, std::string_view other)
{
    const auto meaningsOf = [](std::string_view currency) {
        const auto* sign = std::ranges::find(signs, currency, &Sign::text);
        return sign == signs.end() ? std::vector{currency} : split(sign->meanings, ' ');
    };
    if (one.empty() || other.empty()) {
        return true;
    }
    const std::vector<std::string_view> ones = meaningsOf(one);
    return std::ranges::find_first_of(ones, meaningsOf(other)) != ones.end();
}

void checkCurrency(const Term& term, const Terms& others)
{
    const std::vector<Mention> own = mentionsIn(term);
    if (std::ranges::all_of(own, &std::string::empty, &Mention::currency)) {
        return;
    }
    const std::string identity = identityOf(term);
    for (const Term& other : others) {
        if (other.table != term.table || (identityOf(other) != identity && (term.id.empty() || other.id != term.id))) {
            requireSameCurrency(term, other);
        }
    }
    requireSameCurrency(term, term);
}

bool isCurrencySymbol(std::string_view currency)
{
    constexpr auto symbols = std::to_array<std::string_view>({"$", "€", "£", "¥", "￥", "₹", "₩", "₪", "₺"});
    return std::ranges::any_of(symbols, [&](std::string_view symbol) { return currency.ends_with(symbol); });
}

std::string withCurrency(std::string figure, std::string_view currency)
{
    if (isCurrencySymbol(currency)) {
        return figure.insert(figure.starts_with('-') ? 1 : 0, currency);
    }
    return currency.empty() ? figure : figure.append(" ").append(currency);
}

std::string formatMoney(double amount, std::string_view currency)
{
    const double size = std::abs(amount);
    std::string text = formatGrouped(amount, 0, 0);
    if (size > 0 && size < 999.995) {
        text = formatGrouped(amount, 2, size < 0.001 ? 6 : (size < 10 ? 4 : 2));
    }
    return withCurrency(text, currency);
}

} // namespace fg
