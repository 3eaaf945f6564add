#pragma once

#include "core/measure/immovable.h"
#include "core/record/remarks.h"

#include <filesystem>
#include <memory>

namespace fg {

class Database;

/// The fewest ticks that the file can tell apart: 1 and 1, but in a slim copy. 0 for `node`: only whole-run totals.
struct Grain {
    std::int64_t pool = 1;
    std::int64_t node = 1;

    bool operator==(const Grain&) const = default;
};

/// An evaluation as it was at the moment of opening, for one thread at a time. It never alters the file.
///
/// It may stay open while the margin is written. Close it before runs are made or merged into the file, and keep it
/// briefly while there is a writer, which cannot fold its log back into one file until then.
class StoreReader : Immovable {
public:
    using Grain = fg::Grain;
    /// The one operation to read, as histograms take most of the time. With "", only counters are read.
    using Only = std::optional<std::string_view>;

    /// Throws BadInput for a file that is missing, is no evaluation, or comes from a newer version.
    explicit StoreReader(const std::filesystem::path& file);
    ~StoreReader();

    [[nodiscard]] bool hasWriter() const { return hasWriter_; }
    [[nodiscard]] std::string title() const;
    /// In the order in which plans first named them.
    [[nodiscard]] std::vector<std::string> candidates() const;
    /// An unfinished run shows as interrupted unless its writer is alive.
    [[nodiscard]] std::vector<Run> runs() const;
    /// These two are for those who ask often, as runs() reads every fact of every node.
    [[nodiscard]] std::optional<Run> run(RunId id) const;
    [[nodiscard]] std::map<RunId, RunState> states() const;
    /// By run, then time.
    [[nodiscard]] std::vector<RunNote> notes() const { return notes_; }
    /// In the agenda's order.
    [[nodiscard]] std::vector<Bookmark> bookmarks() const { return bookmarks_; }
    /// The text of the plan that asked for it, byte for byte; empty if none.
    [[nodiscard]] std::string planOf(RunId run) const;
    [[nodiscard]] bool isSlim(RunId run) const { return grains_.contains(run); }
    [[nodiscard]] Grain grain(RunId run) const;

    // Without a node these give the pool, which has only the ticks that every node reported in full.

    /// Every tick that the file has, warm-up included.
    [[nodiscard]] std::vector<Interval> ticks(RunId run, std::uint32_t stream,
                                              std::optional<std::size_t> node = {}) const;
    /// One past the last pooled tick; 0 when none came after warm-up.
    [[nodiscard]] std::int64_t pooledEnd(RunId run, std::uint32_t stream) const;
    /// In warm-up too.
    [[nodiscard]] std::optional<std::int64_t> lastPooledTick(RunId run, std::uint32_t stream) const;
    /// The ticks in [from, to) as one, from roll-ups where they fit. In a slim copy the window is widened to the grain,
    /// so that a kept outline tick never biases a figure; warm-up then counts as one piece.
    [[nodiscard]] Interval merged(RunId run, std::uint32_t stream, std::optional<std::size_t> node, std::int64_t from,
                                  std::int64_t to) const;
    /// The single ticks (span 1) or roll-ups (a span of rollUpSpans) that start in [from, to).
    [[nodiscard]] std::vector<Interval> rows(RunId run, std::uint32_t stream, std::optional<std::size_t> node,
                                             std::int64_t span, std::int64_t from, std::int64_t to,
                                             Only only = {}) const;

    /// In order, the pooled ticks in [from, to) that outline each roll-up of this span: for each operation the ticks
    /// with the highest and the lowest p99 (a frozen tick counts by the age of its oldest operation), the highest
    /// maximum, the most and the fewest operations and bytes; and those with the most and the least stall. Drawing only
    /// these keeps every spike and every dip. Where no roll-up is written, or one lies partly outside, it gives the
    /// finer outlines or all the ticks. Where the pool's grain is above 1, it gives all that the slim copy kept.
    [[nodiscard]] std::vector<std::int64_t> outline(RunId run, std::uint32_t stream, std::int64_t span,
                                                    std::int64_t from, std::int64_t to) const;
    /// Those of these pooled single ticks that the file has.
    [[nodiscard]] std::vector<Interval> ticksAt(RunId run, std::uint32_t stream, std::span<const std::int64_t> ticks,
                                                Only only = {}) const;
    /// The first ticks of the pooled rows of this span in [from, to) in which the counter is above zero. Reads no
    /// histogram.
    [[nodiscard]] std::vector<std::int64_t> ticksWith(RunId run, std::uint32_t stream, std::string_view counter,
                                                      std::int64_t span, std::int64_t from, std::int64_t to) const;

private:
    friend class Digester;
    friend class RunCopier;
    friend class TelemetryReader;

    void load();
    [[nodiscard]] RunState shown(RunState stored) const;

    bool hasWriter_;
    std::unique_ptr<Database> database_;
    std::map<RunId, std::string> exclusions_;
    std::map<RunId, Grain> grains_;
    std::vector<RunNote> notes_;
    std::vector<Bookmark> bookmarks_;
};

} // namespace fg
