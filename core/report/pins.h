#pragma once

#include "core/query/evidence.h"
#include "core/query/viewpoint.h"
#include "core/terms/term.h"

// A figure on the screen as a [[figure]] term. It keeps only what that figure depends on, so one figure is one pin.
namespace fg {

/// One of Compare's: "tail", "throughput", "stall", "percentiles", "scaling", "nodes", "load" or "busy".
Term pinOf(const Viewpoint& viewpoint, std::string_view shows, std::string_view caption = {});

/// One of Evidence's heat maps: "run nodes" or "run latency". It reads the run's UUID, which is quick, and throws
/// BadInput or Error.
Term pinOf(const std::filesystem::path& evaluation, const RunFocus& focus, std::string_view shows,
           std::string_view caption = {});

} // namespace fg
