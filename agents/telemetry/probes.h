#pragma once

#include "agents/telemetry/probe.h"

// Each is in a file of its name.
namespace fg {

std::unique_ptr<Probe> openCpuProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openNetworkProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openRdmaProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openNfsProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openLustreProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openDisksProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openNvmeProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openFabricsProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openGdsProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openNvidiaSmiProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openDcgmProbe(const ProbeScene& scene);
std::unique_ptr<Probe> openEndpointsProbe(const ProbeScene& scene);

/// The node's hardware: CPUs, NUMA, cards, GPUs and their PCIe links.
Facts hardwareFacts(const std::string& root);

} // namespace fg
