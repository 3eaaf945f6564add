#include "agents/data/device.h"

#include "agents/data/effort.h"
#include "agents/data/storage_error.h"
#include "agents/probes/device_use.h"
#include "agents/probes/signatures.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <cerrno>
#include <thread>

namespace fg {

bool isBlockDevice(const std::string& path)
{
    struct stat entry{};
    if (stat(path.c_str(), &entry) != 0 || S_ISDIR(entry.st_mode)) {
        return false;
    }
    if (S_ISCHR(entry.st_mode)) {
        throw Error(fmt::format("cannot use {}: it is a character device. Give the candidate a block device, which "
                                "for NVMe is a namespace such as /dev/nvme0n1.",
                                path));
    }
    if (!S_ISBLK(entry.st_mode)) {
        throw Error(fmt::format("cannot use {}: it is a file. Give the candidate a directory, where feedgauge makes "
                                "files of its own, or a block device.",
                                path));
    }
    return true;
}

Device::Device(const wire::Target& target, Effort& effort)
    : path_(target.path), anchor_(::open(path_.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC))
{
    struct stat entry{};
    if (!anchor_ || fstat(anchor_.get(), &entry) != 0) {
        throw openError(errno);
    }
    number_ = fmt::format("{}:{}", major(entry.st_rdev), minor(entry.st_rdev));
    about_ = describeBlockDevice("", number_);
    if (!S_ISBLK(entry.st_mode) || about_.name.empty()) {
        throw Error(fmt::format("cannot use {}: /sys does not describe it as a block device. Make /sys visible to the "
                                "agent, or correct the candidate's path.",
                                path_));
    }
    if (about_.isNamedIn(target.disposable)) {
        claim(effort);
    }
}

void Device::claim(Effort& effort)
{
    if (about_.writeProtected) {
        throw Error(fmt::format("cannot write to {}: it is write-protected. Lift that, or leave it out of disposable "
                                "to only read it.",
                                path_));
    }
    const auto inUse = [this](std::string_view use) {
        return Error(fmt::format("cannot write to {}: {}. Make sure that this is the right device, then free it and "
                                 "try again.",
                                 path_, use));
    };
    // An agent whose workbench has just died needs a moment to let go.
    for (const Duration deadline = monotonicNow() + 3s; monotonicNow() < deadline;) {
        if (const std::string use = useOf("", about_); !use.empty()) {
            throw inUse(use);
        }
        claim_ = tryOpen(O_WRONLY | O_DIRECT | O_EXCL);
        if (claim_) {
            return;
        }
        if (errno != EBUSY) {
            throw openError(errno);
        }
        effort.advance({});
        std::this_thread::sleep_for(50ms);
    }
    throw inUse("another program or another feedgauge run holds it");
}

void Device::requireDisposable() const
{
    if (isDisposable()) {
        return;
    }
    // No line to paste for a device that is plainly in service: its path is more likely wrong.
    const std::string use = useOf("", about_);
    std::string start(signatureSpan, '\0');
    std::ignore = pread(anchor_.get(), start.data(), start.size(), 0);
    const std::string_view holds = signatureIn(start);
    const std::string warning = holds.empty() ? "" : fmt::format(", and it holds {}", holds);
    throw Error(fmt::format("cannot write to {}: the plan does not name it as disposable{}", path_,
                            use.empty() ? warning + ". " + about_.howToDispose()
                                        : fmt::format(", and {}. Correct the candidate's path.", use)));
}

Descriptor Device::open(int flags) const
{
    if ((flags & O_ACCMODE) != O_RDONLY) {
        requireDisposable();
    }
    // udev reads a device each time that a writer closes it, so the many pieces of a dataset share one opening.
    Descriptor opened =
        flags == (O_WRONLY | O_DIRECT) ? Descriptor(fcntl(claim_.get(), F_DUPFD_CLOEXEC, 0)) : tryOpen(flags);
    if (!opened) {
        throw openError(errno);
    }
    return opened;
}

Descriptor Device::tryOpen(int flags) const
{
    const std::string link = fmt::format("/proc/self/fd/{}", anchor_.get());
    return Descriptor(::open(link.c_str(), (flags & ~O_NOFOLLOW) | O_CLOEXEC));
}

Error Device::openError(int code) const
{
    if (code == EACCES || code == EPERM) {
        return Error{fmt::format("cannot open {}: {}. Log in as root, or give this user access to the device.", path_,
                                 systemMessage(code))};
    }
    return storageError("open", path_, code);
}

} // namespace fg
