#include "agents/data/scratch.h"

#include "agents/data/effort.h"

namespace fg {
namespace {

constexpr const char* scratchName = "scratch";

} // namespace

Folder makeArea(const Folder& workspace, const std::string& name, std::uint32_t folders, Effort& effort)
{
    Folder area = workspace.findOrMake(scratchName).findOrMake(name);
    for (std::uint32_t folder = 0; folder < folders; ++folder) {
        std::ignore = area.findOrMake(std::to_string(folder));
        effort.advance({});
    }
    return area;
}

std::optional<Folder> findAreaOfPeer(const Folder& workspace, const std::string& name)
{
    const std::optional<Folder> scratch = workspace.findAfresh(scratchName);
    return scratch ? scratch->findAfresh(name) : std::nullopt;
}

void removeScratch(const Folder& workspace, Effort& effort)
{
    workspace.remove(scratchName, effort);
}

} // namespace fg
