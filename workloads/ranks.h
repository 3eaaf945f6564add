#pragma once

#include "workloads/workload.h"

#include <functional>

namespace fg {

/// Some of a job's processes, each with a shard of a checkpoint to move.
struct RankLayout {
    std::uint32_t firstSlot = 0;
    std::uint32_t ranks = 1;
    /// Requests that each keeps in flight.
    std::uint32_t depth = 1;
    /// How many files each has open at once.
    std::uint32_t openFiles = 1;
    Bytes shard;
    /// The largest request. The slots' buffers must hold it.
    Bytes request;

    [[nodiscard]] std::uint32_t slotsPerRank() const { return std::max(depth, openFiles); }
    [[nodiscard]] std::uint32_t slotCount() const { return ranks * slotsPerRank(); }
};

/// What one rank does, in order. `slot` counts from the rank's first. A read or a write stands for the whole shard,
/// from its `offset` on, in the file that this slot opened. A write that `copies` goes along with the read before it.
using Script = std::vector<Operation>;

/// Leads each rank through a script. Once an operation has failed, nothing more is ever sent.
class Ranks {
public:
    explicit Ranks(const RankLayout& layout);

    /// Only while not busy.
    void start(const std::function<Script(std::uint32_t rank)>& scriptOf, Actions& actions);
    [[nodiscard]] bool owns(std::uint32_t slot) const { return slot - layout_.firstSlot < sent_.size(); }
    void complete(const Completion& completion, Actions& actions);

    [[nodiscard]] bool busy() const { return inFlight_ > 0; }
    [[nodiscard]] bool failed() const { return failed_; }

private:
    struct Rank {
        std::uint32_t firstSlot = 0;
        Script script;
        std::size_t step = 0;
        /// Of the shard, in this step.
        std::uint64_t bytesSent = 0;
        std::uint32_t inFlight = 0;
    };
    struct Piece {
        std::uint64_t offset = 0;
        std::uint32_t length = 0;
        bool awaitsCopy = false;
    };

    void beginStep(Rank& rank, Actions& actions);
    void sendNextPiece(Rank& rank, std::uint32_t slot, Actions& actions);
    void sendPiece(Rank& rank, Operation transfer, std::uint32_t slot, Actions& actions);
    void send(Rank& rank, const Operation& operation, Actions& actions);

    RankLayout layout_;
    std::vector<Rank> ranks_;
    /// The last that each slot took.
    std::vector<Piece> sent_;
    std::uint32_t inFlight_ = 0;
    bool failed_ = false;
};

} // namespace fg
