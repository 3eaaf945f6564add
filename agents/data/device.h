#pragma once

#include "agents/probes/block_device.h"
#include "core/measure/descriptor.h"
#include "core/measure/error.h"
#include "core/measure/immovable.h"
#include "core/wire/messages.h"

namespace fg {

class Effort;

/// A candidate that is a block device, and the only way to write to one. It can be written only if the target names it
/// as disposable and nothing else uses it, and then it is claimed with O_EXCL while this object lives.
class Device : Immovable {
public:
    /// Throws Error for a disposable device that cannot be claimed.
    Device(const wire::Target& target, Effort& effort);

    [[nodiscard]] const std::string& path() const { return path_; }
    /// "major:minor".
    [[nodiscard]] const std::string& number() const { return number_; }
    [[nodiscard]] const BlockDevice& about() const { return about_; }
    [[nodiscard]] bool isDisposable() const { return static_cast<bool>(claim_); }
    /// Throws Error, with what to add to the plan, unless it is disposable.
    void requireDisposable() const;
    /// The same device, whatever its path has come to mean since.
    [[nodiscard]] Descriptor open(int flags) const;

private:
    [[nodiscard]] Descriptor tryOpen(int flags) const;
    [[nodiscard]] Error openError(int code) const;
    void claim(Effort& effort);

    std::string path_;
    /// While it is open, the kernel gives the device's number to no other, so sysfs describes this very device.
    Descriptor anchor_;
    std::string number_;
    BlockDevice about_;
    Descriptor claim_;
};

/// False for a directory, and for a path that cannot be looked at. Throws Error for anything else.
bool isBlockDevice(const std::string& path);

} // namespace fg
