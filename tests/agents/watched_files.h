#pragma once

#include "agents/telemetry/probes.h"
#include "core/measure/text.h"
#include "tests/agents/probe_readings.h"
#include "tests/lab/files.h"
#include "tests/support/property.h"

#include <cstdlib>
#include <random>

namespace fg::test {

/// Made-up files, and a probe that reads them.
class WatchedFiles : public ProbeReadings {
public:
    [[nodiscard]] std::string root() const { return std::filesystem::canonical(folder_.path()); }

    void write(const std::string& path, const std::string& text) const
    {
        // ext4 sends a file that is overwritten to the disk at once.
        std::filesystem::remove(root() + path);
        lab::writeFile(root() + path, text);
    }

    /// With the first reading, which has no rates yet.
    void start(std::unique_ptr<Probe> probe)
    {
        open(std::move(probe));
        take();
    }

private:
    lab::TempDir folder_;
};

/// Of the recorded files, which by default lie beside the checkout. Empty without them.
inline std::string sampleText(const std::string& name)
{
    const char* named = std::getenv("FEEDGAUGE_SAMPLES");
    return lab::readFile(std::filesystem::path(named != nullptr ? named : "../../../shared/samples") / name);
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

#define REQUIRE_SAMPLES()                                                                                              \
    do {                                                                                                               \
        if (fg::test::sampleText("EXPECTED.tsv").empty()) {                                                            \
            QSKIP("There are no sample files. Set FEEDGAUGE_SAMPLES to their folder.");                                \
        }                                                                                                              \
    } while (false)
