#pragma once

#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <optional>

namespace fg {

/// What the nodes of a job settle among themselves. In each kind of round, every node's nth vote goes into the nth
/// verdict, which holds the greatest of each figure.
enum class Round : std::uint8_t {
    /// A step's batches are ready.
    Batch,
    /// A checkpoint lets the GPUs go on.
    Pause,
    /// A step's computing is over. On its verdict the link itself runs the collective, and votes in Exchange.
    Start,
    /// The collective is over.
    Exchange,
};
inline constexpr std::size_t roundKinds = 4;

struct Vote {
    Duration amount{};
    RunTime at{};
};

struct JobVerdict : Vote {
    /// When it reached this node.
    RunTime arrived{};
};

/// A node's way to the other nodes of its job. No call waits for them.
class JobLink : Immovable {
public:
    virtual ~JobLink() = default;

    /// Settled before the run starts. Without links the node goes its own pace.
    [[nodiscard]] virtual bool isLinked() const = 0;
    virtual void vote(Round round, Vote vote) = 0;
    /// The oldest that has come and not been taken.
    virtual std::optional<JobVerdict> take(Round round) = 0;
    /// Tells all nodes that storage keeps this one from a vote that is due. Such waits have rising numbers.
    virtual void announceWait(std::uint64_t number) = 0;
    [[nodiscard]] virtual std::uint64_t latestWait() const = 0;
};

/// A ring all-reduce cuts its payload into a chunk for each node, and every node passes on 2 (nodes - 1) of them.
struct RingShape {
    RingShape(Bytes payload, std::uint64_t nodes)
        : chunk(ceilDivide(payload.count, nodes)), sent(2 * (nodes - 1) * chunk)
    {
    }

    std::uint64_t chunk;
    std::uint64_t sent;
};

} // namespace fg
