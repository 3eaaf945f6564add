#pragma once

#include "core/analysis/job/bursts.h"

// What a user's job asked of its storage. Bytes, seconds and rates per second; latencies in nanoseconds.
namespace fg {

/// Reading or writing. What the counters do not give is none.
struct DirectedFigures {
    double bytes = 0;
    /// The mean while the job did this, and the highest step.
    double sustained = 0;
    double peak = 0;
    std::optional<double> requests;
    /// The mean, and the steps' means below which a tenth and nine tenths of the bytes moved.
    std::optional<double> requestSize;
    std::optional<double> smallRequests;
    std::optional<double> largeRequests;
    /// The mean, and the highest of any step.
    std::optional<double> latency;
    std::optional<double> worstLatency;
};

struct JobNodeFigures {
    /// Its figures are not in the sums if it has none or too few, or if another node's counters are the same.
    enum class Part : std::uint8_t { Counted, Unseen, Twin };

    std::string host;
    TrafficSource source = TrafficSource::None;
    Part part = Part::Counted;
    DirectedFigures read;
    DirectedFigures write;
};

struct JobCheckpoints {
    BurstSeries series;
    /// Medians. The time is in whole steps, and so at least what it took.
    double size = 0;
    double within = 0;
    /// Nodes: the counters cannot tell a node's processes apart.
    std::size_t writers = 0;
    /// The rate of reading between them, unless it was seen to go on during them.
    std::optional<double> readingBetween;
    /// None where they are too short to tell.
    std::optional<bool> stopReading;
};

/// The data that the job read from the storage at least once while it was watched.
struct WorkingSet {
    /// Where the page caches kept all that was read, so that nothing was read twice.
    std::optional<double> least;
    /// What it read, or what the file system holds if that is less.
    std::optional<double> most;
    /// The two are equal, and the reading ended well before the watching did.
    bool isKnown = false;
};

struct JobProfile {
    /// The worst of the nodes that are counted. With None, or if `isIdle`, there are no figures.
    TrafficSource source = TrafficSource::None;
    bool isIdle = false;
    double step = 1;
    std::size_t steps = 0;
    /// Of those, the ones in which too many nodes have a gap.
    std::size_t gaps = 0;
    /// The sums over the nodes.
    StepValues reading;
    StepValues writing;
    /// What `sustained` is taken over: from the first reading to the last, and from the first traffic to the last.
    StepSpan readSpan;
    StepSpan jobSpan;
    DirectedFigures read;
    DirectedFigures write;
    std::vector<JobNodeFigures> nodes;
    /// The nodes over which the sums are spread: those counted, and their twins.
    std::size_t nodesSeen = 0;
    std::optional<double> gpusPerNode;
    std::optional<double> link;
    std::optional<JobCheckpoints> checkpoints;
    WorkingSet workingSet;

    [[nodiscard]] bool hasFigures() const { return source != TrafficSource::None && !isIdle; }
    [[nodiscard]] double seconds() const { return step * static_cast<double>(steps); }
    /// Of the bytes.
    [[nodiscard]] double readPercent() const { return 100 * read.bytes / (read.bytes + write.bytes); }
    [[nodiscard]] std::optional<double> readPercentOfRequests() const;
};

JobProfile profileOf(const JobTraffic& traffic);

} // namespace fg
