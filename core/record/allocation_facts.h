#pragma once

// What a check finds inside a Slurm job. No run stores them.
namespace fg::fact {

inline constexpr const char* allocatedCpus = "allocation.cpus";
inline constexpr const char* onlineCpus = "allocation.online_cpus";

} // namespace fg::fact
