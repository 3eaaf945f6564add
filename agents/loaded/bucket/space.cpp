#include "agents/loaded/bucket/space.h"

#include "agents/data/workspace.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <thread>

namespace fg {
namespace {

constexpr std::string_view markerText = "feedgauge made all objects under this prefix, and deletes them.\n";
/// The next task waits for tidying, and a server that is gone has been reported by then.
constexpr S3Patience tidyingPatience{.silence = 3s, .retryFor = 1s, .changesEndpoint = true};

bool isThere(S3Errands& errands, const std::string& key)
{
    // A listing, unlike HEAD, says why it is refused, and tells a missing bucket from a missing key.
    bool found = false;
    errands.list(key, [&](const S3ObjectPage& page) {
        found = std::ranges::count(page.objects, key, &S3Object::key) > 0;
        return !found;
    });
    return found;
}

} // namespace

BucketSpace::BucketSpace(BucketLink& link, const std::string& node, Effort& effort)
    : link_(link),
      effort_(effort),
      prefix_(prefixOf(link, node)),
      marker_(keyOf(Workspace::markerName)),
      errands_(link.errands(effort.token()))
{
    lock();
    if (exists(link, node, effort)) {
        abortUploads(*errands_, [&] { effort_.advance({}); });
        remove(scratch);
    } else {
        mark();
    }
}

BucketSpace::~BucketSpace()
{
    try {
        const std::unique_ptr<S3Errands> errands = link_.errands({}, tidyingPatience);
        if (hasUploads_) {
            abortUploads(*errands, [] {});
        }
        if (!trial_.empty()) {
            errands->remove({&trial_, 1});
        }
        if (holdsNoData(*errands)) {
            errands->remove({&marker_, 1});
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the marker stays, so the next task here tries again.
    }
}

std::string BucketSpace::prefixOf(const BucketLink& link, const std::string& node)
{
    return link.root() + Workspace::nameFor(node) + '/';
}

bool BucketSpace::exists(BucketLink& link, const std::string& node, Effort& effort)
{
    const std::string marker = prefixOf(link, node) + Workspace::markerName;
    try {
        return isThere(*link.errands(effort.token(), firstPatience), marker);
    } catch (const S3Error& error) {
        // With the candidate's path for the node's, a wrong key or bucket reads alike on all nodes, and is told once.
        throw Error(replaceAll(error.what(), link.pathOf(marker), link.pathOf(link.root())));
    }
}

const std::string& BucketSpace::trialKey()
{
    return trial_ = keyOf(scratch) + "trial";
}

void BucketSpace::lock()
{
    // An abstract name leaves nothing behind, and is free again when its holder dies.
    sockaddr_un address{.sun_family = AF_UNIX};
    std::ranges::copy("bucket-lock-" + hashText(link_.identity() + ' ' + prefix_), &address.sun_path[1]);
    lock_ = Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    // An agent whose workbench has just died needs a moment to let go.
    const Duration deadline = monotonicNow() + 3s;
    while (bind(lock_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 && errno == EADDRINUSE) {
        if (monotonicNow() > deadline) {
            throw Error(fmt::format("cannot use {}: another feedgauge run is using it, or still waits for the server "
                                    "to answer. Let that run end, or end its agents with `feedgauge stop PLAN`, then "
                                    "try again.",
                                    link_.pathOf(prefix_)));
        }
        effort_.advance({});
        std::this_thread::sleep_for(20ms);
    }
}

void BucketSpace::mark()
{
    if (!holdsNoData(*errands_) || !errands_->uploads(prefix_).empty()) {
        throw Error(fmt::format("cannot use {}: it holds objects or uploads and was not made by feedgauge. Move them "
                                "out of the way, or give the candidate another prefix.",
                                link_.pathOf(prefix_)));
    }
    // Not to be stopped halfway, since nothing would then remove it.
    link_.errands({})->put(marker_, markerText);
}

bool BucketSpace::holdsNoData(S3Errands& errands) const
{
    bool found = false;
    errands.list(prefix_, [&](const S3ObjectPage& page) {
        // Servers that keep objects as files can list the folders that deleting has emptied.
        found = std::ranges::any_of(page.objects, [&](const S3Object& object) {
            return object.key != marker_ && (object.size > 0 || !object.key.ends_with('/'));
        });
        return !found;
    });
    return !found;
}

void BucketSpace::remove(std::string_view start)
{
    errands_->list(keyOf(start), [&](const S3ObjectPage& page) {
        std::vector<S3Object> objects = page.objects;
        std::erase_if(objects, [&](const S3Object& object) { return object.key == marker_; });
        errands_->performAll(
            objects.size(),
            [&](std::uint64_t item, std::uint32_t /*slot*/) {
                return S3Request{.verb = S3Verb::Delete, .key = objects[item].key};
            },
            [&](std::uint64_t item, const S3Result& /*result*/) { effort_.advance(Bytes{objects[item].size}); });
        return true;
    });
}

void BucketSpace::abortUploads(S3Errands& errands, const std::function<void()>& afterEach)
{
    const auto abortAll = [&](const std::vector<S3Upload>& uploads) {
        errands.performAll(
            uploads.size(),
            [&](std::uint64_t item, std::uint32_t /*slot*/) {
                return S3Request{.verb = S3Verb::AbortUpload, .key = uploads[item].key, .uploadId = uploads[item].id};
            },
            [&](std::uint64_t /*item*/, const S3Result& /*result*/) { afterEach(); });
    };
    std::vector<S3Upload> known;
    std::unique_lock lock(mutex_);
    known.reserve(open_.size());
    for (const auto& [key, id] : open_) {
        known.push_back({key, id});
    }
    lock.unlock();
    abortAll(known);
    // Those of a killed agent, and those whose id never came back.
    abortAll(errands.uploads(prefix_));
}

void BucketSpace::opened(const S3Upload& upload)
{
    const std::scoped_lock lock(mutex_);
    open_[upload.key] = upload.id;
}

void BucketSpace::completed(const std::string& key)
{
    const std::scoped_lock lock(mutex_);
    open_.erase(key);
}

bool BucketSpace::isOpen(const std::string& key) const
{
    const std::scoped_lock lock(mutex_);
    return open_.contains(key);
}

} // namespace fg
