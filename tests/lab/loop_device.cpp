#include "tests/lab/loop_device.h"

#include "core/measure/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/blkpg.h>
#include <linux/loop.h>
#include <sys/ioctl.h>

#include <cerrno>

namespace fg::lab {
namespace {

constexpr const char* control = "/dev/loop-control";

void require(bool worked, std::string_view action)
{
    if (!worked) {
        throw Error(fmt::format("cannot {} a loop device: {}", action, systemMessage(errno)));
    }
}

} // namespace

std::string LoopDevice::obstacle()
{
    return geteuid() == 0 && access(control, W_OK) == 0 ? "" : "loop devices need root and /dev/loop-control";
}

LoopDevice::LoopDevice(Bytes size, Bytes logicalBlock) : backing_(std::filesystem::canonical(folder_.path()) / "disk")
{
    writeFile(backing_, "");
    std::filesystem::resize_file(backing_, size.count);
    attach(logicalBlock);
}

LoopDevice::LoopDevice(const std::filesystem::path& backing) : backing_(std::filesystem::canonical(backing))
{
    attach(Bytes{512});
}

void LoopDevice::attach(Bytes logicalBlock)
{
    const Descriptor file(::open(backing_.c_str(), O_RDWR | O_CLOEXEC));
    const Descriptor loops(::open(control, O_RDWR | O_CLOEXEC));
    const loop_config config{.fd = static_cast<std::uint32_t>(file.get()),
                             .block_size = static_cast<std::uint32_t>(logicalBlock.count),
                             .info = {.lo_flags = LO_FLAGS_AUTOCLEAR | LO_FLAGS_PARTSCAN}};
    // Another test can take the free device first.
    for (int tries = 1;; ++tries) {
        path_ = fmt::format("/dev/loop{}", ioctl(loops.get(), LOOP_CTL_GET_FREE));
        device_ = Descriptor(::open(path_.c_str(), O_RDWR | O_CLOEXEC));
        if (device_ && ioctl(device_.get(), LOOP_CONFIGURE, &config) == 0) {
            return;
        }
        require((errno == EBUSY || errno == ENXIO) && tries < 100, "make");
    }
}

std::filesystem::path LoopDevice::addPartition(Bytes start, Bytes size)
{
    blkpg_partition partition{.start = static_cast<long long>(start.count),
                              .length = static_cast<long long>(size.count),
                              .pno = ++partitions_};
    blkpg_ioctl_arg request{.op = BLKPG_ADD_PARTITION, .datalen = sizeof partition, .data = &partition};
    require(ioctl(device_.get(), BLKPG, &request) == 0, "partition");
    return fmt::format("{}p{}", path_.string(), partitions_);
}

std::string LoopDevice::contents() const
{
    require(fsync(device_.get()) == 0, "flush");
    return readFile(backing_);
}

void LoopDevice::write(std::uint64_t offset, std::string_view data) const
{
    require(pwrite(device_.get(), data.data(), data.size(), static_cast<off_t>(offset)) == std::ssize(data) &&
                fsync(device_.get()) == 0,
            "write to");
}

} // namespace fg::lab
