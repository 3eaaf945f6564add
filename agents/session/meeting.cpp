#include "agents/session/meeting.h"

#include "agents/data/folder_dataset.h"
#include "agents/data/scratch.h"
#include "agents/probes/mounts.h"
#include "agents/session/bucket_tasks.h"
#include "core/measure/hash.h"

#include <fmt/core.h>

#include <thread>

namespace fg {
namespace {

/// How long a client of a network file system may go on denying that a new name is there, though told to ask again.
constexpr Duration cachePatience = 3s;

/// New for each run, so that neither a copy of a workspace nor a cached look-up can pass for the real one.
std::string areaName(std::uint64_t token)
{
    return fmt::format("shared-{:016x}", token);
}

/// Adds the peer's part to the meeting. False if it is not there.
bool visit(const Folder& candidate, const wire::Peer& peer, const Dataset* own, SharedView& meeting)
{
    const std::optional<Folder> workspace = Workspace::ofPeer(candidate, peer.node);
    std::optional<Folder> area = workspace ? findAreaOfPeer(*workspace, areaName(peer.token)) : std::nullopt;
    if (!area) {
        return false;
    }
    if (own != nullptr) {
        std::optional<Folder> folder = findDatasetOfPeer(*workspace, own->shape, peer.key);
        if (!folder) {
            return false;
        }
        Dataset& all = meeting.dataset ? *meeting.dataset : meeting.dataset.emplace(Dataset{.shape = own->shape});
        all.nodeKeys.push_back(peer.key);
        all.nodeFolders.push_back(std::move(*folder));
        all.shape.files = own->shape.files * all.nodeKeys.size();
    }
    if (meeting.sharedArea.fd() < 0) {
        meeting.sharedArea = std::move(*area);
    }
    return true;
}

/// The place of the first peer that is not to be seen.
std::optional<std::size_t> visitAll(const Folder& candidate, std::span<const wire::Peer> peers, const Dataset* own,
                                    SharedView& meeting, Effort& effort)
{
    const Duration patience = fileSystemUnder(candidate.fd()).mount.isRemote() ? cachePatience : 0s;
    for (std::size_t place = 0; place < peers.size(); ++place) {
        for (const Duration deadline = monotonicNow() + patience; !visit(candidate, peers[place], own, meeting);) {
            if (monotonicNow() >= deadline) {
                return place;
            }
            effort.advance({});
            std::this_thread::sleep_for(100ms);
        }
        effort.advance({});
    }
    return std::nullopt;
}

} // namespace

wire::Proceed confer(wire::Paused paused, Task& task)
{
    paused.id = task.id();
    task.answer({paused});
    return task.mailbox().take(task.effort().token());
}

SharedView meetInWorkspaces(const Workspace* workspace, const Job& job, std::uint32_t sharedFolders, const Dataset* own,
                            Task& task)
{
    Effort& effort = task.effort();
    effort.begin("Looking for the other nodes' files");
    const std::uint64_t token = randomWord();
    Folder area;
    if (workspace != nullptr) {
        area = makeArea(workspace->folder(), areaName(token), job.node == 0 ? sharedFolders : 0, effort);
    }
    if (job.nodes == 1) {
        return {.shared = true, .sharedArea = std::move(area)};
    }
    const std::vector<wire::Peer> peers = confer({.token = token, .key = own != nullptr ? own->key : 0}, task).peers;
    SharedView meeting;
    const std::optional<std::size_t> unseen =
        workspace != nullptr ? visitAll(workspace->candidate(), peers, own, meeting, effort) : std::size_t{0};
    meeting.shared = confer({.seesAll = !unseen, .unseen = unseen.value_or(0)}, task).shared;
    return meeting.shared ? std::move(meeting) : SharedView{};
}

bool meetOverSource(std::uint64_t digest, const Job& job, Task& task)
{
    if (job.nodes == 1) {
        return true;
    }
    const std::vector<wire::Peer> peers = confer({.key = digest}, task).peers;
    const auto same = [&](const wire::Peer& peer) { return peer.key == digest; };
    return confer({.seesAll = std::ranges::all_of(peers, same)}, task).shared;
}

void awaitAllNodes(const Job& job, Task& task)
{
    if (job.nodes > 1) {
        confer({}, task);
    }
}

void meetForCheck(const wire::Meet& request, Task& task)
{
    if (isBucketPath(request.target.path)) {
        bucketTasks(request.target).meet(request, task);
        return;
    }
    const Workspace workspace(request.target, task.effort());
    std::ignore = meetInWorkspaces(&workspace, {.nodes = request.nodes}, 0, nullptr, task);
}

} // namespace fg
