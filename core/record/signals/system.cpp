#include "core/record/signals/system.h"

#include "core/record/signals/catalogue.h"

#include <array>

namespace fg {
namespace {

constexpr std::array cpuSignals{
    SignalKind{sig::cpuBusyPercent, "Busy", Unit::Percent, "/proc/stat: user, nice, system, irq and softirq"},
    SignalKind{sig::cpuBusyCores, "Busy cores", Unit::Number, "/proc/stat: the same time, as a number of CPUs"},
    SignalKind{sig::cpuBusiestPercent, "Busiest CPU", Unit::Percent,
               "/proc/stat: the CPU that was busiest in the beat"},
    SignalKind{sig::cpuStealPercent, "Taken by the hypervisor", Unit::Percent, "/proc/stat: steal"},
    SignalKind{sig::cpuPressurePercent, "CPU pressure", Unit::Percent, "/proc/pressure/cpu: some"},
    SignalKind{sig::ioPressurePercent, "I/O pressure", Unit::Percent, "/proc/pressure/io: some"},
    SignalKind{sig::pageCacheBytes, "Page cache", Unit::Size, "/proc/meminfo: Cached and Buffers"},
    SignalKind{sig::dirtyBytes, "Not yet written", Unit::Size, "/proc/meminfo: Dirty and Writeback"},
};

constexpr std::array networkSignals{
    SignalKind{sig::netRxBytes, "Received", Unit::BytesPerSecond, "/proc/net/dev"},
    SignalKind{sig::netTxBytes, "Sent", Unit::BytesPerSecond, "/proc/net/dev"},
    SignalKind{sig::netSpeed, "Link speed", Unit::BytesPerSecond,
               "the card's speed, or the rate of a root tbf queue if that is lower"},
    SignalKind{sig::netDrops, "Packets dropped", Unit::PerSecond,
               "/proc/net/dev: drops and errors; the driver's discards at the port"},
    SignalKind{sig::netPauses, "Pause frames", Unit::PerSecond, "ethtool: PFC and global pauses, sent and received"},
    SignalKind{sig::netPausedPercent, "Time paused", Unit::Percent,
               "ethtool: the priority and direction that was paused longest"},
    SignalKind{sig::netState, "Link state", Unit::Number, "the interface's flags", true},
    SignalKind{sig::tcpSegments, "TCP segments sent", Unit::PerSecond, "/proc/net/snmp: OutSegs"},
    SignalKind{sig::tcpRetransmits, "TCP retransmits", Unit::PerSecond, "/proc/net/snmp: RetransSegs"},
};

constexpr std::array rdmaSignals{
    SignalKind{sig::rdmaRxBytes, "Received", Unit::BytesPerSecond, "counters/port_rcv_data times 4, or hw_counters"},
    SignalKind{sig::rdmaTxBytes, "Sent", Unit::BytesPerSecond, "counters/port_xmit_data times 4, or hw_counters"},
    SignalKind{sig::rdmaPackets, "Packets", Unit::PerSecond, "hw_counters, where the driver counts no bytes"},
    SignalKind{sig::rdmaSpeed, "Port speed", Unit::BytesPerSecond, "the port's rate"},
    SignalKind{sig::rdmaRetransmits, "Retransmits", Unit::PerSecond,
               "hw_counters: timeouts, sequence errors and receiver-not-ready retries"},
    SignalKind{sig::rdmaDrops, "Packets dropped", Unit::PerSecond,
               "counters: discards and receive errors; hw_counters: out of buffer"},
    SignalKind{sig::rdmaCongestionMarks, "Congestion marks", Unit::PerSecond,
               "hw_counters: ECN-marked packets and congestion notifications received"},
    SignalKind{sig::rdmaState, "Port state", Unit::Number, "the port's state", true},
};

constexpr std::array kinds{
    ProbeKind{"cpu", "CPU and memory", "Nothing. Pressure needs Linux 4.20, and on RHEL psi=1 at boot.",
              "A real kernel in a virtual machine.", cpuSignals},
    ProbeKind{
        "network", "Network", "Nothing. Pauses need a card of NVIDIA, Broadcom or Intel.",
        "A real kernel with veth, macvlan and tbf. Bonds, VLANs and pauses only on made-up answers; no real card.",
        networkSignals},
    ProbeKind{"rdma", "RDMA", "An active port in /sys/class/infiniband.",
              "Soft-RoCE in a virtual machine, and recorded files of mlx4, mlx5 and hfi1; no real card.", rdmaSignals},
};

} // namespace

std::span<const ProbeKind> systemProbeKinds()
{
    return kinds;
}

} // namespace fg
