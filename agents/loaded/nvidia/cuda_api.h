#pragma once

#include <cstddef>

/// The part of the CUDA driver's interface that we use. tests/stand_ins/header_checks/ holds every row of the lists,
/// and every type in them, against NVIDIA's header.
namespace fg::cuda {

/// A row has our name, NVIDIA's, and the value.
#define FG_CUDA_CONSTANTS(ROW)                                                                                         \
    ROW(success, CUDA_SUCCESS, 0)                                                                                      \
    ROW(invalidValue, CUDA_ERROR_INVALID_VALUE, 1)                                                                     \
    ROW(outOfMemory, CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                      \
    ROW(noDevice, CUDA_ERROR_NO_DEVICE, 100)                                                                           \
    ROW(invalidContext, CUDA_ERROR_INVALID_CONTEXT, 201)                                                               \
    ROW(notReady, CUDA_ERROR_NOT_READY, 600)                                                                           \
    ROW(contextSleeps, CU_CTX_SCHED_BLOCKING_SYNC, 4)                                                                  \
    ROW(streamStandsAlone, CU_STREAM_NON_BLOCKING, 1)                                                                  \
    ROW(eventSleeps, CU_EVENT_BLOCKING_SYNC, 1)                                                                        \
    ROW(eventIsUntimed, CU_EVENT_DISABLE_TIMING, 2)                                                                    \
    ROW(mappedForGpus, CU_MEMHOSTREGISTER_DEVICEMAP, 2)                                                                \
    ROW(pinnedForAllGpus, CU_MEMHOSTREGISTER_PORTABLE, 1)

#define FG_CUDA_CONSTANT(name, theirs, value) inline constexpr unsigned name = value;
FG_CUDA_CONSTANTS(FG_CUDA_CONSTANT)

using Status = unsigned;
using Device = int;
using Address = unsigned long long;
using Context = struct OpaqueContext*;
using StreamHandle = struct OpaqueStream*;
using EventHandle = struct OpaqueEvent*;
using ModuleHandle = struct OpaqueModule*;
using Function = struct OpaqueFunction*;

/// A row has our name, the library's symbol, and the parameters. All return a Status. CUDA 11 has them all.
// clang-format off
#define FG_CUDA_FUNCTIONS(ROW) \
    ROW(init, cuInit, unsigned) \
    ROW(driverGetVersion, cuDriverGetVersion, int*) \
    ROW(getErrorString, cuGetErrorString, Status, const char**) \
    ROW(deviceGetCount, cuDeviceGetCount, int*) \
    ROW(deviceGet, cuDeviceGet, Device*, int) \
    ROW(deviceGetName, cuDeviceGetName, char*, int, Device) \
    ROW(deviceGetPciBusId, cuDeviceGetPCIBusId, char*, int, Device) \
    ROW(primaryContextSetFlags, cuDevicePrimaryCtxSetFlags_v2, Device, unsigned) \
    ROW(primaryContextRetain, cuDevicePrimaryCtxRetain, Context*, Device) \
    ROW(contextSetCurrent, cuCtxSetCurrent, Context) \
    ROW(memGetInfo, cuMemGetInfo_v2, std::size_t*, std::size_t*) \
    ROW(memAlloc, cuMemAlloc_v2, Address*, std::size_t) \
    ROW(memFree, cuMemFree_v2, Address) \
    ROW(memHostRegister, cuMemHostRegister_v2, void*, std::size_t, unsigned) \
    ROW(memHostUnregister, cuMemHostUnregister, void*) \
    ROW(memHostGetDevicePointer, cuMemHostGetDevicePointer_v2, Address*, void*, unsigned) \
    ROW(copyToGpu, cuMemcpyHtoDAsync_v2, Address, const void*, std::size_t, StreamHandle) \
    ROW(copyFromGpu, cuMemcpyDtoHAsync_v2, void*, Address, std::size_t, StreamHandle) \
    ROW(streamCreate, cuStreamCreate, StreamHandle*, unsigned) \
    ROW(streamDestroy, cuStreamDestroy_v2, StreamHandle) \
    ROW(streamSynchronize, cuStreamSynchronize, StreamHandle) \
    ROW(streamWaitEvent, cuStreamWaitEvent, StreamHandle, EventHandle, unsigned) \
    ROW(eventCreate, cuEventCreate, EventHandle*, unsigned) \
    ROW(eventDestroy, cuEventDestroy_v2, EventHandle) \
    ROW(eventRecord, cuEventRecord, EventHandle, StreamHandle) \
    ROW(eventQuery, cuEventQuery, EventHandle) \
    ROW(eventSynchronize, cuEventSynchronize, EventHandle) \
    ROW(eventElapsedTime, cuEventElapsedTime, float*, EventHandle, EventHandle) \
    ROW(moduleLoadData, cuModuleLoadData, ModuleHandle*, const void*) \
    ROW(moduleUnload, cuModuleUnload, ModuleHandle) \
    ROW(moduleGetFunction, cuModuleGetFunction, Function*, ModuleHandle, const char*) \
    ROW(launchKernel, cuLaunchKernel, Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
        StreamHandle, void**, void**)
// clang-format on

struct Api {
#define FG_CUDA_MEMBER(name, symbol, ...) Status (*name)(__VA_ARGS__) = nullptr; // NOLINT(bugprone-macro-parentheses)
    FG_CUDA_FUNCTIONS(FG_CUDA_MEMBER)
};

} // namespace fg::cuda
