#include "agents/load/meter.h"

#include "core/record/job_facts.h"

#include <thread>
#include <utility>

namespace fg {
namespace {

Tally& tallyOf(Interval& interval, OpKind kind)
{
    return interval.ops[std::string(nameOf(kind))];
}

} // namespace

Meter::Meter(Needs needs, Timeline timeline)
    : needs_(std::move(needs)), timeline_(timeline), marks_(needs_.slotCount + needs_.laneCount + 8), first_(needs_)
{
    for (std::atomic<std::int64_t>& mark : marks_) {
        mark = idle;
    }
    first_.next = others_.emplace_back(std::make_unique<Sheet>(needs_)).get();
}

Sheet& Meter::turnSheet(RunTime now)
{
    Sheet* sheet = &first_;
    while (sheet->tick != Sheet::unused) {
        if (sheet->next == nullptr) {
            sheet->next = others_.emplace_back(std::make_unique<Sheet>(needs_)).get();
        }
        sheet = sheet->next;
    }
    const std::int64_t tick = timeline_.tickAt(now);
    sheet->completions.reset(tick * timeline_.interval, timeline_.interval);
    sheet->tick = tick;
    current_ = sheet;
    currentEnd_ = (tick + 1) * timeline_.interval;
    return *sheet;
}

void Meter::collect(RunTime end, bool last, Interval& interval, CompletionTimes& completions)
{
    awaitWorker();
    takeSheet(interval, completions);
    addInFlight(end, last, interval);
    addBacklog(end, last, interval);
    addGpuTime(end, last, interval);
}

void Meter::awaitWorker() const
{
    const std::uint64_t phase = phase_.load();
    while (phase % 2 == 1 && phase_.load() == phase) {
        std::this_thread::sleep_for(20us);
    }
}

void Meter::takeSheet(Interval& interval, CompletionTimes& completions)
{
    Sheet* sheet = &first_;
    while (sheet != nullptr && sheet->tick != interval.tick) {
        sheet = sheet->next;
    }
    if (sheet == nullptr) {
        return;
    }
    for (const OpKind kind : needs_.kinds) {
        Sheet::Row& row = sheet->row(kind);
        Tally tally{.bytes = std::exchange(row.bytes, 0),
                    .errors = std::exchange(row.errors, 0),
                    .latency = row.latency.take(),
                    .service = row.service.take(),
                    .lateness = row.lateness.take()};
        tally.count = tally.latency.count();
        if (tally.count + tally.errors > 0) {
            tallyOf(interval, kind).merge(tally);
        }
    }
    interval.counters[std::string(flightCounter)] +=
        static_cast<std::uint64_t>(std::exchange(sheet->flight, 0ns).count());
    completions.merge(sheet->completions);
    backlog_ = sheet->backlog;
    gpus_ = sheet->gpus;
    sheet->tick = Sheet::unused;
}

void Meter::addInFlight(RunTime end, bool last, Interval& interval) const
{
    Duration flight{};
    for (const std::atomic<std::int64_t>& slot : marks_) {
        const std::int64_t mark = slot.load(std::memory_order_relaxed);
        if (mark == idle) {
            continue;
        }
        const RunTime since(floorDivide(mark, markKinds));
        const auto kind = static_cast<OpKind>(mark & (sentBit - 1));
        // A checkpoint that takes minutes is no freeze.
        if (kind < OpKind::Step) {
            ++interval.flow.inFlight;
            flight += (mark & sentBit) != 0 ? std::max(end - std::max(since, 0ns), 0ns) : 0ns;
        }
        if (kind < OpKind::Step || last) {
            interval.flow.oldest = std::max(interval.flow.oldest, end - since);
        }
        if (last && since < end) {
            Tally& tally = tallyOf(interval, kind);
            tally.latency.record(end - since);
            ++tally.unfinished;
        }
    }
    if (last) {
        interval.counters[std::string(flightCounter)] += static_cast<std::uint64_t>(flight.count());
    }
}

void Meter::addBacklog(RunTime end, bool last, Interval& interval) const
{
    // With a slot free and the kernel taking requests, it is the worker that is late.
    const bool heldUp = backlog_.waitsForSlot || submitting_.load(std::memory_order_relaxed);
    if (!heldUp || backlog_.nextDue >= std::min(end, backlog_.until)) {
        return;
    }
    const Duration age = std::min(end, backlog_.until) - backlog_.nextDue;
    interval.flow.oldest = std::max(interval.flow.oldest, backlog_.until < end ? 0ns : age);
    // Timed from when they were due: a frozen target must not hide the requests that it kept us from sending.
    const int reads = backlog_.kind ? 100 : backlog_.readPercent;
    for (const auto& [kind, percent] :
         {std::pair{backlog_.kind.value_or(OpKind::Read), reads}, {OpKind::Write, 100 - reads}}) {
        if (last && percent > 0) {
            Tally& tally = tallyOf(interval, kind);
            tally.unfinished += tally.latency.recordRamp(age, backlog_.periodNanoseconds * 100 / percent);
        }
    }
}

void Meter::addGpuTime(RunTime end, bool last, Interval& interval)
{
    if (!gpus_) {
        return;
    }
    gpus_->advanceTo(std::max(end, gpus_->at));
    const auto add = [&](std::string_view counter, Duration GpuClock::* total) {
        // What was reported too early is taken off later ticks.
        const Duration more = std::max((*gpus_).*total - reported_.*total, 0ns);
        interval.counters[std::string(counter)] += static_cast<std::uint64_t>(more.count());
        reported_.*total += more;
    };
    add(gpuBusyCounter, &GpuClock::busy);
    add(gpuStallCounter, &GpuClock::stall);
    if (needs_.uses(OpKind::Save)) {
        add(checkpointStallCounter, &GpuClock::checkpointStall);
        add(checkpointActiveCounter, &GpuClock::savingTime);
    }
    if (gpus_->spansNodes) {
        add(heldOthersCounter, &GpuClock::heldOthers);
    }
    if (last && gpus_->stallFrom < end) {
        Tally& steps = tallyOf(interval, OpKind::Step);
        steps.latency.record(end - gpus_->stallFrom);
        ++steps.unfinished;
    }
}

Interval collectInterval(std::span<const std::unique_ptr<Meter>> meters, const Timeline& timeline, std::int64_t tick)
{
    const RunTime end = timeline.endOf(tick);
    Interval interval{.tick = tick, .length = end - timeline.startOf(tick)};
    CompletionTimes completions;
    for (const std::unique_ptr<Meter>& meter : meters) {
        meter->collect(end, tick + 1 == timeline.endTick(), interval, completions);
    }
    completions.describe(interval.flow);
    return interval;
}

} // namespace fg
