#pragma once

#include "core/measure/text.h"
#include "core/plan/section.h"

#include <fmt/core.h>

#include <map>

namespace fg {

/// Names that must differ, and by more than letter case: people would take "A" and "a" for the same.
class UniqueNames {
public:
    UniqueNames(std::string_view key, std::string_view advice) : key_(key), advice_(advice) {}

    void add(const std::string& name, const Section& section) { add(name, section, key_); }

    /// For a name that came from another key than the usual one.
    void add(const std::string& name, const Section& section, std::string_view key)
    {
        const auto [earlier, isNew] = lines_.emplace(lowerCase(name), section.line(key));
        if (!isNew) {
            section.fail(
                key, fmt::format("{}: {} is already used on line {}. {}", key, quote(name), earlier->second, advice_));
        }
    }

private:
    std::string_view key_;
    std::string_view advice_;
    std::map<std::string, std::size_t> lines_;
};

} // namespace fg
