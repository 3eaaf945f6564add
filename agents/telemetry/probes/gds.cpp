#include "agents/commands/shell_group.h"
#include "agents/probes/program_path.h"
#include "agents/probes/storage_stack.h"
#include "agents/probes/system_file.h"
#include "agents/telemetry/probes.h"
#include "agents/telemetry/probes/gds_text.h"
#include "core/measure/error.h"
#include "core/record/signals/gpus.h"

#include <mutex>
#include <utility>

namespace fg {
namespace {

constexpr const char* statsFile = "/proc/driver/nvidia-fs/stats";
constexpr Duration patience = 30s;
constexpr std::size_t mostOutput = 64 * kib;

std::string findGdscheck(const std::string& root)
{
    const std::string usual = root + "/usr/local/cuda/gds/tools/gdscheck";
    return access(usual.c_str(), X_OK) == 0 ? usual : programOnPath("gdscheck");
}

/// It opens the driver on every GPU, which takes seconds, so an agent asks only once.
GdsCheck checkedBy(const std::string& program)
{
    static std::mutex mutex;
    static std::string asked;
    static std::string output;
    const std::scoped_lock lock(mutex);
    if (std::exchange(asked, program) != program) {
        output.clear();
        // It would otherwise leave a cufile.log in the user's home.
        ShellGroup shell(
            {.line = "exec \"$1\" -p", .argument = program, .environment = {"CUFILE_LOGFILE_PATH=/dev/null"}});
        const Duration until = monotonicNow() + patience;
        const std::optional<int> status =
            shell.run([](std::string_view piece) { output += piece; },
                      [&] { return monotonicNow() < until && output.size() < mostOutput; });
        if (!status) {
            // Its later lines say whether a path may lead around nvidia-fs.
            output.clear();
        }
    }
    return GdsCheck(output);
}

std::span<const std::string_view> kindsUnder(const ProbeScene& scene)
{
    const Mount under = mountOfPath(scene.root, scene.path);
    const std::span<const std::string_view> kinds = gdsKindsOf(under.type);
    const std::string device = scene.root + "/sys/dev/block/" + under.device;
    for (const char* file : {"/device/transport", "/../device/transport"}) {
        if (const std::string transport = readSystemValue(device + file); kinds.size() > 1 && !transport.empty()) {
            return gdsKindsOfNvme(transport);
        }
    }
    return kinds;
}

class GdsProbe : public Probe {
public:
    explicit GdsProbe(const ProbeScene& scene) : file_(scene.root + statsFile)
    {
        if (scene.path.empty()) {
            throw Error("this node runs no workload on a candidate.");
        }
        const std::string program = findGdscheck(scene.root);
        if (program.empty() && readSystemFile(file_).empty()) {
            throw Error("GPUDirect Storage is not installed: there is neither nvidia-fs nor gdscheck.");
        }
        if (!program.empty()) {
            check_ = checkedBy(program);
        }
        const std::span<const std::string_view> kinds = kindsUnder(scene);
        supported_ = check_.supports(kinds);
        bypass_ = check_.mayBypass(kinds);
    }

    void describe(Facts& facts) override
    {
        const auto add = [&](const char* name, const std::string& value) {
            if (!value.empty()) {
                facts[name] = value;
            }
        };
        add("gds.driver", parseNvidiaFsStats(readSystemFile(file_)).driverVersion);
        add("gds.release", check_.value("GDS release version"));
        add("gds.compat_mode", check_.value("properties.use_compat_mode"));
        add("gds.iommu", check_.value("IOMMU"));
    }

    void read(Gauges& gauges) override
    {
        if (supported_) {
            gauges.level(sig::gdsSupported, {}, *supported_ ? 1 : 0);
        }
        if (bypass_) {
            gauges.level(sig::gdsBypass, {}, *bypass_ ? 1 : 0);
        } else {
            gauges.lacks("gdscheck", "gdscheck is missing, failed, or does not list this kind of storage. It comes "
                                     "with gds-tools.");
        }
        const NvidiaFsStats stats = parseNvidiaFsStats(readSystemFile(file_));
        if (stats.errors) {
            gauges.total(sig::gdsErrors, {}, *stats.errors);
        }
        if (stats.readMib && stats.writeMib) {
            gauges.total(sig::gdsReadBytes, {}, *stats.readMib, mib);
            gauges.total(sig::gdsWriteBytes, {}, *stats.writeMib, mib);
        } else {
            gauges.lacks("bytes", stats.errors ? "nvidia-fs counts no bytes. As root, write 1 to "
                                                 "/sys/module/nvidia_fs/parameters/rw_stats_enabled."
                                               : "the module nvidia-fs is not loaded.");
        }
    }

private:
    std::string file_;
    GdsCheck check_;
    std::optional<bool> supported_;
    std::optional<bool> bypass_;
};

} // namespace

std::unique_ptr<Probe> openGdsProbe(const ProbeScene& scene)
{
    return std::make_unique<GdsProbe>(scene);
}

} // namespace fg
