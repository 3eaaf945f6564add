#pragma once

#include "core/record/telemetry.h"

namespace fg {

/// The signals of GPUs on a page of dcgm-exporter.
std::vector<std::pair<Signal, double>> parseDcgmPage(std::string_view text);

} // namespace fg
