// With this, cuda.h declares each symbol under its own name. Otherwise macros would pass an old symbol for the newest.
#define __CUDA_API_VERSION_INTERNAL // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

#include "agents/loaded/nvidia/cufile_api.h"
#include "tests/stand_ins/header_checks/same_type.h"

#include <cuda.h>
#include <cufile.h>

FG_SAME_HANDLE(fg::cuda::OpaqueContext, CUctx_st)
FG_SAME_HANDLE(fg::cuda::OpaqueStream, CUstream_st)
FG_SAME_HANDLE(fg::cuda::OpaqueEvent, CUevent_st)
FG_SAME_HANDLE(fg::cuda::OpaqueModule, CUmod_st)
FG_SAME_HANDLE(fg::cuda::OpaqueFunction, CUfunc_st)
FG_SAME_STRUCT(fg::cufile::Outcome, CUfileError_t)
FG_SAME_STRUCT(fg::cufile::FileDescription, CUfileDescr_t)
FG_SAME_STRUCT(fg::cufile::GpuStatistics, CUfilePerGpuStats_t)
FG_SAME_STRUCT(fg::cufile::Statistics, CUfileStatsLevel3_t)

#define CHECK_CONSTANT(name, theirs, value) static_assert((name) == static_cast<unsigned>(theirs), #theirs);
#define CHECK_FUNCTION(name, symbol, ...)                                                                              \
    static_assert(checks::same<decltype(Api::name), decltype(&::symbol)>, #symbol);

namespace fg::cuda {

FG_CUDA_CONSTANTS(CHECK_CONSTANT)
FG_CUDA_FUNCTIONS(CHECK_FUNCTION)

} // namespace fg::cuda

namespace fg::cufile {

FG_CUFILE_CONSTANTS(CHECK_CONSTANT)
FG_CUFILE_FUNCTIONS(CHECK_FUNCTION)
FG_CUFILE_NEWER_FUNCTIONS(CHECK_FUNCTION)

FG_SAME_FIELD(Outcome, code, CUfileError_t, err)
FG_SAME_FIELD(Outcome, cudaStatus, CUfileError_t, cu_err)
FG_SAME_FIELD(FileDescription, type, CUfileDescr_t, type)
FG_SAME_FIELD(FileDescription, fd, CUfileDescr_t, handle.fd)
FG_SAME_FIELD(FileDescription, operations, CUfileDescr_t, fs_ops) // NOLINT(bugprone-sizeof-expression)
FG_SAME_FIELD(GpuStatistics, p2pReads, CUfilePerGpuStats_t, n_p2p_reads)
FG_SAME_FIELD(GpuStatistics, nvidiaFsReads, CUfilePerGpuStats_t, n_nvfs_reads)
FG_SAME_FIELD(GpuStatistics, posixReads, CUfilePerGpuStats_t, n_posix_reads)
FG_SAME_FIELD(GpuStatistics, p2pWrites, CUfilePerGpuStats_t, n_p2p_writes)
FG_SAME_FIELD(GpuStatistics, nvidiaFsWrites, CUfilePerGpuStats_t, n_nvfs_writes)
FG_SAME_FIELD(GpuStatistics, posixWrites, CUfilePerGpuStats_t, n_posix_writes)
FG_SAME_FIELD(Statistics, gpuCount, CUfileStatsLevel3_t, num_gpus)
FG_SAME_FIELD(Statistics, gpus, CUfileStatsLevel3_t, per_gpu_stats)

} // namespace fg::cufile
