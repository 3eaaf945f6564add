#pragma once

#include "agents/loaded/nvidia/cuda_api.h"
#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <functional>
#include <span>
#include <string>
#include <vector>

/// Failures throw Error. Each object belongs to the GPU that its thread had entered when it was made, and a thread
/// that uses it must have entered that GPU. Any thread may destroy it.
namespace fg::cuda {

struct Gpu {
    /// As CUDA numbers those that it shows this process.
    int index = 0;
    std::string name;
    /// As sysfs spells it: "0000:1b:00.0".
    std::string busId;
};

struct Driver {
    Api api;
    /// The newest CUDA that it runs: "12.4".
    std::string version;
    /// Never empty.
    std::vector<Gpu> gpus;
    /// Whether it is the tests' imitation.
    bool standsIn = false;
};

/// Loads and starts it at the first call. The Error says what the node lacks.
const Driver& driver();
inline const Api& api()
{
    return driver().api;
}

/// Unless it is success: "cannot ACTION: CAUSE. ADVICE"
void require(Status status, std::string_view action);

/// Makes a GPU the calling thread's. Its context is made at the first call, sleeps rather than spins when it waits,
/// and stays for as long as the agent, since cuFile holds on to it. Call it again after cuFile, which also sets
/// the thread's context.
void enter(int gpu);
/// The GPU that this thread last entered.
int entered();
/// For destructors: frees something of a GPU's, and leaves the thread where it was. A GPU that has failed keeps it.
void release(int gpu, const std::function<void()>& action) noexcept;

class Memory : Immovable {
public:
    explicit Memory(Bytes size);
    ~Memory();

    [[nodiscard]] Address address() const { return address_; }

private:
    int gpu_ = entered();
    Address address_ = 0;
};

/// Keeps whole pages of the caller's, such as Buffers::all(), pinned for copies to and from every GPU.
class Pinned : Immovable {
public:
    explicit Pinned(std::span<char> memory);
    ~Pinned();

    /// Where kernels of the entered GPU see its start.
    [[nodiscard]] Address address() const;

private:
    int gpu_ = entered();
    char* start_;
};

/// Its work is done in order, and waits for no other stream. It waits for that work on being destroyed.
class Queue : Immovable {
public:
    Queue();
    ~Queue();

    // These only put the copy in the queue.
    void copyToGpu(Address to, std::span<const char> from) const;
    void copyFromGpu(std::span<char> to, Address from) const;
    /// Sleeps until all is done.
    void finish() const;
    [[nodiscard]] StreamHandle handle() const { return handle_; }

private:
    int gpu_ = entered();
    StreamHandle handle_ = nullptr;
};

/// A mark in a queue, which the GPU can stamp with its own clock as it passes.
class Mark : Immovable {
public:
    /// A time stamp and an interrupt each slow the queue, so a mark has only what it needs.
    enum class Use : std::uint8_t { Timed, Polled, SleptOn };

    explicit Mark(Use use);
    Mark() : Mark(Use::Timed) {}
    ~Mark();

    void record(const Queue& queue) const;
    [[nodiscard]] bool passed() const;
    /// Returns once it has passed. Only a mark that is to be slept on is sure not to spin.
    void await() const;
    /// Both must be timed, and have passed. CUDA gives a float of milliseconds, so it is exact to 1 µs only within 8 s.
    [[nodiscard]] Duration since(const Mark& earlier) const;
    [[nodiscard]] EventHandle handle() const { return handle_; }

private:
    int gpu_ = entered();
    EventHandle handle_ = nullptr;
};

/// One kernel of a PTX text, which the driver compiles.
class Kernel : Immovable {
public:
    Kernel(const char* ptx, const char* name);
    ~Kernel();

    /// `arguments` point at the values.
    void launch(const Queue& queue, std::span<void*> arguments, unsigned blocks = 1, unsigned threads = 1) const;

private:
    int gpu_ = entered();
    ModuleHandle module_ = nullptr;
    Function function_ = nullptr;
};

} // namespace fg::cuda
