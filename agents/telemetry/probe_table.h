#pragma once

#include "agents/telemetry/probe.h"

namespace fg {

struct ProbeRow {
    /// As in core/record/signals/.
    std::string_view name;
    std::unique_ptr<Probe> (*open)(const ProbeScene& scene) = nullptr;
    /// It is never read, and the shortest of runs waits a moment for its facts.
    bool onlyDescribes = false;
};

/// Where two give the same signal, the earlier one's stands.
std::span<const ProbeRow> probeTable();
/// Takes the place of the row of its name. Call it before any thread starts.
void replaceProbe(const ProbeRow& row);

} // namespace fg
