#include "core/remote/fleet.h"

#include "core/measure/text.h"
#include "core/remote/connector.h"
#include "core/remote/switchboard.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>

namespace fg {
namespace {

/// By default sshd starts to drop connections at ten that have not logged in, and many nodes may be behind one.
constexpr std::size_t mostConnecting = 8;

void refuseRepeats(std::vector<std::string> hosts)
{
    std::ranges::sort(hosts);
    if (const auto repeat = std::ranges::adjacent_find(hosts); repeat != hosts.end()) {
        throw BadInput(fmt::format("{}: this host is named twice, and can have only one agent. Remove one of them.",
                                   printable(*repeat)));
    }
}

void allowDescriptorsFor(std::size_t nodes)
{
    // A link through a child process takes two.
    const rlim_t wanted = (2 * nodes) + 256;
    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) {
        return;
    }
    if (limit.rlim_max < nodes + 32) {
        throw Error(fmt::format("cannot connect to {}: this process may open only {} files. Raise `ulimit -Hn` to {}.",
                                plural(nodes, "node"), limit.rlim_max, wanted));
    }
    limit.rlim_cur = std::min(wanted, limit.rlim_max);
    ::setrlimit(RLIMIT_NOFILE, &limit);
}

/// Lets the constructing thread follow the connecting ones.
class Headcount {
public:
    void add(bool connected)
    {
        const std::scoped_lock lock(mutex_);
        ++finished_;
        connected_ += connected ? 1 : 0;
        changed_.notify_one();
    }

    /// Returns when all `nodes` have connected or failed, or on a stop.
    void follow(std::size_t nodes, const std::function<void(std::size_t)>& onConnected, const std::stop_token& stop)
    {
        std::unique_lock lock(mutex_);
        for (std::size_t told = 0; finished_ < nodes || told < connected_;) {
            if (!changed_.wait(lock, stop, [&] { return finished_ == nodes || told < connected_; })) {
                return;
            }
            if (std::exchange(told, connected_) < connected_ && onConnected) {
                lock.unlock();
                onConnected(told);
                lock.lock();
            }
        }
    }

private:
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::size_t finished_ = 0;
    std::size_t connected_ = 0;
};

} // namespace

class Fleet::Links {
public:
    struct Node {
        std::string host;
        Facts facts;
        std::string failure;
    };

    Links(std::vector<std::string> hosts, const FleetOptions& options)
        : switchboard(hosts.size(), options.removeAgents ? 10s : 2s)
    {
        for (std::string& host : hosts) {
            nodes.push_back({.host = std::move(host)});
        }
    }

    void connectAll(const FleetOptions& options, const std::stop_token& userStop)
    {
        std::stop_source source;
        const std::stop_token stop = source.get_token();
        const std::stop_callback passOn(userStop, [&] { source.request_stop(); });
        remote::Connector connector(options, stop);
        Headcount headcount;
        std::atomic<std::size_t> taken = 0;
        const auto work = [&](const std::stop_token& abandoned) {
            const std::stop_callback abandonAll(abandoned, [&] { source.request_stop(); });
            remote::leaveSignalsToOtherThreads();
            for (std::size_t node = taken++; node < nodes.size() && !stop.stop_requested(); node = taken++) {
                headcount.add(connect(node, connector, {options.loginTimeout, stop}));
            }
        };
        std::vector<std::jthread> threads(std::min(mostConnecting, nodes.size()));
        std::ranges::generate(threads, [&] { return std::jthread(work); });
        headcount.follow(nodes.size(), options.onConnected, stop);
    }

    void throwFailures() const
    {
        std::vector<std::string> lines;
        for (const Node& node : nodes) {
            if (!node.failure.empty()) {
                lines.push_back(replaceAll(printable(node.host, 255), "\n", "?") + ": " + node.failure);
            }
        }
        if (!lines.empty()) {
            throw Error(join(lines, "\n"));
        }
    }

    std::vector<Node> nodes;
    remote::Switchboard switchboard;

private:
    bool connect(std::size_t node, remote::Connector& connector, remote::Deadline greeting)
    {
        try {
            remote::Link link = connector.connect(nodes[node].host);
            greeting.renew();
            nodes[node].facts = link.awaitGreeting(greeting);
            switchboard.adopt(node, std::move(link));
            return true;
        } catch (const std::exception& error) {
            nodes[node].failure = error.what();
            return false;
        }
    }
};

Fleet::Fleet(std::vector<std::string> hosts, const FleetOptions& options, const std::stop_token& stop)
{
    refuseRepeats(hosts);
    allowDescriptorsFor(hosts.size());
    links_ = std::make_unique<Links>(std::move(hosts), options);
    links_->connectAll(options, stop);
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    links_->throwFailures();
}

Fleet::~Fleet() = default;

const std::string& Fleet::host(std::size_t node) const
{
    return links_->nodes.at(node).host;
}

const Facts& Fleet::facts(std::size_t node) const
{
    return links_->nodes.at(node).facts;
}

void Fleet::send(std::size_t node, const wire::Request& request)
{
    links_->switchboard.send(node, request);
}

std::optional<NodeEvent> Fleet::next(Duration timeout)
{
    return links_->switchboard.next(timeout);
}

} // namespace fg
