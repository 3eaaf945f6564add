#include "core/plan/term_reader.h"

#include "core/measure/text.h"
#include "core/plan/paths.h"
#include "core/terms/features.h"
#include "core/terms/identity.h"
#include "core/terms/image.h"
#include "core/terms/money.h"
#include "core/terms/numbers.h"
#include "core/terms/values.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

std::vector<Section> sectionsOf(const Section& top, const TermTable& table)
{
    if (table.identity.empty()) {
        const std::optional<Section> only = top.table(table.name);
        return only ? std::vector{*only} : std::vector<Section>();
    }
    std::vector<Section> sections = top.tables(table.name);
    if (sections.size() > mostTermsPerTable) {
        sections[mostTermsPerTable].fail("", fmt::format("a plan can have {} of {}, and this is one more. Remove some.",
                                                         mostTermsPerTable, headerOf(table)));
    }
    return sections;
}

std::string pictureAt(const Section& section, std::string_view key, const std::filesystem::path& planFile)
{
    std::string name = section.prose(key);
    if (name.empty() || isImageValue(name) || planFile.empty()) {
        return name;
    }
    try {
        const std::filesystem::path path = localPath(name, planFile);
        std::error_code unknown;
        return std::filesystem::exists(path, unknown) ? readImageValue(path) : name;
    } catch (const BadInput& problem) {
        section.fail(key, fmt::format("{}: {}", key, problem.what()));
    }
}

std::string valueOf(const Section& section, const TermKey& key, const std::filesystem::path& file)
{
    if (key.type == TermType::Image) {
        return pictureAt(section, key.name, file);
    }
    if (section.isTruthValue(key.name)) {
        std::string truth = section.settingTexts(key.name).front();
        const bool holds = truth == "true";
        for (const std::string_view answer : {holds ? "yes" : "no", holds ? "on" : "off"}) {
            if (std::ranges::count(key.choices, answer) > 0) {
                return std::string(answer);
            }
        }
        return truth;
    }
    if (const std::optional<double> number = section.decimal(key.name); number && isNumeric(key.type)) {
        return spellNumber(*number);
    }
    if (key.type == TermType::Text && section.listLength(key.name)) {
        return join(section.texts(key.name), ", ");
    }
    return section.prose(key.name);
}

/// To TOML, 250.000 is 250. To much of the world it is a quarter of a million.
void requirePlainDecimals(const Section& section, const Term& term, const TermKey& key)
{
    if (!section.decimal(key.name) || !runsToThousands(term, key)) {
        return;
    }
    try {
        requireNoLoneMark(section.prose(key.name));
    } catch (const BadInput& problem) {
        section.fail(key.name, fmt::format("{}: {}", key.name, problem.what()));
    }
}

Term termOf(const Section& section, const TermTable& table, const std::filesystem::path& file)
{
    std::vector<std::string_view> known(table.keys.size());
    std::ranges::transform(table.keys, known.begin(), &TermKey::name);
    section.allowOnly(known);
    Term term{.table = std::string(table.name)};
    for (const TermKey& key : table.keys) {
        term.values.emplace(key.name, valueOf(section, key, file));
    }
    for (const TermKey& key : table.keys) {
        requirePlainDecimals(section, term, key);
    }
    return tidied(std::move(term));
}

/// A name in another letter case can mean only one thing, as a plan's names differ by more.
void spellNamesAs(const TermNames& names, Term& term)
{
    for (auto& [key, value] : term.values) {
        const TermType type = termKey(term, key)->type;
        const std::vector<std::string>& known = type == TermType::Candidate ? names.candidates : names.workloads;
        if ((type == TermType::Candidate || type == TermType::Workload) && std::ranges::count(known, value) == 0) {
            const auto found = std::ranges::find(known, lowerCase(value), lowerCase);
            value = found == known.end() ? value : *found;
        }
    }
}

bool isLostPicture(const Term& term, const std::string& key, const std::string& value)
{
    return termKey(term, key)->type == TermType::Image && !isImageValue(value);
}

void check(const Section& section, const Term& term, const TermNames* names, const Terms& earlier)
{
    Term found = term;
    std::erase_if(found.values, [&](const auto& value) { return isLostPicture(term, value.first, value.second); });
    try {
        if (names != nullptr) {
            checkTerm(found, *names);
        } else {
            checkValues(found);
        }
        checkCurrency(found, earlier);
    } catch (const BadTerm& problem) {
        section.fail(problem.key, problem.key.empty() ? problem.what() : problem.key + ": " + problem.what());
    }
}

} // namespace

std::vector<std::string_view> withTermTables(std::span<const std::string_view> keys)
{
    std::vector<std::string_view> all(keys.begin(), keys.end());
    std::ranges::transform(termTables(), std::back_inserter(all), &TermTable::name);
    return all;
}

Terms readTerms(const Section& top, const std::filesystem::path& file, const TermNames* names)
{
    std::vector<Section> sections;
    Terms written;
    for (const TermTable* table : termTables()) {
        for (Section& section : sectionsOf(top, *table)) {
            written.push_back(termOf(section, *table, file));
            sections.push_back(std::move(section));
        }
    }
    TermNames known = names != nullptr ? *names : TermNames();
    std::ranges::copy(featureNames(written), std::back_inserter(known.features));

    Terms terms;
    std::map<std::string, std::size_t> lines;
    for (std::size_t index = 0; index < written.size(); ++index) {
        Term& term = written[index];
        spellNamesAs(known, term);
        check(sections[index], term, names != nullptr ? &known : nullptr, terms);
        if (const auto [earlier, isNew] = lines.emplace(identityOf(term), sections[index].line("")); !isNew) {
            sections[index].fail("", fmt::format("{} is already on line {}. Remove one of the two, or change it.",
                                                 describe(term), earlier->second));
        }
        if (!term.values.empty()) {
            terms.push_back(std::move(term));
        }
    }
    return terms;
}

} // namespace fg
