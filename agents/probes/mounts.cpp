#include "agents/probes/mounts.h"

#include "agents/probes/node.h"
#include "agents/probes/path_survey.h"
#include "agents/probes/system_file.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

std::string unescape(std::string_view field)
{
    std::string text(field);
    // The backslash comes last, or "\134040" would become a space.
    for (const auto& [code, character] : {std::pair{"\\040", " "}, {"\\011", "\t"}, {"\\012", "\n"}, {"\\134", "\\"}}) {
        text = replaceAll(text, code, character);
    }
    return text;
}

std::string mountIdOf(int fd)
{
    constexpr std::string_view label = "mnt_id:";
    const std::string info = readSystemFile(fmt::format("/proc/self/fdinfo/{}", fd));
    for (const std::string_view line : split(info, '\n')) {
        if (line.starts_with(label)) {
            return std::string(trim(line.substr(label.size())));
        }
    }
    return "";
}

} // namespace

bool Mount::isRemote() const
{
    constexpr auto types = std::to_array<std::string_view>(
        {"nfs", "nfs4", "cifs", "smb3", "lustre", "gpfs", "wekafs", "beegfs", "ceph", "panfs", "gfs2", "ocfs2"});
    return std::ranges::find(types, type) != types.end() ||
           (type.starts_with("fuse") && source.find(':') != std::string::npos);
}

std::vector<Mount> parseMountInfo(std::string_view text)
{
    std::vector<Mount> mounts;
    for (const std::string_view line : split(text, '\n')) {
        const std::vector<std::string_view> fields = split(line, ' ');
        // Any number of optional tags stands between the six fixed fields and the dash.
        const auto dash = fields.size() < 10 ? fields.end() : std::find(fields.begin() + 6, fields.end(), "-");
        if (fields.end() - dash >= 4) {
            mounts.push_back({.id = std::string(fields[0]),
                              .device = std::string(fields[2]),
                              .point = unescape(fields[4]),
                              .type = std::string(dash[1]),
                              .source = unescape(dash[2]),
                              .options = fmt::format("{},{}", fields[5], dash[3])});
        }
    }
    return mounts;
}

FileSystem fileSystemUnder(int folder)
{
    FileSystem system;
    const std::vector<Mount> mounts = parseMountInfo(readSystemFile("/proc/self/mountinfo"));
    if (const auto mount = std::ranges::find(mounts, mountIdOf(folder), &Mount::id); mount != mounts.end()) {
        system.mount = *mount;
    }
    struct statvfs space{};
    if (fstatvfs(folder, &space) == 0) {
        system.total = Bytes{space.f_blocks * space.f_frsize};
        if (space.f_blocks != 0) {
            system.free = Bytes{space.f_bavail * space.f_frsize};
        }
        if (space.f_files != 0) {
            system.freeFiles = space.f_favail;
        }
    }
    return system;
}

std::string FileSystem::identity() const
{
    if (mount.isRemote()) {
        return fmt::format("{} {}", mount.type, mount.source);
    }
    return fmt::format("{} {} {}", bootId(), mount.device, total.count);
}

Facts FileSystem::facts() const
{
    Facts facts{{fact::mountPoint, mount.point},
                {fact::mountType, mount.type},
                {fact::mountSource, mount.source},
                {fact::mountOptions, mount.options}};
    facts.merge(pathFacts("", mount));
    if (free) {
        facts[fact::totalBytes] = std::to_string(total.count);
        facts[fact::freeBytes] = std::to_string(free->count);
    }
    return facts;
}

} // namespace fg
