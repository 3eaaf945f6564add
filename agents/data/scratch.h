#pragma once

#include "agents/data/folder.h"

#include <cstdint>

namespace fg {

// All that lasts for only one run lies in the workspace's folder "scratch", in areas that have names.

/// With the folders "0", "1", ... in it.
Folder makeArea(const Folder& workspace, const std::string& name, std::uint32_t folders, Effort& effort);
/// In another node's workspace.
std::optional<Folder> findAreaOfPeer(const Folder& workspace, const std::string& name);
void removeScratch(const Folder& workspace, Effort& effort);

} // namespace fg
