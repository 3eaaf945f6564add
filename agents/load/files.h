#pragma once

#include "agents/data/dataset.h"
#include "agents/engines/engine.h"

namespace fg {

/// By Area. Null for the dataset, and for those that the run does not have.
using Areas = std::array<const Folder*, 4>;

/// Turns one worker's operations into requests: it knows the files' names, and which are open.
class Files {
public:
    /// `opened` are all the dataset's files, if the workload needs them open. Without a dataset or an area, requests
    /// go nowhere.
    Files(const Needs& needs, const Dataset* dataset, std::span<const int> opened, Areas areas, bool direct);

    /// For the rest of a read or a write, of which `moved` bytes are done.
    void describeTransfer(const Operation& operation, std::uint32_t moved, IoRequest& request) const
    {
        request.length = operation.length - moved;
        request.offset = operation.offset + moved;
        if (opened_.empty()) {
            request.fd = fdFor(operation);
            // O_DIRECT takes only whole blocks, also where someone else's file ends within one.
            request.length = (request.length + padding_) & ~padding_;
        } else {
            request.fd = opened_[operation.file];
            request.file = static_cast<std::uint32_t>(operation.file);
            request.offset += starts_[operation.file];
        }
    }
    /// For any other operation.
    void describe(const Operation& operation, IoRequest& request);
    /// Takes note of a file that was opened or closed.
    void settle(const Operation& operation, const IoResult& result);
    /// A close for each file that a slot still holds.
    [[nodiscard]] std::vector<Operation> leftOpen() const;

    /// "PATH", or "PATH at offset N".
    [[nodiscard]] std::string objectOf(const Operation& operation, std::uint32_t moved) const;

private:
    /// Two, for a rename.
    using Names = std::array<char, 2 * sizeof(FileName)>;

    [[nodiscard]] int fdFor(const Operation& operation) const
    {
        return fds_[operation.fileOfSlot == Operation::ownFile ? operation.slot : operation.fileOfSlot];
    }
    [[nodiscard]] int flagsFor(const Operation& operation) const;

    const Dataset* dataset_;
    std::span<const int> opened_;
    std::vector<std::uint64_t> starts_;
    Areas areas_;
    bool direct_;
    std::uint32_t padding_;
    /// By slot.
    std::vector<int> fds_;
    std::vector<FileName> datasetNames_;
    std::vector<Names> scratchNames_;
};

} // namespace fg
