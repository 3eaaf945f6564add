#include "agents/telemetry/probe_table.h"

#include "agents/telemetry/probes.h"

#include <algorithm>
#include <array>

namespace fg {
namespace {

class Hardware : public Probe {
public:
    explicit Hardware(std::string root) : root_(std::move(root)) {}

    void describe(Facts& facts) override { facts = hardwareFacts(root_); }
    void read(Gauges& /*gauges*/) override {}

private:
    std::string root_;
};

std::unique_ptr<Probe> openHardware(const ProbeScene& scene)
{
    return std::make_unique<Hardware>(scene.root);
}

constinit std::array rows{
    ProbeRow{"hardware", openHardware, true},
    ProbeRow{"cpu", openCpuProbe},
    ProbeRow{"network", openNetworkProbe},
    ProbeRow{"rdma", openRdmaProbe},
    ProbeRow{"nfs", openNfsProbe},
    ProbeRow{"lustre", openLustreProbe},
    ProbeRow{"disks", openDisksProbe},
    ProbeRow{"nvme", openNvmeProbe},
    ProbeRow{"fabrics", openFabricsProbe},
    ProbeRow{"gds", openGdsProbe},
    ProbeRow{"gpus", openNvidiaSmiProbe},
    ProbeRow{"dcgm", openDcgmProbe},
    ProbeRow{"endpoints", openEndpointsProbe},
};

} // namespace

std::span<const ProbeRow> probeTable()
{
    return rows;
}

void replaceProbe(const ProbeRow& row)
{
    std::ranges::replace(rows, row.name, row, &ProbeRow::name);
}

} // namespace fg
