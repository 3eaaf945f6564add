#include "tests/lab/guest.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "tests/lab/guest/socket.h"

#include <fmt/core.h>

namespace fg::lab {
namespace {

namespace fs = std::filesystem;

/// Emulation on a busy machine can be twenty times slower than on a quiet one.
constexpr Duration patience = 5min;
constexpr int drives = 2;

fs::path built(const fs::path& path)
{
    return fs::path(FEEDGAUGE_BUILD_DIR) / path;
}

/// Always emulated, so that it behaves the same on every machine. Paths are relative, as a socket's must be short.
std::vector<std::string> qemuCommand()
{
    std::string line = "qemu-system-x86_64 -accel tcg -machine q35 -m 768 -smp 1 -nodefaults -nic none -display none "
                       "-no-reboot -kernel vmlinuz -initrd initrd.cpio -serial file:console.log -device virtio-serial";
    for (const char* door : {"shell", "client", "server"}) {
        line +=
            fmt::format(" -chardev socket,id={0},path={0},server=on,wait=off -device virtserialport,chardev={0}", door);
    }
    for (int drive = 0; drive < drives; ++drive) {
        line += fmt::format(" -drive file=disk{0},if=none,id=disk{0},format=raw,cache=unsafe"
                            " -device nvme,id=nvme{0},drive=disk{0},serial={1}{0}",
                            drive, Guest::serialPrefix);
    }
    line += " -qmp unix:qmp,server=on,wait=off -append";
    const std::vector<std::string_view> words = split(line, ' ');
    std::vector<std::string> command(words.begin(), words.end());
    // With huge pages, Linux 6.1's NVMe/TCP target crashes when its host is the same kernel. A starved emulation
    // would fail the check of the timer.
    command.emplace_back("console=ttyS0 loglevel=5 panic=-1 no_timer_check cryptomgr.notests mitigations=off "
                         "transparent_hugepage=never");
    return command;
}

} // namespace

std::string Guest::obstacle()
{
    for (const char* part : {"kernel/boot", "busybox/bin/busybox", "kmod/bin/kmod", "nfs-server/usr/sbin/exportfs"}) {
        if (!fs::exists(built("tools") / part)) {
            return fmt::format("there is no build/tools/{}: the full test run fetches it", part);
        }
    }
    return run({"qemu-system-x86_64", "--version"}).status == 0 ? ""
                                                                : "there is no QEMU: the full test run installs it";
}

Guest::Guest()
{
    const ProcessOptions inside{.directory = directory_.path()};
    if (const Outcome packed = run({built("tests/guest/pack.sh"), built("tools")}, inside, patience);
        packed.status != 0) {
        throw Error("cannot pack the guest's files: " + packed.errors);
    }
    for (int drive = 0; drive < drives; ++drive) {
        const fs::path disk = directory_ / fmt::format("disk{}", drive);
        writeFile(disk, std::string(32 * mib, 'x')); // Reading only zeroes would raise a caveat.
        fs::resize_file(disk, driveSize.count);
    }
    qemu_ = std::make_unique<Process>(qemuCommand(), inside);
    const auto listens = [&] { return fs::exists(directory_ / "qmp") && fs::exists(directory_ / "shell"); };
    if (!eventually([&] { return qemu_->wait(0s) || listens(); }, patience) || qemu_->wait(100ms)) {
        throw Error("QEMU did not start: " + qemu_->errors());
    }
    shell("true");
}

std::string Guest::plan() const
{
    return fmt::format("[reach]\nby = 'command'\ncommand = \"'{}' '{}'/{{host}}\"\n\n"
                       "[[node]]\nhost = 'client'\n\n[[node]]\nhost = 'server'\nrole = 'storage'\n\n",
                       binary("lab-door").string(), directory_.path().string());
}

std::vector<std::string> Guest::door() const
{
    return {binary("lab-door"), directory_ / "shell"};
}

std::string Guest::shell(std::string_view lines) const
{
    std::vector<std::string> command = door();
    command.emplace_back("sh");
    Process process(command);
    // Through a file, so that nothing which is left running holds the door.
    process.write(fmt::format("{{ rm -f /run/said; (set -e\n{}\n) </dev/null >/run/said 2>&1\n"
                              "status=$?; cat /run/said; exit $status; }}\n",
                              lines));
    if (const std::optional<int> status = process.wait(patience); status != 0) {
        throw Error(fmt::format("in the guest, {} {}: {}{}{}\nIts kernel said:\n{}", quote(lines),
                                status ? "failed" : "did not end", process.output(), process.errors(), qemu_->errors(),
                                console()));
    }
    return process.output();
}

std::string Guest::qmp(std::string_view command, std::string_view arguments) const
{
    GuestSocket monitor(directory_ / "qmp");
    const auto execute = [&](std::string_view name, std::string_view with) {
        monitor.send(fmt::format(R"({{"execute": "{}", "arguments": {}}})", name, with) + '\n');
        // The greeting and events come between the replies.
        while (const std::optional<std::string> line = monitor.line(patience)) {
            if (line->starts_with(R"({"return")")) {
                return *line;
            }
            if (line->starts_with(R"({"error")")) {
                throw Error(fmt::format("QEMU refused {}: {}", name, *line));
            }
        }
        throw Error(fmt::format("QEMU did not answer {}.", name));
    };
    execute("qmp_capabilities", "{}");
    return execute(command, arguments);
}

void Guest::warn(int drive, unsigned bits) const
{
    qmp("qom-set",
        fmt::format(R"({{"path": "/machine/peripheral/nvme{}", "property": "smart_critical_warning", "value": {}}})",
                    drive, bits));
}

void Guest::capIops(int drive, unsigned iops) const
{
    qmp("block_set_io_throttle", fmt::format(R"({{"device": "disk{}", "iops": {}, "iops_rd": 0, "iops_wr": 0, )"
                                             R"("bps": 0, "bps_rd": 0, "bps_wr": 0}})",
                                             drive, iops));
}

std::string Guest::console() const
{
    return readFile(directory_ / "console.log");
}

} // namespace fg::lab
