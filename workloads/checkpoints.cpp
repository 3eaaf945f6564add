#include "workloads/checkpoints.h"

#include "core/settings/kinds.h"
#include "core/settings/training.h"

#include <utility>

namespace fg {
namespace {

constexpr std::uint32_t saveLane = 0;
constexpr std::uint32_t pauseLane = JobSteps::pauseLane;

} // namespace

Checkpoints::Checkpoints(const WorkloadSettings& training, const Job& job, std::uint32_t firstSlot)
    : saver_({.layout = {.firstSlot = firstSlot,
                         .ranks = static_cast<std::uint32_t>(training.count("gpus")),
                         .depth = checkpointDepth,
                         .shard = checkpointShard(training, job.nodes),
                         .request = Bytes{mib}},
              .lane = saveLane}),
      every_(training.time("checkpoint.every")),
      waitsForSave_(training.choice("checkpoint.mode") == "sync"),
      // In the middle of its period, so that a run holds as many checkpoints as periods.
      nextDue_(every_ / 2)
{
}

void Checkpoints::addTo(Needs& needs) const
{
    saver_.addTo(needs);
    needs.kinds.insert(needs.kinds.end(), {OpKind::Pause, OpKind::ReadInCheckpoint, OpKind::ReadBetweenCheckpoints});
    needs.laneCount = pauseLane + 1;
}

void Checkpoints::complete(RunTime now, const Completion& completion, Actions& actions)
{
    if (saver_.complete(now, completion, actions)) {
        lastSaved_ = now;
    }
}

void Checkpoints::sortRead(RunTime now, Duration took, Actions& actions) const
{
    const bool inside = saver_.saving() || now - took < lastSaved_;
    actions.timings.push_back({inside ? OpKind::ReadInCheckpoint : OpKind::ReadBetweenCheckpoints, took});
}

bool Checkpoints::serve(RunTime now, Actions& actions)
{
    if (!begun_ && !saver_.busy()) {
        saver_.start(now, actions);
        begun_ = true;
        // Those that came due while the last one was written are left out.
        nextDue_ += (std::max(now - nextDue_, 0ns) / every_ + 1) * every_;
    }
    return begun_ && !(waitsForSave_ && saver_.saving()) && !saver_.failed();
}

Duration Checkpoints::release(RunTime now)
{
    begun_ = false;
    return now - std::exchange(pausedSince_, std::nullopt).value_or(now);
}

void Checkpoints::advance(RunTime now, Steps& steps, Actions& actions)
{
    if (steps.isHeld() && serve(now, actions)) {
        actions.timings.push_back({OpKind::Pause, release(now), pauseLane});
        // At least one step lies between two checkpoints.
        steps.resume(std::max(nextDue_, now + 1ns));
    } else if (steps.isHeld() && !pausedSince_) {
        pausedSince_ = now;
        steps.pause();
        actions.beginnings.push_back({OpKind::Pause, pauseLane, now});
    }
    steps.setSaving(saver_.saving());
}

} // namespace fg
