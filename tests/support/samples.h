#pragma once

#include "core/measure/text.h"
#include "tests/support/property.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

namespace fg::test {

/// Of the public sample files, which by default lie beside the checkout, as seen from where CTest runs the tests.
inline std::filesystem::path samplePath(const std::string& name)
{
    const char* named = std::getenv("FEEDGAUGE_SAMPLES");
    return std::filesystem::path(named != nullptr ? named : "../../../shared/samples") / name;
}

/// Empty without the samples.
inline std::string sampleText(const std::string& name)
{
    std::ostringstream text;
    text << std::ifstream(samplePath(name), std::ios::binary).rdbuf();
    return text.str();
}

struct ExpectedValue {
    std::string file;
    std::string key;
    std::string value;
};

/// What is known of the recorded files whose names start with `prefix`.
inline std::vector<ExpectedValue> expectedOf(const std::string& prefix)
{
    const std::string table = sampleText("EXPECTED.tsv");
    std::vector<ExpectedValue> rows;
    for (const std::string_view line : split(table, '\n')) {
        if (const std::vector<std::string_view> cells = split(line, '\t'); line.starts_with(prefix)) {
            rows.push_back({std::string(cells.at(0)), std::string(cells.at(1)), std::string(cells.at(2))});
        }
    }
    return rows;
}

/// For a property: the text up to any place.
inline std::string cutShort(const std::string& text)
{
    std::mt19937_64 random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    return text.substr(0, random() % text.size());
}

/// For a property: the text with pieces of it lost, doubled and overwritten.
inline std::string mangled(std::string text)
{
    using namespace std::string_view_literals;
    constexpr std::string_view characters = "\n \t:=.-[]\\09\xff\0"sv;
    std::mt19937_64 random(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
    for (std::uint64_t edits = 1 + (random() % 12); edits > 0 && !text.empty(); --edits) {
        const std::size_t at = random() % text.size();
        const std::string piece = text.substr(at, random() % 30);
        text.replace(at, random() % 30, random() % 2 == 0 ? piece + piece : "");
        text.insert(at, random() % 3, characters[random() % characters.size()]);
    }
    return text;
}

} // namespace fg::test
