#include "agents/telemetry/path_mount.h"

#include "agents/probes/system_file.h"
#include "agents/telemetry/counter_text.h"
#include "core/measure/descriptor.h"
#include "core/measure/error.h"

#include <fcntl.h>

namespace fg {
namespace {

bool holds(const Mount& mount, const std::string& path)
{
    return mount.point == "/" || (path + '/').starts_with(mount.point + '/');
}

/// Empty when the kernel does not say. Names alone would not show that a mount is hidden by one above it.
std::string mountIdOf(const ProbeScene& scene)
{
    const Descriptor place(open(scene.path.c_str(), O_PATH | O_CLOEXEC));
    const std::string info = readSystemFile(scene.root + "/proc/self/fdinfo/" + std::to_string(place.get()));
    std::string_view line = restOfLine(info, "mnt_id:");
    return std::string(takeWord(line));
}

} // namespace

std::vector<Mount> mountsOf(const ProbeScene& scene)
{
    return parseMountInfo(readSystemFile(scene.root + "/proc/self/mountinfo"));
}

Mount mountOfPath(const ProbeScene& scene, std::string_view type, const char* title)
{
    if (scene.path.empty()) {
        throw Error("no candidate's path is watched on this node.");
    }
    const std::string id = mountIdOf(scene);
    Mount found;
    for (const Mount& mount : mountsOf(scene)) {
        if (id.empty() ? holds(mount, scene.path) && mount.point.size() >= found.point.size() : mount.id == id) {
            found = mount;
        }
    }
    if (!found.type.starts_with(type)) {
        throw Error(std::string("the candidate's path is not on ") + title + '.');
    }
    return found;
}

} // namespace fg
