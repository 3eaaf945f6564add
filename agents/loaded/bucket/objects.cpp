#include "agents/loaded/bucket/objects.h"

#include "agents/loaded/bucket/datasets.h"
#include "agents/loaded/bucket/meeting.h"
#include "agents/loaded/bucket/upload.h"
#include "agents/session/meeting.h"
#include "core/record/bucket_facts.h"
#include "core/record/data_facts.h"
#include "workloads/saver.h"

#include <fmt/core.h>

namespace fg {

RunObjects::RunObjects(const wire::Prepare& request, const WorkloadSettings& settings, Task& task)
    : settings_(settings),
      task_(task),
      footprint_(settings.footprint(request.nodes)),
      job_{request.node, request.nodes, request.jobSeed, footprint_.sharing != Sharing::None},
      link_(request.target)
{
    if (!onlyReads(settings, footprint_)) {
        space_ = std::make_unique<BucketSpace>(link_, request.target.node, task.effort());
    }
    if (settings.isSet("source")) {
        source_ = std::make_unique<BucketSource>(link_, settings.notation("source"), task.effort());
        source_->requireFit(settings);
        job_.catalog = source_.get();
    }
}

void RunObjects::provide()
{
    if (source_) {
        dataset_ = source_->dataset();
        job_.sharesDataset = meetOverSource(source_->digest(), job_, task_);
        return;
    }
    if (const DatasetShape shape = settings_.dataset(); shape.files > 0) {
        dataset_ = provideDataset(*space_, shape, task_.effort());
        datasetPrefixes_ = {datasetPrefix(space_->keyOf(""), shape)};
    }
    if (job_.nodes > 1 && job_.sharesDataset) {
        meet();
    }
}

void RunObjects::meet()
{
    const std::optional<std::vector<wire::Peer>> peers = meetInSpaces(*space_, dataset(), task_);
    facts_[fact::pathShared] = peers ? "true" : "false";
    job_.sharesDataset = peers.has_value();
    if (!peers) {
        return;
    }
    datasetPrefixes_.clear();
    for (const wire::Peer& peer : *peers) {
        datasetPrefixes_.push_back(datasetPrefix(BucketSpace::prefixOf(link_, peer.node), dataset_->shape));
        dataset_->nodeKeys.push_back(peer.key);
    }
    dataset_->shape.files *= peers->size();
}

Facts RunObjects::facts() const
{
    Facts facts = link_.facts();
    facts.insert(facts_.begin(), facts_.end());
    if (dataset_) {
        facts[fact::datasetBytes] = std::to_string((source_ ? source_->size() : dataset_->size()).count);
        facts[fact::datasetFiles] = std::to_string(dataset_->shape.files);
    }
    if (job_.sharesDataset) {
        facts[fact::datasetShared] = "true";
    }
    if (source_) {
        facts[fact::sourceDigest] = fmt::format("{:016x}", source_->digest());
    }
    const RequestCounts counts = link_.counts();
    for (const auto& [name, amount] : {std::pair{fact::preparingGets, counts.gets},
                                       {fact::preparingPuts, counts.puts},
                                       {fact::preparingDeletes, counts.deletes},
                                       {fact::preparingEgress, counts.received},
                                       {fact::preparingUpload, counts.sent}}) {
        facts[name] = std::to_string(amount);
    }
    return facts;
}

std::string RunObjects::keyOf(const Operation& operation) const
{
    if (operation.area != Area::Dataset) {
        // Only a delete comes after the rename.
        const std::uint64_t name = operation.kind == OpKind::Delete ? operation.file : finishedName(operation.file);
        return space_->keyOf(BucketSpace::scratch + std::to_string(name));
    }
    if (source_) {
        return source_->keyOf(operation.file);
    }
    const std::uint64_t perNode = dataset_->shape.files / datasetPrefixes_.size();
    return keyOfFile(datasetPrefixes_[operation.file / perNode], operation.file % perNode);
}

Bytes RunObjects::sizeOf(std::uint64_t datasetFile) const
{
    return source_ ? source_->sizeOf(datasetFile) : dataset_->sizeOf(datasetFile);
}

std::string RunObjects::pathOf(Area area, std::uint64_t file) const
{
    return link_.pathOf(keyOf({.area = area, .file = file}));
}

bool RunObjects::isUploading(std::uint64_t file) const
{
    return space_->isOpen(keyOf({.area = Area::Own, .file = file}));
}

const char* RunObjects::readSector(Area area, std::uint64_t file, std::uint64_t offset, char* page) const
{
    const std::string key = keyOf({.area = area, .file = file});
    space_->errands().perform({.verb = S3Verb::GetRange, .key = key, .into = {page, sectorSize}, .offset = offset});
    return page;
}

} // namespace fg
