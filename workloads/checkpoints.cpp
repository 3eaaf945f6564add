#include "workloads/checkpoints.h"

#include "core/settings/kinds.h"

namespace fg {
namespace {

constexpr std::uint32_t requestsPerGpu = 4;
constexpr std::uint32_t saveLane = 0;
constexpr std::uint32_t pauseLane = 1;

} // namespace

Checkpoints::Checkpoints(const WorkloadSettings& training, const Job& job, std::uint32_t firstSlot, Steps& steps)
    : steps_(steps),
      saver_({.layout = {.firstSlot = firstSlot,
                         .ranks = static_cast<std::uint32_t>(training.count("gpus")),
                         .depth = requestsPerGpu,
                         .shard = checkpointShard(training, job.nodes),
                         .request = Bytes{mib}},
              .lane = saveLane}),
      every_(training.time("checkpoint.every")),
      waitsForSave_(training.choice("checkpoint.mode") == "sync"),
      // In the middle of its period, so that a run holds as many checkpoints as periods.
      nextDue_(every_ / 2)
{
    steps_.holdFrom(nextDue_);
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

void Checkpoints::advance(RunTime now, Actions& actions)
{
    if (steps_.isHeld()) {
        if (!begun_ && !saver_.busy()) {
            saver_.start(now, actions);
            begun_ = true;
            // Those that came due while the last one was written are left out.
            nextDue_ += ((now - nextDue_) / every_ + 1) * every_;
        }
        if (!begun_ || (waitsForSave_ && saver_.saving()) || saver_.failed()) {
            pause(now, actions);
        } else {
            resume(now, actions);
        }
    }
    steps_.setSaving(saver_.saving());
}

void Checkpoints::pause(RunTime now, Actions& actions)
{
    if (!pausedSince_) {
        pausedSince_ = now;
        steps_.pause();
        actions.beginnings.push_back({OpKind::Pause, pauseLane, now});
    }
}

void Checkpoints::resume(RunTime now, Actions& actions)
{
    actions.timings.push_back({OpKind::Pause, now - pausedSince_.value_or(now), pauseLane});
    pausedSince_.reset();
    begun_ = false;
    // At least one step lies between two checkpoints.
    steps_.resume(std::max(nextDue_, now + 1ns));
}

} // namespace fg
