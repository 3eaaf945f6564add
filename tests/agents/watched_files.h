#pragma once

#include "agents/telemetry/probes.h"
#include "core/measure/text.h"
#include "tests/lab/files.h"
#include "tests/support/property.h"

#include <cstdlib>
#include <random>

namespace fg::test {

/// A probe over made-up files, on a clock that steps by a second for each reading.
class WatchedFiles {
public:
    /// Stands for a signal that has no value.
    static constexpr double gap = -1;

    [[nodiscard]] std::string root() const { return std::filesystem::canonical(folder_.path()); }

    void write(const std::string& path, const std::string& text) const
    {
        // ext4 sends a file that is overwritten to the disk at once.
        std::filesystem::remove(root() + path);
        lab::writeFile(root() + path, text);
    }

    /// With the first reading, which has no rates yet.
    void start(std::unique_ptr<Probe> opened)
    {
        probe = std::move(opened);
        step();
    }

    void step()
    {
        probe->read(gauges);
        clock_ += 1s;
        beat = gauges.take(clock_, clock_);
    }

    [[nodiscard]] double value(const std::string& name, const std::string& subject = "") const
    {
        const auto found =
            std::ranges::find(beat.values, Signal{name, subject}, [](const auto& entry) { return entry.first; });
        return found == beat.values.end() ? gap : found->second;
    }

    /// Those that have a value of this signal, with spaces between them.
    [[nodiscard]] QString subjects(const std::string& name) const
    {
        QStringList found;
        for (const auto& entry : beat.values) {
            if (entry.first.name == name) {
                found << QString::fromStdString(entry.first.subject);
            }
        }
        return found.join(' ');
    }

    /// "eth0: up to down", for each.
    [[nodiscard]] QString changes() const
    {
        QStringList found;
        for (const StateChange& change : beat.changes) {
            found << QString::fromStdString(change.signal.subject + ": " + change.from + " to " + change.to);
        }
        return found.join(", ");
    }

    [[nodiscard]] std::string lacks(const std::string& part) const
    {
        return gauges.lacking().contains(part) ? gauges.lacking().at(part) : "";
    }

    std::unique_ptr<Probe> probe;
    Gauges gauges;
    Beat beat;

private:
    lab::TempDir folder_;
    Duration clock_{};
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
