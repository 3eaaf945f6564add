#include "agents/probes/system_file.h"
#include "agents/telemetry/counter_text.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/rdma_ports.h"
#include "agents/telemetry/tallies.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/signals/system.h"

#include <array>
#include <utility>

namespace fg {
namespace {

constexpr std::size_t mostPorts = 32;

/// Where a signal comes from: the sum of those of these counters that a port has, with spaces between the names.
struct Source {
    const char* signal;
    /// What to call it when it is not collected.
    const char* part;
    /// In counters/, as InfiniBand defines them. They count in units of `scale`, and may stop at `ceiling`.
    std::string_view standard;
    /// In hw_counters/, where each driver has names of its own: mlx5, bnxt_re, efa, irdma, rxe.
    std::string_view driver;
    double scale = 1;
    std::uint64_t ceiling = 0;
    /// The driver's count the same again, so they only stand in for the standard ones.
    bool isEither = false;
};

constexpr std::array sources{
    Source{sig::rdmaRxBytes, "bytes", "port_rcv_data", "rx_bytes rcvd_bytes ip4InOctets ip6InOctets", 4, 0xffffffff,
           true},
    Source{sig::rdmaTxBytes, "bytes", "port_xmit_data", "tx_bytes sent_bytes ip4OutOctets ip6OutOctets", 4, 0xffffffff,
           true},
    Source{sig::rdmaRetransmits, nullptr, "",
           "local_ack_timeout_err packet_seq_err implied_nak_seq_err rnr_nak_retry_err roce_adp_retrans "
           "to_retransmits seq_err_naks_rcvd rnr_naks_rcvd retrans_pkts RetransSegs completer_retry_err"},
    Source{sig::rdmaDrops, "drops", "port_xmit_discards port_rcv_errors",
           "out_of_buffer rx_roce_discards tx_roce_discards rx_drops ip4InDiscards ip6InDiscards send_err", 1, 0xffff},
    Source{sig::rdmaCongestionMarks, nullptr, "",
           "np_ecn_marked_roce_packets rp_cnp_handled rx_ecn_marked_pkts rx_cnp_pkts RxECNMrkd cnpHandled"},
};
/// Soft-RoCE long counted nothing else.
constexpr Source packets{sig::rdmaPackets, nullptr, "", "sent_pkts rcvd_pkts"};

/// None for "N/A (no PMA)", which is what a virtual function says.
std::optional<std::uint64_t> readCounter(const std::string& file)
{
    return counterAfter(readSystemFile(file), "");
}

/// A source, with the files that one port has for it. The standard ones come first.
struct Meter {
    const Source* source = nullptr;
    std::vector<std::string> files;
    std::size_t standardCount = 0;

    Meter(const Source& of, const RdmaPort& port) : source(&of)
    {
        add(port.folder + "counters/", of.standard);
        standardCount = files.size();
        if (files.empty() || !of.isEither) {
            add(port.folder + "hw_counters/", of.driver);
        }
    }

    void add(const std::string& folder, std::string_view names)
    {
        for (const std::string_view name : split(names, ' ')) {
            if (std::string file = folder + std::string(name); readCounter(file)) {
                files.push_back(std::move(file));
            }
        }
    }
};

struct WatchedPort {
    RdmaPort port;
    /// Found when it is first seen active, as a port that is down may not answer.
    std::vector<Meter> meters;
    std::string state;
    double speed = 0;
};

class RdmaProbe final : public Probe {
public:
    explicit RdmaProbe(std::vector<RdmaPort> ports) : ports_(ports.size())
    {
        for (std::size_t index = 0; index < ports.size(); ++index) {
            ports_[index].port = std::move(ports[index]);
        }
    }

    void read(Gauges& gauges) override
    {
        std::size_t given = 0;
        for (WatchedPort& watched : ports_) {
            follow(watched);
            if (watched.state.empty() || watched.meters.empty()) {
                continue;
            }
            if (++given > mostPorts) {
                gauges.lacks("ports", "only the first 32 active ports are read.");
                break;
            }
            gauges.state(sig::rdmaState, watched.port.name, watched.state);
            if (watched.speed > 0) {
                gauges.level(sig::rdmaSpeed, watched.port.name, watched.speed);
            }
            for (const Meter& meter : watched.meters) {
                readMeter(gauges, watched.port.name, meter);
            }
        }
        if (!std::exchange(wasRead_, true) && given == 0) {
            gauges.lacks("ports", "no RDMA port is active. `rdma link` shows their states.");
        }
    }

private:
    static void follow(WatchedPort& watched)
    {
        const std::string before = std::exchange(watched.state, watched.port.state());
        if (watched.state == before) {
            return;
        }
        const bool isActive = watched.state == "active";
        watched.speed = isActive && !watched.port.isSoftware() ? watched.port.speed() : 0;
        if (isActive && watched.meters.empty()) {
            for (const Source& source : sources) {
                watched.meters.emplace_back(source, watched.port);
            }
            if (watched.meters.front().files.empty()) {
                watched.meters.emplace_back(packets, watched.port);
            }
        }
    }

    void readMeter(Gauges& gauges, const std::string& port, const Meter& meter)
    {
        const Source& source = *meter.source;
        std::vector<std::uint64_t> values;
        for (const std::string& file : meter.files) {
            const std::optional<std::uint64_t> value = readCounter(file);
            if (!value) {
                return;
            }
            if (values.size() < meter.standardCount && *value == source.ceiling) {
                gauges.lacks(source.part, lastNameOf(file) + " of " + port +
                                              " has stopped at its highest value. `perfquery -R` resets it.");
                return;
            }
            values.push_back(*value);
        }
        if (!values.empty()) {
            gauges.total(source.signal, port, tallies_.of(source.signal, port, values),
                         meter.standardCount != 0 ? source.scale : 1);
        } else if (source.isEither) {
            gauges.lacks(source.part, "the driver of " + port + " counts no bytes.");
        }
    }

    std::vector<WatchedPort> ports_;
    Tallies tallies_;
    bool wasRead_ = false;
};

} // namespace

std::unique_ptr<Probe> openRdmaProbe(const ProbeScene& scene)
{
    std::vector<RdmaPort> ports = listRdmaPorts(scene.root);
    if (ports.empty()) {
        throw Error("the node has no RDMA card.");
    }
    return std::make_unique<RdmaProbe>(std::move(ports));
}

} // namespace fg
