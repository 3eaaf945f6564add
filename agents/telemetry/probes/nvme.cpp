#include "agents/probes/block_device.h"
#include "agents/probes/path_survey.h"
#include "agents/probes/system_file.h"
#include "agents/telemetry/privileged.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/disks_scope.h"
#include "agents/telemetry/probes/nvme_questions.h"
#include "core/measure/error.h"
#include "core/measure/units.h"
#include "core/record/drive_facts.h"
#include "core/record/signals/drives.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace fg {
namespace {

/// Some drives hold up reads while they put a log together.
constexpr Duration pauseBetweenReadings = 10s;
/// A node may have dozens of drives, and each takes two commands.
constexpr Duration pauseThroughSudo = 2 * pauseBetweenSudos;
constexpr std::size_t mostDrives = 32;

/// With some slack, as the readings themselves are only about a pause apart.
bool isDue(std::optional<Duration> last, Duration after)
{
    return !last || monotonicNow() - *last >= after - 250ms;
}

/// By drive. It gives copies, so that a probe that hangs on a drive holds no lock.
class Memories {
public:
    /// Never destroyed, as a probe's thread may outlive the agent's main().
    static Memories& ofAgent()
    {
        static Memories& memories = *new Memories;
        return memories;
    }

    DriveMemory recall(const std::string& key)
    {
        const std::scoped_lock lock(mutex_);
        return all_[key];
    }

    void keep(const std::string& key, const DriveMemory& memory)
    {
        const std::scoped_lock lock(mutex_);
        all_[key] = memory;
    }

private:
    std::mutex mutex_;
    std::map<std::string, DriveMemory> all_;
};

/// Linux 5.10 moved it from the PCI function to the controller. Empty where there is none.
std::string sensorOf(const std::string& controller)
{
    for (const std::string& folder : {controller, controller + "/device/hwmon"}) {
        for (const std::string& name : listSystemFolder(folder)) {
            if (name.starts_with("hwmon")) {
                return fmt::format("{}/{}", folder, name);
            }
        }
    }
    return "";
}

/// None for 0 K, which is negative there.
std::optional<double> celsiusIn(const std::string& sensor, const char* file)
{
    constexpr std::uint64_t absurd = 200'000;
    const std::uint64_t thousandths = sensor.empty() ? absurd : readSystemNumber(sensor + file).value_or(absurd);
    return thousandths < absurd ? std::optional(static_cast<double>(thousandths) / 1000) : std::nullopt;
}

class Drive {
public:
    /// It is named after the first of the controllers that lead to it.
    Drive(const ProbeScene& scene, std::vector<std::string> controllers)
        : name(lastNameOf(controllers.front())),
          controllers_(std::move(controllers)),
          key_(fmt::format("{} {} {}", folder(), readSystemValue(folder() + "/serial"), scene.probing.sudo)),
          memory_(Memories::ofAgent().recall(key_))
    {
        for (const std::string& space : namespacesOf(folder())) {
            namespaceBytes_ += 512 * static_cast<double>(readSystemNumber(space + "/size").value_or(0));
        }
    }

    void describe(const ProbeScene& scene, Facts& facts)
    {
        refresh(scene);
        // The dataset may still be written before the run starts.
        history_ = {};
        const DriveIdentity identity = memory_.identity.value_or(
            DriveIdentity{readSystemValue(folder() + "/model"), readSystemValue(folder() + "/serial"),
                          readSystemValue(folder() + "/firmware_rev")});
        facts[fact::drivePrefix + name] =
            FactList()
                .add("model", identity.model)
                .add("serial", identity.serial)
                .add("firmware", identity.firmware)
                .add("transport", transportOfController(folder()))
                .add("NVMe", identity.version)
                .add("warns at", memory_.warningCelsius ? format(*memory_.warningCelsius, Unit::Celsius) : "")
                .text;
        if (memory_.reading) {
            facts[fact::driveReadingPrefix + name] = lifetimeOf(*memory_.reading, capacityBytes());
        }
    }

    void read(const ProbeScene& scene, Gauges& gauges)
    {
        if (!refresh(scene)) {
            return;
        }
        const auto give = [&](const char* signal, std::optional<double> value, const char* part) {
            if (value) {
                gauges.level(signal, name, *value);
            } else if (memory_.reading) {
                gauges.lacks(part, fmt::format("not reported by {}.", name));
            }
        };
        give(sig::driveTemperature, memory_.celsius, "temperature");
        const DriveHealth health = memory_.reading ? memory_.reading->health : DriveHealth{};
        give(sig::driveSparePercent, health.sparePercent, "spare");
        give(sig::driveWearPercent, health.wearPercent, "wear");
        // Linux's target, which has neither sensor nor spare, never warns either.
        if (health.celsius || health.sparePercent || health.criticalWarning != 0) {
            gauges.level(sig::driveCriticalWarning, name, health.criticalWarning);
        }
        if (!memory_.reading) {
            gauges.lacks("smart", memory_.trouble);
        } else if (!memory_.reading->media) {
            gauges.lacks("write_amplification",
                         fmt::format("{} gave no OCP log{}.", name,
                                     memory_.throughSudo ? " through sudo" : " and no endurance group log"));
        }
        history_.give(gauges, name, capacityBytes(), isHot(health));
    }

    std::string name;

private:
    [[nodiscard]] const std::string& folder() const { return controllers_.front(); }

    [[nodiscard]] double capacityBytes() const
    {
        return memory_.identity && memory_.identity->capacityBytes > 0 ? memory_.identity->capacityBytes
                                                                       : namespaceBytes_;
    }

    [[nodiscard]] std::optional<bool> isHot(const DriveHealth& health) const
    {
        if (!memory_.celsius || (!memory_.reading && !memory_.warningCelsius)) {
            return std::nullopt;
        }
        const bool saysSo = memory_.reading && memory_.reading->media && memory_.reading->media->isThrottled;
        return saysSo || (health.criticalWarning & temperatureWarning) != 0 ||
               (memory_.warningCelsius && *memory_.celsius >= *memory_.warningCelsius);
    }

    /// Asks for whatever is due. False while no controller is live, as a question would wait for one.
    bool refresh(const ProbeScene& scene)
    {
        const auto live = std::ranges::find_if(
            controllers_, [](const std::string& each) { return readSystemValue(each + "/state") == "live"; });
        if (live == controllers_.end()) {
            return false;
        }
        if (isDue(memory_.askedAt, memory_.throughSudo ? pauseThroughSudo : pauseBetweenReadings)) {
            ask(scene, *live);
        }
        // Reading it makes the kernel fetch the SMART log.
        if (isDue(memory_.sensedAt, pauseBetweenReadings)) {
            sense(*live);
        }
        if (!memory_.warningCelsius) {
            memory_.warningCelsius =
                memory_.identity ? memory_.identity->warningCelsius : celsiusIn(sensorOf(*live), "/temp1_max");
        }
        Memories::ofAgent().keep(key_, memory_);
        return true;
    }

    void ask(const ProbeScene& scene, const std::string& controller)
    {
        memory_.askedAt = monotonicNow();
        try {
            memory_.reading = askDrive(scene, controller, memory_);
            memory_.sensedAt = memory_.askedAt;
            memory_.celsius = memory_.reading->health.celsius;
            history_.add(*memory_.reading);
        } catch (const Error& error) {
            memory_.reading.reset();
            memory_.trouble = error.what();
            history_ = {};
        }
    }

    void sense(const std::string& controller)
    {
        const std::string sensor = sensorOf(controller);
        memory_.sensedAt = monotonicNow();
        if (!sensor.empty() || !memory_.reading) {
            memory_.celsius = celsiusIn(sensor, "/temp1_input");
        }
    }

    std::vector<std::string> controllers_;
    std::string key_;
    DriveMemory memory_;
    DriveHistory history_;
    double namespaceBytes_ = 0;
};

class NvmeProbe final : public Probe {
public:
    explicit NvmeProbe(const ProbeScene& scene) : scene_{.root = scene.root, .probing = {.sudo = scene.probing.sudo}}
    {
        for (const Layer& layer : watchedLayers(scene)) {
            std::vector<std::string> controllers = nvmeControllersOf(scene.root, layer.folder);
            if (layer.kind == Layer::Kind::Drive && !controllers.empty() &&
                std::ranges::count(drives_, lastNameOf(controllers.front()), &Drive::name) == 0) {
                hasMore_ = drives_.size() == mostDrives;
                if (!hasMore_) {
                    drives_.emplace_back(scene, std::move(controllers));
                }
            }
        }
        if (drives_.empty()) {
            throw Error(watchesAllDevices(scene) ? "this node has no NVMe drive."
                                                 : "the candidate's path lies on no NVMe drive.");
        }
    }

    void describe(Facts& facts) override
    {
        for (Drive& drive : drives_) {
            drive.describe(scene_, facts);
        }
    }

    void read(Gauges& gauges) override
    {
        if (hasMore_) {
            gauges.lacks("more", fmt::format("only the first {} drives are watched.", mostDrives));
        }
        for (Drive& drive : drives_) {
            drive.read(scene_, gauges);
        }
    }

    [[nodiscard]] Duration leastPause() const override { return pauseBetweenReadings; }

private:
    ProbeScene scene_;
    std::vector<Drive> drives_;
    bool hasMore_ = false;
};

} // namespace

std::unique_ptr<Probe> openNvmeProbe(const ProbeScene& scene)
{
    return std::make_unique<NvmeProbe>(scene);
}

} // namespace fg
