#pragma once

#include "core/settings/workload_settings.h"

namespace fg {

// The settings that can say more than one number, and how to read them whichever way they were given.

/// "4KiB:70, 64KiB:30": sizes, each with its percentage of the operations.
Notation sizeMix();
/// "500MB/s", "4Gbit/s".
Notation byteRate();
/// "0-7,16", as Linux writes it.
Notation cpuList();

struct SizeShare {
    Bytes size;
    std::uint64_t percent = 100;
};

/// Of a `block` workload, smallest first.
std::vector<SizeShare> blockSizes(const WorkloadSettings& block);
double meanBlockSize(const WorkloadSettings& block);
/// Per node, of a `block` workload; 0 for as fast as possible.
double operationsPerSecond(const WorkloadSettings& block);

/// Sorted, each once. Throws BadInput.
std::vector<unsigned> parseCpuList(std::string_view text);
std::string spellCpuList(std::span<const unsigned> cpus);

} // namespace fg
