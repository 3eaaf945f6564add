#include "agents/load/worker.h"

#include "agents/data/storage_error.h"
#include "core/measure/hash.h"

#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

/// Every read has one sector's place checked; one read in this many has that sector's checksum checked too.
constexpr std::uint64_t checksumEvery = 16;
/// A worker that waits for a timer looks up this often, in case the run has been stopped.
constexpr Duration longestSleep = 100ms;
/// Stands for a read that succeeded but brought the wrong data.
constexpr int wrongData = 0;

} // namespace

Worker::Worker(const WorkerParts& parts)
    : parts_(parts),
      needs_(parts.workload.needs()),
      writes_(needs_.uses(OpKind::Write)),
      writer_(parts.dataset != nullptr ? parts.dataset->key : 0, randomWord()),
      slots_(needs_.slotCount, Slot{.fd = parts.openFile}),
      names_(needs_.uses(OpKind::Open) ? needs_.slotCount : 0)
{
    requests_.reserve(needs_.slotCount);
    results_.reserve(needs_.slotCount);
    completions_.reserve(needs_.slotCount);
    actions_.operations.reserve(needs_.slotCount);
}

bool Worker::turn()
{
    Meter& meter = parts_.meter;
    meter.enter();
    const RunTime now = parts_.engine.now() - parts_.zero;
    if (now >= parts_.load.end()) {
        meter.leave();
        return false;
    }
    Sheet& sheet = meter.sheetAt(now);
    completions_.clear();
    for (const IoResult& result : results_) {
        settle(result, now, sheet);
    }
    actions_.operations.clear();
    actions_.timings.clear();
    parts_.workload.advance(now, completions_, actions_);
    for (const Timing& timing : actions_.timings) {
        sheet.row(timing.kind).latency.record(timing.took);
    }
    for (const Operation& operation : actions_.operations) {
        meter.markInFlight(operation.slot, operation.kind, std::min(operation.due, now));
    }
    sheet.backlog = actions_.backlog;
    sheet.gpus = actions_.gpus;
    meter.leave();

    send();
    exchange(actions_.wakeAt == never ? never : parts_.zero + std::min(actions_.wakeAt, now + longestSleep));
    return true;
}

void Worker::settle(const IoResult& result, RunTime now, Sheet& sheet)
{
    Slot& slot = slots_[result.slot];
    const Operation& operation = slot.operation;
    if (result.started != 0ns && slot.moved == 0) {
        slot.sent = result.started - parts_.zero;
    }
    if (operation.length == 0) {
        slot.fd = operation.kind == OpKind::Open ? std::max(result.value, -1) : -1;
    }
    if (result.value < 0 || (result.value == 0 && operation.length > 0)) {
        fail(slot, result.value < 0 ? -result.value : ENODATA, sheet);
        return;
    }
    slot.moved += operation.length > 0 ? static_cast<std::uint32_t>(result.value) : 0;
    if (slot.moved < operation.length) {
        requests_.push_back(requestFor(slot));
        return;
    }
    if (operation.kind == OpKind::Read && parts_.dataset != nullptr && !dataIsRight(slot)) {
        fail(slot, wrongData, sheet);
        return;
    }
    const RunTime finished = result.finished != 0ns ? result.finished - parts_.zero : now;
    Sheet::Row& row = sheet.row(operation.kind);
    row.bytes += slot.moved;
    row.latency.record(finished - std::min(operation.due, slot.sent));
    if (operation.due != never) {
        row.service.record(finished - slot.sent);
    }
    if (completions_.empty() || !completions_.back().succeeded) {
        sheet.completions.add(now);
    }
    parts_.meter.markDone(result.slot);
    completions_.push_back({result.slot, true});
}

bool Worker::dataIsRight(const Slot& slot)
{
    const Operation& operation = slot.operation;
    const Dataset& dataset = *parts_.dataset;
    const std::uint64_t within = Random(++readsChecked_).below(operation.length / sectorSize) * sectorSize;
    const char* sector = parts_.buffers.at(operation.slot) + within;
    const std::uint64_t address = addressOf(operation) + within;
    // A read that races a write of ours may see half of each, which is no fault of the storage.
    if (isInPlace(sector, dataset.key, address) &&
        (writes_ || readsChecked_ % checksumEvery != 0 || isIntact(sector))) {
        return true;
    }
    if (!parts_.load.hasTrouble()) {
        parts_.load.reportTrouble(
            fmt::format("cannot trust {}: a read at offset {} returned {}. If something else changed the file, run "
                        "`feedgauge clean` and run again; otherwise the storage is returning wrong data.",
                        dataset.pathOf(operation.file), operation.offset + within,
                        describeWrongSector(sector, dataset.key, address, dataset.shape.size().count)));
    }
    return false;
}

void Worker::fail(const Slot& slot, int code, Sheet& sheet)
{
    const Operation& operation = slot.operation;
    ++sheet.row(operation.kind).errors;
    parts_.meter.markDone(operation.slot);
    completions_.push_back({operation.slot, false});
    if (code != wrongData && !parts_.load.hasTrouble()) {
        std::string object = parts_.dataset != nullptr ? parts_.dataset->pathOf(operation.file) : "the dataset";
        if (operation.length > 0) {
            object += fmt::format(" at offset {}", operation.offset + slot.moved);
        }
        parts_.load.reportTrouble(storageError(nameOf(operation.kind), object, code).what());
    }
}

void Worker::send()
{
    if (actions_.operations.empty()) {
        return;
    }
    for (const Operation& operation : actions_.operations) {
        Slot& slot = slots_[operation.slot];
        slot.operation = operation;
        slot.moved = 0;
        if (operation.kind == OpKind::Write) {
            writer_.fill({parts_.buffers.at(operation.slot), operation.length}, addressOf(operation));
        }
        requests_.push_back(requestFor(slot));
    }
    // After the filling, which is our time and not the storage's.
    const RunTime sent = parts_.engine.now() - parts_.zero;
    for (const Operation& operation : actions_.operations) {
        slots_[operation.slot].sent = sent;
    }
}

IoRequest Worker::requestFor(const Slot& slot)
{
    const Operation& operation = slot.operation;
    if (operation.kind == OpKind::Open) {
        FileName& name = names_[operation.slot];
        nameFile(operation.file, name);
        return {.kind = OpKind::Open,
                .slot = operation.slot,
                .fd = parts_.dataset != nullptr ? parts_.dataset->folder.fd() : -1,
                .data = name.data()};
    }
    return {.kind = operation.kind,
            .slot = operation.slot,
            .fd = slot.fd,
            .length = operation.length - slot.moved,
            .offset = operation.offset + slot.moved,
            .data = parts_.buffers.at(operation.slot) + slot.moved};
}

std::uint64_t Worker::addressOf(const Operation& operation) const
{
    return (parts_.dataset != nullptr ? operation.file * parts_.dataset->shape.fileSize.count : 0) + operation.offset;
}

void Worker::exchange(Duration until)
{
    results_.clear();
    inFlight_ += requests_.size();
    parts_.engine.exchange(requests_, until, results_);
    inFlight_ -= results_.size();
    requests_.clear();
}

void Worker::windDown()
{
    while (true) {
        for (const IoResult& result : results_) {
            if (Slot& slot = slots_[result.slot]; slot.operation.length == 0) {
                slot.fd = slot.operation.kind == OpKind::Open ? result.value : -1;
            }
        }
        if (inFlight_ == 0) {
            break;
        }
        exchange(never);
    }
    for (std::uint32_t index = 0; index < slots_.size(); ++index) {
        if (!needs_.fileIsOpen && slots_[index].fd >= 0) {
            requests_.push_back({.kind = OpKind::Close, .slot = index, .fd = slots_[index].fd});
        }
    }
    while (inFlight_ + requests_.size() > 0) {
        exchange(never);
    }
}

} // namespace fg
