#pragma once

#include "core/measure/quantity.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace fg {

/// The batches that a node may be fetching, and when each would have been ready had neither links nor timers ever been
/// late. That is its punctual time: it takes as long as it really did, but starts when the job's punctual steps allow.
class BatchWindow {
public:
    struct Moment {
        RunTime real{};
        RunTime punctual{};
    };

    /// `readers` is for each GPU, and `prefetch` for each reader.
    BatchWindow(std::uint64_t gpus, std::uint64_t readers, std::uint64_t prefetch)
        : gpus_(gpus), batches_(readers * prefetch), readerFree_(readers, {RunTime::min(), RunTime::min()})
    {
    }

    [[nodiscard]] std::uint64_t size() const { return batches_.size(); }
    /// Batches below this number may be fetched.
    [[nodiscard]] std::uint64_t limit() const { return limit_; }
    /// Allows one more. The batch that leaves the window must be ready.
    void release(Moment at) { batches_[limit_++ % size()] = {.released = at}; }

    /// One GPU has this batch.
    void arrive(std::uint64_t number, RunTime now)
    {
        if (Batch& batch = batches_[number % size()]; ++batch.readyOn == gpus_) {
            const Moment start = startOf(number);
            batch.ready = Moment{now, start.punctual + (now - start.real)};
            readerFree_[number % readerFree_.size()] = *batch.ready;
        }
    }

    /// None until every GPU has it.
    [[nodiscard]] std::optional<Moment> readyAt(std::uint64_t number) const
    {
        return number < limit_ ? batches_[number % size()].ready : std::nullopt;
    }

    /// When storage begins to keep the GPUs waiting for this batch, if no more data comes. They need it at `due` on the
    /// punctual timeline, and at `needed` in fact.
    [[nodiscard]] RunTime lateFrom(std::uint64_t number, RunTime due, RunTime needed) const
    {
        if (const std::optional<Moment> ready = readyAt(number)) {
            return ready->punctual > due ? needed : never;
        }
        if (number >= limit_) {
            return never;
        }
        const Moment start = startOf(number);
        return std::max(needed, start.real + (due - start.punctual));
    }

private:
    /// Of a batch that its readers are fetching.
    [[nodiscard]] Moment startOf(std::uint64_t number) const
    {
        const Moment& released = batches_[number % size()].released;
        const Moment& free = readerFree_[number % readerFree_.size()];
        return {std::max(released.real, free.real), std::max(released.punctual, free.punctual)};
    }

    struct Batch {
        Moment released;
        std::uint64_t readyOn = 0;
        std::optional<Moment> ready;
    };

    std::uint64_t gpus_;
    std::vector<Batch> batches_;
    std::vector<Moment> readerFree_;
    std::uint64_t limit_ = 0;
};

} // namespace fg
