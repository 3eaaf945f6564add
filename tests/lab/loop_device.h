#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/quantity.h"
#include "tests/lab/files.h"

namespace fg::lab {

/// A real block device of zeroes, on a file of its own. The kernel takes it away when the test ends, even in a crash.
class LoopDevice : Immovable {
public:
    /// Why no loop device can be made here, or nothing.
    static std::string obstacle();

    explicit LoopDevice(Bytes size, Bytes logicalBlock = Bytes{512});
    /// One more device, on a file or a device that is there already.
    explicit LoopDevice(const std::filesystem::path& backing);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// The file behind it, which stands for its serial.
    [[nodiscard]] const std::filesystem::path& backing() const { return backing_; }

    /// Tells the kernel of a partition, and gives its path. No table is written.
    std::filesystem::path addPartition(Bytes start, Bytes size);
    /// All its bytes, with whatever was still in the page cache.
    [[nodiscard]] std::string contents() const;
    void write(std::uint64_t offset, std::string_view data) const;

private:
    void attach(Bytes logicalBlock);

    TempDir folder_;
    std::filesystem::path backing_;
    std::filesystem::path path_;
    Descriptor device_;
    int partitions_ = 0;
};

} // namespace fg::lab
