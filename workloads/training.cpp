#include "workloads/checkpoints.h"
#include "workloads/kinds.h"
#include "workloads/loader.h"
#include "workloads/real_steps.h"

namespace fg {
namespace {

/// The loader that feeds one node's GPUs, and the checkpoints that they write.
class Training : public Workload {
public:
    Training(const WorkloadSettings& settings, std::uint64_t seed, const Job& job) : loader_(settings, seed, job)
    {
        if (settings.isSet("checkpoint.size")) {
            checkpoints_.emplace(settings, job, loader_.slotCount());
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

protected:
    [[nodiscard]] RunTime firstCheckpoint() const { return checkpoints_ ? checkpoints_->nextDue() : never; }

    void advanceWith(auto& steps, RunTime now, std::span<const Completion> completed, Actions& actions)
    {
        steps.advanceTo(now);
        steps.catchUp(actions);
        for (const Completion& completion : completed) {
            if (completion.slot >= loader_.slotCount()) {
                checkpoints_->complete(now, completion, actions);
                continue;
            }
            const Loader::Outcome outcome = loader_.complete(completion);
            if (outcome.batch != Loader::noBatch) {
                steps.batchReady(outcome.batch);
            }
            if (outcome.kind == OpKind::Read && completion.succeeded && checkpoints_) {
                checkpoints_->sortRead(now, completion.took, actions);
            }
        }
        if (checkpoints_) {
            checkpoints_->advance(now, steps, actions);
        }
        steps.catchUp(actions);
        loader_.issue(completed, steps.fetchLimit(), actions);
        steps.publish(loader_.isFetching(), actions);
    }

private:
    Loader loader_;
    std::optional<Checkpoints> checkpoints_;
};

class EmulatedTraining final : public Training {
public:
    EmulatedTraining(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
        : Training(settings, seed, job),
          steps_(settings.count("gpus"), settings.count("readers"), settings.count("prefetch"),
                 settings.time("step_time"), settings.time("warmup")),
          link_(job.link)
    {
        steps_.holdFrom(firstCheckpoint());
        if (link_ != nullptr) {
            jobSteps_.emplace(settings, job).holdFrom(firstCheckpoint());
        }
    }

    [[nodiscard]] Needs needs() const override
    {
        Needs needs = Training::needs();
        if (jobSteps_) {
            jobSteps_->addTo(needs);
        }
        return needs;
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        if (jobSteps_ && link_->isLinked()) {
            advanceWith(*jobSteps_, now, completed, actions);
        } else {
            advanceWith(steps_, now, completed, actions);
        }
    }

private:
    Steps steps_;
    /// Whether the nodes could link is known only after they are prepared, so both ways of stepping stand ready.
    const JobLink* link_;
    std::optional<JobSteps> jobSteps_;
};

class RealTraining final : public Training {
public:
    RealTraining(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
        : Training(settings, seed, job), steps_(settings, job)
    {
        steps_.holdFrom(firstCheckpoint());
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        advanceWith(steps_, now, completed, actions);
    }

private:
    RealSteps steps_;
};

} // namespace

std::unique_ptr<Workload> GpuLink::makeTraining(const WorkloadSettings& settings, std::uint64_t seed,
                                                const Job& job) const
{
    return std::make_unique<RealTraining>(settings, seed, job);
}

Workloads makeTraining(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
{
    Workloads workers;
    workers.push_back(job.gpus != nullptr ? job.gpus->makeTraining(settings, seed, job)
                                          : std::make_unique<EmulatedTraining>(settings, seed, job));
    return workers;
}

} // namespace fg
