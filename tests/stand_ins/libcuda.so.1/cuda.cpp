// An imitation of the CUDA driver. A stream is a timeline on the monotonic clock: copies are made at once, but they and
// kernels keep it busy. Every kernel lasts the nanoseconds of its first argument, or until the word that its second
// points at is set. Variables, each after FEEDGAUGE_STAND_IN_:
//
//   GPUS=2  GPU_BYTES=8e10  COPY_US=0 (added to each copy)  KERNEL_FACTOR=1  FAIL=SYMBOL:N:CODE
//   LOSE=1      copies to the GPU move nothing
//   LOG=FILE    whenever a stream is destroyed, gets a line "GPU BYTES_TO BYTES_FROM LAUNCHES" for each GPU

#include "tests/stand_ins/steering.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <thread>

namespace fg::cuda {

using Clock = std::chrono::steady_clock;

struct OpaqueContext {
    std::size_t allocated = 0;
    std::size_t copiedTo = 0;
    std::size_t copiedFrom = 0;
    std::size_t launches = 0;
};

/// When all that is before it on a timeline will be done.
struct Point {
    Context context = nullptr;
    Clock::time_point at;
    const std::uint32_t* stop = nullptr;
};

struct OpaqueStream : Point {};
struct OpaqueEvent : Point {
    bool timed = true;
};
struct OpaqueModule {
    std::string text;
};
struct OpaqueFunction {};

namespace {

using stand_in::number;
using namespace std::chrono_literals;

constexpr Status invalidDevice = 101;
constexpr Status invalidHandle = 400;
constexpr Status notFound = 500;

struct Range {
    std::size_t size = 0;
    Context context = nullptr;
};
using Ranges = std::map<const char*, Range>;

struct State {
    std::mutex mutex;
    std::array<OpaqueContext, 16> contexts;
    Ranges memory;
    Ranges pinned;
};
State& state = *new State;
thread_local Context current = nullptr;

int gpuCount()
{
    return static_cast<int>(number("GPUS", 2));
}

std::size_t capacity()
{
    return static_cast<std::size_t>(number("GPU_BYTES", 8e10));
}

const Range* holding(const Ranges& ranges, const void* start, std::size_t size)
{
    const auto* from = static_cast<const char*>(start);
    auto found = ranges.upper_bound(from);
    if (found == ranges.begin()) {
        return nullptr;
    }
    --found;
    return from + size <= found->first + found->second.size ? &found->second : nullptr;
}

/// Does what needs a context, under the lock.
Status inContext(const char* symbol, const auto& action)
{
    if (const Status failure = stand_in::failureOf(symbol)) {
        return failure;
    }
    const std::scoped_lock lock(state.mutex);
    return current != nullptr ? action() : invalidContext;
}

bool hasPassed(const Point& point)
{
    return Clock::now() >= point.at ||
           (holding(state.pinned, point.stop, sizeof *point.stop) != nullptr && __atomic_load_n(point.stop, 0) != 0);
}

Status await(const char* symbol, const Point& moving)
{
    std::unique_lock lock(state.mutex);
    for (const Point point = moving; !hasPassed(point); lock.lock()) {
        lock.unlock();
        std::this_thread::sleep_until(std::min(point.at, Clock::now() + 5ms));
    }
    return stand_in::failureOf(symbol);
}

void occupy(Point& stream, double nanoseconds)
{
    stream.at = std::max(stream.at, Clock::now()) + std::chrono::nanoseconds(static_cast<std::int64_t>(nanoseconds));
}

/// Stricter than CUDA, which would copy unpinned memory slowly, and reach another GPU's.
Status copy(const char* symbol, Address gpu, const void* host, std::size_t size, StreamHandle stream, bool toGpu)
{
    return inContext(symbol, [&] {
        const Range* range = holding(state.memory, stand_in::behind(gpu), size);
        if (range == nullptr || range->context != current || holding(state.pinned, host, size) == nullptr) {
            return invalidValue;
        }
        if (stream == nullptr || stream->context != current) {
            return invalidHandle;
        }
        (toGpu ? current->copiedTo : current->copiedFrom) += size;
        occupy(*stream, number("COPY_US", 0) * 1000);
        return success;
    });
}

void writeLog()
{
    const std::string path = stand_in::setting("LOG");
    if (path.empty()) {
        return;
    }
    std::ofstream log(path + ".new");
    for (int gpu = 0; gpu < gpuCount(); ++gpu) {
        const OpaqueContext& context = state.contexts.at(gpu);
        log << gpu << ' ' << context.copiedTo << ' ' << context.copiedFrom << ' ' << context.launches << '\n';
    }
    log.close();
    std::ignore = std::rename((path + ".new").c_str(), path.c_str());
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
extern "C" {

void feedgaugeStandIn() {}

Status cuInit(unsigned /*flags*/)
{
    return gpuCount() == 0 ? noDevice : stand_in::failureOf("cuInit");
}

Status cuDriverGetVersion(int* version)
{
    *version = 12040;
    return success;
}

Status cuGetErrorString(Status status, const char** text)
{
    *text = status == outOfMemory ? "out of memory" : "the stand-in failed";
    return success;
}

Status cuDeviceGetCount(int* count)
{
    *count = gpuCount();
    return success;
}

Status cuDeviceGet(Device* device, int index)
{
    *device = index;
    return index >= 0 && index < gpuCount() ? success : invalidDevice;
}

Status cuDeviceGetName(char* name, int size, Device /*device*/)
{
    std::ignore = std::snprintf(name, size, "Stand-in GPU");
    return success;
}

Status cuDeviceGetPCIBusId(char* address, int size, Device device)
{
    std::ignore = std::snprintf(address, size, "0000:%XB:00.0", device);
    return success;
}

Status cuDevicePrimaryCtxSetFlags_v2(Device /*device*/, unsigned /*flags*/)
{
    return success;
}

Status cuDevicePrimaryCtxRetain(Context* context, Device device)
{
    *context = &state.contexts.at(device);
    return stand_in::failureOf("cuDevicePrimaryCtxRetain");
}

Status cuCtxSetCurrent(Context context)
{
    current = context;
    return success;
}

Status cuMemGetInfo_v2(std::size_t* free, std::size_t* total)
{
    return inContext("cuMemGetInfo", [&] {
        *total = capacity();
        *free = *total - std::min(*total, current->allocated);
        return success;
    });
}

Status cuMemAlloc_v2(Address* address, std::size_t size)
{
    return inContext("cuMemAlloc", [&] {
        if (size == 0 || current->allocated + size > capacity()) {
            return size == 0 ? invalidValue : outOfMemory;
        }
        void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory == MAP_FAILED) {
            return outOfMemory;
        }
        state.memory[static_cast<char*>(memory)] = {size, current};
        current->allocated += size;
        *address = reinterpret_cast<Address>(memory) ^ stand_in::gpuTag;
        return success;
    });
}

Status cuMemFree_v2(Address address)
{
    return inContext("cuMemFree", [&] {
        const auto entry = state.memory.extract(stand_in::behind(address));
        if (!entry) {
            return invalidValue;
        }
        entry.mapped().context->allocated -= entry.mapped().size;
        munmap(stand_in::behind(address), entry.mapped().size);
        return success;
    });
}

Status cuMemHostRegister_v2(void* start, std::size_t size, unsigned /*flags*/)
{
    return inContext("cuMemHostRegister", [&] {
        const bool fresh = size > 0 && state.pinned.try_emplace(static_cast<char*>(start), Range{size}).second;
        return fresh ? success : invalidValue;
    });
}

Status cuMemHostUnregister(void* start)
{
    return inContext("cuMemHostUnregister",
                     [&] { return state.pinned.erase(static_cast<char*>(start)) > 0 ? success : invalidValue; });
}

Status cuMemHostGetDevicePointer_v2(Address* address, void* host, unsigned /*flags*/)
{
    *address = reinterpret_cast<Address>(host) ^ stand_in::gpuTag;
    return inContext("cuMemHostGetDevicePointer",
                     [&] { return holding(state.pinned, host, 1) != nullptr ? success : invalidValue; });
}

Status cuMemcpyHtoDAsync_v2(Address to, const void* from, std::size_t size, StreamHandle stream)
{
    const Status status = copy("cuMemcpyHtoDAsync", to, from, size, stream, true);
    if (status == success && number("LOSE", 0) == 0) {
        std::memcpy(stand_in::behind(to), from, size);
    }
    return status;
}

Status cuMemcpyDtoHAsync_v2(void* to, Address from, std::size_t size, StreamHandle stream)
{
    const Status status = copy("cuMemcpyDtoHAsync", from, to, size, stream, false);
    if (status == success) {
        std::memcpy(to, stand_in::behind(from), size);
    }
    return status;
}

Status cuStreamCreate(StreamHandle* stream, unsigned /*flags*/)
{
    return inContext("cuStreamCreate", [&] {
        *stream = new OpaqueStream{{current}};
        return success;
    });
}

Status cuStreamDestroy_v2(StreamHandle stream)
{
    const std::scoped_lock lock(state.mutex);
    delete stream;
    writeLog();
    return success;
}

Status cuStreamSynchronize(StreamHandle stream)
{
    return await("cuStreamSynchronize", *stream);
}

Status cuStreamWaitEvent(StreamHandle stream, EventHandle event, unsigned /*flags*/)
{
    return inContext("cuStreamWaitEvent", [&] {
        if (event->at > stream->at) {
            stream->at = event->at;
            stream->stop = event->stop != nullptr ? event->stop : stream->stop;
        }
        return success;
    });
}

Status cuEventCreate(EventHandle* event, unsigned flags)
{
    return inContext("cuEventCreate", [&] {
        *event = new OpaqueEvent{{current}, (flags & eventIsUntimed) == 0};
        return success;
    });
}

Status cuEventDestroy_v2(EventHandle event)
{
    delete event;
    return success;
}

Status cuEventRecord(EventHandle event, StreamHandle stream)
{
    return inContext("cuEventRecord", [&] {
        if (event->context != stream->context) {
            return invalidHandle;
        }
        event->at = std::max(stream->at, Clock::now());
        event->stop = stream->stop;
        return success;
    });
}

Status cuEventQuery(EventHandle event)
{
    return inContext("cuEventQuery", [&] { return hasPassed(*event) ? success : notReady; });
}

Status cuEventSynchronize(EventHandle event)
{
    return await("cuEventSynchronize", *event);
}

Status cuEventElapsedTime(float* milliseconds, EventHandle from, EventHandle to)
{
    return inContext("cuEventElapsedTime", [&] {
        if (from->context != to->context || !from->timed || !to->timed ||
            std::min(from->at, to->at) == Clock::time_point()) {
            return invalidHandle;
        }
        *milliseconds = std::chrono::duration<float, std::milli>(to->at - from->at).count();
        return hasPassed(*from) && hasPassed(*to) ? success : notReady;
    });
}

Status cuModuleLoadData(ModuleHandle* module, const void* text)
{
    return inContext("cuModuleLoadData", [&] {
        *module = new OpaqueModule{static_cast<const char*>(text)};
        return success;
    });
}

Status cuModuleUnload(ModuleHandle module)
{
    delete module;
    return success;
}

Status cuModuleGetFunction(Function* function, ModuleHandle module, const char* name)
{
    static OpaqueFunction only;
    *function = &only;
    return module->text.find(std::string(".entry ") + name) != std::string::npos ? success : notFound;
}

Status cuLaunchKernel(Function /*function*/, unsigned /*blocksX*/, unsigned /*blocksY*/, unsigned /*blocksZ*/,
                      unsigned /*threadsX*/, unsigned /*threadsY*/, unsigned /*threadsZ*/, unsigned /*sharedBytes*/,
                      StreamHandle stream, void** arguments, void** /*extra*/)
{
    return inContext("cuLaunchKernel", [&] {
        if (stream == nullptr || stream->context != current) {
            return invalidHandle;
        }
        ++current->launches;
        occupy(*stream, static_cast<double>(*static_cast<std::uint64_t*>(arguments[0])) * number("KERNEL_FACTOR", 1));
        stream->stop = reinterpret_cast<std::uint32_t*>(stand_in::behind(*static_cast<Address*>(arguments[1])));
        return success;
    });
}

} // extern "C"
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

#define IS_AS_DECLARED(name, symbol, ...) static_assert(std::is_same_v<decltype(Api::name), decltype(&(symbol))>);
FG_CUDA_FUNCTIONS(IS_AS_DECLARED)

} // namespace fg::cuda
