#pragma once

#include "agents/data/dataset.h"
#include "workloads/workload.h"

#include <span>

namespace fg {

/// The files of a dataset that the user made, in the order of their paths' bytes. Links and empty files are left out.
/// It lies in nameless files on the node's temporary storage, so not even a crash leaves it behind.
class SourceIndex final : public Catalog {
public:
    /// Walks the folder `source` under the candidate, and writes nothing there.
    SourceIndex(const Folder& candidate, std::string_view source, Effort& effort);
    ~SourceIndex() override;

    [[nodiscard]] std::uint64_t files() const override { return entries_.size(); }
    [[nodiscard]] Bytes sizeOf(std::uint64_t file) const override { return Bytes{entries_[file].size}; }
    /// From folder().
    [[nodiscard]] const char* nameOf(std::uint64_t file) const { return names_ + entries_[file].name; }
    [[nodiscard]] const Folder& folder() const { return folder_; }
    [[nodiscard]] Bytes size() const { return size_; }
    /// Of all names and sizes.
    [[nodiscard]] std::uint64_t digest() const { return digest_; }
    /// There must be a file.
    [[nodiscard]] Dataset dataset() const;

private:
    struct Entry {
        std::uint64_t name = 0;
        std::uint64_t size = 0;
    };
    class Spool;

    void walk(const Folder& folder, const std::string& prefix, Effort& effort);
    void measure(Effort& effort);

    Folder folder_;
    std::unique_ptr<Spool> nameSpool_;
    std::unique_ptr<Spool> entrySpool_;
    const char* names_ = nullptr;
    std::span<Entry> entries_;
    Bytes size_;
    std::uint64_t digest_ = 0;
};

} // namespace fg
