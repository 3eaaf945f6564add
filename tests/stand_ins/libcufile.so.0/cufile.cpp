// An imitation of cuFile, over pread and pwrite, for the memory of the imitation of CUDA. Variables, each after
// FEEDGAUGE_STAND_IN_:
//
//   DIRECT_CALLS=N   it falls back after so many reads and writes; never, if not set
//   DIRECT_WRITES=0  only writes fall back
//   STATISTICS=0     it is too old to have any
//   NVIDIA_FS=FILE   keeps the counts of nvidia-fs there
//   CUFILE_US=N      added to each read and write
//   CUFILE_LOSE=1    reads succeed and move nothing
//   FAIL=SYMBOL:N:CODE, where a read's or a write's code below 5000 is an errno

#include "agents/loaded/nvidia/cufile_api.h"
#include "tests/stand_ins/steering.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <fstream>
#include <set>
#include <thread>

namespace fg::cufile {
namespace {

using stand_in::failureOf;
using stand_in::number;

struct State {
    std::mutex mutex;
    bool open = false;
    int level = 0;
    double calls = 0;
    GpuStatistics counts{};
    std::array<std::size_t, 2> directBytes{};
    std::set<int> files;
    std::map<const void*, std::size_t> buffers;
};
State& state = *new State;

void logError(const char* text)
{
    const char* named = std::getenv("CUFILE_LOGFILE_PATH");
    std::ofstream(named != nullptr ? named : "cufile.log", std::ios::app)
        << " 01-01-2026 09:00:00:000 [pid=1 tid=2] ERROR  cufio:67 " << text << '\n';
}

/// cuFile sets the thread's context for its own ends, and does not promise to put it back.
void leaveContext()
{
    static void* const set = dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), "cuCtxSetCurrent");
    reinterpret_cast<decltype(cuda::Api::contextSetCurrent)>(set)(nullptr);
}

void writeNvidiaFs()
{
    const std::string path = stand_in::setting("NVIDIA_FS");
    if (!path.empty()) {
        std::ofstream(path + ".new") << "Reads\t\t\t\t: n=1 ok=1 err=0 readMiB=" << (state.directBytes[0] >> 20U)
                                     << " io_state_err=0\nWrites\t\t\t\t: n=1 ok=1 err=0 writeMiB="
                                     << (state.directBytes[1] >> 20U) << " io_state_err=0\n";
        std::ignore = std::rename((path + ".new").c_str(), path.c_str());
    }
}

void count(bool writes, std::size_t bytes)
{
    const std::scoped_lock lock(state.mutex);
    const bool direct = ++state.calls <= number("DIRECT_CALLS", 1e18) && (!writes || number("DIRECT_WRITES", 1) != 0);
    GpuStatistics& counts = state.counts;
    if (direct) {
        ++(writes ? counts.p2pWrites : counts.nvidiaFsReads);
        state.directBytes.at(writes ? 1 : 0) += bytes;
        writeNvidiaFs();
    } else {
        ++(writes ? counts.posixWrites : counts.posixReads);
    }
}

bool isBeyondRegistered(const void* base, std::size_t end)
{
    const std::scoped_lock lock(state.mutex);
    return state.buffers.contains(base) && end > state.buffers[base];
}

ssize_t transfer(bool writes, Handle handle, const void* base, std::size_t size, off_t offset, off_t within)
{
    const unsigned failure =
        isBeyondRegistered(base, within + size) ? badPointer : failureOf(writes ? "cuFileWrite" : "cuFileRead");
    if (failure != 0) {
        errno = static_cast<int>(failure);
        return failure > firstError ? -static_cast<ssize_t>(failure) : -1;
    }
    std::this_thread::sleep_for(std::chrono::duration<double, std::micro>(number("CUFILE_US", 0)));
    char* data = stand_in::behind(reinterpret_cast<cuda::Address>(base)) + within;
    const int fd = *static_cast<int*>(handle);
    auto moved = static_cast<ssize_t>(size);
    if (writes || number("CUFILE_LOSE", 0) == 0) {
        moved = writes ? pwrite(fd, data, size, offset) : pread(fd, data, size, offset);
    }
    if (moved >= 0) {
        count(writes, moved);
    }
    leaveContext();
    return moved;
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" {

void feedgaugeStandIn() {}

Outcome cuFileDriverOpen()
{
    logError("unable to load liburcu-bp.so.6");
    leaveContext();
    const std::scoped_lock lock(state.mutex);
    writeNvidiaFs();
    const unsigned failure = failureOf("cuFileDriverOpen");
    state.open = failure == 0;
    return {failure};
}

Outcome cuFileHandleRegister(Handle* handle, FileDescription* file)
{
    struct stat about{};
    if (fstat(file->fd, &about) != 0 || file->type != byDescriptor || S_ISDIR(about.st_mode)) {
        return {badFileType};
    }
    if ((fcntl(file->fd, F_GETFL) & (O_APPEND | O_NONBLOCK | O_NOFOLLOW | O_NOATIME)) != 0) {
        return {badOpenFlags};
    }
    const std::scoped_lock lock(state.mutex);
    if (const unsigned failure = state.open ? failureOf("cuFileHandleRegister") : driverNotLoaded) {
        logError("udev property not found");
        return {failure};
    }
    if (!state.files.insert(file->fd).second) {
        return {handleTaken};
    }
    *handle = new int(file->fd);
    return {};
}

void cuFileHandleDeregister(Handle handle)
{
    const std::scoped_lock lock(state.mutex);
    state.files.erase(*static_cast<int*>(handle));
    delete static_cast<int*>(handle);
}

Outcome cuFileBufRegister(const void* base, std::size_t size, int /*flags*/)
{
    const std::scoped_lock lock(state.mutex);
    if (const unsigned failure = failureOf("cuFileBufRegister")) {
        return {failure};
    }
    return {state.buffers.try_emplace(base, size).second ? success : badPointer};
}

Outcome cuFileBufDeregister(const void* base)
{
    const std::scoped_lock lock(state.mutex);
    return {state.buffers.erase(base) > 0 ? success : badPointer};
}

ssize_t cuFileRead(Handle handle, void* base, std::size_t size, off_t offset, off_t within)
{
    return transfer(false, handle, base, size, offset, within);
}

ssize_t cuFileWrite(Handle handle, const void* base, std::size_t size, off_t offset, off_t within)
{
    return transfer(true, handle, base, size, offset, within);
}

Outcome cuFileGetVersion(int* version)
{
    *version = 1170;
    return {};
}

Outcome cuFileSetStatsLevel(int level)
{
    const std::scoped_lock lock(state.mutex);
    state.level = level;
    return {number("STATISTICS", 1) != 0 ? success : internalError};
}

Outcome cuFileStatsStart()
{
    return {};
}

Outcome cuFileGetStatsL3(Statistics* statistics)
{
    const std::scoped_lock lock(state.mutex);
    statistics->gpuCount = 2;
    statistics->gpus[1] = state.counts;
    return {state.level == 3 && number("STATISTICS", 1) != 0 ? success : internalError};
}

} // extern "C"
// NOLINTEND(misc-use-internal-linkage)

#define IS_AS_DECLARED(name, symbol, ...) static_assert(std::is_same_v<decltype(Api::name), decltype(&(symbol))>);
FG_CUFILE_FUNCTIONS(IS_AS_DECLARED)
FG_CUFILE_NEWER_FUNCTIONS(IS_AS_DECLARED)

} // namespace fg::cufile
