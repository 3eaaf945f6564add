#pragma once

namespace fg {

/// Gives this agent the engines `cuda` and `cufile`, and real GPUs in training. Call it before any thread starts. It
/// loads nothing yet.
void addGpus();

} // namespace fg
