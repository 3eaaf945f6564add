#include "agents/telemetry/probes/lustre_source.h"

#include "agents/probes/system_file.h"
#include "agents/telemetry/counter_text.h"
#include "agents/telemetry/privileged.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr std::string_view clientPatterns =
    "llite.*.stats llite.*.read_ahead_stats mdc.*.stats mdc.*.md_stats osc.*.stats";
constexpr std::string_view serverPatterns = "mdt.*.md_stats";
/// Anyone may list the devices in the first. Only root may enter the last.
constexpr std::array places{"/sys/fs/lustre/", "/proc/fs/lustre/", "/sys/kernel/debug/lustre/"};
/// The kernel adds up each file over all CPUs when it is read.
constexpr std::size_t mostFilesPerSecond = 100;

} // namespace

LustreSource::LustreSource(const ProbeScene& scene, std::string fileSystem) : fileSystem_(std::move(fileSystem))
{
    std::vector<std::string> command{"lctl", "get_param"};
    for (const std::string_view pattern : split(fileSystem_.empty() ? serverPatterns : clientPatterns, ' ')) {
        findFiles(scene.root, pattern);
        command.emplace_back(pattern);
    }
    findLocks(scene.root);
    if (denied_.empty() || !scene.probing.sudo || !scene.probing.enabled) {
        return;
    }
    try {
        readAsRoot(command);
        command_ = std::move(command);
        denied_.clear();
    } catch (const Error& error) {
        denied_ = error.what();
    }
}

bool LustreSource::isMine(std::string_view device) const
{
    return fileSystem_.empty() ? device.find("-MDT") != std::string_view::npos : isLustreClientOf(device, fileSystem_);
}

void LustreSource::findFiles(const std::string& root, std::string_view pattern)
{
    const std::string type(pattern.substr(0, pattern.find('.')));
    const std::string_view file = pattern.substr(pattern.rfind('.') + 1);
    std::vector<std::string> names;
    for (const char* place : places) {
        const std::string folder = (root + place).append(type).append("/");
        for (const std::string& device : listSystemFolder(folder)) {
            if (!isMine(device)) {
                continue;
            }
            names.push_back(replaceAll(pattern, "*", device));
            if (std::string path = (folder + device).append("/").append(file); !readSystemFile(path).empty()) {
                files_[names.back()] = std::move(path);
            }
        }
    }
    if (!std::ranges::all_of(names, [this](const std::string& name) { return files_.contains(name); })) {
        denied_ = "this release of Lustre keeps them in /sys/kernel/debug, which needs root. Set sudo = true under "
                  "[telemetry].";
    }
}

void LustreSource::findLocks(const std::string& root)
{
    for (const char* place : places) {
        const std::string folder = root + place + "ldlm/namespaces/";
        for (const std::string& name : listSystemFolder(folder)) {
            const bool isWanted = fileSystem_.empty() ? name.starts_with("mdt-") : isMine(name);
            if (std::string file = folder + name + "/lock_count"; isWanted && readSystemNumber(file)) {
                lockCounts_.push_back(std::move(file));
            }
        }
        if (!lockCounts_.empty()) {
            return;
        }
    }
}

std::vector<LustreStats> LustreSource::read() const
{
    std::string text;
    if (command_.empty()) {
        for (const auto& [name, path] : files_) {
            // A file that was cut short would pass for one whose last counters are zero.
            if (const std::string content = readSystemFile(path); content.ends_with('\n')) {
                text.append(name).append("=\n").append(content);
            }
        }
    } else {
        text = readAsRoot(command_);
    }
    std::vector<LustreStats> files = parseLustreStats(text);
    std::erase_if(files, [this](const LustreStats& stats) { return !isMine(stats.device); });
    return files;
}

std::optional<std::uint64_t> LustreSource::locks() const
{
    std::uint64_t sum = 0;
    for (const std::string& file : lockCounts_) {
        const std::optional<std::uint64_t> count = counterAfter(readSystemFile(file), "");
        if (!count) {
            return std::nullopt;
        }
        sum += *count;
    }
    return lockCounts_.empty() ? std::nullopt : std::optional(sum);
}

Duration LustreSource::pause() const
{
    if (!command_.empty()) {
        return pauseBetweenSudos;
    }
    const auto seconds = static_cast<std::int64_t>(ceilDivide(files_.size(), mostFilesPerSecond));
    return std::chrono::seconds(seconds > 1 ? seconds : 0);
}

} // namespace fg
