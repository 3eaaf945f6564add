#pragma once

#include "tests/lab/files.h"
#include "tests/lab/process.h"

#include <memory>

namespace fg::lab {

/// Debian's kernel under QEMU, with two emulated NVMe drives and no network card. feedgauge reaches it as the nodes
/// "client" and "server". guest/ has what runs in it. It ends with the thread that made it, even in a crash.
class Guest : Immovable {
public:
    /// The drives are /dev/nvme0n1 and /dev/nvme1n1. QMP knows them as nvme0 and nvme1, on disk0 and disk1.
    static constexpr std::string_view serialPrefix = "LABDRIVE";
    static constexpr Bytes driveSize{256 * mib};

    /// Why no guest can be booted here, or nothing.
    static std::string obstacle();

    /// Returns once it has booted.
    Guest();

    /// The start of a plan: how the nodes are reached, "client", and "server" with the role storage. Such a plan
    /// needs --allow-commands. Each node serves one feedgauge at a time.
    [[nodiscard]] std::string plan() const;
    /// A command that runs the words after it in the guest. `shell` uses it too, one caller at a time.
    [[nodiscard]] std::vector<std::string> door() const;
    /// Runs lines of `sh -e` as root, and gives what they print. Throws Error if they fail.
    std::string shell(std::string_view lines) const;
    /// `arguments` and the reply are JSON. Throws Error if QEMU refuses.
    std::string qmp(std::string_view command, std::string_view arguments = "{}") const;

    /// Sets the bits of SMART's critical warning.
    void warn(int drive, unsigned bits) const;
    /// Zero lifts the cap.
    void capIops(int drive, unsigned iops) const;
    /// What the kernel has logged of warnings and worse.
    [[nodiscard]] std::string console() const;

private:
    TempDir directory_;
    std::unique_ptr<Process> qemu_;
};

} // namespace fg::lab
