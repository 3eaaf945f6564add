#pragma once

#include "core/measure/quantity.h"

#include <span>
#include <string_view>

// What each probe and signal is, for pages, reports and the manual.
namespace fg {

struct SignalKind {
    std::string_view name;
    /// "Received", as it stands under its probe's title.
    std::string_view label;
    Unit unit = Unit::Number;
    /// The file, log or counter that it comes from.
    std::string_view source;
    /// It has changes, and no values.
    bool isState = false;
};

struct ProbeKind {
    /// As a plan and `notCollected` name it.
    std::string_view name;
    std::string_view title;
    std::string_view needs;
    /// What it has been tried on: real hardware, an emulated device, or only recorded files.
    std::string_view tried;
    std::span<const SignalKind> signalKinds;
};

std::span<const ProbeKind> driveProbeKinds();
std::span<const ProbeKind> systemProbeKinds();
std::span<const ProbeKind> fileSystemProbeKinds();
std::span<const ProbeKind> gpuProbeKinds();
std::span<const ProbeKind> endpointProbeKinds();

/// All of them, from the node outwards.
std::span<const ProbeKind> probeKinds();
/// Null for a name that this version does not know.
const ProbeKind* probeOfSignal(std::string_view name);
/// A signal that this version does not know is a plain number, labelled with its name.
SignalKind signalKindOf(std::string_view name);

} // namespace fg
