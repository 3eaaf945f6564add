#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/remote/launch.h"
#include "core/remote/launcher.h"

#include <fmt/core.h>

#include <cstdlib>

namespace fg::remote {
namespace {

// srun takes options from its environment, where salloc, sbatch and users leave those of the job's own tasks. They
// would confine the step to one task's CPUs and memory, or label its output. What finds the cluster stays.
constexpr std::string_view forgetOptions = R"sh(
for name in $(env | sed -n -e 's/^\(SLURM_[A-Z0-9_]*\)=.*/\1/p' -e 's/^\(SRUN_[A-Z0-9_]*\)=.*/\1/p'); do
    case $name in
    SLURM_CONF* | SLURM_CLUSTERS | SLURM_WORKING_CLUSTER | SLURM_JWT | SLURM_SACK_* | SLURM_NODE_ALIASES) ;;
    *) unset "$name" ;;
    esac
done
)sh";

std::string jobOf(const Reach& reach)
{
    const char* inside = std::getenv("SLURM_JOB_ID");
    std::string job = reach.job.empty() && inside != nullptr ? inside : reach.job;
    if (job.empty()) {
        throw Error("there is no Slurm allocation to run in. Start feedgauge inside `salloc --exclusive` or sbatch, "
                    "or give a running job's number as job under [reach].");
    }
    // srun takes 0 for no job, and would then ask for an allocation of its own.
    if (job.find_first_not_of("0123456789") != std::string::npos || job.starts_with('0') || job.size() > 9) {
        throw Error(
            fmt::format("{} is not a Slurm job's number. Give the one that `squeue --me -o %A` shows.", quote(job)));
    }
    return job;
}

std::vector<Symptom> symptomsOf(const std::string& job, const std::string& node)
{
    const std::string renew = "Get a new allocation, and start feedgauge in it or give its number as job.";
    const std::string useVia = "Start feedgauge on a login node, or name one as via under [reach].";
    const std::string outside = fmt::format("found no node {} in job {}", node, job);
    const std::string listNodes = fmt::format("Name only the nodes that `squeue -j {} -o %N` shows.", job);
    return {
        {"srun: not found", "is not on the PATH",
         useVia + " There, the PATH must have it without an interactive login."},
        {"pending execution", fmt::format("found job {} still waiting", job), "Try again once it runs."},
        {"has expired", fmt::format("found that job {} has ended", job), renew},
        {"already completing or completed", fmt::format("found that job {} has ended", job), renew},
        {"Invalid job id", fmt::format("found no job {}", job), renew},
        {"node configuration is not available", outside, listNodes},
        {"Invalid node name", outside, listNodes},
        {"Access/permission denied", fmt::format("may not use job {}", job), "Use a job of your own."},
        {"configuration source", "found no cluster", useVia},
        {"Unable to contact slurm controller", "cannot reach the controller", "Check that `sinfo` works there."},
    };
}

} // namespace

Launcher slurmLauncher(const Reach& reach, const std::string& host, const FleetOptions& options)
{
    const std::string job = jobOf(reach);
    const std::string node = host.substr(host.rfind('@') + 1);
    // --whole, --mem=0 and no binding give the one task all that the job has on the node. Without --unbuffered, srun
    // holds output back until a line ends. Without --propagate, the limits would be the login node's.
    return {.name = "srun",
            .line =
                fmt::format("{}exec srun --jobid={} --nodelist={} --nodes=1 --ntasks=1 --overlap --whole --mem=0 "
                            "--cpu-bind=none --propagate=NONE --mpi=none --unbuffered --quiet --chdir=/ "
                            "--job-name=feedgauge --immediate={} /bin/sh",
                            forgetOptions, job, shellWord(node), std::max<std::int64_t>(options.loginTimeout / 2s, 2)),
            .symptoms = symptomsOf(job, node),
            .nextStep = fmt::format("Check that `srun --jobid={} --overlap -N1 -n1 -w {} true` works.", job, node),
            .sweepsUp = true,
            .needsToEndByItself = true};
}

} // namespace fg::remote
