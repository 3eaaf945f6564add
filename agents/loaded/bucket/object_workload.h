#pragma once

#include "agents/loaded/bucket/meter.h"
#include "workloads/workload.h"

namespace fg {

/// How each rank's file of a checkpoint is uploaded. Both are zero for a workload that saves none.
struct SaveParts {
    Bytes shard;
    /// A whole number of the workload's writes.
    Bytes part;
};
/// Throws Error if a rank's file is too large for an object.
SaveParts savePartsOf(const WorkloadSettings& settings, std::uint64_t nodes);

/// A workload as a bucket gets it: each operation that it lets through is one request. What takes none is done at once,
/// out of the worker's sight, so that it cannot pose as a fast operation.
///
///     open, close, and a folder's sync    nothing
///     a checkpoint's writes               one write for each part, when the last of its writes comes
///     rename                              nothing: the object has its final name, and appears when it is complete
class ObjectWorkload final : public Workload {
public:
    ObjectWorkload(std::unique_ptr<Workload> inner, SaveParts parts, std::size_t endpoints, Duration interval);

    [[nodiscard]] Needs needs() const override;
    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override;
    void finish(RunTime end) override { inner_->finish(end); }

    // For the worker's engine.

    [[nodiscard]] const Operation& operationIn(std::uint32_t slot) const { return operations_[slot]; }
    [[nodiscard]] SaveParts parts() const { return parts_; }
    [[nodiscard]] const std::shared_ptr<BucketMeter>& meter() const { return meter_; }
    /// It goes to the meter in the next turn.
    void note(EndedRequest request) { ended_.push_back(std::move(request)); }

private:
    /// A write may grow into its part.
    bool becomesRequest(Operation& operation) const;

    std::unique_ptr<Workload> inner_;
    SaveParts parts_;
    std::vector<Operation> operations_;
    std::shared_ptr<BucketMeter> meter_;
    std::vector<EndedRequest> ended_;
    std::vector<Completion> doneAtOnce_;
};

} // namespace fg
