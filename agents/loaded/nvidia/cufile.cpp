#include "agents/loaded/nvidia/cufile.h"

#include "agents/loaded/nvidia/cufile_log.h"
#include "agents/loaded/nvidia/stand_in.h"

#include <fmt/core.h>
#include <glob.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace fg::cufile {
namespace {

constexpr const char* soname = "libcufile.so.0";

struct Cause {
    unsigned code;
    std::string_view text;
};

constexpr std::array causes{
    Cause{driverNotLoaded, "the module nvidia-fs is not loaded, and cufile.json allows no fallback"},
    Cause{driverMismatch, "the versions of nvidia-fs and of cuFile do not fit"},
    Cause{platformUnfit, "GPUDirect Storage does not work on this platform"},
    Cause{fileUnfit, "this file system has no direct path, and cufile.json allows no fallback"},
    Cause{gpuUnfit, "this GPU cannot do GPUDirect Storage"},
    Cause{nvidiaFsFailed, "nvidia-fs reported an error"},
    Cause{cudaFailed, "the CUDA driver reported an error"},
    Cause{badPointer, "cuFile does not take this GPU memory"},
    Cause{tooMuchPinned, "more GPU memory is pinned than cufile.json allows"},
    Cause{badFileType, "cuFile does not take this kind of file"},
    Cause{badOpenFlags, "cuFile does not take a file that is opened this way"},
    Cause{denied, "this user may not use nvidia-fs or the file"},
    Cause{handleRefused,
          "cuFile does not take the file, as when udev does not know its device; a container needs /run/udev"},
    Cause{handleTaken, "cuFile has the file already"},
    Cause{internalError, "cuFile failed within, as it does when it cannot identify the mount or its device"},
    Cause{disabled, "cufile.json turns GPUDirect Storage off for this mount"},
};

std::string environment(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// Where the CUDA toolkit, conda and pip put it, none of which need be on the library path.
std::string installedFile()
{
    std::vector<std::string> folders{"/usr/local/cuda/lib64", "/usr/local/cuda-*/lib64",
                                     "/usr/local/lib/python3*/*-packages/nvidia/*/lib"};
    for (const auto& [variable, below] : {std::pair{"HOME", "/.local/lib/python3*/site-packages/nvidia/*/lib"},
                                          {"VIRTUAL_ENV", "/lib/python3*/site-packages/nvidia/*/lib"},
                                          {"CONDA_PREFIX", "/lib"}}) {
        if (const std::string top = environment(variable); top.starts_with('/')) {
            folders.push_back(top + below);
        }
    }
    if (const std::string top = environment("CUDA_HOME"); top.starts_with('/')) {
        folders.insert(folders.begin(), top + "/lib64");
    }
    const std::string root = environment("FEEDGAUGE_PROBE_ROOT");
    std::string file;
    for (std::size_t next = 0; next < folders.size() && file.empty(); ++next) {
        glob_t found{};
        if (glob(fmt::format("{}{}/{}", root, folders[next], soname).c_str(), 0, nullptr, &found) == 0) {
            file = found.gl_pathv[found.gl_pathc - 1];
        }
        globfree(&found);
    }
    return file.empty() ? soname : file;
}

Library load()
{
    const SharedLibrary shared("cuFile, the library of GPUDirect Storage", {soname, installedFile()},
                               "Install NVIDIA's package libcufile, or set engine = \"cuda\", which does without.");
    Library loaded{.standsIn = standsIn(shared)};
    Api& api = loaded.api;
#define FG_CUFILE_BIND(name, symbol, ...) shared.bind(api.name, #symbol);
#define FG_CUFILE_BIND_NEWER(name, symbol, ...) shared.bindIfThere(api.name, #symbol);
    FG_CUFILE_FUNCTIONS(FG_CUFILE_BIND)
    FG_CUFILE_NEWER_FUNCTIONS(FG_CUFILE_BIND_NEWER)
    // Versions 1.15 and 1.17 loop for ever on that file if it is missing.
    if (!loaded.standsIn && access("/proc/modules", R_OK) != 0) {
        throw Error("this node lacks /proc/modules, without which cuFile hangs as it starts. Use a kernel that loads "
                    "modules, or set engine = \"cuda\".");
    }
    captureLog();
    if (const unsigned code = api.driverOpen().code; code != success) {
        throw errorOf(code, "start cuFile");
    }
    clearLog();
    if (int version = 0; api.getVersion != nullptr && api.getVersion(&version).code == success) {
        loaded.version = fmt::format("{}.{}", version / 1000, version % 1000 / 10);
    }
    // Only the third level tells the paths apart.
    const bool counts = api.setStatisticsLevel != nullptr && api.startStatistics != nullptr &&
                        api.setStatisticsLevel(3).code == success && api.startStatistics().code == success;
    api.getStatistics = counts ? api.getStatistics : nullptr;
    return loaded;
}

} // namespace

const Library& library()
{
    static const Library& loaded = *new Library(load());
    return loaded;
}

Error errorOf(unsigned code, std::string_view action)
{
    const auto* cause = std::ranges::find(causes, code, &Cause::code);
    return Error(
        fmt::format("cannot {}: {} (cuFile error {}).{} Run `gdscheck -p` on this node, or set engine = \"cuda\".",
                    action, cause != causes.end() ? cause->text : "cuFile failed", code, loggedErrors()));
}

std::optional<Transfers> transfersSoFar()
{
    // With room to spare, as nothing tells a later cuFile how large ours is.
    std::array<Statistics, 4> room{};
    if (const Api& api = library().api;
        api.getStatistics == nullptr || api.getStatistics(room.data()).code != success) {
        return std::nullopt;
    }
    Transfers sum;
    for (const GpuStatistics& gpu : room.front().gpus) {
        sum.direct += gpu.p2pReads + gpu.nvidiaFsReads + gpu.p2pWrites + gpu.nvidiaFsWrites;
        sum.posix += gpu.posixReads + gpu.posixWrites;
    }
    return sum;
}

} // namespace fg::cufile
