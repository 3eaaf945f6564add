#include "agents/probes/block_device.h"
#include "agents/probes/path_survey.h"
#include "agents/probes/system_file.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/disks_scope.h"
#include "agents/telemetry/probes/fabrics_exports.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/drive_facts.h"
#include "core/record/signals/drives.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t mostSubsystems = 32;
/// Of one controller, as each takes a file to read in every beat.
constexpr std::size_t mostPaths = 4;

std::string secondsIn(const std::string& file)
{
    const std::string value = readSystemValue(file);
    return value.empty() || value == "off" ? value : value + " s";
}

bool isOverFabrics(const std::string& controller)
{
    const std::string transport = readSystemValue(controller + "/transport");
    return !transport.empty() && transport != "pcie" && readSystemValue(controller + "/cntrltype") != "discovery" &&
           readSystemValue(controller + "/subsysnqn") != "nqn.2014-08.org.nvmexpress.discovery";
}

class FabricsProbe final : public Probe {
public:
    explicit FabricsProbe(const ProbeScene& scene)
        : root_(scene.root), controllers_(root_ + "/sys/class/nvme"), exports_(exportFacts(root_))
    {
        if (watchesAllDevices(scene)) {
            addSubsystemsOf(resolveLinksIn(controllers_));
        } else {
            for (const Layer& layer : watchedLayers(scene)) {
                addSubsystemsOf(nvmeControllersOf(root_, layer.folder));
                spaces_.push_back(layer.name);
            }
        }
        if (subsystems_.empty() && (exports_.empty() || !watchesAllDevices(scene))) {
            throw Error(watchesAllDevices(scene)
                            ? "this node neither uses NVMe over fabrics nor exports it with Linux's target."
                            : "the candidate's path does not lead over an NVMe fabric.");
        }
    }

    void describe(Facts& facts) override
    {
        facts.merge(exports_);
        for (const std::string& name : listSystemFolder(controllers_)) {
            const std::string folder = fmt::format("{}/{}", controllers_, name);
            if (subsystemOf(folder) == nullptr) {
                continue;
            }
            facts[fact::fabricPrefix + name] =
                FactList()
                    .add("transport", transportOfController(folder))
                    .add("address", replaceAll(readSystemValue(folder + "/address"), ",", " "))
                    .add("subsystem", fmt::format("{} ({})", subsystemOf(folder)->nqn, subsystemOf(folder)->name))
                    .add("policy", subsystemOf(folder)->policy)
                    .read("queues", folder, "queue_count")
                    .read("queue size", folder, "sqsize")
                    .add("keep-alive", secondsIn(folder + "/kato"))
                    .add("reconnect delay", secondsIn(folder + "/reconnect_delay"))
                    .add("loss timeout", secondsIn(folder + "/ctrl_loss_tmo"))
                    .add("fast fail", secondsIn(folder + "/fast_io_fail_tmo"))
                    .text;
            FactList states;
            states.read("state", folder, "state");
            for (const std::string& path : pathsOf(folder)) {
                states.read(lastNameOf(path), path, "ana_state");
            }
            facts[fact::fabricReadingPrefix + name] = states.text;
        }
    }

    void read(Gauges& gauges) override
    {
        for (Subsystem& subsystem : subsystems_) {
            subsystem.live = subsystem.present = 0;
        }
        // Listed anew, as a controller that was given up comes back under any name.
        std::vector<std::string> live;
        for (const std::string& name : listSystemFolder(controllers_)) {
            const std::string folder = fmt::format("{}/{}", controllers_, name);
            Subsystem* subsystem = subsystemOf(folder);
            const std::string state = subsystem != nullptr ? readSystemValue(folder + "/state") : "";
            if (state.empty()) {
                continue;
            }
            gauges.state(sig::fabricState, name, state);
            giveAccess(gauges, folder);
            ++subsystem->present;
            if (state == "live") {
                ++subsystem->live;
                // A target mostly gives a new connection a new number, which shows one that came between two readings.
                live.push_back(fmt::format("{} {}", name, readSystemValue(folder + "/cntlid")));
                subsystem->reconnects += std::ranges::count(wereLive_, live.back()) == 0 ? 1 : 0;
            }
        }
        wereLive_ = std::move(live);
        for (Subsystem& subsystem : subsystems_) {
            subsystem.most = std::max(subsystem.most, subsystem.present);
            gauges.level(sig::fabricLivePaths, subsystem.name, subsystem.live);
            gauges.level(sig::fabricPaths, subsystem.name, subsystem.most);
            gauges.total(sig::fabricReconnects, subsystem.name, subsystem.reconnects);
        }
    }

private:
    struct Subsystem {
        std::string nqn;
        /// The kernel's, "nvme-subsys1".
        std::string name;
        std::string policy;
        unsigned live = 0;
        unsigned present = 0;
        unsigned most = 0;
        std::uint64_t reconnects = 0;
    };

    void addSubsystemsOf(const std::vector<std::string>& controllers)
    {
        for (const std::string& controller : controllers) {
            if (!isOverFabrics(controller) || subsystemOf(controller) != nullptr ||
                subsystems_.size() == mostSubsystems) {
                continue;
            }
            Subsystem subsystem{readSystemValue(controller + "/subsysnqn"), lastNameOf(controller)};
            for (const std::string& folder : resolveLinksIn(root_ + "/sys/class/nvme-subsystem")) {
                if (readSystemValue(folder + "/subsysnqn") == subsystem.nqn) {
                    subsystem.name = lastNameOf(folder);
                    subsystem.policy = readSystemValue(folder + "/iopolicy");
                }
            }
            subsystems_.push_back(std::move(subsystem));
        }
    }

    /// Null for a controller of one that is not watched.
    Subsystem* subsystemOf(const std::string& controller)
    {
        if (subsystems_.empty()) {
            return nullptr;
        }
        const auto found = std::ranges::find(subsystems_, readSystemValue(controller + "/subsysnqn"), &Subsystem::nqn);
        return found != subsystems_.end() ? &*found : nullptr;
    }

    [[nodiscard]] std::vector<std::string> pathsOf(const std::string& controller) const
    {
        std::vector<std::string> paths;
        for (const std::string& path : namespacesOf(controller)) {
            const auto leadsTo = [&](const std::string& space) { return isNvmePathOf(lastNameOf(path), space); };
            if (paths.size() < mostPaths && (spaces_.empty() || std::ranges::any_of(spaces_, leadsTo))) {
                paths.push_back(path);
            }
        }
        return paths;
    }

    void giveAccess(Gauges& gauges, const std::string& controller) const
    {
        for (const std::string& path : pathsOf(controller)) {
            if (const std::string access = readSystemValue(path + "/ana_state"); !access.empty()) {
                gauges.state(sig::fabricAna, lastNameOf(path), access);
            }
        }
    }

    std::string root_;
    std::string controllers_;
    Facts exports_;
    std::vector<Subsystem> subsystems_;
    /// The layers under the candidate's path. Empty where all matter.
    std::vector<std::string> spaces_;
    std::vector<std::string> wereLive_;
};

} // namespace

std::unique_ptr<Probe> openFabricsProbe(const ProbeScene& scene)
{
    return std::make_unique<FabricsProbe>(scene);
}

} // namespace fg
