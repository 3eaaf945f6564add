#include "core/conduct/recorder.h"

#include "core/record/mixes.h"

namespace fg {

Recorder::Recorder(StoreWriter& store, const Timeline& timeline, RunTime origin, std::uint32_t stream,
                   std::vector<std::size_t> nodes)
    : store_(store),
      timeline_(timeline),
      origin_(origin),
      covered_(timeline.duration),
      stream_(stream),
      nodes_(std::move(nodes))
{
}

void Recorder::add(std::size_t place, Interval interval)
{
    interval.stream = stream_;
    const RunTime end = timeline_.startOf(interval.tick) + interval.length - origin_;
    if (end > covered_) {
        covered_ = end;
        store_.setDuration(interval.stream, covered_);
    }
    interval.tick -= timeline_.tickAt(origin_);
    for (std::optional<RunTime>* time : {&interval.flow.firstCompletion, &interval.flow.lastCompletion}) {
        if (*time) {
            **time -= origin_;
        }
    }
    store_.add(nodeAt(place), interval);
}

void Recorder::addFacts(std::size_t place, const Facts& facts)
{
    store_.setFacts(nodeAt(place), factsOfStream(stream_, facts));
}

void Recorder::moveOrigin(RunTime origin)
{
    store_.shiftWarmup(stream_, timeline_.tickAt(origin_ - origin));
    origin_ = origin;
}

} // namespace fg
