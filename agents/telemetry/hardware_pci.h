#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fg {

/// A device on the PCI bus that a candidate's data may pass through.
struct PciDevice {
    enum class Kind : std::uint8_t { Gpu, Network, Storage };

    Kind kind = Kind::Gpu;
    /// "0000:18:00.0".
    std::string address;
    /// In sysfs, within those of the bridges above it.
    std::string folder;
};

/// In order of address.
std::vector<PciDevice> listPciDevices(const std::string& root);

/// In what way its link, or that of a switch above it, runs below its ability. Empty when none does, or none says.
std::string slowLinkOf(const PciDevice& device);

} // namespace fg
