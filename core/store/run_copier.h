#pragma once

#include "core/store/reader.h"
#include "core/store/series_rows.h"

#include <stop_token>

namespace fg {

/// Copies runs from one evaluation into the open transaction of another. It reads only the tables that it knows, and
/// checks each row as a reader would, so damage does not spread. Throws Cancelled when asked to stop.
class RunCopier {
public:
    /// Told how many rows were just copied; false ends the copying.
    using GoOn = std::function<bool(std::size_t)>;

    RunCopier(const StoreReader& from, Database& to, std::stop_token stop);

    /// The UUID that seeds derive from, the title, and the plan that was last run.
    void copyIdentity();
    /// All of a run but its intervals, beats and margin. With `id`, it takes that number, and the place of what had it.
    RunId copyHead(const Run& run, std::optional<RunId> id);
    /// The rows of a line that start in [from, to), as rows of run `into`. False when `goOn` ended it.
    bool copyLine(const SeriesKey& key, RunId into, const GoOn& goOn, std::int64_t from = INT32_MIN,
                  std::int64_t to = INT32_MAX);
    /// The telemetry over time, of a run whose head has been copied.
    void copyBeats(RunId run, RunId into);
    void copyOutlines(const SeriesKey& key, RunId into);

    /// One past the last tick that the line's rows hold; 0 when there are none.
    [[nodiscard]] std::int64_t endOf(const SeriesKey& key) const;

private:
    void copyWatched(RunId run, RunId into);

    const StoreReader& reader_;
    Database& from_;
    Database& to_;
    std::stop_token stop_;
};

} // namespace fg
