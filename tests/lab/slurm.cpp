#include "tests/lab/slurm.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <unistd.h>

namespace fg::lab {
namespace {

namespace fs = std::filesystem;

// Nothing outside the namespace can reach it, so it needs no munge. It has no cgroups, which are the machine's own.
constexpr std::string_view configTemplate = R"(ClusterName=lab
SlurmctldHost=localhost
SlurmUser=root
AuthType=auth/none
CredType=cred/none
PluginDir={plugins}
PlugStackConfig={directory}/no-plugins
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
StateSaveLocation={directory}/state
SlurmctldPidFile={directory}/controller.pid
SlurmdPidFile={directory}/%n.pid
SlurmdSpoolDir={directory}/%n
NodeName=n[1-3] NodeHostname=localhost Port=[17001-17003] CPUs={cpus} RealMemory=1000
PartitionName=all Nodes=ALL Default=YES State=UP
)";

// Names cannot be looked up while the only address is the loopback's.
constexpr const char* networkScript = "ip link set lo up; ip address add 192.0.2.1/32 dev lo; echo up; exec cat";

/// Installing Slurm would enable services and add an account, so it is only unpacked.
fs::path unpacked(const fs::path& path)
{
    return fs::path(FEEDGAUGE_BUILD_DIR) / "tools" / path;
}

/// Empty when there is none.
fs::path pluginFolder()
{
    std::error_code absent;
    for (const fs::path& architecture : fs::directory_iterator(unpacked("slurm-plugins/usr/lib"), absent)) {
        if (fs::exists(architecture / "slurm-wlm")) {
            return architecture / "slurm-wlm";
        }
    }
    return {};
}

} // namespace

std::string Slurm::obstacle()
{
    if (pluginFolder().empty()) {
        return "there is no Slurm: the full test run fetches one";
    }
    return ::geteuid() == 0 && run({"unshare", "--net", "true"}).status == 0 ? ""
                                                                             : "this test needs network namespaces";
}

Slurm::Slurm()
    : network_(std::make_unique<Process>(std::vector<std::string>{"unshare", "--net", "sh", "-ec", networkScript}))
{
    if (!network_->waitFor("up\n")) {
        throw Error("the lab's Slurm got no network: " + network_->errors());
    }
    writeFile(directory_ / "slurm.conf", fmt::format(configTemplate, fmt::arg("plugins", pluginFolder().string()),
                                                     fmt::arg("directory", directory_.path().string()),
                                                     fmt::arg("cpus", ::sysconf(_SC_NPROCESSORS_ONLN))));
    for (const char* name : {"srun", "salloc", "sbatch", "scancel", "scontrol", "sinfo", "squeue"}) {
        writeScript(programs() / name,
                    fmt::format("exec '{}' \"$@\"", join(inside(unpacked("slurm-client/usr/bin") / name), "' '")));
    }
    fs::create_directory(directory_ / "state");
    start(unpacked("slurmctld/usr/sbin/slurmctld-wlm"), {"-D"});
    for (const char* node : {"n1", "n2", "n3"}) {
        fs::create_directory(directory_ / node);
        start(unpacked("slurmd/usr/sbin/slurmd-wlm"),
              {"-D", "-N", node, "-d", unpacked("slurmd/usr/sbin/slurmstepd-wlm")});
    }
    if (!eventually([&] { return run({programs() / "sinfo", "-h", "-o", "%D %t"}).output == "3 idle\n"; }, 60s)) {
        throw Error("the lab's Slurm did not start: " + daemons_[0]->errors() + daemons_[1]->errors());
    }
}

Slurm::~Slurm()
{
    // Steps and agents leave their parents, but not the namespace.
    std::error_code gone;
    const fs::path own = fs::read_symlink(fmt::format("/proc/{}/ns/net", network_->pid()), gone);
    if (own.empty() || own == fs::read_symlink("/proc/self/ns/net", gone)) {
        return;
    }
    for (const fs::path& process : fs::directory_iterator("/proc", gone)) {
        const auto pid = static_cast<pid_t>(std::strtol(process.filename().c_str(), nullptr, 10));
        if (pid > 0 && fs::read_symlink(process / "ns/net", gone) == own) {
            ::kill(pid, SIGKILL);
        }
    }
}

std::vector<std::string> Slurm::inside(const fs::path& program) const
{
    return {"nsenter",
            fmt::format("--net=/proc/{}/ns/net", network_->pid()),
            "env",
            "LD_LIBRARY_PATH=" + pluginFolder().string(),
            "SLURM_CONF=" + (directory_ / "slurm.conf").string(),
            program};
}

void Slurm::start(const fs::path& program, std::vector<std::string> arguments)
{
    const std::vector<std::string> before = inside(program);
    arguments.insert(arguments.begin(), before.begin(), before.end());
    daemons_.push_back(std::make_unique<Process>(std::move(arguments), ProcessOptions{.directory = directory_.path()}));
}

std::string Slurm::call(std::vector<std::string> arguments) const
{
    arguments.at(0) = programs() / arguments.at(0);
    const Outcome outcome = run(arguments);
    if (outcome.status != 0) {
        throw Error(fmt::format("{} failed: {}", join(arguments, " "), outcome.errors));
    }
    return std::string(trim(outcome.output));
}

std::string Slurm::allocate(const std::string& nodes) const
{
    call({"salloc", "--no-shell", "--exclusive", "--mem=800", "--nodelist=" + nodes});
    return call({"squeue", "--noheader", "--states=RUNNING", "--nodelist=" + nodes, "--format=%A"});
}

} // namespace fg::lab
