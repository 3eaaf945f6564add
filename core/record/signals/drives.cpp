#include "core/record/signals/drives.h"

#include "core/record/signals/catalogue.h"
#include "core/record/signals/path.h"
#include "core/record/signals/path_requests.h"

#include <array>

namespace fg {
namespace {

constexpr auto disks = std::to_array<SignalKind>({
    {sig::pathReadBytes, "Read from the storage", Unit::BytesPerSecond,
     "/proc/diskstats of the mounted device; on NFS and Lustre, the client's counters"},
    {sig::pathWriteBytes, "Written to the storage", Unit::BytesPerSecond,
     "/proc/diskstats of the mounted device; on NFS and Lustre, the client's counters"},
    {sig::pathReads, "Reads from the storage", Unit::PerSecond, "the same counters: requests"},
    {sig::pathWrites, "Writes to the storage", Unit::PerSecond, "the same counters: requests"},
    {sig::pathReadLatency, "Mean latency of those reads", Unit::Nanoseconds, "the same counters: time over requests"},
    {sig::pathWriteLatency, "Mean latency of those writes", Unit::Nanoseconds, "the same counters: time over requests"},
    {sig::diskReadBytes, "Read", Unit::BytesPerSecond, "/proc/diskstats: sectors read"},
    {sig::diskWriteBytes, "Written", Unit::BytesPerSecond, "/proc/diskstats: sectors written"},
    {sig::diskOps, "Operations", Unit::PerSecond, "/proc/diskstats: reads and writes completed"},
    {sig::diskQueue, "Queue depth", Unit::Number,
     "/proc/diskstats: weighted time; while none ends, the requests in flight"},
    {sig::diskQueueLimit, "Queue limit", Unit::Number, "/sys/block: device/queue_depth, or mq/*/nr_tags"},
    {sig::diskLatency, "Mean latency", Unit::Nanoseconds, "/proc/diskstats: time over reads and writes"},
    {sig::diskBusyPercent, "Busy", Unit::Percent, "/proc/diskstats: time with any request in flight"},
});

constexpr auto nvme = std::to_array<SignalKind>({
    {sig::driveTemperature, "Temperature", Unit::Celsius, "SMART log, or hwmon"},
    {sig::driveThrottledPercent, "Throttled or too hot", Unit::Percent,
     "SMART log: thermal management time and warning; OCP log: throttling status"},
    {sig::driveSparePercent, "Spare blocks", Unit::Percent, "SMART log"},
    {sig::driveWearPercent, "Wear", Unit::Percent, "SMART log: percentage used"},
    {sig::driveCriticalWarning, "Critical warning", Unit::Number, "SMART log"},
    {sig::driveWritesPerDay, "Drive writes per day", Unit::Number, "SMART log: data units written, over the capacity"},
    {sig::driveWriteAmplification, "Write amplification", Unit::Number, "OCP log 0xC0, or endurance group log 0x09"},
});

constexpr auto fabrics = std::to_array<SignalKind>({
    {sig::fabricLivePaths, "Live paths", Unit::Number, "/sys/class/nvme/*/state"},
    {sig::fabricPaths, "Paths", Unit::Number, "/sys/class/nvme"},
    {sig::fabricReconnects, "Reconnects", Unit::PerSecond, "/sys/class/nvme/*/state: returns to live"},
    {sig::fabricState, "Controller", Unit::Number, "/sys/class/nvme/*/state", true},
    {sig::fabricAna, "Path access", Unit::Number, "/sys/class/nvme/*/*/ana_state", true},
});

constexpr auto kinds = std::to_array<ProbeKind>({
    {"disks", "Block devices", "Nothing", "Loop devices, a virtual disk, and NVMe multipath in QEMU; no real drive",
     disks},
    {"nvme", "NVMe drives", "Root, or `sudo = true` and nvme-cli; the temperature needs neither",
     "QEMU's emulated drive and recorded output of nvme-cli; no real drive", nvme},
    {"fabrics", "NVMe over fabrics", "Nothing", "Linux's target over TCP and soft-RoCE in QEMU; no real fabric",
     fabrics},
});

} // namespace

std::span<const ProbeKind> driveProbeKinds()
{
    return kinds;
}

} // namespace fg
