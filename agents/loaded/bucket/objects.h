#pragma once

#include "agents/data/object_reader.h"
#include "agents/loaded/bucket/source.h"
#include "agents/loaded/bucket/space.h"
#include "agents/session/task.h"

namespace fg {

/// The objects that a node holds for one run, and their keys. Its scratch outlives it, as other nodes may still be
/// looking at that; the workbench says when it can go.
class RunObjects final : public ObjectReader {
public:
    /// Opens the node's space and lists the user's dataset. No data is written yet.
    RunObjects(const wire::Prepare& request, const WorkloadSettings& settings, Task& task);

    /// Uploads or finds the dataset, and meets the other nodes.
    void provide();

    /// Whether it shares the dataset is settled only by provide().
    [[nodiscard]] const Job& job() const { return job_; }
    /// Null for a workload without one.
    [[nodiscard]] const Dataset* dataset() const { return dataset_ ? &*dataset_ : nullptr; }
    [[nodiscard]] Facts facts() const;

    // Any thread may use these.

    [[nodiscard]] const S3Site& site() const { return link_.site(); }
    /// Only for a workload that writes.
    [[nodiscard]] BucketSpace& space() const { return *space_; }
    /// A checkpoint's file has only one key, that of its finished name.
    [[nodiscard]] std::string keyOf(const Operation& operation) const;
    [[nodiscard]] Bytes sizeOf(std::uint64_t datasetFile) const;

    [[nodiscard]] std::string pathOf(Area area, std::uint64_t file) const override;
    [[nodiscard]] bool isUploading(std::uint64_t file) const override;
    const char* readSector(Area area, std::uint64_t file, std::uint64_t offset, char* page) const override;

private:
    void meet();

    const WorkloadSettings& settings_;
    Task& task_;
    Footprint footprint_;
    Job job_;
    BucketLink link_;
    std::unique_ptr<BucketSpace> space_;
    std::unique_ptr<BucketSource> source_;
    std::optional<Dataset> dataset_;
    /// That of each node whose files are in the dataset.
    std::vector<std::string> datasetPrefixes_;
    Facts facts_;
};

} // namespace fg
