#pragma once

#include "core/settings/workload_settings.h"

#include <set>
#include <vector>

namespace fg {

using Keys = std::set<std::string, std::less<>>;

/// A setting that was given a list.
struct ValueList {
    std::string key;
    /// In their canonical spellings.
    std::vector<std::string> values;
};

/// What a [[workload]] table or a preset asks of one kind, before its lists are multiplied out.
struct Recipe {
    std::string name;
    const WorkloadKind* kind = nullptr;
    SettingTexts fixed;
    /// In the order written.
    std::vector<ValueList> lists;
    /// The keys that the table itself gives, and those that it has from a preset.
    Keys own;
    Keys inherited;
    bool fromPreset = false;

    void forget(std::string_view key)
    {
        fixed.erase(std::string(key));
        own.erase(std::string(key));
        inherited.erase(std::string(key));
        std::erase_if(lists, [&](const ValueList& list) { return list.key == key; });
    }
};

} // namespace fg
