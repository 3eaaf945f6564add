#include "workloads/ranks.h"

namespace fg {
namespace {

bool isTransfer(const Operation& step)
{
    return step.kind == OpKind::Read || step.kind == OpKind::Write;
}

bool isCopied(const Script& script, std::size_t step)
{
    return step + 1 < script.size() && script[step + 1].copies;
}

} // namespace

Ranks::Ranks(const RankLayout& layout) : layout_(layout), ranks_(layout.ranks), sent_(layout.slotCount()) {}

void Ranks::start(const std::function<Script(std::uint32_t rank)>& scriptOf, Actions& actions)
{
    for (std::uint32_t index = 0; index < ranks_.size() && !failed_; ++index) {
        ranks_[index] = {.firstSlot = layout_.firstSlot + (index * layout_.slotsPerRank()), .script = scriptOf(index)};
        beginStep(ranks_[index], actions);
    }
}

void Ranks::complete(const Completion& completion, Actions& actions)
{
    const std::uint32_t index = completion.slot - layout_.firstSlot;
    Rank& rank = ranks_[index / layout_.slotsPerRank()];
    --rank.inFlight;
    --inFlight_;
    failed_ = failed_ || !completion.succeeded;
    if (failed_) {
        return;
    }
    if (sent_[index].awaitsCopy) {
        sent_[index].awaitsCopy = false;
        sendPiece(rank, rank.script[rank.step + 1], completion.slot, actions);
    } else if (isTransfer(rank.script[rank.step]) && rank.bytesSent < layout_.shard.count) {
        sendNextPiece(rank, completion.slot, actions);
    } else if (rank.inFlight == 0) {
        rank.step += isCopied(rank.script, rank.step) ? 2 : 1;
        beginStep(rank, actions);
    }
}

void Ranks::beginStep(Rank& rank, Actions& actions)
{
    if (rank.step == rank.script.size()) {
        return;
    }
    Operation operation = rank.script[rank.step];
    if (!isTransfer(operation)) {
        operation.slot += rank.firstSlot;
        send(rank, operation, actions);
        return;
    }
    rank.bytesSent = 0;
    for (std::uint32_t slot = 0; slot < layout_.depth && rank.bytesSent < layout_.shard.count; ++slot) {
        sendNextPiece(rank, rank.firstSlot + slot, actions);
    }
}

void Ranks::sendNextPiece(Rank& rank, std::uint32_t slot, Actions& actions)
{
    const std::uint64_t length = std::min(layout_.request.count, layout_.shard.count - rank.bytesSent);
    sent_[slot - layout_.firstSlot] = {rank.bytesSent, static_cast<std::uint32_t>(length),
                                       isCopied(rank.script, rank.step)};
    rank.bytesSent += length;
    sendPiece(rank, rank.script[rank.step], slot, actions);
}

void Ranks::sendPiece(Rank& rank, Operation transfer, std::uint32_t slot, Actions& actions)
{
    const Piece& piece = sent_[slot - layout_.firstSlot];
    transfer.fileOfSlot = static_cast<std::uint16_t>(rank.firstSlot + transfer.slot);
    transfer.slot = slot;
    transfer.offset += piece.offset;
    transfer.length = piece.length;
    send(rank, transfer, actions);
}

void Ranks::send(Rank& rank, const Operation& operation, Actions& actions)
{
    ++rank.inFlight;
    ++inFlight_;
    actions.operations.push_back(operation);
}

} // namespace fg
