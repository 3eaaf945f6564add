#pragma once

#include "core/measure/hash.h"

// What a check finds beside the candidate's own file system. The workbench adds up from these; no run stores them.
namespace fg::fact {

/// Equal on nodes whose local scratch draws on the same free space.
inline constexpr const char* scratchIdentity = "scratch.identity";
/// Absent where the file system does not say.
inline constexpr const char* scratchFreeFiles = "scratch.free_files";
/// Those that training is to link on and that the node cannot, quoted and with commas.
inline constexpr const char* missingInterfaces = "links.missing_interfaces";

/// Of the user's dataset in this folder.
inline std::string sourceBytes(std::string_view folder)
{
    return "source.bytes." + hashText(folder);
}

inline std::string sourceFiles(std::string_view folder)
{
    return "source.files." + hashText(folder);
}

} // namespace fg::fact
