#pragma once

#include "core/settings/workload_settings.h"

// What follows from a footprint. The workbench and the agents must agree on it.
namespace fg {

/// Of storage.
struct Amount {
    Bytes bytes;
    /// Folders count too.
    std::uint64_t files = 0;

    Amount& operator+=(Amount more)
    {
        bytes += more.bytes;
        files += more.files;
        return *this;
    }
};

inline bool hasScratchOnCandidate(const Footprint& footprint)
{
    return footprint.ownFolders > 0 || footprint.sharedFolders > 0;
}

/// One node's, on the candidate.
inline Amount scratchAmount(const Footprint& footprint)
{
    return {footprint.bytes, footprint.files + footprint.ownFolders};
}

inline bool usesLocalDisk(const WorkloadSettings& settings, const Footprint& footprint)
{
    return footprint.localFolders > 0 || settings.isOn("staging");
}

inline bool needsSharedPath(const Footprint& footprint)
{
    return footprint.sharing == Sharing::Required || footprint.sharedFolders > 0;
}

/// Whether preparing pauses to find out if the nodes see the same files.
inline bool nodesMeet(const WorkloadSettings& settings, const Footprint& footprint)
{
    return footprint.sharing != Sharing::None || footprint.sharedFolders > 0 || settings.isSet("source");
}

/// Whether nothing at all is written on the candidate.
inline bool onlyReads(const WorkloadSettings& settings, const Footprint& footprint)
{
    return settings.isSet("source") && !hasScratchOnCandidate(footprint);
}

} // namespace fg
