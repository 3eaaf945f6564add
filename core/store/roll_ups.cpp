#include "core/store/roll_ups.h"

namespace fg {

void RollUps::add(std::size_t node, const Interval& interval)
{
    write(static_cast<std::int64_t>(node), interval);
    pool(interval);
}

void RollUps::pool(const Interval& interval)
{
    const auto [entry, isFirst] = pools_.try_emplace(interval.tick, Pool{interval, 1});
    Pool& pool = entry->second;
    // A node that stopped at another moment leaves the tick unpooled: a total covers only the time when all ran.
    if (!isFirst && pool.interval.length == interval.length) {
        pool.interval.pool(interval);
        ++pool.nodes;
    }
    if (pool.nodes == nodes_) {
        write(pooledNode, pool.interval);
        pools_.erase(entry);
    }
}

void RollUps::write(std::int64_t node, const Interval& interval)
{
    insertInterval(database_, {run_, stream_, 1, node}, {interval, 1});
    if (interval.tick < 0) {
        return;
    }
    if (node == pooledNode) {
        if (std::ssize(profiles_) == rollUpSpans.back()) {
            profiles_.clear();
        }
        profiles_.emplace_back(interval);
    }
    for (const std::int64_t span : rollUpSpans) {
        const auto entry =
            open_.try_emplace({span, node}, IntervalRow{{.stream = stream_, .tick = interval.tick}, 0}).first;
        IntervalRow& row = entry->second;
        row.interval.append(interval);
        if (++row.ticks == span) {
            close(span, node, row);
            open_.erase(entry);
        }
    }
}

void RollUps::close(std::int64_t span, std::int64_t node, const IntervalRow& row)
{
    insertInterval(database_, {run_, stream_, span, node}, row);
    if (span == rollUpSpans.back()) {
        IntervalRow& total = totals_.try_emplace(node, IntervalRow{{.stream = stream_}, 0}).first->second;
        total.interval.append(row.interval);
        total.ticks += row.ticks;
    }
    if (node == pooledNode) {
        for (const auto& [tick, isPeak] : outlineOf(std::span(profiles_).last(row.ticks))) {
            database_.run("INSERT INTO outline VALUES (?, ?, ?, ?, ?)", run_, stream_, span, tick, isPeak);
        }
    }
}

void RollUps::finish()
{
    for (const auto& [key, row] : open_) {
        close(key.first, key.second, row);
    }
    open_.clear();
    for (const auto& [node, total] : totals_) {
        if (total.ticks > rollUpSpans.back()) {
            insertInterval(database_, {run_, stream_, wholeSpan, node}, total);
        }
    }
    totals_.clear();
}

} // namespace fg
