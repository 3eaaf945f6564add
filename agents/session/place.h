#pragma once

#include "agents/data/dataset.h"
#include "agents/data/workspace.h"
#include "agents/probes/mounts.h"
#include "core/settings/footprints.h"
#include "core/settings/size_keys.h"
#include "core/wire/messages.h"
#include "workloads/workload.h"

namespace fg {

/// A node's place on a candidate, kept for one task while this object lives. Failures throw Error.
class Place : Immovable {
public:
    virtual ~Place() = default;

    /// Tries all that the workload could fail on here, and leaves nothing behind.
    virtual void rehearse(const WorkloadSettings& settings, const Needs& needs, Effort& effort) const = 0;
    /// What is here, and what these datasets will still take of it. They must fit.
    [[nodiscard]] virtual wire::Checked survey(std::span<const DatasetShape> shapes, const SizeKeys& keys,
                                               Effort& effort) const = 0;
    /// Finds or writes the workload's dataset, which must not outlive the place.
    [[nodiscard]] virtual Dataset provide(const WorkloadSettings& settings, const Needs& needs,
                                          Effort& effort) const = 0;

    /// Null on a device, and in a folder that is only read.
    [[nodiscard]] virtual const Workspace* workspace() const { return nullptr; }
    [[nodiscard]] virtual Mount mount() const = 0;
    [[nodiscard]] virtual Facts facts() const = 0;
    /// Whether the kernel takes a request without waiting for the storage.
    [[nodiscard]] virtual bool submitsWithoutBlocking() const = 0;
};

/// Scratch that a crash left there is removed. A place that is `readOnly` can only be described.
std::unique_ptr<Place> placeInFolder(const wire::Target& target, Effort& effort, bool readOnly = false);
std::unique_ptr<Place> placeOnDevice(const wire::Target& target, Effort& effort);
/// Whichever of the two the target's path is.
std::unique_ptr<Place> openPlace(const wire::Target& target, Effort& effort, bool readOnly);

} // namespace fg
