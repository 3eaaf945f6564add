#include "agents/loaded/bucket/object_workload.h"

#include "agents/loaded/bucket/parts.h"
#include "core/measure/error.h"
#include "core/measure/units.h"
#include "core/settings/checkpoint.h"
#include "core/settings/kinds.h"

#include <fmt/core.h>

namespace fg {
namespace {

/// What training writes at a time.
constexpr Bytes trainingWrite{mib};

bool neverRequests(OpKind kind)
{
    return kind == OpKind::Open || kind == OpKind::Close || kind == OpKind::Rename;
}

SaveParts inParts(Bytes shard, Bytes write)
{
    if (shard > largestObject) {
        throw Error(fmt::format("cannot save the checkpoint in a bucket: each rank has {} of it, and an object can "
                                "have {}. Lower its size, or use more ranks.",
                                format(shard), format(largestObject)));
    }
    return {shard, partSizeFor(shard, write)};
}

} // namespace

SaveParts savePartsOf(const WorkloadSettings& settings, std::uint64_t nodes)
{
    if (settings.kind().name == "checkpoint" && settings.choice("mode") == "save") {
        return inParts(rankShard(settings, nodes), settings.size("request_size"));
    }
    return settings.isSet("checkpoint.size") ? inParts(checkpointShard(settings, nodes), trainingWrite) : SaveParts{};
}

ObjectWorkload::ObjectWorkload(std::unique_ptr<Workload> inner, SaveParts parts, std::size_t endpoints,
                               Duration interval)
    : inner_(std::move(inner)),
      parts_(parts),
      operations_(inner_->needs().slotCount),
      meter_(std::make_shared<BucketMeter>(inner_->needs().slotCount, endpoints, interval))
{
}

Needs ObjectWorkload::needs() const
{
    Needs needs = inner_->needs();
    needs.opensForWriting = needs.writesDataset();
    needs.filesAreOpen = false;
    needs.bufferSize = std::max(needs.bufferSize, parts_.part);
    std::erase_if(needs.kinds, neverRequests);
    return needs;
}

bool ObjectWorkload::becomesRequest(Operation& operation) const
{
    if (operation.kind != OpKind::Write || operation.area == Area::Dataset) {
        return !neverRequests(operation.kind) && operation.file != Operation::folderItself;
    }
    // A rank writes in order, and the worker makes the data only when it sends it, so nothing needs to be copied.
    const std::uint64_t end = operation.offset + operation.length;
    operation.offset -= operation.offset % parts_.part.count;
    operation.length = static_cast<std::uint32_t>(end - operation.offset);
    return end % parts_.part.count == 0 || end == parts_.shard.count;
}

void ObjectWorkload::advance(RunTime now, std::span<const Completion> completed, Actions& actions)
{
    if (!ended_.empty()) {
        meter_->ended(ended_, now);
        ended_.clear();
    }
    std::vector<Operation>& operations = actions.operations;
    do {
        std::size_t kept = operations.size();
        inner_->advance(now, completed, actions);
        doneAtOnce_.clear();
        for (Operation operation : std::span(operations).subspan(kept)) {
            if (becomesRequest(operation)) {
                operations_[operation.slot] = operation;
                operations[kept++] = operation;
            } else {
                doneAtOnce_.push_back({.slot = operation.slot});
            }
        }
        operations.resize(kept);
        completed = doneAtOnce_;
    } while (!completed.empty());
}

} // namespace fg
