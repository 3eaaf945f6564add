#include "agents/telemetry/sampler.h"

#include "agents/probes/node.h"
#include "agents/telemetry/lane.h"
#include "core/measure/hash.h"
#include "core/measure/units.h"
#include "core/record/watch_facts.h"
#include "core/record/watched_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

using Stage = Vigil::Seat::Stage;

/// The end of a run waits for this one.
constexpr Duration graceOfLastBeat = 600ms;
/// From when the probes were opened, which is before the run is prepared.
constexpr Duration patienceForFacts = 1500ms;

bool isSame(const ProbeScene& one, const ProbeScene& other)
{
    return one.path == other.path && one.isServer == other.isServer && one.probing == other.probing;
}

/// Null for a gap.
const Vigil::Reading* readingFor(Vigil::Seat& seat, std::int64_t beat)
{
    std::deque<Vigil::Reading>& readings = seat.readings;
    while (readings.size() > 1 && readings[1].first <= beat) {
        readings.pop_front();
    }
    return !readings.empty() && readings[0].first <= beat && beat <= readings[0].last ? &readings.front() : nullptr;
}

} // namespace

Sampler::Sampler(Send send, std::span<const ProbeRow> rows, std::string root)
    : send_(std::move(send)), root_(std::move(root))
{
    lanes_.reserve(rows.size());
    for (const ProbeRow& row : rows) {
        lanes_.emplace_back(row, lanes_.size());
    }
}

Sampler::~Sampler()
{
    abandon();
}

void Sampler::open(ProbeScene scene)
{
    abandon();
    vigil_ = std::make_shared<Vigil>(std::move(scene), lanes_.size());
    const std::scoped_lock lock(vigil_->mutex);
    vigil_->news.facts[fact::machineId] = hashText(bootId());
    if (!root_.empty()) {
        vigil_->news.facts[fact::simulatedRoot] = root_;
    }
    for (std::size_t seat = 0; seat < lanes_.size(); ++seat) {
        const std::string name(lanes_[seat].row().name);
        try {
            if (std::ranges::count(vigil_->scene.probing.without, name) > 0) {
                throw Error("the plan leaves it out. Take it from without, under [telemetry].");
            }
            lanes_[seat].attend(vigil_);
        } catch (const Error& error) {
            vigil_->seats[seat].stage = Stage::Gone;
            vigil_->news.notCollected[name] = error.what();
        }
    }
}

void Sampler::on(const wire::Watch& watch)
{
    ProbeScene scene{.root = root_, .path = watch.path, .isServer = watch.isServer, .probing = watch.probing};
    if (!vigil_ || isWatching() || watch.id == wire::getReady || !isSame(scene, vigil_->scene)) {
        open(std::move(scene));
    }
    id_ = watch.id;
    if (!isWatching()) {
        return;
    }
    packer_ = {};
    const std::scoped_lock lock(vigil_->mutex);
    vigil_->zero = watch.zero;
    const Duration wallClock = std::chrono::system_clock::now().time_since_epoch();
    vigil_->news.facts[fact::wallClockAtZero] = std::to_string((wallClock - monotonicNow() + watch.zero).count());
    vigil_->timeline = {-watch.from, watch.until, std::max<Duration>(watch.probing.every, 10ms)};
    nextBeat_ = vigil_->timeline->firstTick();
    vigil_->changed.notify_all();
    sendNews();
}

void Sampler::on(const wire::Unwatch& unwatch)
{
    if (!isWatching()) {
        abandon();
        return;
    }
    const std::scoped_lock lock(vigil_->mutex);
    if (const RunTime now = monotonicNow() - vigil_->zero; now < vigil_->timeline->duration) {
        // Past every moment at which a probe may have been read already.
        vigil_->timeline->duration = std::max(unwatch.at, now + 1ns);
        vigil_->changed.notify_all();
    }
}

void Sampler::on(const wire::Stop& stop)
{
    // After an orderly one there may be overtime. Only this thread writes the timeline.
    if (!stop.orderly && (!isWatching() || stop.at < vigil_->timeline->duration)) {
        on(wire::Unwatch{stop.at});
    }
}

void Sampler::abandon()
{
    id_ = wire::getReady;
    if (const std::shared_ptr<Vigil> vigil = std::exchange(vigil_, nullptr)) {
        const std::scoped_lock lock(vigil->mutex);
        vigil->isOver = true;
        vigil->changed.notify_all();
    }
}

Duration Sampler::report()
{
    if (!isWatching()) {
        return never;
    }
    std::unique_lock lock(vigil_->mutex);
    const Duration now = monotonicNow();
    const Timeline& timeline = *vigil_->timeline;
    const auto beatsAreLeft = [&] { return timeline.startOf(nextBeat_) < timeline.duration; };
    sendNews();
    for (; beatsAreLeft() && isRipe(now); ++nextBeat_) {
        if (const Beat beat = takeBeat(); !beat.values.empty() || !beat.changes.empty()) {
            send_(wire::Sampled{.id = id_, .beat = packer_.pack(beat)});
        }
    }
    const bool probesAreLeft = std::ranges::count(vigil_->seats, Stage::Gone, &Vigil::Seat::stage) < std::ssize(lanes_);
    if ((beatsAreLeft() && probesAreLeft) || awaitsFacts(now)) {
        // Most probes answer at once. For one that does not, the looks grow rarer.
        const Duration due = vigil_->timeOf(nextBeat_ + 1);
        return now < due ? due + 3ms : now + std::clamp<Duration>(now - due, 3ms, 50ms);
    }
    noteGaps();
    sendNews();
    send_(wire::Sampled{.id = id_, .over = true});
    lock.unlock();
    abandon();
    return never;
}

bool Sampler::isRipe(Duration now) const
{
    const std::int64_t moment = nextBeat_ + 1;
    const bool isLast = moment == vigil_->timeline->endTick();
    const Duration waited = now - vigil_->timeOf(moment);
    const auto isAwaited = [&](const Vigil::Seat& seat) {
        return seat.stage == Stage::Open && !seat.lags && (isLast ? !seat.isThrough : seat.next <= moment);
    };
    return waited >= 0ns && (waited > (isLast ? std::min(vigil_->grace(), graceOfLastBeat) : vigil_->grace()) ||
                             std::ranges::none_of(vigil_->seats, isAwaited));
}

Beat Sampler::takeBeat()
{
    std::map<Signal, double> values;
    for (Vigil::Seat& seat : vigil_->seats) {
        if (const Vigil::Reading* reading = readingFor(seat, nextBeat_)) {
            values.insert(reading->values.begin(), reading->values.end());
            ++seat.beats;
        }
        seat.lags = seat.lags || (seat.stage == Stage::Open && seat.next <= nextBeat_ + 1);
    }
    return {.number = nextBeat_,
            .length = vigil_->timeOf(nextBeat_ + 1) - vigil_->timeOf(nextBeat_),
            .values = {values.begin(), values.end()},
            .changes = std::exchange(vigil_->changes, {})};
}

bool Sampler::awaitsFacts(Duration now) const
{
    for (std::size_t seat = 0; seat < lanes_.size(); ++seat) {
        if (lanes_[seat].row().onlyDescribes && vigil_->seats[seat].stage == Stage::Opening) {
            return !factsHang_ && now < vigil_->began + patienceForFacts;
        }
    }
    return false;
}

void Sampler::noteGaps()
{
    Facts& reasons = vigil_->news.notCollected;
    const std::int64_t beats = nextBeat_ - vigil_->timeline->firstTick();
    factsHang_ = false;
    for (std::size_t place = 0; place < lanes_.size(); ++place) {
        const Vigil::Seat& seat = vigil_->seats[place];
        const std::string name(lanes_[place].row().name);
        if (seat.stage == Stage::Opening) {
            factsHang_ = factsHang_ || lanes_[place].row().onlyDescribes;
            reasons[name] = "it had not answered when the run ended. Check what it reads, or make the run longer.";
        } else if (seat.stage == Stage::Open && seat.beats < beats) {
            const std::string cause =
                seat.trouble.empty() ? fmt::format("it did not answer within {}. Check what it reads and the node's "
                                                   "load, or raise every under [telemetry].",
                                                   spell(vigil_->grace()))
                                     : seat.trouble;
            reasons[seat.beats == 0 ? name : name + ".beats"] =
                seat.beats == 0 ? cause : fmt::format("{} of {} are missing: {}", beats - seat.beats, beats, cause);
        }
    }
    if (packer_.droppedSignals()) {
        reasons["signals"] =
            fmt::format("all past the first {}. Leave a probe out, or name fewer metrics.", mostSignalsOfANode);
    }
    if (packer_.droppedChanges()) {
        reasons["changes"] = fmt::format("all past the first {}. Look for what keeps changing.", mostChangesOfANode);
    }
}

void Sampler::sendNews()
{
    if (!vigil_->news.facts.empty() || !vigil_->news.notCollected.empty()) {
        NodeProfile news = std::exchange(vigil_->news, {});
        send_(wire::Profiled{id_, std::move(news.facts), std::move(news.notCollected)});
    }
}

} // namespace fg
