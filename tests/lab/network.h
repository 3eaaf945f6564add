#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"
#include "tests/lab/files.h"
#include "tests/lab/process.h"

#include <memory>

namespace fg::lab {

struct NetworkOptions {
    /// The nodes are node1, node2, ..., and fill rack1 first.
    int racks = 2;
    int nodesPerRack = 2;
    /// What the storage host serves, such as the mount point of an Appliance. Default: a new folder.
    std::filesystem::path served;
};

/// A cluster in unnamed namespaces, which end with the test even if it crashes. docs/lab.md has a map.
///
/// While it lives, the thread that made it is on the workbench's end, and so is each thread or process that this
/// starts. From there only the bastion can be reached: not even servers on loopback that were started before.
///
/// Each node has the interfaces mgmt0 (to the bastion), stor0 (to the storage) and coll0 (only to other nodes).
/// Links are named after their lower end: "node1", "rack1" (its uplink) and "storage" on the storage network;
/// "node1:coll" and "rack1:coll" on the second fabric; "node1:mgmt"; and "workbench".
class Network : Immovable {
public:
    /// Why no such cluster can be made here, or nothing.
    static std::string obstacle();

    explicit Network(NetworkOptions options = {});
    ~Network();

    [[nodiscard]] std::vector<std::string> nodes() const;
    /// An ssh config that knows "bastion", and the nodes behind it.
    [[nodiscard]] std::filesystem::path config() const { return directory_ / "ssh_config"; }
    /// Where each node has mounted the storage. Elsewhere it is an empty folder.
    [[nodiscard]] std::filesystem::path mountPoint() const { return directory_ / "mount"; }
    /// The same files, without the network.
    [[nodiscard]] std::filesystem::path served() const { return options_.served; }
    /// The start of a plan: [ssh], the nodes with their racks, and the candidate "A" at the mount point.
    [[nodiscard]] std::string plan() const;

    /// Bytes per second in each direction, of which headers take about 1%. None lifts the cap. Nothing is dropped.
    void cap(const std::string& link, std::optional<Bytes> rate) const;
    /// Stops all packets both ways, with no word to either end. They are held, and so go on at once when restored: lost
    /// ones would wait for TCP's next retransmission.
    void cut(const std::string& link) const;
    void restore(const std::string& link) const;
    /// A program for plans and people, which runs on any host: `PROGRAM LINK cut`, `restore`, `20MB/s` or `uncapped`.
    [[nodiscard]] std::filesystem::path linkProgram() const { return directory_ / "link"; }

    /// `command`, made to run on a node, "bastion", "storage" or "workbench" without using the network.
    [[nodiscard]] std::vector<std::string> on(const std::string& host, const std::vector<std::string>& command) const;
    /// HOME of logins to a node or the bastion. TMPDIR is the folder "tmp" beside it.
    [[nodiscard]] std::filesystem::path home(const std::string& host) const { return directory_ / host / "home"; }
    /// The agents and relays of a node, by their ids outside it.
    [[nodiscard]] std::vector<pid_t> agentsOn(const std::string& node) const;
    /// What a host's sshd has logged.
    [[nodiscard]] std::string log(const std::string& host) const { return hosts_.at(host)->errors(); }
    /// How far a node's monotonic clock is ahead of the test's: days.
    [[nodiscard]] Duration clockOffset(const std::string& node) const;

private:
    void writeSshFiles() const;
    void wire() const;
    void startHost(const std::string& host, const std::string& commands);
    void await(const std::string& host, std::string_view word) const;
    void change(const std::string& link, const std::string& how) const;

    NetworkOptions options_;
    TempDir directory_;
    std::map<std::string, std::unique_ptr<Process>> hosts_;
    Descriptor formerNamespace_;
};

} // namespace fg::lab

/// With tests/lab/require.h.
#define REQUIRE_NETWORK() REQUIRE_LAB(fg::lab::Network::obstacle())
