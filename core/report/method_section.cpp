#include "core/analysis/stall_words.h"
#include "core/measure/version.h"
#include "core/report/sections.h"

#include <algorithm>

namespace fg {

Topic methodSection(const Material& material)
{
    const std::vector<Run>& runs = material.snapshot.runs;
    if (runs.empty()) {
        return {};
    }
    doc::List list;
    list.items.emplace_back(
        "Same load. Runs are compared only if their settings and their number of nodes are equal. Each candidate then "
        "gets the same requests in the same order. Where several are run in one sitting they take turns, so that "
        "drift favours none. All nodes start together, and warm-up is not counted.");
    list.items.emplace_back(
        "Real data. Datasets are written in full, with data that cannot be compressed or deduplicated unless a setting "
        "says so, and what is read back is spot-checked. An error or wrong data fails the run.");
    list.items.emplace_back(
        "Latency. Every operation is timed, and paced work from when it was due, so a freeze counts for all that it "
        "held up. A pooled percentile comes from the merged counts of all nodes and repeats, and is under 1% too high. "
        "None is averaged. The worst node is given too, as a slow node does few operations and can vanish in the "
        "pool.");
    list.items.emplace_back(
        "Intervals. A candidate's 95% interval is that of the mean of its repeats, by Student's t. The mean is the "
        "geometric one, except for stall and where a repeat is zero. A ratio to the baseline is that of two such "
        "means, with Welch's interval. It can be far from the quotient of the pooled figures, since one slow repeat "
        "can set a pooled maximum or tail; a table says so where that happens. Stall is compared as a difference in "
        "percentage points.");
    list.items.emplace_back(
        "Verdicts. Better or worse is said only when the interval excludes no difference, and never from one repeat. "
        "Each workload has one governing figure, which its kind and settings fix before it runs, and a candidate leads "
        "only if it beats every other on that.");
    if (std::ranges::any_of(runs, [](const Run& run) { return gpuCount(run) > 0 && !onRealGpus(run); })) {
        list.items.emplace_back(
            "GPU stall. The reads and writes are real, and the GPUs are emulated: each takes a set time for a step, "
            "which begins when the last has ended and every GPU of its node has its batch. Stall is the share of "
            "time spent waiting.");
    }
    if (std::ranges::any_of(runs, onRealGpus)) {
        list.items.emplace_back(
            "GPU stall, measured by CUDA. Each batch was copied to a real GPU, which then ran a kernel for a set time. "
            "Stall is the share of time in which, by the GPUs' own timestamps, they stood idle for want of a batch or "
            "for a checkpoint. The time to launch a kernel is left out. It is not taken from GPU utilisation.");
    }
    return {.blocks = {doc::Text{"The runs were made with feedgauge, whose agent loads the storage from each node. "
                                 "This report was worked out by " +
                                 nameAndVersion() + "."},
                       list}};
}

} // namespace fg
