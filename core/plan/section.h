#pragma once

#include "core/measure/error.h"
#include "core/plan/source.h"
#include "core/settings/setting.h"

#include <toml++/toml.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fg {

inline constexpr std::size_t longestName = 200;

/// One table of a plan. Keys are found in any letter case, and every complaint names the line that it is about.
/// The source and the table must outlive it.
class Section {
public:
    /// `heading` is for messages: "[run]", "[[node]]".
    Section(const PlanSource& source, const toml::table& table, std::string heading);

    /// The same, with the keys of `checkpoint = { size = 1 }` as "checkpoint.size", for the dotted ones of `known`.
    [[nodiscard]] Section withDottedKeys(std::span<const std::string_view> known) const;

    /// In lower case, in the file's order.
    [[nodiscard]] std::vector<std::string> keys() const;
    [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
    [[nodiscard]] bool isTruthValue(std::string_view key) const;
    [[nodiscard]] bool isTable(std::string_view key) const;
    /// None unless the key holds a list.
    [[nodiscard]] std::optional<std::size_t> listLength(std::string_view key) const;
    void allowOnly(std::span<const std::string_view> known) const;

    /// A string or a number, as text on one line, without the spaces around it.
    [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
    /// The same with any line breaks and tabs, and empty if the key is absent.
    [[nodiscard]] std::string prose(std::string_view key) const;
    /// None unless the key holds a number with a point or an exponent.
    [[nodiscard]] std::optional<double> decimal(std::string_view key) const;
    [[nodiscard]] std::string required(std::string_view key, std::string_view example) const;
    /// At most `longestName` bytes.
    [[nodiscard]] std::string name(std::string_view key, std::string_view byDefault) const;
    /// The setting's one value, or its default.
    [[nodiscard]] std::int64_t number(const Setting& setting) const;
    /// A list of texts. A single text counts as a list of one.
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
    /// The same for a workload's setting, where alone true and false can mean something.
    [[nodiscard]] std::vector<std::string> settingTexts(std::string_view key) const;
    /// [key]
    [[nodiscard]] std::optional<Section> table(std::string_view key) const;
    /// [[key]]
    [[nodiscard]] std::vector<Section> tables(std::string_view key) const;

    /// The plan's, where relative paths start.
    [[nodiscard]] const std::filesystem::path& file() const { return source_->file(); }
    /// The key's line, or the heading's if the key is absent.
    [[nodiscard]] std::size_t line(std::string_view key) const;
    [[noreturn]] void fail(std::string_view key, std::string_view message) const;
    /// Names the line of one of the key's `texts`, since a list can run over several.
    [[noreturn]] void failItem(std::string_view key, std::size_t place, std::string_view message) const;

private:
    struct Entry {
        std::string key;
        std::size_t line;
        const toml::node* value;
    };

    [[nodiscard]] const Entry* find(std::string_view key) const;
    [[nodiscard]] std::vector<const toml::node*> itemsOf(std::string_view key) const;
    [[nodiscard]] std::string textOf(std::string_view key, const toml::node& value) const;

    const PlanSource* source_;
    std::string heading_;
    std::size_t headingLine_;
    std::vector<Entry> entries_;
};

} // namespace fg
