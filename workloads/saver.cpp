#include "workloads/saver.h"

#include <utility>

namespace fg {
namespace {

/// Rank 7 writes checkpoint 3 as 350007, and renames it to 300007.
constexpr std::uint64_t namesPerCheckpoint = 100'000;
constexpr std::uint64_t unfinished = namesPerCheckpoint / 2;
/// The names that the knock-out claims follow those of its one checkpoint.
constexpr std::uint64_t firstClaim = 2 * namesPerCheckpoint;

SaveOrders withRoomForFiles(SaveOrders orders)
{
    orders.layout.openFiles = orders.copiesLocal ? 2 : 1;
    return orders;
}

} // namespace

std::uint64_t checkpointOf(std::uint64_t file)
{
    return file / namesPerCheckpoint;
}

std::uint64_t finishedName(std::uint64_t file)
{
    return file - unfinished;
}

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
    standsFor_ = orders_.oneFile ? 1 : 0;
    actions.beginnings.push_back({orders_.timing, orders_.lane, since});
    ranks_.start([this](std::uint32_t rank) { return saveScript(rank); }, actions);
}

bool Saver::complete(RunTime now, const Completion& completion, Actions& actions)
{
    ranks_.complete(completion, actions);
    if (!saving_ || busy() || failed() || playOn(completion, actions)) {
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

bool Saver::playOn(const Completion& last, Actions& actions)
{
    if (standsFor_ == 0) {
        return false;
    }
    if (const std::optional<std::uint64_t> claim = std::exchange(claim_, std::nullopt); claim && !last.cameSecond) {
        standsFor_ = 0;
        startAlone({{.kind = OpKind::Close, .area = orders_.area, .file = *claim}}, actions);
        return true;
    }
    while (standsFor_ < orders_.savers) {
        // A pair is named after the first Saver of its second half, which the last pair may lack.
        const std::uint64_t pair = (orders_.saver / (2 * standsFor_) * 2 * standsFor_) + standsFor_;
        standsFor_ *= 2;
        if (pair < orders_.savers) {
            claim_ = firstClaim + pair;
            startAlone({{.kind = OpKind::Create, .area = orders_.area, .claims = true, .file = *claim_}}, actions);
            return true;
        }
    }
    standsFor_ = 0;
    startAlone(renameScript(0), actions);
    return true;
}

void Saver::startAlone(const Script& script, Actions& actions)
{
    ranks_.start([&](std::uint32_t rank) { return rank == 0 ? script : Script{}; }, actions);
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
    const Script renaming = renameScript(rank);
    const std::uint64_t file = renaming.front().file;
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
        std::ranges::copy(renaming, std::back_inserter(script));
    }
    return script;
}

Script Saver::renameScript(std::uint32_t rank) const
{
    using enum OpKind;
    const std::uint64_t name = orders_.oneFile ? number_ * namesPerCheckpoint : fileOf(number_, rank);
    Script script{{.kind = Rename, .area = orders_.area, .file = name + unfinished, .offset = name}};
    for (const OpKind kind : {Open, Fsync, Close}) {
        script.push_back({.kind = kind, .area = orders_.area, .file = Operation::folderItself});
    }
    return script;
}

} // namespace fg
