#include "agents/telemetry/lane.h"

#include "agents/probes/cpu_clock.h"
#include "agents/telemetry/probes_cpu.h"
#include "core/measure/error.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace fg {
namespace {

/// Counters move in steps, and a rate over less than this would be a spike.
constexpr Duration shortestSpan = 20ms;

void accountForCpu()
{
    thread_local Duration::rep accounted = 0;
    const Duration::rep used = timeOn(CLOCK_THREAD_CPUTIME_ID).count();
    cpuOfProbes += used - std::exchange(accounted, used);
}

/// One probe's life in one vigil.
class Shift : Immovable {
public:
    Shift(const ProbeRow& row, Vigil& vigil, std::size_t seat)
        : row_(row), vigil_(vigil), seat_(vigil.seats[seat]), lock_(vigil.mutex)
    {
    }

    void work()
    {
        if (!vigil_.isOver && open()) {
            seat_.stage = Vigil::Seat::Stage::Open;
            while (const std::optional<std::int64_t> moment = awaitMoment()) {
                read(*moment);
            }
        } else {
            seat_.stage = Vigil::Seat::Stage::Gone;
        }
        lock_.unlock();
        probe_.reset();
    }

private:
    /// Gives what it threw, or nothing.
    std::string unlocked(const std::function<void()>& call)
    {
        std::string trouble;
        lock_.unlock();
        try {
            call();
        } catch (const std::exception& error) {
            trouble = *error.what() != '\0' ? error.what() : "it failed without a cause.";
        }
        accountForCpu();
        lock_.lock();
        return trouble;
    }

    /// Whether it is to be read.
    bool open()
    {
        Facts facts;
        std::string reason = unlocked([&] {
            probe_ = row_.open(vigil_.scene);
            probe_->describe(facts);
            pause_ = probe_->leastPause();
        });
        vigil_.news.facts.merge(facts);
        if (reason.empty() && !row_.onlyDescribes && !vigil_.scene.probing.enabled) {
            reason = "the plan asks only for facts. Set probes = true under [telemetry].";
        }
        if (!reason.empty()) {
            vigil_.news.notCollected[std::string(row_.name)] = reason;
        }
        return reason.empty() && !row_.onlyDescribes;
    }

    /// None when there are no more.
    std::optional<std::int64_t> awaitMoment()
    {
        while (!vigil_.isOver && !seat_.isThrough) {
            if (!vigil_.timeline) {
                vigil_.changed.wait(lock_);
                continue;
            }
            const Timeline& timeline = *vigil_.timeline;
            const Duration now = monotonicNow();
            const std::int64_t wanted =
                std::max({seat_.next, timeline.firstTick(), timeline.tickAt(now - vigil_.zero)});
            const std::int64_t moment = std::min(wanted, timeline.endTick());
            if (now >= vigil_.timeOf(moment)) {
                return moment;
            }
            vigil_.changed.wait_until(lock_, std::chrono::steady_clock::time_point(vigil_.timeOf(moment)));
        }
        return std::nullopt;
    }

    void read(std::int64_t moment)
    {
        const Duration due = vigil_.timeOf(moment);
        const bool isLast = moment == vigil_.timeline->endTick();
        const Duration every = vigil_.timeline->interval;
        const std::int64_t stride = std::max<std::int64_t>((pause_ + every - 1ns) / every, 1);
        // The values of a probe that pauses belong to no one beat, so they cannot be late for one.
        const auto isLate = [&](Duration clock) { return stride == 1 && clock - due > vigil_.grace() / 2; };
        // Otherwise what the probe gives is of a longer time than this beat.
        const bool follows = std::exchange(hasLast_, false) && moment == seat_.next;
        Duration clock = monotonicNow();
        std::string trouble;
        if (!isLate(clock)) {
            trouble = unlocked([this] { probe_->read(gauges_); });
            clock += (monotonicNow() - clock) / 2;
        }
        seat_.next = moment + stride;
        seat_.isThrough = isLast;
        seat_.lags = isLate(clock);
        noteLacks();
        if (seat_.lags || !trouble.empty()) {
            gauges_.skip();
            seat_.trouble = seat_.trouble.empty() ? trouble : seat_.trouble;
            // It ends what was being held.
            seat_.readings.push_back({.first = moment - 1, .last = INT64_MIN});
            return;
        }
        Beat beat = gauges_.take(clock, due - vigil_.zero);
        std::ranges::move(beat.changes, std::back_inserter(vigil_.changes));
        hasLast_ = true;
        if (stride == 1 && !follows) {
            return;
        }
        if (beat.length > 0ns && beat.length < shortestSpan) {
            beat.values.clear();
        }
        // Values are held a little past the next reading's moment, as that may take a while.
        const std::int64_t held = stride == 1 ? 0 : stride + (stride / 2);
        seat_.readings.push_back({.first = moment - 1, .last = moment - 1 + held, .values = std::move(beat.values)});
    }

    void noteLacks()
    {
        if (std::exchange(lacksTold_, gauges_.lacking().size()) == gauges_.lacking().size()) {
            return;
        }
        for (const auto& [part, reason] : gauges_.lacking()) {
            vigil_.news.notCollected[std::string(row_.name) + (part.empty() ? "" : ".") + part] = reason;
        }
    }

    const ProbeRow& row_;
    Vigil& vigil_;
    Vigil::Seat& seat_;
    std::unique_lock<std::mutex> lock_;
    std::unique_ptr<Probe> probe_;
    Duration pause_{};
    Gauges gauges_;
    std::size_t lacksTold_ = 0;
    /// Its latest reading was sound and on time.
    bool hasLast_ = false;
};

} // namespace

Lane::Lane(ProbeRow row, std::size_t seat)
{
    door_->row = row;
    door_->seat = seat;
}

void Lane::attend(std::shared_ptr<Vigil> vigil)
{
    const std::scoped_lock lock(door_->mutex);
    door_->next = std::move(vigil);
    try {
        // It inherits the reporter's CPUs, and so not those that a worker is pinned to.
        if (!door_->hasThread) {
            std::thread([door = door_] { run(*door); }).detach();
        }
    } catch (const std::system_error&) {
        throw Error("cannot start a thread for it. Raise this user's limit on processes (ulimit -u).");
    }
    door_->hasThread = true;
}

void Lane::run(Door& door)
{
    std::unique_lock lock(door.mutex);
    while (const std::shared_ptr<Vigil> vigil = std::exchange(door.next, nullptr)) {
        lock.unlock();
        Shift(door.row, *vigil, door.seat).work();
        accountForCpu();
        lock.lock();
    }
    door.hasThread = false;
}

} // namespace fg
