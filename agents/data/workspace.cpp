#include "agents/data/workspace.h"

#include "agents/data/effort.h"
#include "agents/data/folder_dataset.h"
#include "agents/data/storage_error.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <thread>

namespace fg {
namespace {

/// Its owner could put any of our files in the place of a dataset's. Storage that maps users, as root_squash does, is
/// asked who we are there.
void requireOwn(const Folder& folder)
{
    struct stat its{};
    if (fstat(folder.fd(), &its) != 0 || its.st_uid == geteuid()) {
        return;
    }
    const std::string name = fmt::format("owner-{:x}", randomWord());
    struct stat ours{};
    const bool known = fstat(folder.tryOpen(name.c_str(), O_WRONLY | O_CREAT | O_EXCL).get(), &ours) == 0;
    unlinkat(folder.fd(), name.c_str(), 0);
    if (known && ours.st_uid != its.st_uid) {
        throw Error(fmt::format("cannot use {}: it belongs to another user. Have it removed, or give the candidate a "
                                "folder of your own.",
                                folder.path()));
    }
}

} // namespace

std::string Workspace::nameFor(const std::string& node)
{
    return fmt::format("feedgauge-{}-{}", getuid(), replaceAll(node, "/", "_"));
}

Workspace::Workspace(const wire::Target& target, Effort& effort)
    : candidate_(Folder::ofCandidate(target.path)), name_(nameFor(target.node)), folder_(candidate_.findOrMake(name_))
{
    requireOwn(folder_);
    mark();
    lock(effort);
}

Workspace::~Workspace()
{
    try {
        if (folder_.list().size() == 1) {
            // NFS keeps a deleted file that is still open, and the folder would not be empty.
            marker_ = Descriptor();
            unlinkat(folder_.fd(), markerName, 0);
            candidate_.tryRemoveEmpty(name_);
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the storage is failing, and that has been reported.
    }
}

bool Workspace::exists(const wire::Target& target)
{
    return Folder::ofCandidate(target.path).find(nameFor(target.node)).has_value();
}

std::optional<Folder> Workspace::ofPeer(const Folder& candidate, const std::string& node)
{
    return candidate.findAfresh(nameFor(node));
}

void Workspace::mark()
{
    marker_ = folder_.tryOpen(markerName, O_RDWR);
    if (marker_) {
        return;
    }
    if (errno != ENOENT) {
        throw storageError("write in", folder_.path(), errno);
    }
    if (!folder_.list().empty()) {
        throw Error(fmt::format("cannot use {}: it holds files and was not made by feedgauge. Move it out of the way.",
                                folder_.path()));
    }
    marker_ = folder_.tryOpen(markerName, O_RDWR | O_CREAT);
    if (!marker_) {
        const int code = errno;
        unlinkat(candidate_.fd(), name_.c_str(), AT_REMOVEDIR);
        throw storageError("write in", candidate_.path(), code);
    }
}

void Workspace::lock(Effort& effort) const
{
    // An agent whose workbench has just died needs a moment to let go. A file system without locks goes unguarded.
    const Duration deadline = monotonicNow() + 3s;
    while (flock(marker_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (monotonicNow() > deadline) {
            throw Error(fmt::format(
                "cannot use {}: another feedgauge run is using it, or still waits for the storage "
                "to answer. Let that run end, or end its agents with `feedgauge stop PLAN`, then try again.",
                folder_.path()));
        }
        effort.advance({});
        std::this_thread::sleep_for(20ms);
    }
}

void Workspace::empty(Effort& effort) const
{
    for (const std::string& name : folder_.list()) {
        if (name.starts_with("dataset-")) {
            removeDataset(folder_, name, effort);
        } else if (name != markerName) {
            folder_.remove(name, effort);
        }
    }
}

} // namespace fg
