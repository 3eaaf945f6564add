#pragma once

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "tests/core/store/files.h"

#include <fmt/core.h>

#include <random>

namespace fg::test {

inline void change(const std::filesystem::path& file, const std::string& statements)
{
    if (const std::string said = sql(file, statements); !said.empty()) {
        throw Error(statements + ": " + said);
    }
}

inline std::filesystem::path checkout()
{
    std::filesystem::path folder = lab::binary("feedgauge");
    while (folder.has_relative_path() && !std::filesystem::exists(folder / "CMakePresets.json")) {
        folder = folder.parent_path();
    }
    return folder;
}

/// Ten of the example's runs, among them a mix and a fault. Without digests, no command refuses a change for their
/// sake.
inline void writeSmallEvaluation(const std::filesystem::path& file)
{
    lab::writeFile(file, lab::readFile(checkout() / "resources/example/example.feedgauge"));
    change(file, "DELETE FROM digest; DELETE FROM run WHERE repeat > 1 OR candidate > 2 OR id NOT IN (SELECT run FROM "
                 "stream WHERE workload GLOB '*(*' OR scale = iif(kind = 'block', 'node', 'rack'));");
    change(file,
           sql(file, "SELECT 'DELETE FROM ' || t.name || ' WHERE run NOT IN (SELECT id FROM run)' FROM "
                     "sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' AND c.name = 'run'") +
               "VACUUM");
}

/// Damage of any kind, in any place, so that a table or a column that is added later gets its share.
class Vandal {
public:
    explicit Vandal(std::uint64_t seed) : random_(seed) {}

    /// Says what it did.
    std::string damage(const std::filesystem::path& file)
    {
        if (random_() % 8 == 0) {
            return overwrite(file);
        }
        const std::string columns =
            sql(file, "SELECT t.name, c.name, c.type FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE "
                      "t.type = 'table' AND t.name NOT IN ('digest', 'slim', 'sweep', 'exclusion', 'loose_beat')");
        const auto column = split(oneOf(split(std::string_view(columns).substr(0, columns.size() - 1), ';')), '|');
        const std::string statement =
            random_() % 8 == 0
                ? fmt::format("DELETE FROM {0} WHERE {1} = (SELECT max({1}) FROM {0})", column[0], column[1])
                : fmt::format("UPDATE OR REPLACE {0} SET {1} = {2} WHERE {1} {3} (SELECT max({1}) FROM {0})", column[0],
                              column[1], replaceAll(valueFor(column[2]), "#", column[1]), oneOf({"=", "<="}));
        // SQLite refuses some, such as text for a row's number.
        return sql(file, statement).empty() ? statement : damage(file);
    }

private:
    std::string_view oneOf(const std::vector<std::string_view>& choices) { return choices[random_() % choices.size()]; }

    std::string_view valueFor(std::string_view type)
    {
        if (type == "INTEGER") {
            return oneOf({"9223372036854775807", "-9223372036854775807", "2147483646", "-2", "0", "1", "# + 1",
                          "# * 1000000", "# + 19000000", "1.5", "'many'", "x'00'"});
        }
        return oneOf({"''", "substr(#, 1, length(#) / 2)", "# || #", "zeroblob(100)", "'9223372036854775807'", "'-1'",
                      "'1e308'", "printf('%.*c', 20000, 'x')", "char(27, 91, 50, 74)", "CAST(x'ff00fe' AS TEXT)"});
    }

    std::string overwrite(const std::filesystem::path& file)
    {
        std::string bytes = lab::readFile(file);
        if (random_() % 4 == 0) {
            bytes.resize(1 + (random_() % bytes.size()));
        } else {
            for (int count = 0; count < 20; ++count) {
                bytes[random_() % bytes.size()] = static_cast<char>(random_());
            }
        }
        lab::writeFile(file, bytes);
        return "bytes overwritten or cut off";
    }

    std::mt19937_64 random_;
};

} // namespace fg::test
