#include "workloads/checkpoints.h"
#include "workloads/kinds.h"
#include "workloads/loader.h"

namespace fg {
namespace {

/// One node's emulated GPUs, the loader that feeds them, and the checkpoints that they write.
class Training final : public Workload {
public:
    Training(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
        : steps_(settings.count("gpus"), settings.count("readers"), settings.count("prefetch"),
                 settings.time("step_time"), settings.time("warmup")),
          loader_(settings, seed, job, steps_)
    {
        if (settings.isSet("checkpoint.size")) {
            checkpoints_.emplace(settings, job, loader_.slotCount(), steps_);
        }
    }

    [[nodiscard]] Needs needs() const override
    {
        Needs needs{.slotCount = loader_.slotCount(),
                    .bufferSize = loader_.largestRead(),
                    .kinds = {OpKind::Read, OpKind::Open, OpKind::Close, OpKind::Step},
                    .slotsAreProcesses = true};
        if (checkpoints_) {
            checkpoints_->addTo(needs);
        }
        return needs;
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        steps_.advanceTo(now);
        steps_.catchUp(actions);
        for (const Completion& completion : completed) {
            if (completion.slot >= loader_.slotCount()) {
                checkpoints_->complete(now, completion, actions);
            } else if (loader_.complete(completion) == OpKind::Read && completion.succeeded && checkpoints_) {
                checkpoints_->sortRead(now, completion.took, actions);
            }
        }
        if (checkpoints_) {
            checkpoints_->advance(now, actions);
        }
        steps_.catchUp(actions);
        loader_.issue(completed, actions);
        steps_.publish(loader_.isFetching(), actions);
    }

private:
    Steps steps_;
    Loader loader_;
    std::optional<Checkpoints> checkpoints_;
};

} // namespace

Workloads makeTraining(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
{
    Workloads workers;
    workers.push_back(std::make_unique<Training>(settings, seed, job));
    return workers;
}

} // namespace fg
