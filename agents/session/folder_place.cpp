#include "agents/data/buffers.h"
#include "agents/data/folder_dataset.h"
#include "agents/data/scratch.h"
#include "agents/data/sectors.h"
#include "agents/data/storage_error.h"
#include "agents/engines/choice.h"
#include "agents/session/place.h"
#include "agents/session/room.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <utility>

namespace fg {
namespace {

constexpr const char* trialName = "trial";

/// Writes a little and reads it back. Returns an errno, or 0.
int tryTransfer(const Descriptor& file)
{
    const Buffers buffer(1, Bytes{largestDirectUnit});
    SectorWriter(0, 0).fill(buffer.all(), 0);
    const bool worked = pwrite(file.get(), buffer.at(0), largestDirectUnit, 0) >= 0 && fsync(file.get()) == 0 &&
                        pread(file.get(), buffer.at(0), largestDirectUnit, 0) >= 0;
    return worked ? 0 : errno;
}

/// The finest unit, from `wanted` up, that O_DIRECT takes in a file that was opened with it.
Bytes directUnit(const Descriptor& file, Bytes wanted)
{
    struct statx about{};
    if (statx(file.get(), "", AT_EMPTY_PATH, STATX_DIOALIGN, &about) == 0 && (about.stx_mask & STATX_DIOALIGN) != 0 &&
        about.stx_dio_offset_align != 0) {
        return std::max(wanted, Bytes{about.stx_dio_offset_align});
    }
    const Buffers buffer(1, Bytes{largestDirectUnit});
    std::size_t unit = wanted.count;
    while (std::cmp_less(unit, sysconf(_SC_PAGESIZE)) &&
           pread(file.get(), buffer.at(0), unit, static_cast<off_t>(unit)) < 0 && errno == EINVAL) {
        unit *= 2;
    }
    return Bytes{unit};
}

class FolderPlace final : public Place {
public:
    FolderPlace(const wire::Target& target, Effort& effort, bool readOnly)
        : candidate_(Folder::ofCandidate(target.path)),
          workspace_(readOnly ? nullptr : std::make_unique<Workspace>(target, effort))
    {
        if (workspace_) {
            removeScratch(home(), effort);
        }
    }

    void rehearse(const WorkloadSettings& settings, const Needs& needs, Effort& effort) const override
    {
        const bool direct = settings.choice("cache") == "direct" && settings.choice("engine") != "null";
        Descriptor file = home().tryOpen(trialName, O_RDWR | O_CREAT | (direct ? O_DIRECT : 0));
        const int code = file ? tryTransfer(file) : errno;
        const Bytes unit = file && direct ? directUnit(file, needs.alignment) : needs.alignment;
        const bool pollingFails =
            code == 0 && direct && settings.choice("poll") == "device" && !canBePolled(file.get());
        // NFS keeps a deleted file that is still open.
        file = Descriptor();
        home().remove(trialName, effort);

        requireAlignment(needs, unit, path());
        if (code == EINVAL && direct) {
            throw directError(path());
        }
        if (code != 0) {
            throw storageError("write and read in", path(), code);
        }
        if (pollingFails) {
            throw pollingError(path());
        }
    }

    [[nodiscard]] wire::Checked survey(std::span<const DatasetShape> shapes, const SizeKeys& keys,
                                       Effort& effort) const override
    {
        Amount needed;
        for (const DatasetShape& shape : shapes) {
            if (!findDataset(home(), shape, effort)) {
                needed += leftToWrite(home(), shape);
            }
        }
        const FileSystem system = fileSystem();
        requireSpace(system, path(), needed, keys);
        return {.facts = system.facts(),
                .fileSystem = system.identity(),
                .freeBytes = system.free.value_or(Bytes{INT64_MAX}).count,
                .neededBytes = needed.bytes.count,
                .freeFiles = system.freeFiles.value_or(INT64_MAX),
                .neededFiles = needed.files};
    }

    [[nodiscard]] Dataset provide(const WorkloadSettings& settings, const Needs& needs, Effort& effort) const override
    {
        const DatasetShape shape = settings.dataset();
        std::optional<Dataset> dataset = findDataset(home(), shape, effort);
        if (!dataset) {
            SizeKeys keys;
            keys.add(settings);
            requireSpace(fileSystem(), path(), leftToWrite(home(), shape), keys);
            dataset = writeDataset(home(), shape, effort);
        }
        if (settings.choice("cache") == "direct") {
            requireAlignment(needs, directUnit(dataset->open(0, O_RDONLY | O_DIRECT), needs.alignment), path());
        }
        return std::move(*dataset);
    }

    [[nodiscard]] const Workspace* workspace() const override { return workspace_.get(); }
    [[nodiscard]] Mount mount() const override { return fileSystem().mount; }
    [[nodiscard]] Facts facts() const override { return fileSystem().facts(); }

    /// Elsewhere (NFS, Lustre, FUSE) some kernels try a request on the submitting thread and block there, which would
    /// turn any depth into one.
    [[nodiscard]] bool submitsWithoutBlocking() const override
    {
        constexpr auto types = std::to_array<std::string_view>({"ext4", "xfs", "btrfs", "f2fs", "tmpfs", "overlay"});
        return std::ranges::find(types, mount().type) != types.end();
    }

private:
    [[nodiscard]] const Folder& home() const { return workspace_->folder(); }
    [[nodiscard]] const std::string& path() const { return candidate_.path(); }
    [[nodiscard]] FileSystem fileSystem() const { return fileSystemUnder(candidate_.fd()); }

    Folder candidate_;
    std::unique_ptr<Workspace> workspace_;
};

} // namespace

std::unique_ptr<Place> placeInFolder(const wire::Target& target, Effort& effort, bool readOnly)
{
    return std::make_unique<FolderPlace>(target, effort, readOnly);
}

} // namespace fg
