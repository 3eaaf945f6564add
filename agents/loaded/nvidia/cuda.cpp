#include "agents/loaded/nvidia/cuda.h"

#include "agents/loaded/nvidia/stand_in.h"
#include "core/measure/error.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <mutex>

namespace fg::cuda {
namespace {

thread_local int enteredGpu = -1;

void requireOf(const Api& from, Status status, std::string_view action)
{
    if (status == success) [[likely]] {
        return;
    }
    const char* cause = nullptr;
    from.getErrorString(status, &cause);
    throw Error(fmt::format("cannot {}: {} (CUDA error {}). {}", action, cause != nullptr ? cause : "unknown", status,
                            status == outOfMemory
                                ? "Lower the depth or the size of each request, or end what else uses the GPU."
                                : "See whether nvidia-smi works on this node, and look for Xid in its kernel log."));
}

Gpu describe(const Api& from, int index)
{
    Gpu gpu{.index = index};
    Device device = 0;
    std::array<char, 256> name{};
    std::array<char, 32> bus{};
    const std::string action = fmt::format("identify GPU {}", index);
    requireOf(from, from.deviceGet(&device, index), action);
    requireOf(from, from.deviceGetName(name.data(), name.size() - 1, device), action);
    requireOf(from, from.deviceGetPciBusId(bus.data(), bus.size() - 1, device), action);
    gpu.name = name.data();
    gpu.busId = bus.data();
    std::ranges::transform(gpu.busId, gpu.busId.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return gpu;
}

Driver load()
{
    const SharedLibrary library(
        "the CUDA driver", {"libcuda.so.1"},
        "Install NVIDIA's driver, or in a container pass the GPUs in. Only the engines cuda and "
        "cufile, and real_gpus, need it.");
    Driver loaded{.standsIn = standsIn(library)};
#define FG_CUDA_BIND(name, symbol, ...) library.bind(loaded.api.name, #symbol);
    FG_CUDA_FUNCTIONS(FG_CUDA_BIND)
    int count = 0;
    if (const Status status = loaded.api.init(0); status != noDevice) {
        requireOf(loaded.api, status, "start the CUDA driver");
        requireOf(loaded.api, loaded.api.deviceGetCount(&count), "count the GPUs");
    }
    if (count == 0) {
        throw Error("this node lacks a GPU: the CUDA driver shows none. Look at nvidia-smi and CUDA_VISIBLE_DEVICES "
                    "there; under Slurm, ask for GPUs with the allocation.");
    }
    int version = 0;
    requireOf(loaded.api, loaded.api.driverGetVersion(&version), "read the CUDA driver's version");
    loaded.version = fmt::format("{}.{}", version / 1000, version % 1000 / 10);
    for (int index = 0; index < count; ++index) {
        loaded.gpus.push_back(describe(loaded.api, index));
    }
    return loaded;
}

Context contextOf(int gpu)
{
    static std::mutex mutex;
    static auto& contexts = *new std::map<int, Context>;
    const std::scoped_lock lock(mutex);
    if (!contexts.contains(gpu)) {
        const std::string action = fmt::format("use GPU {}", gpu);
        Device device = 0;
        Context context = nullptr;
        require(api().deviceGet(&device, gpu), action);
        require(api().primaryContextSetFlags(device, contextSleeps), action);
        require(api().primaryContextRetain(&context, device), action);
        contexts[gpu] = context;
    }
    return contexts[gpu];
}

} // namespace

const Driver& driver()
{
    // Never destroyed: threads that storage holds may outlive main().
    static const Driver& loaded = *new Driver(load());
    return loaded;
}

void require(Status status, std::string_view action)
{
    requireOf(api(), status, action);
}

void enter(int gpu)
{
    thread_local Context context = nullptr;
    if (gpu != enteredGpu) {
        context = contextOf(gpu);
        enteredGpu = gpu;
    }
    require(api().contextSetCurrent(context), "switch to a GPU");
}

int entered()
{
    return enteredGpu;
}

void release(int gpu, const std::function<void()>& action) noexcept
{
    try {
        const int before = enteredGpu;
        enter(gpu);
        action();
        enter(before >= 0 ? before : gpu);
    } catch (const Error&) {
        return;
    }
}

Memory::Memory(Bytes size)
{
    require(api().memAlloc(&address_, size.count), fmt::format("get {} on GPU {}", format(size), gpu_));
}

Memory::~Memory()
{
    release(gpu_, [this] { api().memFree(address_); });
}

Pinned::Pinned(std::span<char> memory) : start_(memory.data())
{
    require(api().memHostRegister(memory.data(), memory.size(), pinnedForAllGpus | mappedForGpus),
            fmt::format("pin {} of memory for the GPU", format(Bytes{memory.size()})));
}

Pinned::~Pinned()
{
    release(gpu_, [this] { api().memHostUnregister(start_); });
}

Address Pinned::address() const
{
    Address address = 0;
    require(api().memHostGetDevicePointer(&address, start_, 0), "show host memory to the GPU");
    return address;
}

Queue::Queue()
{
    require(api().streamCreate(&handle_, streamStandsAlone), "make a CUDA stream");
}

Queue::~Queue()
{
    release(gpu_, [this] {
        api().streamSynchronize(handle_);
        api().streamDestroy(handle_);
    });
}

void Queue::copyToGpu(Address to, std::span<const char> from) const
{
    require(api().copyToGpu(to, from.data(), from.size(), handle_), "copy to the GPU");
}

void Queue::copyFromGpu(std::span<char> to, Address from) const
{
    require(api().copyFromGpu(to.data(), from, to.size(), handle_), "copy from the GPU");
}

void Queue::finish() const
{
    require(api().streamSynchronize(handle_), "finish work on the GPU");
}

Mark::Mark(Use use)
{
    const unsigned flags = (use == Use::Timed ? 0 : eventIsUntimed) | (use == Use::SleptOn ? eventSleeps : 0);
    require(api().eventCreate(&handle_, flags), "make a CUDA event");
}

Mark::~Mark()
{
    release(gpu_, [this] { api().eventDestroy(handle_); });
}

void Mark::record(const Queue& queue) const
{
    require(api().eventRecord(handle_, queue.handle()), "record a CUDA event");
}

bool Mark::passed() const
{
    const Status status = api().eventQuery(handle_);
    require(status == notReady ? success : status, "finish work on the GPU");
    return status == success;
}

void Mark::await() const
{
    require(api().eventSynchronize(handle_), "finish work on the GPU");
}

Duration Mark::since(const Mark& earlier) const
{
    float milliseconds = 0;
    require(api().eventElapsedTime(&milliseconds, earlier.handle_, handle_), "read the time between CUDA events");
    return std::chrono::round<Duration>(std::chrono::duration<double, std::milli>(milliseconds));
}

Kernel::Kernel(const char* ptx, const char* name)
{
    require(api().moduleLoadData(&module_, ptx), "compile a kernel for the GPU");
    if (const Status status = api().moduleGetFunction(&function_, module_, name); status != success) {
        api().moduleUnload(module_);
        require(status, fmt::format("find the kernel {}", name));
    }
}

Kernel::~Kernel()
{
    release(gpu_, [this] { api().moduleUnload(module_); });
}

void Kernel::launch(const Queue& queue, std::span<void*> arguments, unsigned blocks, unsigned threads) const
{
    require(api().launchKernel(function_, blocks, 1, 1, threads, 1, 1, 0, queue.handle(), arguments.data(), nullptr),
            "start a kernel on the GPU");
}

} // namespace fg::cuda
