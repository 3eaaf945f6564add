#include "agents/load/worker.h"

#include "agents/data/storage_error.h"
#include "core/measure/hash.h"

#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

/// A worker that waits for a timer looks up this often, in case the run has been stopped.
constexpr Duration longestSleep = 100ms;
/// Short beside any outage, and long enough that storage which refuses at once is not flooded.
constexpr Duration retryAfter = 10ms;

/// What began in warm-up must not count in full, or the depth would come out above the one asked for.
Duration measuredPartOf(Duration flight, RunTime now)
{
    return now >= 0ns ? std::min(flight, now) : flight;
}

/// A trace's read may begin or end within a sector. The whole ones between are checked.
DataCheck::Fault checkRead(DataCheck& check, const Operation& read, const char* data, RunTime sent)
{
    if ((read.offset | read.length) % sectorSize == 0) [[likely]] {
        return check.checkRead(read, data, sent);
    }
    Operation whole = read;
    whole.offset = ceilDivide(read.offset, sectorSize) * sectorSize;
    const std::uint64_t end = (read.offset + read.length) / sectorSize * sectorSize;
    whole.length = static_cast<std::uint32_t>(end - whole.offset);
    return end > whole.offset ? check.checkRead(whole, data + (whole.offset - read.offset), sent) : std::nullopt;
}

DataCheck::Fault checkSample(DataCheck& check, Operation read, const FarMemory& far, const char* data, RunTime sent)
{
    const std::optional<std::uint32_t> at = far.sampleOf(read.slot);
    if (!at || *at + sectorSize > read.length) {
        return std::nullopt;
    }
    read.offset += *at;
    read.length = sectorSize;
    return checkRead(check, read, data + *at, sent);
}

} // namespace

Worker::Worker(const WorkerParts& parts)
    : parts_(parts),
      needs_(parts.workload.needs()),
      writer_(parts.dataset != nullptr ? parts.dataset->key : 0, randomWord(), parts.reducibility),
      scratch_(randomWord()),
      files_(needs_, parts.dataset, parts.files, parts.areas, parts.direct),
      slots_(needs_.slotCount),
      batchSize_(needs_.slotCount)
{
    if (needs_.paced) {
        punctual_.emplace(needs_.slotCount);
    }
    requests_.reserve(needs_.slotCount);
    results_.reserve(needs_.slotCount);
    completions_.reserve(needs_.slotCount);
    retries_.reserve(needs_.slotCount);
    actions_.operations.reserve(3 * static_cast<std::size_t>(needs_.slotCount));
}

bool Worker::turn()
{
    Meter& meter = parts_.meter;
    meter.enter();
    const RunTime now = clock();
    if (now >= parts_.load.end()) {
        meter.leave();
        return false;
    }
    Sheet& sheet = meter.sheetAt(now);
    const bool wasSubmitting = batch_.count > 0;
    settleAll(now, sheet);
    consult(now, wasSubmitting, sheet);
    if (actions_.done) {
        parts_.load.workerIsDone(now);
    }
    meter.leave();

    if (now >= retryAt_) [[unlikely]] {
        retry();
    }
    send(now);
    if (results_.empty() && operationsSent_ == actions_.operations.size() && !parts_.spins && !actions_.done) {
        wait(now);
    }
    return !actions_.done;
}

void Worker::settleAll(RunTime now, Sheet& sheet)
{
    completions_.clear();
    servedAtOnce_ = batch_.count > 0 && batch_.count == results_.size() && inFlight_ == results_.size();
    if (servedAtOnce_) {
        sheet.flight += measuredPartOf(now - batch_.sent, now);
    } else if (!results_.empty()) {
        batchSize_.sawLatency(now - slots_[results_.back().slot].sent);
    }
    noteSubmitted(now);
    for (const IoResult& result : results_) {
        settle(result, now, sheet);
    }
    if (std::ranges::any_of(completions_, &Completion::succeeded)) {
        sheet.completions.add(now);
    }
    for (; !forgiven_.empty(); forgiven_.pop_back()) {
        completions_.push_back(forgiven_.back());
    }
    inFlight_ -= results_.size();
    results_.clear();
}

inline void Worker::settle(const IoResult& result, RunTime now, Sheet& sheet)
{
    Slot& slot = slots_[result.slot];
    const Operation& operation = slot.operation;
    slot.inFlight = false;
    if (result.started != 0ns && slot.moved == 0 && !slot.retried) {
        slot.sent = result.started - parts_.zero;
    }
    if ((result.value <= 0 || static_cast<std::uint32_t>(result.value) != operation.length) &&
        !isComplete(result, slot, now, sheet)) [[unlikely]] {
        return;
    }
    const bool checked = parts_.check != nullptr && operation.area == Area::Dataset;
    if (checked && operation.kind == OpKind::Write) {
        parts_.check->wrote(operation, slot.begun, now);
    } else if (checked && operation.kind == OpKind::Read) {
        const char* data = parts_.buffers.at(result.slot);
        if (const auto fault = parts_.far == nullptr
                                   ? checkRead(*parts_.check, operation, data, slot.sent)
                                   : checkSample(*parts_.check, operation, *parts_.far, data, slot.sent)) {
            parts_.load.reportTrouble(*fault);
            fail(slot, *fault, now, sheet);
            return;
        }
    } else if (parts_.saveCheck != nullptr && operation.kind == OpKind::Write && operation.area != Area::Local) {
        parts_.saveCheck->wrote(operation, parts_.buffers.at(result.slot));
    }
    const Duration service = (result.finished != 0ns ? result.finished - parts_.zero : now) - slot.sent;
    // The series are the candidate's. The local disk shows only in the timings that it is part of.
    if (operation.area != Area::Local) [[likely]] {
        Sheet::Row& row = sheet.row(operation.kind);
        row.bytes += operation.length;
        sheet.flight += servedAtOnce_ ? 0ns : measuredPartOf(service, now);
        if (punctual_) {
            recordPaced(slot, service, row);
        } else {
            row.latency.record(service);
        }
    }
    parts_.meter.markDone(result.slot);
    Completion& completion = completions_.emplace_back();
    completion.slot = result.slot;
    completion.took = service;
    completion.cameSecond = result.value == -EEXIST;
}

/// For all but a whole transfer at the first try: an open, a close or a sync, an error, or a short transfer.
bool Worker::isComplete(const IoResult& result, Slot& slot, RunTime now, Sheet& sheet)
{
    const Operation& operation = slot.operation;
    files_.settle(operation, result);
    if (operation.claims && result.value == -EEXIST) {
        return true;
    }
    if (result.value < 0 || (result.value == 0 && operation.length > 0)) {
        const int code = result.value < 0 ? -result.value : ENODATA;
        if (parts_.load.toleratesErrors() && now < parts_.load.duration()) {
            return tolerate(code, slot, now, sheet);
        }
        if (parts_.load.toleratesErrors()) {
            parts_.load.endReadBack();
        }
        const std::string object = files_.objectOf(operation, slot.moved);
        const std::string why = parts_.engine.whyFailed(operation.slot);
        fail(slot, why.empty() ? storageError(nameOf(operation.kind), object, code).what() : why, now, sheet);
        return false;
    }
    slot.moved += operation.length > 0 ? static_cast<std::uint32_t>(result.value) : 0;
    if (slot.moved < operation.length) {
        slot.inFlight = true;
        describe(slot, requests_.emplace_back());
        return false;
    }
    return true;
}

void Worker::recordPaced(const Slot& slot, Duration service, Sheet::Row& row)
{
    punctual_->finished(slot.punctual, service);
    if (slot.operation.due == never) {
        row.latency.record(service);
        return;
    }
    // Timed from when it was due: a frozen target must not hide the requests that it kept us from sending.
    row.latency.record(slot.punctual - slot.operation.due + service);
    row.service.record(service);
    row.lateness.record(slot.sent - slot.punctual);
}

void Worker::fail(const Slot& slot, const std::string& cause, RunTime now, Sheet& sheet)
{
    const Operation& operation = slot.operation;
    ++sheet.row(operation.kind).errors;
    if (punctual_) {
        punctual_->finished(slot.punctual, now - slot.sent);
    }
    parts_.meter.markDone(operation.slot);
    completions_.push_back({operation.slot, false});
    if (!parts_.load.hasTrouble() && !parts_.load.toleratesErrors()) {
        parts_.load.reportTrouble(cause);
    }
}

/// In a test of failure the workload never hears of an error, so every kind goes on once the storage is back. True if
/// the operation turns out to be complete.
bool Worker::tolerate(int code, Slot& slot, RunTime now, Sheet& sheet)
{
    const OpKind kind = slot.operation.kind;
    if (slot.retried && code == ENOENT && (kind == OpKind::Rename || kind == OpKind::Delete)) {
        // An earlier try took effect, and only its answer was lost.
        return true;
    }
    ++sheet.row(kind).errors;
    if (kind == OpKind::Close) {
        // The descriptor is gone all the same, and its number may be another file's by now.
        parts_.meter.markDone(slot.operation.slot);
        forgiven_.push_back({slot.operation.slot, true});
        return false;
    }
    slot.retried = true;
    retries_.push_back(slot.operation.slot);
    retryAt_ = std::min(retryAt_, now + retryAfter);
    return false;
}

void Worker::retry()
{
    for (const std::uint32_t index : retries_) {
        slots_[index].inFlight = true;
        describe(slots_[index], requests_.emplace_back());
    }
    retries_.clear();
    retryAt_ = never;
}

void Worker::consult(RunTime now, bool wasSubmitting, Sheet& sheet)
{
    if (needs_.outlastsDuration && !finishing_ && now >= parts_.load.duration()) {
        finishing_ = true;
        parts_.workload.finish(parts_.load.duration());
    }
    std::vector<Operation>& operations = actions_.operations;
    if (operationsSent_ == operations.size() || operationsSent_ >= needs_.slotCount) {
        operations.erase(operations.begin(), operations.begin() + static_cast<std::ptrdiff_t>(operationsSent_));
        operationsSent_ = 0;
    }
    const std::size_t waiting = operations.size();
    const RunTime time = punctual_ ? catchUp_.timeAt(now, wasSubmitting ? never : actions_.wakeAt) : now;
    parts_.workload.advance(time, completions_, actions_);
    takeTimings(sheet);
    const Duration behind = punctual_ ? punctual_->behind() : 0ns;
    for (const Operation& operation : std::span(operations).subspan(waiting)) {
        parts_.meter.markInFlight(operation.slot, operation.kind, std::min(operation.due, now - behind) + behind);
    }
    sheet.backlog = actions_.backlog;
    sheet.backlog.nextDue += behind;
    sheet.gpus = actions_.gpus;
}

void Worker::takeTimings(Sheet& sheet)
{
    for (const Timing& timing : actions_.timings) {
        Sheet::Row& row = sheet.row(timing.kind);
        row.latency.record(timing.took);
        row.bytes += timing.bytes;
        if (timing.service) {
            row.service.record(*timing.service);
            row.lateness.record(timing.lateness);
        }
        if (timing.lane != noLane) {
            parts_.meter.markDone(needs_.slotCount + timing.lane);
        }
    }
    for (const Beginning& beginning : actions_.beginnings) {
        parts_.meter.markInFlight(needs_.slotCount + beginning.lane, beginning.kind, beginning.since);
    }
    actions_.timings.clear();
    actions_.beginnings.clear();
}

void Worker::send(RunTime now)
{
    const std::size_t count = std::min(actions_.operations.size() - operationsSent_, batchSize_.get());
    if (count == 0 && requests_.empty() && !parts_.spins) {
        return;
    }
    const std::span batch = std::span(actions_.operations).subspan(operationsSent_, count);
    operationsSent_ += count;
    for (const Operation& operation : batch) {
        Slot& slot = slots_[operation.slot];
        slot.operation = operation;
        slot.begun = now;
        slot.moved = 0;
        slot.retried = false;
        slot.inFlight = true;
        if (punctual_) {
            slot.punctual = punctual_->start(operation.due + operation.heldUp, now);
        }
        if (operation.kind == OpKind::Write && !operation.copies) {
            fill(operation, now);
        }
        describe(slot, requests_.emplace_back());
    }
    // After the filling, which is our time and not the storage's.
    batch_ = {count, now, clock()};
    for (const Operation& operation : batch) {
        Slot& slot = slots_[operation.slot];
        slot.sent = batch_.sent;
        const Duration heldUp = operation.due != never ? slot.punctual - operation.due : 0ns;
        parts_.meter.markSent(operation.slot, operation.kind, slot.sent - heldUp);
    }
    inFlight_ += requests_.size();
    parts_.meter.markSubmitting(!requests_.empty());
    parts_.engine.submit(requests_, results_);
    parts_.meter.markSubmitting(false);
    requests_.clear();
}

void Worker::fill(const Operation& write, RunTime now)
{
    const bool inDataset = parts_.dataset != nullptr && write.area == Area::Dataset;
    // Scratch files have no addresses. Theirs only need to differ.
    const std::uint64_t start = inDataset ? parts_.dataset->labelOf(write.file).address : scratch_.next() << 16U;
    // Only there can a write be of less than whole sectors, and its buffer is of whole pages.
    writer_.fill({parts_.buffers.at(write.slot), ceilDivide(write.length, sectorSize) * sectorSize},
                 start + (write.offset / sectorSize * sectorSize),
                 parts_.check != nullptr ? parts_.check->versionAt(now) : 0);
}

inline void Worker::describe(const Slot& slot, IoRequest& request)
{
    const Operation& operation = slot.operation;
    request.kind = operation.kind;
    request.slot = operation.slot;
    if (operation.length == 0) {
        files_.describe(operation, request);
    } else {
        files_.describeTransfer(operation, slot.moved, request);
        request.data = parts_.buffers.at(operation.slot) + slot.moved;
    }
}

void Worker::noteSubmitted(RunTime now)
{
    if (batch_.count == 0) {
        return;
    }
    batchSize_.sent(batch_.count, now - batch_.begun, servedAtOnce_);
    if (punctual_) {
        punctual_->submitted(now - batch_.sent);
    }
    batch_.count = 0;
}

void Worker::wait(RunTime now)
{
    servedAtOnce_ = false;
    if (batch_.count > 0) {
        noteSubmitted(clock());
    }
    RunTime wakeAt = actions_.wakeAt;
    if (wakeAt != never) {
        wakeAt = catchUp_.wakeFor(wakeAt, inFlight_ == 0);
        wakeAt = needs_.outlastsDuration && !finishing_ ? std::min(wakeAt, parts_.load.duration()) : wakeAt;
    }
    wakeAt = std::min(wakeAt, retryAt_);
    // A workload that has given up after a failure has nothing in flight to wake its worker.
    const bool willBeWoken = wakeAt == never && inFlight_ > 0;
    parts_.engine.wait(willBeWoken ? never : parts_.zero + std::min(wakeAt, now + longestSleep), results_);
}

void Worker::windDown()
{
    // Storage that never came back is a result, which an error in reading back must not turn into a failed run.
    const auto isStillTried = [](const Slot& slot) { return slot.retried && slot.inFlight; };
    if (!retries_.empty() || std::ranges::any_of(slots_, isStillTried)) {
        parts_.load.endReadBack();
    }
    while (true) {
        for (const IoResult& result : results_) {
            Slot& slot = slots_[result.slot];
            slot.inFlight = false;
            files_.settle(slot.operation, result);
            if (parts_.check != nullptr && slot.operation.kind == OpKind::Write) {
                parts_.check->wroteUnsurely(clock() - slot.begun);
            }
        }
        inFlight_ -= results_.size();
        results_.clear();
        closeIdleFiles();
        if (inFlight_ == 0) {
            return;
        }
        if (results_.empty()) {
            parts_.engine.wait(never, results_);
        }
    }
}

/// Not all at the very end, since a slot that is in flight may be waiting for another's lock.
void Worker::closeIdleFiles()
{
    const bool lent = std::ranges::any_of(
        slots_, [](const Slot& slot) { return slot.inFlight && slot.operation.fileOfSlot != Operation::ownFile; });
    for (const Operation& close : files_.leftOpen()) {
        if (Slot& slot = slots_[close.slot]; !slot.inFlight && !lent) {
            slot = {.operation = close, .inFlight = true};
            describe(slot, requests_.emplace_back());
        }
    }
    inFlight_ += requests_.size();
    parts_.engine.submit(requests_, results_);
    requests_.clear();
}

} // namespace fg
