#pragma once

#include "agents/probes/mounts.h"
#include "agents/probes/routes.h"

namespace fg {

/// A drive or a network card that requests pass through.
struct Adapter {
    std::string name;
    std::optional<unsigned> numaNode;
    /// In sysfs, within those of the bridges above it. Empty when that is not known.
    std::string folder;

    bool operator==(const Adapter&) const = default;
};

/// How a node's storage and CPUs are wired together.
struct Topology {
    /// Stands before /sys.
    std::string root;
    std::string (*route)(const std::string& address, const std::string& source) = interfaceTo;

    /// Those behind a file system, or behind the block device `mount.device`. None when that cannot be told.
    [[nodiscard]] std::vector<Adapter> adaptersOf(const Mount& mount) const;
    /// The NUMA nodes that have CPUs.
    [[nodiscard]] std::vector<unsigned> numaNodes() const;
    [[nodiscard]] std::vector<unsigned> cpusOf(unsigned numaNode) const;
};

/// The addresses of the servers that an NFS, SMB or Lustre mount names.
std::vector<std::string> serversOf(const Mount& mount);

} // namespace fg
