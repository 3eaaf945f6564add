#include "core/plan/section.h"

#include "core/measure/text.h"
#include "core/settings/key_names.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// A number with decimals as the user wrote it: TOML would quietly read `rate = 20.000` as twenty.
std::string spellingOf(const toml::value<double>& number, const PlanSource& source)
{
    std::string_view rest = source.line(number.source().begin.line);
    for (std::size_t column = 1; column < number.source().begin.column && !rest.empty(); ++column) {
        rest.remove_prefix(characterLength(rest));
    }
    const std::string_view written = rest.substr(0, rest.find_first_of(" \t,]}#"));
    const bool plain = written.find_first_not_of("0123456789._") == std::string_view::npos;
    return plain ? std::string(written) : fmt::format("{}", number.get());
}

std::string_view describe(const toml::node& value)
{
    if (value.is_table() || value.is_array_of_tables()) {
        return "a table";
    }
    if (value.is_array()) {
        return "a list";
    }
    return value.is_boolean() ? "true or false" : "a date or a time of day";
}

} // namespace

Section::Section(const PlanSource& source, const toml::table& table, std::string heading)
    : source_(&source), heading_(std::move(heading)), headingLine_(table.source().begin.line)
{
    for (const auto& [key, value] : table) {
        entries_.push_back({lowerCase(key.str()), key.source().begin.line, &value});
    }
    std::ranges::stable_sort(entries_, {}, &Entry::line);
}

Section Section::withDottedKeys(std::span<const std::string_view> known) const
{
    Section flat = *this;
    flat.entries_.clear();
    for (const Entry& entry : entries_) {
        const std::string prefix = entry.key + ".";
        const auto first = std::ranges::find_if(known, [&](std::string_view key) { return key.starts_with(prefix); });
        if (first == known.end()) {
            flat.entries_.push_back(entry);
            continue;
        }
        const toml::table* inner = entry.value->as_table();
        if (inner == nullptr || inner->empty()) {
            source_->fail(entry.line, fmt::format("{0}: it takes keys of its own, in braces. Write {0} = {{ {1} = ... "
                                                  "}}, or leave it out.",
                                                  entry.key, first->substr(prefix.size())));
        }
        for (const auto& [key, value] : *inner) {
            flat.entries_.push_back({prefix + lowerCase(key.str()), key.source().begin.line, &value});
        }
    }
    std::ranges::stable_sort(flat.entries_, {}, &Entry::line);
    return flat;
}

const Section::Entry* Section::find(std::string_view key) const
{
    const auto first = std::ranges::find(entries_, key, &Entry::key);
    if (first == entries_.end()) {
        return nullptr;
    }
    if (const auto second = std::ranges::find(first + 1, entries_.end(), key, &Entry::key); second != entries_.end()) {
        source_->fail(second->line, fmt::format("{} is already on line {}, written another way. Remove one of them.",
                                                quote(key), first->line));
    }
    return &*first;
}

std::vector<std::string> Section::keys() const
{
    std::vector<std::string> names;
    names.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        names.push_back(entry.key);
    }
    return names;
}

bool Section::isTruthValue(std::string_view key) const
{
    const Entry* entry = find(key);
    return entry != nullptr && entry->value->is_boolean();
}

bool Section::isTable(std::string_view key) const
{
    const Entry* entry = find(key);
    return entry != nullptr && entry->value->is_table();
}

std::optional<std::size_t> Section::listLength(std::string_view key) const
{
    const Entry* entry = find(key);
    const toml::array* list = entry == nullptr ? nullptr : entry->value->as_array();
    return list == nullptr ? std::nullopt : std::optional(list->size());
}

void Section::allowOnly(std::span<const std::string_view> known) const
{
    for (const Entry& entry : entries_) {
        if (std::ranges::find(known, entry.key) == known.end()) {
            const std::vector<std::string> names(known.begin(), known.end());
            source_->fail(entry.line,
                          fmt::format("unknown key {} in {}. The nearest known key is \"{}\". Use one of: {}.",
                                      quote(entry.key), heading_, nearestKey(entry.key, known), join(names, ", ")),
                          entry.key);
        }
    }
}

std::string Section::textOf(std::string_view key, const toml::node& value) const
{
    if (const auto* integer = value.as_integer()) {
        return std::to_string(integer->get());
    }
    if (const auto* number = value.as_floating_point()) {
        return spellingOf(*number, *source_);
    }
    if (!value.is_string()) {
        source_->fail(value.source().begin.line,
                      fmt::format("{}: it is {}, and one value is needed. Write a number, or text in double quotes.",
                                  key, describe(value)));
    }
    const std::string_view text = trim(value.as_string()->get());
    if (text.find('\n') != std::string_view::npos || printable(text, text.size() + 1) != text) {
        fail(key, fmt::format("{}: {} has a tab, a line break or another control character in it. Remove it, or write "
                              "a backslash as \\\\.",
                              key, quote(text)));
    }
    return std::string(text);
}

std::optional<std::string> Section::text(std::string_view key) const
{
    const Entry* entry = find(key);
    return entry == nullptr ? std::nullopt : std::optional(textOf(key, *entry->value));
}

std::string Section::prose(std::string_view key) const
{
    const Entry* entry = find(key);
    const auto* string = entry == nullptr ? nullptr : entry->value->as_string();
    return string != nullptr ? std::string(trim(string->get())) : text(key).value_or("");
}

std::optional<double> Section::decimal(std::string_view key) const
{
    const Entry* entry = find(key);
    const auto* number = entry == nullptr ? nullptr : entry->value->as_floating_point();
    return number == nullptr ? std::nullopt : std::optional(number->get());
}

std::string Section::required(std::string_view key, std::string_view example) const
{
    std::string value = text(key).value_or("");
    if (value.empty()) {
        fail(key, fmt::format("this {} has no {}. Give it one, like: {} = \"{}\"", heading_, key, key, example));
    }
    return value;
}

std::string Section::name(std::string_view key, std::string_view byDefault) const
{
    const std::string given = text(key).value_or("");
    if (given.size() > longestName) {
        fail(key, fmt::format("{}: {} is longer than {} bytes. Shorten it.", key, quote(given), longestName));
    }
    return given.empty() ? std::string(byDefault) : given;
}

std::int64_t Section::number(const Setting& setting) const
{
    try {
        return setting.parse(text(setting.name).value_or(std::string(setting.byDefault)));
    } catch (const SettingError& error) {
        fail(setting.name, error.what());
    }
}

std::vector<const toml::node*> Section::itemsOf(std::string_view key) const
{
    const Entry* entry = find(key);
    if (entry == nullptr) {
        return {};
    }
    if (!entry->value->is_array()) {
        return {entry->value};
    }
    std::vector<const toml::node*> items;
    for (const toml::node& item : *entry->value->as_array()) {
        if (item.is_array()) {
            source_->fail(
                item.source().begin.line,
                fmt::format("{}: it has a list inside a list. Write all values in one pair of brackets.", key));
        }
        items.push_back(&item);
    }
    return items;
}

std::vector<std::string> Section::texts(std::string_view key) const
{
    std::vector<std::string> values;
    for (const toml::node* item : itemsOf(key)) {
        values.push_back(textOf(key, *item));
    }
    return values;
}

std::vector<std::string> Section::settingTexts(std::string_view key) const
{
    std::vector<std::string> values;
    for (const toml::node* item : itemsOf(key)) {
        const auto* flag = item->as_boolean();
        values.push_back(flag != nullptr ? fmt::format("{}", flag->get()) : textOf(key, *item));
    }
    return values;
}

std::optional<Section> Section::table(std::string_view key) const
{
    const Entry* entry = find(key);
    if (entry == nullptr) {
        return std::nullopt;
    }
    if (!entry->value->is_table()) {
        fail(key, fmt::format("{0} is one table. Write [{0}], in single brackets, with its keys below it.", key));
    }
    return Section(*source_, *entry->value->as_table(), fmt::format("[{}]", key));
}

std::vector<Section> Section::tables(std::string_view key) const
{
    // To TOML, [[Node]] and [[node]] are two lists; to the reader they are one, in the file's order.
    std::vector<Section> sections;
    for (const Entry& entry : entries_) {
        if (entry.key != key) {
            continue;
        }
        if (!entry.value->is_array_of_tables()) {
            source_->fail(entry.line, fmt::format("a plan can have several of {0}. Write [[{0}]], in double brackets, "
                                                  "above the keys of each.",
                                                  key));
        }
        for (const toml::node& item : *entry.value->as_array()) {
            sections.emplace_back(*source_, *item.as_table(), fmt::format("[[{}]]", key));
        }
    }
    std::ranges::stable_sort(sections, {}, &Section::headingLine_);
    return sections;
}

std::size_t Section::line(std::string_view key) const
{
    const Entry* entry = find(key);
    return entry == nullptr ? headingLine_ : entry->line;
}

void Section::fail(std::string_view key, std::string_view message) const
{
    source_->fail(line(key), message, key);
}

void Section::failItem(std::string_view key, std::size_t place, std::string_view message) const
{
    source_->fail(itemsOf(key).at(place)->source().begin.line, message, key);
}

} // namespace fg
