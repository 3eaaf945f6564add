#include "agents/commands/shell_group.h"
#include "agents/probes/program_path.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/nvidia_smi_text.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/signals/gpus.h"

#include <algorithm>
#include <thread>

namespace fg {
namespace {

constexpr Duration patience = 30s;
constexpr std::size_t longestLine = 16 * kib;
/// Into a pipe, its output could otherwise wait for a buffer to fill.
constexpr const char* unbuffered = "exec $(command -v stdbuf >/dev/null && echo stdbuf -oL) \"$1\" --format=csv";

/// One nvidia-smi prints for as long as the probe lives: to start it costs far more than a reading.
class NvidiaSmiProbe : public Probe {
public:
    NvidiaSmiProbe(std::string program, Duration every)
        : program_(std::move(program)), every_(std::max<Duration>(every, 1s))
    {
        start();
        const Duration until = monotonicNow() + patience;
        for (catchUp(); gpus_.empty(); catchUp()) {
            if (monotonicNow() > until) {
                throw Error("nvidia-smi gave no figures in 30 s. Try it on the node.");
            }
            std::this_thread::sleep_for(20ms);
        }
        // The other GPUs' first lines follow at once.
        std::this_thread::sleep_for(20ms);
        catchUp();
    }

    void describe(Facts& facts) override
    {
        if (const std::string& driver = gpus_.front().row.driver; !driver.empty()) {
            facts[fact::gpuDriverAsSeen] = driver;
        }
    }

    void read(Gauges& gauges) override
    {
        catchUp();
        for (const auto& [row, at] : gpus_) {
            if (monotonicNow() - at > 3 * every_) {
                gauges.lacks("stale", "nvidia-smi stopped printing a GPU's figures for a time.");
                continue;
            }
            const std::string gpu = "gpu" + std::to_string(row.index);
            const auto give = [&](const char* name, std::optional<double> value, double scale = 1) {
                if (value) {
                    gauges.level(name, gpu, *value * scale);
                }
            };
            give(sig::gpuUtilisationPercent, row.utilisationPercent);
            give(sig::gpuMemoryBytes, row.memoryMib, mib);
            give(sig::gpuTemperature, row.temperature);
            give(sig::gpuPower, row.watts);
            give(sig::gpuThrottledPercent, row.slowedByHeat, 100);
            if (!row.utilisationPercent) {
                gauges.lacks("utilisation", "nvidia-smi has none for a GPU, as under MIG. Name dcgm in [telemetry].");
            }
            if (!row.slowedByHeat) {
                gauges.lacks("throttling", "this driver or GPU does not say when heat slows it.");
            }
        }
    }

private:
    struct Gpu {
        GpuRow row;
        Duration at{};
    };

    void start()
    {
        header_.clear();
        pending_.clear();
        shell_.reset();
        shell_ = std::make_unique<ShellGroup>(ShellGroup::Orders{
            .line = unbuffered + (" --query-gpu=" + join(fields_, ",")) + " -lms " + std::to_string(every_ / 1ms),
            .argument = program_});
        shell_->start();
    }

    void catchUp()
    {
        if (failure_.empty() && shell_->collect([this](std::string_view piece) { takeIn(piece); })) {
            if (giveUp(std::exchange(refused_, {}))) {
                start();
                return;
            }
            failure_ = "nvidia-smi ended, saying " + quote(complaint_) + ". Try it on the node.";
        }
        if (!failure_.empty()) {
            throw Error(failure_);
        }
    }

    /// Drivers before 535 have another name for the reasons, and still older ones lack some fields.
    bool giveUp(const std::string& refused)
    {
        const auto field = std::ranges::find(fields_, refused);
        if (field == fields_.end() || field == fields_.begin()) {
            return false;
        }
        if (!refused.starts_with("clocks_event")) {
            fields_.erase(field);
            return true;
        }
        for (std::string& each : fields_) {
            each = replaceAll(each, "clocks_event", "clocks_throttle");
        }
        return true;
    }

    void takeIn(std::string_view piece)
    {
        pending_ += piece;
        for (std::size_t end = 0; (end = pending_.find('\n')) != std::string::npos; pending_.erase(0, end + 1)) {
            takeLine(trim(std::string_view(pending_).substr(0, end)));
        }
        if (pending_.size() > longestLine) {
            pending_.clear();
        }
    }

    void takeLine(std::string_view line)
    {
        if (line.starts_with("index,")) {
            header_ = line;
        } else if (std::optional<GpuRow> row = header_.empty() ? std::nullopt : parseGpuRow(header_, line)) {
            auto known = std::ranges::find(gpus_, row->index, [](const Gpu& gpu) { return gpu.row.index; });
            (known != gpus_.end() ? *known : gpus_.emplace_back()) = {std::move(*row), monotonicNow()};
        } else if (!line.empty()) {
            complaint_ = line;
            refused_ = refusedField(line);
        }
    }

    std::string program_;
    Duration every_;
    std::vector<std::string> fields_{"index",
                                     "driver_version",
                                     "utilization.gpu",
                                     "memory.used",
                                     "temperature.gpu",
                                     "power.draw",
                                     "clocks_event_reasons.hw_thermal_slowdown",
                                     "clocks_event_reasons.sw_thermal_slowdown"};
    std::unique_ptr<ShellGroup> shell_;
    std::string pending_;
    std::string header_;
    std::string complaint_;
    std::string refused_;
    std::string failure_;
    std::vector<Gpu> gpus_;
};

} // namespace

std::unique_ptr<Probe> openNvidiaSmiProbe(const ProbeScene& scene)
{
    std::string program = programOnPath("nvidia-smi");
    if (program.empty()) {
        throw Error("there is no nvidia-smi on this node's PATH.");
    }
    return std::make_unique<NvidiaSmiProbe>(std::move(program), scene.probing.every);
}

} // namespace fg
