#pragma once

#include "core/query/views.h"

namespace fg {

struct LiveView {
    /// "small reads · rack · repeat 2".
    std::string title;
    /// The run's own figures so far.
    Card card;
    /// The run from the start of its warm-up, last, after the other candidates' matched runs of the same repeat.
    Plots plots;
};

LiveView readLiveView(const std::filesystem::path& evaluation, RunId run);

} // namespace fg
