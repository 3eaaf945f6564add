#pragma once

#include "core/measure/immovable.h"
#include "core/record/run.h"

#include <filesystem>
#include <memory>

namespace fg {

class Database;

/// An evaluation as it was at the moment of opening. It never alters the file. Keep it briefly: while it is open, a
/// writer cannot fold its log back into one file.
class StoreReader : Immovable {
public:
    /// Throws BadInput for a file that is missing, is no evaluation, or comes from a newer version.
    explicit StoreReader(const std::filesystem::path& file);
    ~StoreReader();

    [[nodiscard]] std::string title() const;
    /// In the order in which plans first named them.
    [[nodiscard]] std::vector<std::string> candidates() const;
    /// An unfinished run shows as interrupted unless its writer is alive.
    [[nodiscard]] std::vector<Run> runs() const;

    // Without a node these give the pool, which has only the ticks that every node reported in full.

    /// Every tick, warm-up included.
    [[nodiscard]] std::vector<Interval> ticks(RunId run, std::uint32_t stream,
                                              std::optional<std::size_t> node = {}) const;
    /// One past the last pooled tick; 0 when none came after warm-up.
    [[nodiscard]] std::int64_t pooledEnd(RunId run, std::uint32_t stream) const;
    /// The ticks in [from, to) as one, from roll-ups where they fit.
    [[nodiscard]] Interval merged(RunId run, std::uint32_t stream, std::optional<std::size_t> node, std::int64_t from,
                                  std::int64_t to) const;

private:
    bool hasWriter_;
    std::unique_ptr<Database> database_;
};

} // namespace fg
