#pragma once

#include "core/analysis/decision/network.h"
#include "core/decision/topics.h"

namespace fg {

/// `origin` begins the caption: "From entered figures".
Topic networkBriefOf(const NetworkInputs& inputs, std::string_view origin);

} // namespace fg
