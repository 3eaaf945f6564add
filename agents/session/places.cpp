#include "agents/session/places.h"

#include "agents/data/device.h"
#include "agents/session/room.h"
#include "core/measure/text.h"
#include "core/settings/training.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>

namespace fg {

void requireFolders(const wire::Target& target, const WorkloadSettings& settings, const Footprint& footprint)
{
    const bool needsFolders = hasScratchOnCandidate(footprint) || footprint.sharing == Sharing::Required ||
                              settings.isSet("source") || settings.isOn("staging");
    if (needsFolders && isBlockDevice(target.path)) {
        throw Error(fmt::format("cannot run `{}` on {}: it opens files, and a block device has none. Make a file "
                                "system there and give the candidate its directory, or use kind = \"block\".",
                                settings.kind().name, target.path));
    }
}

wire::Target localTarget(const wire::Target& target)
{
    // Under a name of its own, as the same folder may be a candidate too.
    return {.path = target.scratch, .node = target.node + "+scratch"};
}

std::unique_ptr<Place> openLocalPlace(const wire::Target& target, Effort& effort, bool readOnly)
{
    if (target.scratch.empty()) {
        throw Error("cannot use a local disk: the plan gives this node none. Add a folder on one to its [[node]], like "
                    "scratch = \"/local/nvme\".");
    }
    if (struct stat status{}; stat(target.scratch.c_str(), &status) == 0 ? !S_ISDIR(status.st_mode) : errno == ENOENT) {
        throw Error(fmt::format("cannot use {} as scratch: there is no such folder. Mount the local disk there or "
                                "correct the node's scratch; feedgauge never creates it.",
                                target.scratch));
    }
    return placeInFolder(localTarget(target), effort, readOnly);
}

Amount amountOf(const SourceIndex* source)
{
    return source != nullptr ? Amount{source->size(), source->files()} : Amount{};
}

std::unique_ptr<SourceIndex> listSource(const wire::Target& target, const WorkloadSettings& settings, Effort& effort)
{
    return std::make_unique<SourceIndex>(Folder::ofCandidate(target.path), settings.notation("source"), effort);
}

void requireFit(const SourceIndex& source, const WorkloadSettings& settings)
{
    const std::uint64_t needed = filesOfOneStep(settings);
    if (source.files() < needed) {
        throw Error(fmt::format(
            "cannot train on {}: it holds {} with data, and one batch for {} takes {}. Correct source, or "
            "lower batch_size or the number of GPUs. Links are not followed.",
            source.folder().path(), plural(source.files(), "file"), plural(settings.count("gpus"), "GPU"), needed));
    }
    const bool direct = settings.choice("cache") == "direct" && !settings.isOn("staging");
    if (direct && !source.folder().tryOpen(source.nameOf(0), O_RDONLY | O_DIRECT) && errno == EINVAL) {
        throw directError(source.folder().path());
    }
}

} // namespace fg
