#pragma once

#include "core/settings/workload_settings.h"
#include "workloads/workload.h"

namespace fg {

/// Works as PyTorch's DataLoader does: a GPU's readers take its batches in turn, and each fetches a whole batch.
/// Reader n has slot n. Where buffers are copied to real GPUs it also has a second, and reads into them in turn.
class Loader {
public:
    Loader(const WorkloadSettings& settings, std::uint64_t seed, const Job& job);

    [[nodiscard]] std::uint32_t slotCount() const { return slotCount_; }
    [[nodiscard]] Bytes largestRead() const { return Bytes{readSize_}; }
    [[nodiscard]] bool isFetching() const { return busyReaders_ > 0; }

    static constexpr std::uint64_t noBatch = UINT64_MAX;
    struct Outcome {
        OpKind kind = OpKind::Read;
        /// The batch that one GPU now has.
        std::uint64_t batch = noBatch;
    };

    Outcome complete(const Completion& completion);
    /// Sets to work the readers that have completed something, and any that a new limit on batches allows.
    void issue(std::span<const Completion> completed, std::uint64_t fetchLimit, Actions& actions);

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
        bool readsIntoSecond = false;

        [[nodiscard]] OpKind nextKind() const;
    };

    [[nodiscard]] std::uint32_t readerCount() const { return static_cast<std::uint32_t>(readers_.size()); }
    [[nodiscard]] std::uint32_t readerOf(std::uint32_t slot) const
    {
        return slot < readerCount() ? slot : slot - readerCount();
    }
    [[nodiscard]] std::uint64_t nextLength(const Reader& reader) const;
    void chooseFile(Reader& reader) const;
    void issue(std::uint32_t index, Actions& actions);

    std::uint64_t seed_;
    const Catalog* catalog_;
    DatasetShape shape_;
    std::uint64_t files_;
    std::uint64_t samplesPerFile_;
    std::uint64_t readSize_;
    std::uint64_t batchSize_;
    std::uint64_t readersPerGpu_;
    std::vector<Reader> readers_;
    std::uint32_t slotCount_;
    /// All who stride through the same sequence, on any node.
    std::uint64_t allReaders_;
    std::uint64_t busyReaders_ = 0;
    std::uint64_t fetchLimit_ = 0;
};

} // namespace fg
