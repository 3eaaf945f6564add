#pragma once

#include "core/record/interval.h"

/// What the engines `cuda` and `cufile` record.
namespace fg {

namespace fact {
/// Present when one of NVIDIA's libraries was the tests' imitation, so that the run is simulated.
inline constexpr const char* gpuStandIn = "simulated.gpu";
/// The newest CUDA that the driver runs, and cuFile's version where it tells.
inline constexpr const char* cudaVersion = "cuda.version";
inline constexpr const char* cufileVersion = "cufile.version";
/// What can prove the direct path on this node: "cuFile's statistics", "nvidia-fs" or "nothing".
inline constexpr const char* cufileWitness = "cufile.witness";
/// Of the GPUs that hold the buffers: CUDA's numbers as a list ("0-1,4"), their PCI addresses, and their names.
inline constexpr const char* bufferGpus = "buffers.gpus";
inline constexpr const char* bufferGpuAddresses = "buffers.gpu_addresses";
inline constexpr const char* bufferGpuNames = "buffers.gpu_names";
/// How far the furthest of them is from the storage: "same PCIe switch", "same host bridge", "same NUMA node", "other
/// NUMA node". Absent when that is not known.
inline constexpr const char* bufferDistance = "buffers.distance";
/// Why these GPUs.
inline constexpr const char* bufferReason = "buffers.reason";
} // namespace fact

/// The reads and writes that cuFile completed for this run, and their bytes.
inline constexpr std::string_view cufileCallsCounter = "cufile.calls";
inline constexpr std::string_view cufileBytesCounter = "cufile.bytes";
/// By cuFile's own statistics, where it has them: transfers by nvidia-fs or P2PDMA, and those through host memory. It
/// cuts large calls into several, and counts all of an agent's streams together.
inline constexpr std::string_view cufileDirectCounter = "cufile.direct_transfers";
inline constexpr std::string_view cufilePosixCounter = "cufile.posix_transfers";
/// Otherwise, where nvidia-fs counts: the bytes of the whole node.
inline constexpr std::string_view cufileNvidiaFsCounter = "cufile.nvidia_fs_bytes";
/// The part of the agent's CPU time that put new data on the GPU and fetched sectors to check. An application has
/// neither to do.
inline constexpr std::string_view gpuStagingCpuCounter = "gpu.staging_cpu_ns";
/// The reads of which a sector was fetched from GPU memory.
inline constexpr std::string_view gpuSamplesCounter = "gpu.sampled_reads";

enum class DirectProof : std::uint8_t { Proven, FellBack, Unproven };

/// What the counters of one node, over a run, prove by themselves. One transfer through host memory is a fallback.
/// nvidia-fs can only prove the direct path, since there are direct paths around it.
DirectProof directProofOf(const Interval& node);

} // namespace fg
