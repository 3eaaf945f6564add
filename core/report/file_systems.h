#pragma once

#include "core/report/material.h"

namespace fg {

/// A sentence without its full stop for each group of candidates that ran on one file system of one node. None in a
/// vendor's copy, where all rivals' mounts look alike.
std::vector<std::string> sharedFileSystems(const Material& material);

/// What each candidate's complete runs found mounted. It has no row for one of which nothing is known or shown.
doc::Table fileSystemsTable(const Material& material);

} // namespace fg
