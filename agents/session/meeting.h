#pragma once

#include "agents/data/dataset.h"
#include "agents/data/workspace.h"
#include "agents/session/task.h"

namespace fg {

// The agent's part in finding out whether the nodes of a run see the same files. Each call returns when all nodes have
// made it, and they all get the same verdict.

/// Tells the workbench what this node has, and waits for its word.
wire::Proceed confer(wire::Paused paused, Task& task);

/// What a node sees of the others under its own path.
struct SharedView {
    bool shared = false;
    /// If shared: the scratch area that all nodes use, and their datasets as one.
    Folder sharedArea;
    std::optional<Dataset> dataset;
};

/// `workspace` is null on a device, which is never shared. `own` is this node's dataset, or null if none is to be
/// shared.
SharedView meetInWorkspaces(const Workspace* workspace, const Job& job, std::uint32_t sharedFolders, const Dataset* own,
                            Task& task);
/// Whether all nodes have listed the same names and sizes, of which this is the digest.
bool meetOverSource(std::uint64_t digest, const Job& job, Task& task);
void awaitAllNodes(const Job& job, Task& task);

} // namespace fg
