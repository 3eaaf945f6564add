#include "tests/lab/network.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/run.h"
#include "tests/lab/sshd.h"
#include "tests/lab/wiring.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>

#include <algorithm>

namespace fg::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view fileServer = "/usr/lib/openssh/sftp-server";
constexpr int filePort = 2049;

/// The first process of a host. When it ends, the kernel ends all the others, and takes mounts and cables away.
///
/// Small windows keep queues short without any loss, and equal bundles and backlogs share them fairly. Retransmissions,
/// which only an interface that was taken down needs, come as often as the kernel allows.
constexpr std::string_view hostTemplate = R"(set -e
PATH=$PATH:/usr/sbin:/sbin
cd '{directory}'
mount --bind /proc proc
mount -t proc proc /proc
mount -t sysfs sysfs /sys
echo {host} >/proc/sys/kernel/hostname
tune() {{ [ ! -e /proc/sys/net/$1 ] || echo "$2" >/proc/sys/net/$1; }}
tune ipv6/conf/default/disable_ipv6 1
tune ipv4/ip_forward 0
tune ipv4/tcp_congestion_control reno
tune ipv4/tcp_rmem '4096 262144 262144'
tune ipv4/tcp_slow_start_after_idle 0
tune ipv4/tcp_no_metrics_save 1
tune ipv4/tcp_min_tso_segs 3
tune ipv4/tcp_limit_output_bytes 32768
tune ipv4/tcp_thin_linear_timeouts 1
tune ipv4/tcp_rto_max_ms 1000
tune ipv4/tcp_retries2 100
echo unwired
read -r go
ip -batch {host}/interfaces
tc -batch {host}/queues
{commands}
)";

constexpr std::string_view serverTemplate = R"(HostKey {directory}/host_key
AuthorizedKeysFile {directory}/key.pub
PidFile none
StrictModes no
PermitRootLogin yes
PermitUserRC no
PasswordAuthentication no
KbdInteractiveAuthentication no
KexAlgorithms curve25519-sha256
SetEnv HOME={directory}/{host}/home TMPDIR={directory}/{host}/tmp
ForceCommand cd; exec /bin/sh -c "${{SSH_ORIGINAL_COMMAND:-exec sh}}"
)";

constexpr std::string_view clientTemplate = R"(Host *
    IdentityFile {directory}/key
    IdentityAgent none
    UserKnownHostsFile {directory}/known_hosts
    GlobalKnownHostsFile /dev/null
)";

/// Inside a host, the processes that hold the others are seen only through the folder "proc".
constexpr std::string_view linkTemplate = R"(PATH=$PATH:/usr/sbin:/sbin
processes='{directory}/proc'
[ -e "$processes/self" ] || processes=/proc
exec '{plumber}' link "$processes" '{directory}/links/'"$@")";

constexpr std::string_view idle = "echo Server listening; exec sleep infinity";

std::string sshdCommand(const fs::path& directory, const std::string& host)
{
    const fs::path unpacked = fs::path(FEEDGAUGE_BUILD_DIR) / "tools/openssh/usr/sbin/sshd";
    return fmt::format("exec '{}' -D -e -f '{}'", fs::exists(unpacked) ? unpacked.string() : "/usr/sbin/sshd",
                       (directory / host / "sshd_config").string());
}

/// With no cache and no reading ahead, each request crosses the network once. The type has the figures labelled.
std::string mountCommand(const std::string& server, const fs::path& served)
{
    return fmt::format("sshfs '{}:{}' mount -o directport={},direct_io,no_readahead,sshfs_sync,dir_cache=no,"
                       "attr_timeout=0,entry_timeout=0,fsname=simulated,subtype={}\n",
                       server, served.string(), filePort, split(simulatedMountType, '.').back());
}

void mustRun(const std::vector<std::string>& command, std::string_view action)
{
    if (const Outcome outcome = run(command); outcome.status != 0) {
        throw Error(fmt::format("cannot {}: {}", action, outcome.errors));
    }
}

Descriptor openNamespace(const std::string& process)
{
    return Descriptor(::open(fmt::format("/proc/{}/ns/net", process).c_str(), O_RDONLY | O_CLOEXEC));
}

} // namespace

std::string Network::obstacle()
{
    if (::geteuid() != 0) {
        return "the lab's cluster needs root";
    }
    if (!fs::exists(fileServer) || !fs::exists("/usr/bin/sshfs") || !fs::exists("/sbin/tc")) {
        return "the lab's cluster needs sshfs, sftp-server and tc: `./run test` installs them";
    }
    if (!fs::exists("/dev/fuse") || run({"unshare", "--net", "--time", "--pid", "--fork", "true"}).status != 0) {
        return "the lab's cluster needs /dev/fuse, and leave to make network and time namespaces";
    }
    return Sshd::obstacle();
}

Network::Network(NetworkOptions options) : options_(std::move(options)), formerNamespace_(openNamespace("thread-self"))
{
    const Wiring wiring(options_.racks, options_.nodesPerRack);
    options_.served = options_.served.empty() ? directory_ / "served" : fs::absolute(options_.served);
    for (const fs::path& folder : {served(), mountPoint(), directory_ / "proc", fs::path("/run/sshd")}) {
        fs::create_directory(folder);
    }
    startHost(switches, std::string(idle));
    startHost("workbench", std::string(idle));
    startHost("storage", fmt::format("exec '{}' serve {} {}", binary("lab-plumber").string(), filePort, fileServer));
    startHost("bastion", sshdCommand(directory_.path(), "bastion"));
    for (const std::string& node : nodes()) {
        startHost(node,
                  mountCommand(wiring.address("storage", "stor0"), served()) + sshdCommand(directory_.path(), node));
    }
    writeSshFiles();
    wire();
    // Nodes come last, as they mount the storage at once.
    for (const std::vector<std::string>& group : {{switches, "workbench", "storage", "bastion"}, nodes()}) {
        std::ranges::for_each(group, [this](const std::string& host) { hosts_.at(host)->write("go\n"); });
        std::ranges::for_each(group, [this](const std::string& host) { await(host, "Server listening"); });
    }
    if (::setns(openNamespace(std::to_string(hosts_.at("workbench")->pid())).get(), CLONE_NEWNET) != 0) {
        throw Error(fmt::format("cannot enter the lab's network: {}.", systemMessage(errno)));
    }
}

Network::~Network()
{
    ::setns(formerNamespace_.get(), CLONE_NEWNET);
    // A host's `unshare` returns only when all its processes have gone, so that none writes to the folder any more.
    for (const auto& [name, host] : hosts_) {
        if (const std::vector<pid_t> inside = descendantsOf(host->pid()); !inside.empty()) {
            ::kill(inside.front(), SIGKILL);
        }
    }
    for (const auto& [name, host] : hosts_) {
        host->wait(5s);
    }
}

void Network::startHost(const std::string& host, const std::string& commands)
{
    fs::create_directories(home(host));
    fs::create_directories(directory_ / host / "tmp");
    const std::string script = fmt::format(hostTemplate, fmt::arg("directory", directory_.path().string()),
                                           fmt::arg("host", host), fmt::arg("commands", commands));
    const std::string offset = std::to_string(clockOffset(host) / 1s);
    hosts_[host] = std::make_unique<Process>(std::vector<std::string>{"unshare", "--net", "--uts", "--mount", "--pid",
                                                                      "--time", "--monotonic", offset, "--boottime",
                                                                      offset, "--kill-child", "sh", "-c", script});
}

void Network::wire() const
{
    const Wiring wiring(options_.racks, options_.nodesPerRack);
    std::map<std::string, pid_t> pids;
    for (const auto& [name, host] : hosts_) {
        await(name, "unwired");
        pids[name] = host->pid();
        writeFile(directory_ / name / "interfaces", wiring.interfacesOf(name));
        writeFile(directory_ / name / "queues", wiring.queuesOf(name));
    }
    for (const auto& [name, lower, upper] : wiring.cables()) {
        writeFile(directory_ / "links" / name,
                  fmt::format("{} {} {} {} 0 0\n", pids[lower.host], lower.device, pids[upper.host], upper.device));
    }
    writeScript(linkProgram(), fmt::format(linkTemplate, fmt::arg("directory", directory_.path().string()),
                                           fmt::arg("plumber", binary("lab-plumber").string())));
    writeFile(directory_ / "cables", wiring.creation(pids));
    mustRun({"nsenter", fmt::format("--net=/proc/{}/ns/net", pids[switches]), "ip", "-batch", directory_ / "cables"},
            "lay the lab's cables");
}

void Network::writeSshFiles() const
{
    const Wiring wiring(options_.racks, options_.nodesPerRack);
    const std::string directory = directory_.path();
    makeKey(directory_ / "key");
    makeKey(directory_ / "host_key");
    std::string client;
    std::string known;
    const auto add = [&](const std::string& host, const std::string& device, std::string_view more) {
        const std::string address = wiring.address(host, device);
        client += fmt::format("Host {}\n    HostName {}\n{}", host, address, more);
        known += fmt::format("{} {}", address, readFile(directory_ / "host_key.pub"));
        writeFile(directory_ / host / "sshd_config",
                  fmt::format(serverTemplate, fmt::arg("directory", directory), fmt::arg("host", host)));
    };
    add("bastion", "wan0", "");
    for (const std::string& node : nodes()) {
        add(node, "mgmt0", "    ProxyJump bastion\n");
    }
    writeFile(config(), client + fmt::format(clientTemplate, fmt::arg("directory", directory)));
    writeFile(directory_ / "known_hosts", known);
}

void Network::await(const std::string& host, std::string_view word) const
{
    if (!hosts_.at(host)->waitFor(word, 60s)) {
        throw Error(fmt::format("the lab's {} did not start: {}", host, log(host)));
    }
}

std::vector<std::string> Network::nodes() const
{
    std::vector<std::string> names(static_cast<std::size_t>(options_.racks) * options_.nodesPerRack);
    std::ranges::generate(names, [number = 0]() mutable { return fmt::format("node{}", ++number); });
    return names;
}

std::string Network::plan() const
{
    std::string text = fmt::format("[ssh]\nconfig = '{}'\n", config().string());
    for (int rack = 1; rack <= options_.racks; ++rack) {
        text += fmt::format("\n[[node]]\nhost = 'node[{}-{}]'\nrack = 'rack{}'\n",
                            ((rack - 1) * options_.nodesPerRack) + 1, rack * options_.nodesPerRack, rack);
    }
    return text + fmt::format("\n[[candidate]]\nname = 'A'\npath = '{}'\n\n", mountPoint().string());
}

void Network::change(const std::string& link, const std::string& how) const
{
    mustRun({linkProgram(), link, how}, "change the link " + link);
}

void Network::cap(const std::string& link, std::optional<Bytes> rate) const
{
    change(link, rate ? fmt::format("{}B/s", rate->count) : "uncapped");
}

void Network::cut(const std::string& link) const
{
    change(link, "cut");
}

void Network::restore(const std::string& link) const
{
    change(link, "restore");
}

std::vector<std::string> Network::on(const std::string& host, const std::vector<std::string>& command) const
{
    const std::string spaces = fmt::format("/proc/{}/ns/", hosts_.at(host)->pid());
    std::vector<std::string> words{"nsenter", "--net=" + spaces + "net"};
    if (host != "workbench") {
        words.insert(words.end(), {"--mount=" + spaces + "mnt", "--uts=" + spaces + "uts",
                                   "--pid=" + spaces + "pid_for_children", "--time=" + spaces + "time_for_children"});
    }
    words.insert(words.end(), command.begin(), command.end());
    return words;
}

std::vector<pid_t> Network::agentsOn(const std::string& node) const
{
    return processesNaming((home(node) / ".cache/feedgauge/").string());
}

Duration Network::clockOffset(const std::string& node) const
{
    const std::vector<std::string> all = nodes();
    const auto found = std::ranges::find(all, node);
    return found == all.end() ? 0s : (found - all.begin() + 1) * 100'003s;
}

} // namespace fg::lab
