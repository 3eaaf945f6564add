#include "workloads/saver.h"

namespace fg {
namespace {

/// Rank 7 writes checkpoint 3 as 350007, and renames it to 300007.
constexpr std::uint64_t namesPerCheckpoint = 100'000;
constexpr std::uint64_t unfinished = namesPerCheckpoint / 2;

SaveOrders withRoomForFiles(SaveOrders orders)
{
    orders.layout.openFiles = orders.copiesLocal ? 2 : 1;
    return orders;
}

} // namespace

Saver::Saver(const SaveOrders& orders) : orders_(withRoomForFiles(orders)), ranks_(orders_.layout) {}

void Saver::addTo(Needs& needs) const
{
    using enum OpKind;
    for (const OpKind kind :
         {Create, orders_.copiesLocal ? Read : Write, Write, Fsync, Close, Rename, Open, Delete, orders_.timing}) {
        if (!needs.uses(kind)) {
            needs.kinds.push_back(kind);
        }
    }
    const RankLayout& layout = orders_.layout;
    needs.slotCount = std::max(needs.slotCount, layout.firstSlot + slotCount());
    needs.laneCount = std::max(needs.laneCount, orders_.lane + 1);
    needs.bufferSize = std::max(needs.bufferSize, std::min(layout.request, layout.shard));
}

void Saver::start(RunTime since, Actions& actions)
{
    if (failed()) {
        return;
    }
    ++number_;
    since_ = since;
    saving_ = true;
    actions.beginnings.push_back({orders_.timing, orders_.lane, since});
    ranks_.start([this](std::uint32_t rank) { return saveScript(rank); }, actions);
}

bool Saver::complete(RunTime now, const Completion& completion, Actions& actions)
{
    ranks_.complete(completion, actions);
    if (!saving_ || busy() || failed()) {
        return false;
    }
    saving_ = false;
    actions.timings.push_back({.kind = orders_.timing, .took = now - since_, .lane = orders_.lane});
    if (number_ > 1 && !orders_.oneFile) {
        ranks_.start(
            [this](std::uint32_t rank) {
                return Script{{.kind = OpKind::Delete, .area = orders_.area, .file = fileOf(number_ - 1, rank)}};
            },
            actions);
    }
    return true;
}

std::uint64_t Saver::fileOf(std::uint64_t checkpoint, std::uint32_t rank) const
{
    // Only a node's own ranks have files in one folder, and it has fewer than this.
    return (checkpoint * namesPerCheckpoint) + ((orders_.firstRank + rank) % unfinished);
}

Script Saver::saveScript(std::uint32_t rank) const
{
    using enum OpKind;
    const Area area = orders_.area;
    const std::uint64_t name = fileOf(number_, rank);
    const std::uint64_t file = orders_.oneFile ? number_ : name + unfinished;
    const std::uint64_t offset = orders_.oneFile ? (orders_.firstRank + rank) * orders_.layout.shard.count : 0;
    const Operation write{.kind = Write, .area = area, .copies = orders_.copiesLocal, .file = file, .offset = offset};
    const auto source = [&](OpKind kind) -> Operation {
        return {.kind = kind, .area = Area::Local, .slot = 1, .file = name};
    };

    Script script{{.kind = Create, .area = area, .file = file}};
    if (orders_.copiesLocal) {
        script.insert(script.end(), {source(Open), source(Read), write, source(Close)});
    } else {
        script.push_back(write);
    }
    for (const OpKind kind : {Fsync, Close}) {
        script.push_back({.kind = kind, .area = area, .file = file});
    }
    if (!orders_.oneFile) {
        script.push_back({.kind = Rename, .area = area, .file = file, .offset = name});
    }
    for (const OpKind kind : {Open, Fsync, Close}) {
        script.push_back({.kind = kind, .area = area, .file = Operation::folderItself});
    }
    return script;
}

} // namespace fg
