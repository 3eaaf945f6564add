#pragma once

#include "agents/data/dataset.h"
#include "agents/loaded/bucket/link.h"
#include "workloads/workload.h"

namespace fg {

/// The objects of a dataset that the user made, in the order of their keys. Empty ones are left out.
class BucketSource final : public Catalog {
public:
    /// Lists what lies under `source` in the candidate's path, and writes nothing.
    BucketSource(BucketLink& link, const std::string& source, Effort& effort);

    /// Throws Error unless it holds a batch for each GPU.
    void requireFit(const WorkloadSettings& training) const;

    [[nodiscard]] std::uint64_t files() const override { return entries_.size(); }
    [[nodiscard]] Bytes sizeOf(std::uint64_t file) const override { return Bytes{entries_[file].size}; }
    [[nodiscard]] std::string keyOf(std::uint64_t file) const { return prefix_ + std::string(nameOf(entries_[file])); }
    [[nodiscard]] Bytes size() const { return size_; }
    /// Of all names and sizes. A folder that holds the same files has the same.
    [[nodiscard]] std::uint64_t digest() const { return digest_; }
    [[nodiscard]] Dataset dataset() const;

private:
    struct Entry {
        std::uint64_t name = 0;
        std::uint64_t length = 0;
        std::uint64_t size = 0;
    };

    [[nodiscard]] std::string_view nameOf(const Entry& entry) const
    {
        return std::string_view(names_).substr(entry.name, entry.length);
    }
    void list(BucketLink& link, Effort& effort);

    std::string prefix_;
    std::string path_;
    std::string names_;
    std::vector<Entry> entries_;
    Bytes size_;
    std::uint64_t digest_ = 0;
};

} // namespace fg
