#pragma once

#include "agents/telemetry/probes.h"
#include "core/measure/text.h"
#include "tests/agents/probe_readings.h"
#include "tests/lab/files.h"
#include "tests/support/samples.h"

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

} // namespace fg::test

#define REQUIRE_SAMPLES()                                                                                              \
    do {                                                                                                               \
        if (fg::test::sampleText("EXPECTED.tsv").empty()) {                                                            \
            QSKIP("There are no sample files. Set FEEDGAUGE_SAMPLES to their folder.");                                \
        }                                                                                                              \
    } while (false)
