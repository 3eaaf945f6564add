#pragma once

#include "agents/loaded/nvidia/cuda_api.h"

#include <sys/types.h>

#include <array>
#include <cstdint>

/// The part of cuFile's interface that we use, which is checked like cuda_api.h.
namespace fg::cufile {

// clang-format off
#define FG_CUFILE_CONSTANTS(ROW) \
    ROW(success, CU_FILE_SUCCESS, 0) \
    ROW(firstError, CUFILEOP_BASE_ERR, 5000) \
    ROW(driverNotLoaded, CU_FILE_DRIVER_NOT_INITIALIZED, 5001) \
    ROW(driverMismatch, CU_FILE_DRIVER_VERSION_MISMATCH, 5004) \
    ROW(platformUnfit, CU_FILE_PLATFORM_NOT_SUPPORTED, 5007) \
    ROW(fileUnfit, CU_FILE_IO_NOT_SUPPORTED, 5008) \
    ROW(gpuUnfit, CU_FILE_DEVICE_NOT_SUPPORTED, 5009) \
    ROW(nvidiaFsFailed, CU_FILE_NVFS_DRIVER_ERROR, 5010) \
    ROW(cudaFailed, CU_FILE_CUDA_DRIVER_ERROR, 5011) \
    ROW(badPointer, CU_FILE_CUDA_POINTER_INVALID, 5012) \
    ROW(tooMuchPinned, CU_FILE_INVALID_MAPPING_SIZE, 5016) \
    ROW(badFileType, CU_FILE_INVALID_FILE_TYPE, 5018) \
    ROW(badOpenFlags, CU_FILE_INVALID_FILE_OPEN_FLAG, 5019) \
    ROW(denied, CU_FILE_PERMISSION_DENIED, 5025) \
    ROW(handleRefused, CU_FILE_HANDLE_NOT_REGISTERED, 5027) \
    ROW(handleTaken, CU_FILE_HANDLE_ALREADY_REGISTERED, 5028) \
    ROW(internalError, CU_FILE_INTERNAL_ERROR, 5030) \
    ROW(disabled, CU_FILE_IO_DISABLED, 5034) \
    ROW(byDescriptor, CU_FILE_HANDLE_TYPE_OPAQUE_FD, 1)
// clang-format on
FG_CUFILE_CONSTANTS(FG_CUDA_CONSTANT)

using Handle = void*;

struct Outcome {
    unsigned code;
    cuda::Status cudaStatus;
};

struct FileDescription {
    unsigned type;
    alignas(void*) int fd;
    const void* operations;
};

/// The counts are of transfers, which cuFile may have cut from larger requests.
struct GpuStatistics {
    std::array<std::uint64_t, 7> unusedBeforeReads;
    std::uint64_t p2pReads;
    std::uint64_t nvidiaFsReads;
    std::uint64_t posixReads;
    std::array<std::uint64_t, 10> unusedBeforeWrites;
    std::uint64_t p2pWrites;
    std::uint64_t nvidiaFsWrites;
    std::uint64_t posixWrites;
    std::array<std::uint64_t, 8> unusedAtEnd;
};

struct Statistics {
    std::array<std::uint64_t, 128> unusedTotals;
    std::uint32_t gpuCount;
    std::array<GpuStatistics, 16> gpus;
};

/// A row has our name, the library's symbol, the result, and the parameters.
// clang-format off
#define FG_CUFILE_FUNCTIONS(ROW) \
    ROW(driverOpen, cuFileDriverOpen, Outcome) \
    ROW(handleRegister, cuFileHandleRegister, Outcome, Handle*, FileDescription*) \
    ROW(handleDeregister, cuFileHandleDeregister, void, Handle) \
    ROW(bufferRegister, cuFileBufRegister, Outcome, const void*, std::size_t, int) \
    ROW(bufferDeregister, cuFileBufDeregister, Outcome, const void*) \
    ROW(read, cuFileRead, ssize_t, Handle, void*, std::size_t, off_t, off_t) \
    ROW(write, cuFileWrite, ssize_t, Handle, const void*, std::size_t, off_t, off_t)
/// Older versions lack these.
#define FG_CUFILE_NEWER_FUNCTIONS(ROW) \
    ROW(getVersion, cuFileGetVersion, Outcome, int*) \
    ROW(setStatisticsLevel, cuFileSetStatsLevel, Outcome, int) \
    ROW(startStatistics, cuFileStatsStart, Outcome) \
    ROW(getStatistics, cuFileGetStatsL3, Outcome, Statistics*)
// clang-format on

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FG_CUFILE_MEMBER(name, symbol, Returned, ...) Returned (*name)(__VA_ARGS__) = nullptr;
    FG_CUFILE_FUNCTIONS(FG_CUFILE_MEMBER)
    FG_CUFILE_NEWER_FUNCTIONS(FG_CUFILE_MEMBER)
};

} // namespace fg::cufile
