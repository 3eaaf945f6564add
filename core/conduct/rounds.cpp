#include "core/conduct/rounds.h"

#include "core/record/bucket_facts.h"

#include <utility>

namespace fg {

Rounds::Rounds(Recorder& recorder, std::size_t nodes, const Timeline& timeline, Duration round)
    : recorder_(recorder), nodes_(nodes), timeline_(timeline), settling_{.round = round}
{
    recorder_.addFacts(0, settling_.facts());
}

void Rounds::add(std::size_t place, Interval interval)
{
    const RunTime start = timeline_.startOf(interval.tick);
    if (start >= end()) {
        early_.push_back({place, std::move(interval)});
        return;
    }
    for (const auto& [name, tally] : interval.ops) {
        bytes_ +=
            start >= 0ns && name != "collective" && !repeatsOtherSeries(name) ? static_cast<double>(tally.bytes) : 0;
    }
    through_ += start + interval.length == end() ? 1 : 0;
    recorder_.add(place, std::move(interval));
    if (through_ == nodes_) {
        closeRound();
    }
}

void Rounds::closeRound()
{
    settling_.rounds.push_back(std::exchange(bytes_, 0) / toSeconds(settling_.round));
    through_ = 0;
    over_ = settling_.reached().has_value();
    recorder_.addFacts(0, settling_.facts());
    for (Early& early : takeEarly()) {
        add(early.place, std::move(early.interval));
    }
}

std::vector<Rounds::Early> Rounds::takeEarly()
{
    return std::exchange(early_, {});
}

} // namespace fg
