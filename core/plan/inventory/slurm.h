#pragma once

#include "core/plan/inventory/lines.h"
#include "core/plan/inventory/roster.h"

// The syntax that Slurm's files have in common.
namespace fg::inventory {

/// One line, such as "NodeName=gpu[1-8] CPUs=96".
struct SlurmRecord {
    /// The first key, in lower case, and its value.
    std::string kind;
    std::string name;
    /// "feature" is spelt "features".
    std::map<std::string, std::string> values;

    /// Empty when the key is absent.
    [[nodiscard]] std::string operator[](const std::string& key) const;
};

bool hasSlurmRecord(const Text& text, std::initializer_list<std::string_view> kinds);

/// Joins lines that end in a backslash, and follows Include.
void eachSlurmRecord(const Text& text, Roster& roster, const std::function<void(const SlurmRecord&)>& read);

/// A switch or a block, as the rack of its nodes. With `onlyKnown`, it adds no hosts.
void readSwitch(const SlurmRecord& record, Roster& roster, bool onlyKnown);

} // namespace fg::inventory
