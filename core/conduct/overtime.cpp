#include "core/conduct/overtime.h"

#include "core/record/flush.h"

#include <utility>

namespace fg {

Overtime::Overtime(Recorder& recorder, std::size_t nodes, const Timeline& timeline)
    : recorder_(recorder), timeline_(timeline), nodes_(nodes)
{
}

void Overtime::add(std::size_t place, Interval interval)
{
    Node& node = nodes_[place];
    const RunTime start = timeline_.startOf(interval.tick);
    node.reached = start + interval.length;
    furthest_ = std::max(furthest_, node.reached);
    if (start >= recorder_.origin() && start < timeline_.duration) {
        node.longestGap = std::max(node.longestGap, interval.flow.longestGap);
    }
    if (node.reached % timeline_.interval != 0ns) {
        node.nextTick = interval.tick;
        node.last = std::move(interval);
        return;
    }
    node.nextTick = interval.tick + 1;
    recorder_.add(place, std::move(interval));
}

void Overtime::done(std::size_t place)
{
    nodes_[place].done = true;
}

void Overtime::recordFlush(std::size_t place)
{
    const Node& node = nodes_[place];
    recorder_.addFacts(place, {{fact::flushTime, std::to_string((node.reached - timeline_.duration).count())},
                               {fact::gapBeforeFlush, std::to_string(node.longestGap.count())}});
}

void Overtime::catchUp()
{
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        pad(place, timeline_.startOf(timeline_.tickAt(furthest_)));
    }
}

void Overtime::finish()
{
    for (std::size_t place = 0; place < nodes_.size(); ++place) {
        pad(place, furthest_);
        if (const std::optional<Interval>& cut = nodes_[place].last) {
            recorder_.add(place, *cut);
        }
    }
}

void Overtime::pad(std::size_t place, RunTime until)
{
    for (Node& node = nodes_[place]; node.done && timeline_.startOf(node.nextTick) < until; ++node.nextTick) {
        Interval interval = std::exchange(node.last, std::nullopt).value_or(Interval{.tick = node.nextTick});
        interval.length = std::min(timeline_.interval, until - timeline_.startOf(node.nextTick));
        recorder_.add(place, std::move(interval));
    }
}

} // namespace fg
