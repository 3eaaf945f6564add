#pragma once

#include "core/plan/outline.h"

#include <toml++/toml.h>

namespace fg {

/// A plan's TOML, and where each part of it lies in the text. Places are counted in bytes.
class Regions {
public:
    /// How a table is written: `[run]` (as the top counts too), `run = { }`, or `run.repeats = 1`.
    enum class Style : std::uint8_t { Heading, Braces, Dots };

    struct Member {
        /// In lower case.
        std::string key;
        const toml::key* written;
        const toml::node* value;
    };

    /// Throws PlanError.
    explicit Regions(std::string_view text);

    [[nodiscard]] const std::string& text() const { return source_.text(); }
    [[nodiscard]] const toml::table& top() const { return top_; }
    /// In the text's order, and in any letter case. The empty name gives the top.
    [[nodiscard]] std::vector<const toml::table*> tablesNamed(std::string_view name) const;
    [[nodiscard]] static std::vector<Member> membersOf(const toml::table& table);
    [[nodiscard]] Style styleOf(const toml::table& table) const;
    /// Whether it is a table or a list of tables with headings, and so no part of the lines above it.
    [[nodiscard]] bool hasHeading(const toml::node& value) const;

    [[nodiscard]] std::size_t placeOf(const toml::source_position& position) const;
    [[nodiscard]] std::size_t begin(const toml::node& value) const { return placeOf(value.source().begin); }
    [[nodiscard]] std::size_t end(const toml::node& value) const { return placeOf(value.source().end); }
    /// Where the last value ends that is written in the table's own lines or braces. 0 if there is none.
    [[nodiscard]] std::size_t endOfValues(const toml::table& table) const;
    [[nodiscard]] std::size_t lineStart(std::size_t place) const;
    /// The start of the next line, or the text's end.
    [[nodiscard]] std::size_t nextLine(std::size_t place) const;

private:
    PlanSource source_;
    toml::table top_;
    std::vector<std::size_t> lineStarts_{0};
};

} // namespace fg
