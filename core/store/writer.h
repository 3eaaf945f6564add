#pragma once

#include "core/measure/immovable.h"
#include "core/record/run.h"
#include "core/store/writer_lock.h"

#include <filesystem>
#include <memory>

namespace fg {

class Database;
class RollUps;

/// The one writer of an evaluation. Each call is durable when it returns, but for those that say otherwise.
class StoreWriter : Immovable {
public:
    /// Creates the file if need be, and marks the runs that an earlier writer left unfinished as interrupted. Throws
    /// Error when there is another writer, and BadInput for a file that is no evaluation or comes from a newer version.
    explicit StoreWriter(const std::filesystem::path& file);
    /// Leaves the evaluation as one file.
    ~StoreWriter();

    [[nodiscard]] const std::string& uuid() const { return uuid_; }
    [[nodiscard]] std::vector<Run> runs() const;

    /// The runs that follow belong to this plan.
    void adoptPlan(const std::string& title, const std::string& text, std::span<const std::string> candidates);
    RunId beginRun(const Run& run);
    /// Empties an unfinished run, to be given all its ticks again. `run` has its id, and its timelines as they began.
    /// The file keeps the run as it was until each node has got as far as it had, and for good if the run ends sooner.
    void beginAgain(const Run& run);
    [[nodiscard]] bool isBehind() const { return !owed_.empty(); }

    // These four are for the run that has begun, and are durable after flush().

    /// Each node's ticks must come in order, with none left out.
    void add(std::size_t node, const Interval& interval);
    /// Replaces those of the same names.
    void setFacts(std::size_t node, const Facts& facts);
    void setDuration(std::uint32_t stream, Duration duration);
    /// Moves all that a stream holds later by some ticks, and shortens its warm-up by as much. All nodes must have
    /// reported the same ticks, which are warm-up before and after.
    void shiftWarmup(std::uint32_t stream, std::int64_t ticks);

    /// Makes what was added durable. Without WAL, a reader can put that off until a later call.
    void flush();
    void endRun(RunState state, const std::string& error);

private:
    friend class TelemetryWriter;

    void begin();
    void commit();
    void openStreams(const Run& run);

    WriterLock lock_;
    std::unique_ptr<Database> database_;
    std::string uuid_;
    std::int64_t plan_ = 0;
    RunId run_ = 0;
    std::vector<std::unique_ptr<RollUps>> streams_;
    /// By stream and node: the ticks that a run which began again still lacks of those that it had.
    std::map<std::pair<std::int64_t, std::int64_t>, std::int64_t> owed_;
    bool inTransaction_ = false;
};

} // namespace fg
