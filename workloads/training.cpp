#include "workloads/checkpoints.h"
#include "workloads/kinds.h"
#include "workloads/loader.h"
#include "workloads/real_steps.h"

namespace fg {
namespace {

/// One node's GPUs, the loader that feeds them, and the checkpoints that they write.
class Training final : public Workload {
public:
    Training(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
        : steps_(settings.count("gpus"), settings.count("readers"), settings.count("prefetch"),
                 settings.time("step_time"), settings.time("warmup")),
          loader_(settings, seed, job),
          link_(job.link)
    {
        if (job.gpus != nullptr) {
            realSteps_.emplace(settings, job);
        } else if (link_ != nullptr) {
            jobSteps_.emplace(settings, job);
        }
        if (settings.isSet("checkpoint.size")) {
            const RunTime due = checkpoints_.emplace(settings, job, loader_.slotCount()).nextDue();
            steps_.holdFrom(due);
            if (jobSteps_) {
                jobSteps_->holdFrom(due);
            }
            if (realSteps_) {
                realSteps_->holdFrom(due);
            }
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
        if (jobSteps_) {
            jobSteps_->addTo(needs);
        }
        return needs;
    }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        if (realSteps_) {
            advanceWith(*realSteps_, now, completed, actions);
        } else if (jobSteps_ && link_->isLinked()) {
            advanceWith(*jobSteps_, now, completed, actions);
        } else {
            advanceWith(steps_, now, completed, actions);
        }
    }

private:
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

    Steps steps_;
    Loader loader_;
    std::optional<Checkpoints> checkpoints_;
    /// Whether the nodes could link is known only after they are prepared, so both ways of stepping stand ready.
    const JobLink* link_;
    std::optional<JobSteps> jobSteps_;
    std::optional<RealSteps> realSteps_;
};

} // namespace

Workloads makeTraining(const WorkloadSettings& settings, std::uint64_t seed, const Job& job)
{
    Workloads workers;
    workers.push_back(std::make_unique<Training>(settings, seed, job));
    return workers;
}

} // namespace fg
