#include "agents/session/holdings.h"

#include "agents/data/dataset_writer.h"
#include "agents/data/page_cache.h"
#include "agents/data/scratch.h"
#include "agents/session/room.h"
#include "core/record/data_facts.h"
#include "core/settings/local_scratch.h"

#include <fmt/core.h>

namespace fg {

Holdings::Holdings(const wire::Prepare& request, const WorkloadSettings& settings, Task& task)
    : settings_(settings),
      task_(task),
      footprint_(settings.footprint(request.nodes)),
      job_{request.node, request.nodes, request.jobSeed, footprint_.sharing != Sharing::None}
{
    Effort& effort = task.effort();
    requireFolders(request.target, settings, footprint_);
    place_ = openPlace(request.target, effort, onlyReads(settings, footprint_));
    if (usesLocalDisk(settings, footprint_)) {
        local_ = openLocalPlace(request.target, effort);
        facts_[fact::scratchPath] = request.target.scratch;
    }
    if (settings.isSet("source")) {
        source_ = listSource(request.target, settings, effort);
        requireFit(*source_, settings);
        job_.catalog = source_.get();
    }
}

void Holdings::provide(const Needs& needs)
{
    if (source_) {
        dataset_ = source_->dataset();
    } else if (settings_.dataset().files > 0) {
        dataset_ = place_->provide(settings_, needs, task_.effort());
    }
    makeAreas();
    if (nodesMeet(settings_, footprint_)) {
        meet();
    }
    if (settings_.isOn("staging")) {
        stage();
    }
}

void Holdings::makeAreas()
{
    if (hasScratchOnCandidate(footprint_)) {
        const Workspace& workspace = *place_->workspace();
        requireScratchSpace(workspace.candidate(), scratchAmount(footprint_));
        ownArea_ = makeArea(workspace.folder(), "own", footprint_.ownFolders, task_.effort());
    }
    if (local_) {
        const Workspace& workspace = *local_->workspace();
        requireScratchSpace(workspace.candidate(), localAmount(settings_, job_.nodes, amountOf(source_.get())));
        localArea_ = makeArea(workspace.folder(), "local", footprint_.localFolders, task_.effort());
    }
}

void Holdings::meet()
{
    if (source_) {
        job_.sharesDataset = meetOverSource(source_->digest(), job_, task_);
        return;
    }
    const bool sharing = footprint_.sharing != Sharing::None;
    SharedView meeting =
        meetInWorkspaces(place_->workspace(), job_, footprint_.sharedFolders, sharing ? dataset() : nullptr, task_);
    if (job_.nodes > 1) {
        facts_[fact::pathShared] = meeting.shared ? "true" : "false";
    }
    job_.sharesDataset = sharing && meeting.shared;
    sharedArea_ = std::move(meeting.sharedArea);
    if (meeting.dataset) {
        dataset_ = std::move(meeting.dataset);
    }
}

void Holdings::stage()
{
    Effort& effort = task_.effort();
    const Dataset& original = *dataset();
    evictFromCache(original, effort);
    if (const std::optional<double> percent = cachedPercent(original, effort)) {
        facts_[fact::stagingCachedPercent] = fmt::format("{:.1f}", *percent);
    }
    Folder into = makeArea(local_->workspace()->folder(), "staged", 0, effort);
    awaitAllNodes(job_, task_);
    const Duration began = monotonicNow();
    Dataset copy = copyDataset(original, std::move(into), effort);
    facts_[fact::stagingTime] = std::to_string((monotonicNow() - began).count());
    dataset_ = std::move(copy);
}

Areas Holdings::areas() const
{
    const auto ifOpen = [](const Folder& area) { return area.fd() >= 0 ? &area : nullptr; };
    return {nullptr, ifOpen(ownArea_), ifOpen(sharedArea_), ifOpen(localArea_)};
}

Facts Holdings::facts() const
{
    Facts facts = facts_;
    if (dataset_) {
        facts[fact::datasetBytes] = std::to_string(dataset_->size().count);
        facts[fact::datasetFiles] = std::to_string(dataset_->shape.files);
    }
    if (job_.sharesDataset) {
        facts[fact::datasetShared] = "true";
    }
    if (source_) {
        facts[fact::sourceDigest] = fmt::format("{:016x}", source_->digest());
        // Something else may be mounted there than at the candidate's path.
        facts.merge(fileSystemUnder(source_->folder().fd()).facts());
    } else {
        facts.merge(place_->facts());
    }
    for (const auto& [name, value] : local_ ? local_->facts() : Facts{}) {
        facts[fact::scratchPrefix + name] = value;
    }
    return facts;
}

} // namespace fg
