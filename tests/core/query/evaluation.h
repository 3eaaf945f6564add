#pragma once

#include "core/query/comparison.h"
#include "core/store/writer.h"
#include "tests/lab/files.h"

namespace fg::test {

/// An evaluation in a folder of its own.
struct Evaluation {
    lab::TempDir folder;
    std::filesystem::path file = folder / "e.feedgauge";

    /// Every node reports the same ticks.
    void add(const Run& run, const std::vector<Interval>& ticks) const
    {
        StoreWriter writer(file);
        writer.adoptPlan("Trial", "", std::vector{run.candidate});
        writer.beginRun(run);
        for (const Interval& tick : ticks) {
            for (std::size_t node = 0; node < run.nodes.size(); ++node) {
                writer.add(node, tick);
            }
        }
        writer.endRun(run.state, run.error);
    }

    [[nodiscard]] CompareView view() const { return Comparison(file, readContents(file).choices.at(0).key).view(); }
};

} // namespace fg::test
