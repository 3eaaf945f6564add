#pragma once

#include "core/plan/source.h"

#include <optional>
#include <vector>

namespace fg {

/// One table of a plan: the second [[node]] is {"node", 1}, and the keys above all headings are {"", 0}.
struct TableRef {
    std::string name;
    std::size_t index = 0;

    bool operator==(const TableRef&) const = default;
};

struct OutlineEntry {
    /// In lower case, and dotted where it is nested: "checkpoint.size".
    std::string key;
    /// A list's items, or the one value. Strings are without their quotes, and all else is as written.
    std::vector<std::string> values;
    std::size_t line = 0;
    std::size_t lastLine = 0;
};

struct OutlineTable {
    TableRef ref;
    std::size_t line = 0;
    std::vector<OutlineEntry> entries;

    [[nodiscard]] const OutlineEntry* find(std::string_view key) const;
    /// Its first value. Empty when the key is absent.
    [[nodiscard]] std::string text(std::string_view key) const;
};

/// What a plan's text says, whether or not that makes a plan. Forms show this.
struct Outline {
    std::vector<OutlineTable> tables;

    /// Without entries, if the text has no such table.
    [[nodiscard]] OutlineTable table(const TableRef& ref) const;
    [[nodiscard]] std::size_t count(std::string_view name) const;
};

/// Throws PlanError for text that is not TOML.
Outline outlineOf(std::string_view text);

/// Why a text is not a plan, and where.
struct PlanProblem {
    /// With the file and the line, and without them.
    std::string message;
    std::string cause;
    /// 0 for the whole plan.
    std::size_t line = 0;
    std::optional<TableRef> table;
    /// Empty when no one key is at fault.
    std::string key;
};

PlanProblem problemOf(const BadInput& error, std::string_view text);

} // namespace fg
