#include "core/measure/node_count.h"
#include "core/measure/text.h"
#include "core/terms/identity.h"
#include "core/terms/image.h"
#include "core/terms/metric_name.h"
#include "core/terms/money.h"
#include "core/terms/own_units.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

void checkText(const TermKey& key, std::string_view text)
{
    const bool isProse = key.type == TermType::Prose;
    const std::size_t limit = isProse ? longestTermProse : longestTermLine;
    const auto starts = [](char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) != 0x80; };
    if (const auto length = static_cast<std::size_t>(std::ranges::count_if(text, starts)); length > limit) {
        throw BadInput(fmt::format("it has {} characters, and the limit is {}. Shorten it.", length, limit));
    }
    if (!isProse && text.find('\n') != std::string_view::npos) {
        throw BadInput("it has a line break. Write it on one line.");
    }
    if (printable(text, limit + 1) != text) {
        throw BadInput("it has a control character, or is not UTF-8. Type it again as plain text.");
    }
}

void checkChoice(const TermKey& key, std::string_view text)
{
    const bool isScale = key.name == "scale";
    if (std::ranges::count(key.choices, text) == 0 && !(isScale && nodeCountIn(text))) {
        std::vector<std::string> choices(key.choices.size());
        std::ranges::transform(key.choices, choices.begin(), quote);
        throw BadInput(fmt::format("{} is not one of its choices. Use one of {}{}.", quote(text), join(choices, ", "),
                                   isScale ? ", or a number of nodes" : ""));
    }
}

void checkName(const std::string& name, std::string_view noun, const std::vector<std::string>& known)
{
    if (known.empty()) {
        throw BadInput(fmt::format("there is no {0} {1}, nor any other. Add the {0} first.", noun, quote(name)));
    }
    if (std::ranges::count(known, name) == 0) {
        std::vector<std::string> lower(known.size());
        std::ranges::transform(known, lower.begin(), lowerCase);
        const std::vector<std::string_view> views(lower.begin(), lower.end());
        const auto at = std::ranges::find(views, nearest(name, views)) - views.begin();
        throw BadInput(fmt::format("there is no {} {}. Did you mean {}?", noun, quote(name), quote(known[at])));
    }
}

/// Throws BadInput.
std::string understood(const Term& term, const TermKey& key, const std::string& text)
{
    if (key.type == TermType::Image) {
        return describeImage(text);
    }
    if (isNumeric(key.type)) {
        const std::string shown = formatTermValue(term, key, parseTermValue(term, key, text));
        const std::string currency = key.type == TermType::Money ? currencyOf(withoutOwnUnit(key, text)) : "";
        return withCurrency(shown, currency);
    }
    checkText(key, text);
    if (key.type == TermType::Choice) {
        checkChoice(key, text);
    }
    return key.type == TermType::Metric ? parseMetricName(text).text() : "";
}

void checkKey(const Term& term, const TermKey& key, const TermNames* names)
{
    const std::string text = term.text(key.name);
    if (text.empty()) {
        if (key.required) {
            throw BadInput(key.example.empty() ? "it is missing. Fill it in."
                                               : fmt::format("it is missing. Write it like {}.", quote(key.example)));
        }
        return;
    }
    understood(term, key, text);
    if (names == nullptr || !term.values.contains(key.name)) {
        return;
    }
    if (key.type == TermType::Candidate) {
        checkName(text, "candidate", names->candidates);
    } else if (key.type == TermType::Workload) {
        checkName(text, "workload", names->workloads);
    } else if (key.type == TermType::Feature) {
        const auto same = std::ranges::find(names->features, lowerCase(text), lowerCase);
        checkName(same != names->features.end() ? *same : text, "feature", names->features);
    }
}

void check(const Term& written, const TermNames* names)
{
    const TermTable* table = termTable(written.table);
    if (table == nullptr) {
        return;
    }
    const Term term = tidied(written);
    for (const TermKey& key : table->keys) {
        try {
            checkKey(term, key, names);
        } catch (const BadInput& problem) {
            throw BadTerm(key.name, problem.what());
        }
    }
    checkCurrency(term, {});
    if (table->check != nullptr) {
        table->check(term);
    }
}

} // namespace

void checkTerm(const Term& term, const TermNames& names)
{
    check(term, &names);
}

void checkValues(const Term& term)
{
    check(term, nullptr);
}

std::string readBack(const Term& term, std::string_view key)
{
    const TermKey* known = termKey(term, key);
    const Term tidy = tidied(term);
    const auto given = tidy.values.find(key);
    if (known == nullptr || given == tidy.values.end()) {
        return {};
    }
    try {
        const std::string shown = understood(tidy, *known, tidy.text(key));
        return shown == given->second ? "" : shown;
    } catch (const BadInput& problem) {
        throw BadTerm(key, problem.what());
    }
}

} // namespace fg
