#pragma once

#include "core/plan/outline.h"
#include "core/settings/setting.h"
#include "core/terms/term.h"

namespace fg {

/// One line of a form: a key of a table, and what helps to fill it in.
struct Field {
    std::string key;
    /// "Block size".
    std::string label;
    std::string help;
    /// What holds while the field is empty, or else an example.
    std::string placeholder;
    std::vector<std::string> choices;
    /// Whether it always holds a list of texts.
    bool isList = false;
    /// Null unless a table of settings describes it.
    const Setting* setting = nullptr;
    /// Seldom needed, so a form may keep it out of sight while it is empty.
    bool isMinor = false;
    /// Null unless it is a term's.
    const TermKey* termKey = nullptr;
    /// How a term's value was understood, where that adds something.
    std::string readBack;

    /// What the field shows for an entry's values.
    [[nodiscard]] std::string shown(const std::vector<std::string>& values) const;
    /// The TOML for what was typed; empty for leaving the key out. A comma and a space part the values of a list, or
    /// semicolons where the values have commas.
    [[nodiscard]] std::string toml(std::string_view typed) const;
};

/// Those of a workload follow from its kind or preset. Keys that do not belong come last, so that they can be cleared.
/// A term's and a scenario's fields offer `names` as choices.
std::vector<Field> fieldsOf(const OutlineTable& table, const TermNames& names = {});

} // namespace fg
