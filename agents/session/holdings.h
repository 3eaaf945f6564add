#pragma once

#include "agents/load/files.h"
#include "agents/session/meeting.h"
#include "agents/session/places.h"

namespace fg {

/// The places, data and scratch areas that a node holds for one run. Its scratch outlives it, as other nodes may still
/// be using that; the workbench says when it can go.
class Holdings : Immovable {
public:
    /// Opens the places and lists the user's dataset. No data is written yet.
    Holdings(const wire::Prepare& request, const WorkloadSettings& settings, Task& task);

    /// Writes or finds the dataset, makes the areas, meets the other nodes, and stages.
    void provide(const Needs& needs);

    /// Whether it shares the dataset is settled only by provide().
    [[nodiscard]] const Job& job() const { return job_; }
    /// Where the dataset is read from.
    [[nodiscard]] const Place& placeOfLoad() const { return settings_.isOn("staging") ? *local_ : *place_; }
    /// Null for a workload without one.
    [[nodiscard]] const Dataset* dataset() const { return dataset_ ? &*dataset_ : nullptr; }
    [[nodiscard]] Areas areas() const;
    [[nodiscard]] Facts facts() const;

private:
    void makeAreas();
    void meet();
    void stage();

    const WorkloadSettings& settings_;
    Task& task_;
    Footprint footprint_;
    Job job_;
    std::unique_ptr<Place> place_;
    std::unique_ptr<Place> local_;
    std::unique_ptr<SourceIndex> source_;
    std::optional<Dataset> dataset_;
    Folder ownArea_;
    Folder sharedArea_;
    Folder localArea_;
    Facts facts_;
};

} // namespace fg
