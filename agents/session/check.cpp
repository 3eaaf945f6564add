#include "agents/engines/choice.h"
#include "agents/probes/node.h"
#include "agents/probes/volumes.h"
#include "agents/session/gpu_hook.h"
#include "agents/session/node_checks.h"
#include "agents/session/pinning.h"
#include "agents/session/places.h"
#include "agents/session/room.h"
#include "agents/session/task.h"
#include "core/record/check_facts.h"
#include "core/record/data_facts.h"
#include "core/settings/command.h"
#include "core/settings/gpu_use.h"
#include "core/settings/local_scratch.h"

namespace fg {
namespace {

Amount larger(Amount one, Amount other)
{
    return {std::max(one.bytes, other.bytes), std::max(one.files, other.files)};
}

/// Tries one workload after another, and adds up what they will take. Datasets stay, and scratch lasts for one run.
class Rehearsal {
public:
    Rehearsal(const wire::Check& request, bool readOnly, Effort& effort)
        : request_(request), effort_(effort), place_(openPlace(request.target, effort, readOnly))
    {
        // Without workloads, a check only looks at what is mounted.
        if (request.workloads.empty() && !request.target.scratch.empty()) {
            local_ = openLocalPlace(request.target, effort, true);
        }
    }

    void add(const WorkloadSettings& settings)
    {
        const SourceIndex* source = sourceOf(settings);
        const std::uint64_t nodes = std::ranges::max(request_.nodeCounts);
        const Footprint footprint = settings.footprint(nodes);
        const Workloads workers = makeWorkloads(
            settings, 0, {.nodes = nodes, .sharesDataset = footprint.sharing != Sharing::None, .catalog = source});
        tryWorkers(settings, workers);
        lookForInterface(settings, nodes, facts_);
        if (!onlyReads(settings, footprint)) {
            place_->rehearse(settings, workers.front()->needs(), effort_);
        }
        const Workspace* workspace = place_->workspace();
        checkGpus(settings, workers,
                  {place_->mount(), workspace != nullptr ? &workspace->folder() : nullptr, &effort_});
        if (usesLocalDisk(settings, footprint)) {
            local_ = local_ ? std::move(local_) : openLocalPlace(request_.target, effort_);
            local_->rehearse(settings, workers.front()->needs(), effort_);
        }
        for (const std::uint64_t count : request_.nodeCounts) {
            scratch_ = larger(scratch_, scratchAmount(settings.footprint(count)));
            localScratch_ = larger(localScratch_, localAmount(settings, count, amountOf(source)));
        }
        if (const DatasetShape shape = settings.dataset(); shape.files > 0 && std::ranges::count(shapes_, shape) == 0) {
            shapes_.push_back(shape);
        }
        sizeKeys_.add(settings);
    }

    wire::Checked finish()
    {
        wire::Checked checked = place_->survey(shapes_, sizeKeys_, effort_);
        if (const Workspace* workspace = place_->workspace()) {
            requireScratchSpace(workspace->candidate(), scratch_, {Bytes{checked.neededBytes}, checked.neededFiles});
        }
        if (local_) {
            surveyLocal();
        }
        lookAtAllocation(facts_);
        checked.id = request_.id;
        checked.facts.merge(facts_);
        return checked;
    }

private:
    void surveyLocal()
    {
        for (const auto& [name, value] : local_->facts()) {
            facts_[fact::scratchPrefix + name] = value;
        }
        if (const Workspace* workspace = local_->workspace()) {
            requireScratchSpace(workspace->candidate(), localScratch_);
            const FileSystem system = fileSystemUnder(workspace->candidate().fd());
            facts_[fact::scratchIdentity] = system.identity();
            if (system.freeFiles) {
                facts_[fact::scratchFreeFiles] = std::to_string(*system.freeFiles);
            }
        }
    }

    const SourceIndex* sourceOf(const WorkloadSettings& settings)
    {
        if (!settings.isSet("source")) {
            return nullptr;
        }
        std::unique_ptr<SourceIndex>& source = sources_[settings.notation("source")];
        source = source ? std::move(source) : listSource(request_.target, settings, effort_);
        requireFit(*source, settings);
        facts_[fact::sourceBytes(settings.notation("source"))] = std::to_string(source->size().count);
        facts_[fact::sourceFiles(settings.notation("source"))] = std::to_string(source->files());
        return source.get();
    }

    void tryWorkers(const WorkloadSettings& settings, const Workloads& workers)
    {
        requireMemory(workers);
        std::ignore = choosePinning(settings, workers.size(), place_->mount(), allowedCpus());
        const EngineChoice engine = chooseEngine(settings, workers);
        // The first workload's, and each that goes to the GPUs, as those were tried on the storage too.
        std::string& named = facts_[fact::engine];
        if (named.empty() || (isGpuEngine(engine.name) && named.find(engine.name) == std::string::npos)) {
            named += (named.empty() ? "" : ", ") + engine.name;
        }
        if (!engine.fallbackReason.empty()) {
            facts_[fact::engineFallback] = engine.fallbackReason;
        }
    }

    const wire::Check& request_;
    Effort& effort_;
    std::unique_ptr<Place> place_;
    std::unique_ptr<Place> local_;
    std::map<std::string, std::unique_ptr<SourceIndex>> sources_;
    std::vector<DatasetShape> shapes_;
    SizeKeys sizeKeys_;
    Amount scratch_;
    Amount localScratch_;
    Facts facts_;
};

wire::Checked check(const wire::Check& request, Effort& effort)
{
    effort.begin("Checking");
    if (request.target.path.empty()) {
        return {.id = request.id, .facts = volumeFacts(exclusiveMounts(""))};
    }
    std::vector<WorkloadSettings> workloads;
    bool readOnly = true;
    for (const wire::Workload& workload : request.workloads) {
        const WorkloadSettings& settings = workloads.emplace_back(workload.kind, workload.settings);
        // It needs nothing of the agent, and a check must not run it.
        if (isCommand(settings)) {
            workloads.pop_back();
            continue;
        }
        const Footprint footprint = settings.footprint(request.nodeCounts.at(0));
        requireFolders(request.target, settings, footprint);
        readOnly = readOnly && onlyReads(settings, footprint);
    }
    Rehearsal rehearsal(request, readOnly, effort);
    for (const WorkloadSettings& settings : workloads) {
        rehearsal.add(settings);
    }
    return rehearsal.finish();
}

} // namespace

void checkCandidate(const wire::Check& request, Task& task)
{
    task.answer({check(request, task.effort())});
}

} // namespace fg
