#pragma once

#include "app/report/layout/flow.h"

namespace fg::layout {

struct Page {
    Box body;
    /// The places of those that start on it.
    std::vector<std::size_t> sections;
};

/// Chooses all breaks together, so that the holes that they leave and what they split cost least.
std::vector<Page> paginate(const Flow& flow);

} // namespace fg::layout
