#include "core/conduct/conduct.h"
#include "core/measure/hash.h"
#include "core/measure/immovable.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/store/writer.h"

#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>

namespace fg {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t largestDataset = 256 * mib;
constexpr std::uint64_t leastRoom = 32 * mib;

constexpr std::string_view planText = R"(title = "This machine: disk against memory"

[[node]]
host = "local"

[[candidate]]
name = "Disk"
path = "{disk}"

[[candidate]]
name = "Memory"
path = "{memory}"

[run]
repeats = 4
interval = "100ms"

[[workload]]
name = "Training on small files"
kind = "training"
gpus = 4
batch_size = {batch}
step_time = "{step}"
sample_size = "128KiB"
readers = 2
dataset_size = "{size}"
cache = "{cache}"
warmup = "500ms"
duration = "2s"

[[workload]]
name = "Small random reads"
kind = "block"
block_size = "4KiB"
queue_depth = 8{rate}
dataset_size = "{size}"
cache = "{cache}"
warmup = "300ms"
duration = "1.5s"
)";

/// A folder of the demo's own, in the first of several places that is of the right kind and has room.
class Scratch : Immovable {
public:
    Scratch(const std::vector<fs::path>& places, bool inMemory, const std::string& name)
    {
        for (const fs::path& place : places) {
            struct statfs system{};
            if (statfs(place.c_str(), &system) != 0 || (system.f_type == TMPFS_MAGIC) != inMemory) {
                continue;
            }
            path_ = place / name;
            room_ = system.f_bavail * static_cast<std::uint64_t>(system.f_bsize);
            if (room_ >= leastRoom && printable(path_.string()) == path_.string() && makeOwnFolder()) {
                return;
            }
        }
        throw Error(fmt::format(
            "cannot find {} with {} free that this user can write to. Make room in {}, or run a plan "
            "of your own.",
            inMemory ? "a file system in memory" : "a disk", format(Bytes{leastRoom}), places.front().string()));
    }
    ~Scratch()
    {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] std::string tomlPath() const
    {
        return replaceAll(replaceAll(path_.string(), "\\", "\\\\"), "\"", "\\\"");
    }
    [[nodiscard]] std::uint64_t room() const { return room_; }

private:
    [[nodiscard]] bool makeOwnFolder() const
    {
        mkdir(path_.c_str(), 0700);
        struct stat folder{};
        return lstat(path_.c_str(), &folder) == 0 && S_ISDIR(folder.st_mode) && folder.st_uid == geteuid();
    }

    fs::path path_;
    std::uint64_t room_ = 0;
};

fs::path fromEnvironment(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr && *value == '/' ? value : "";
}

Plan demoPlan(const Scratch& disk, const Scratch& memory, std::string_view cache)
{
    // Two datasets, and room to spare: a container's /dev/shm has 64 MiB.
    const Bytes size{std::min(largestDataset, std::bit_floor(std::min(disk.room(), memory.room()) / 3))};
    // Without O_DIRECT, only a first reading reaches the disk. The load is then cut to what one pass can supply: three
    // quarters of the dataset in the training run, at 512 KiB a step, and a sixth of it in random reads.
    const bool direct = cache == "direct";
    const auto bytes = static_cast<std::int64_t>(size.count);
    const Duration step =
        direct ? 5ms : std::chrono::ceil<std::chrono::milliseconds>(Duration(2500ms) / (bytes * 3 / 4 / (512 * kib)));
    return parsePlan(fmt::format(planText, fmt::arg("disk", disk.tomlPath()), fmt::arg("memory", memory.tomlPath()),
                                 fmt::arg("size", spell(size)), fmt::arg("cache", cache),
                                 fmt::arg("batch", direct ? 32 : 1), fmt::arg("step", spell(step)),
                                 fmt::arg("rate", direct ? "" : fmt::format("\nrate = {}", bytes / 6 / (4 * kib) / 2))),
                     "demo.toml");
}

} // namespace

PlanOutcome runDemo(const std::filesystem::path& evaluation, const Conduct& conduct)
{
    const fs::path file = fs::absolute(evaluation).lexically_normal();
    // The same for the same evaluation, so that a stopped demo resumes.
    const std::string name = "feedgauge-demo-" + hashText(file.string()).substr(0, 12);
    // Refuses a file that is in use or is no evaluation, before the folders of another demo could be touched.
    std::ignore = StoreWriter(evaluation);
    const Scratch disk({file.parent_path(), "/var/tmp", fromEnvironment("HOME")}, false, name);
    const Scratch memory({"/dev/shm", fromEnvironment("XDG_RUNTIME_DIR"), "/tmp"}, true, name);
    Plan plan = demoPlan(disk, memory, "direct");
    try {
        // Before Linux 6.6, tmpfs refuses O_DIRECT, and the two candidates must be asked the same.
        if (!problemsIn(checkPlan(plan, conduct)).empty()) {
            plan = demoPlan(disk, memory, "cold");
        }
    } catch (const Cancelled&) {
        return {.stopped = true};
    }
    return runPlan(plan, evaluation, conduct);
}

} // namespace fg
