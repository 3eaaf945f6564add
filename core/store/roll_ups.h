#pragma once

#include "core/store/outline.h"
#include "core/store/schema.h"
#include "core/store/series_rows.h"

namespace fg {

/// Writes one stream's intervals as they arrive, with the pool, the roll-ups and the outlines that follow from them.
class RollUps {
public:
    RollUps(Database& database, RunId run, std::uint32_t stream, std::size_t nodes)
        : database_(database), run_(run), stream_(stream), nodes_(nodes)
    {
    }

    /// Each node's ticks must come in order, with none left out.
    void add(std::size_t node, const Interval& interval);
    /// Writes the roll-ups that are not yet full, and the totals.
    void finish();

private:
    struct Pool {
        Interval interval;
        std::size_t nodes = 0;
    };

    void write(std::int64_t node, const Interval& interval);
    void pool(const Interval& interval);
    void close(std::int64_t span, std::int64_t node, const IntervalRow& row);

    Database& database_;
    RunId run_;
    std::uint32_t stream_;
    std::size_t nodes_;
    /// By tick.
    std::map<std::int64_t, Pool> pools_;
    /// By span and node.
    std::map<std::pair<std::int64_t, std::int64_t>, IntervalRow> open_;
    /// By node: the widest roll-ups so far, added up.
    std::map<std::int64_t, IntervalRow> totals_;
    /// Of the pooled ticks in the widest open roll-up.
    std::vector<Profile> profiles_;
};

} // namespace fg
