#pragma once

#include "agents/data/effort.h"
#include "agents/loaded/bucket/link.h"
#include "core/measure/descriptor.h"

#include <map>

namespace fg {

/// The only place in a bucket where the agent writes or deletes: the keys under a prefix that it has marked, one for
/// each user and node. S3 has no locks, so while this object lives the prefix is locked on the node.
class BucketSpace : Immovable {
public:
    /// Marks the prefix if it is empty, and removes the uploads and the scratch that a crash left there.
    BucketSpace(BucketLink& link, const std::string& node, Effort& effort);
    /// Aborts the uploads that are still open, and removes the marker if it is alone. A stop does not keep it from
    /// that.
    ~BucketSpace();

    /// It ends in a slash, so that no other node's starts with it.
    static std::string prefixOf(const BucketLink& link, const std::string& node);
    static bool exists(BucketLink& link, const std::string& node, Effort& effort);

    /// Where all lies that lasts for only one run.
    static constexpr const char* scratch = "scratch/";

    [[nodiscard]] BucketLink& link() const { return link_; }
    /// For the task's own thread.
    [[nodiscard]] S3Errands& errands() const { return *errands_; }
    [[nodiscard]] std::string keyOf(std::string_view name) const { return prefix_ + std::string(name); }
    /// For a check. The object goes when this does, whatever becomes of the check.
    const std::string& trialKey();

    /// Removes the objects whose names start with this, but for the marker, and reports their bytes.
    void remove(std::string_view start);

    // Any thread tells of the uploads that it makes, as not every server can list them by a prefix.

    void expectUploads() { hasUploads_ = true; }
    void opened(const S3Upload& upload);
    void completed(const std::string& key);
    [[nodiscard]] bool isOpen(const std::string& key) const;

private:
    void lock();
    void mark();
    void abortUploads(S3Errands& errands, const std::function<void()>& afterEach);
    [[nodiscard]] bool holdsNoData(S3Errands& errands) const;

    BucketLink& link_;
    Effort& effort_;
    std::string prefix_;
    std::string marker_;
    std::string trial_;
    Descriptor lock_;
    std::unique_ptr<S3Errands> errands_;
    std::atomic<bool> hasUploads_ = false;
    mutable std::mutex mutex_;
    /// Ids by key.
    std::map<std::string, std::string> open_;
};

} // namespace fg
