#pragma once

#include "core/exchange/fio/output.h"

namespace fg {

/// Reads the lines that fio prints of one job. What stands before them on a line, such as a log's time, is passed over.
class FioTextBlock {
public:
    /// Whether the line starts the figures of reads, writes or trims.
    static bool startsDirection(std::string_view line);

    /// Whether the line was one of a job's. Throws BadInput for one that is damaged.
    bool take(const SourceFile& file, std::string_view line);
    /// Whether the last line that matters has come.
    [[nodiscard]] bool isWhole() const { return isWhole_; }

    FioJob job;

private:
    void takeDirection(const SourceFile& file, std::string_view line);
    /// Null for a kind that is not kept.
    FioLatency* latencyNamed(std::string_view name);
    void takePercentiles(std::string_view line);
    void takeCounts(std::string_view counts);

    std::string direction_;
    /// The table that is being read: its kind of latency, and nanoseconds per unit.
    std::string table_;
    double tableUnit_ = 1;
    bool isWhole_ = false;
};

} // namespace fg
