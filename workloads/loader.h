#pragma once

#include "core/settings/workload_settings.h"
#include "workloads/steps.h"

namespace fg {

/// Works as PyTorch's DataLoader does: a GPU's readers take its batches in turn, and each fetches a whole batch.
/// Reader n has slot n.
class Loader {
public:
    Loader(const WorkloadSettings& settings, std::uint64_t seed, const Job& job, Steps& steps);

    [[nodiscard]] std::uint32_t slotCount() const { return static_cast<std::uint32_t>(readers_.size()); }
    [[nodiscard]] Bytes largestRead() const { return Bytes{readSize_}; }
    [[nodiscard]] bool isFetching() const { return busyReaders_ > 0; }

    /// Says what kind of operation it was.
    OpKind complete(const Completion& completion);
    /// Sets to work the readers that have completed something, and any that the steps now allow.
    void issue(std::span<const Completion> completed, Actions& actions);

private:
    struct Reader {
        std::uint64_t batch = 0;
        /// In the endless sequence of shuffled epochs. Readers stride through it, so what each reads does not depend
        /// on how fast the storage is.
        std::uint64_t position = 0;
        std::uint64_t samplesRead = 0;
        std::uint64_t file = 0;
        std::uint64_t fileSize = 0;
        /// From one sample in the file to the next.
        std::uint64_t stride = 0;
        std::uint64_t offset = 0;
        bool open = false;
        bool busy = false;

        [[nodiscard]] OpKind nextKind() const;
    };

    [[nodiscard]] std::uint64_t nextLength(const Reader& reader) const;
    void chooseFile(Reader& reader) const;
    void issue(std::uint32_t slot, Actions& actions);

    Steps& steps_;
    std::uint64_t seed_;
    const Catalog* catalog_;
    DatasetShape shape_;
    std::uint64_t files_;
    std::uint64_t samplesPerFile_;
    std::uint64_t readSize_;
    std::uint64_t batchSize_;
    std::uint64_t readersPerGpu_;
    std::vector<Reader> readers_;
    /// All who stride through the same sequence, on any node.
    std::uint64_t allReaders_;
    std::uint64_t busyReaders_ = 0;
    std::uint64_t fetchLimit_ = 0;
};

} // namespace fg
