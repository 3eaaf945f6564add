#include "core/remote/roll_call.h"

#include "core/measure/text.h"
#include "core/remote/poller.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <thread>

namespace fg::remote {
namespace {

/// By default sshd starts to drop connections at ten that have not logged in, and many nodes may be behind one.
constexpr std::size_t mostConnecting = 8;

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

/// The cause for each host, which is empty where there is none.
std::vector<std::string> connectAll(std::span<const std::string> hosts, Connector& connector,
                                    const FleetOptions& options, std::stop_source& source, const Adopt& adopt)
{
    const std::stop_token stop = source.get_token();
    std::vector<std::string> causes(hosts.size());
    Headcount headcount;
    std::atomic<std::size_t> taken = 0;
    const auto work = [&] {
        leaveSignalsToOtherThreads();
        for (std::size_t node = taken++; node < hosts.size() && !stop.stop_requested(); node = taken++) {
            try {
                Link link = connector.connect(hosts[node]);
                Facts facts = link.awaitGreeting({options.loginTimeout, stop});
                adopt(node, std::move(link), std::move(facts));
            } catch (const std::exception& error) {
                causes[node] = error.what();
            }
            headcount.add(causes[node].empty());
        }
    };
    std::vector<std::jthread> threads(std::min(mostConnecting, hosts.size()));
    std::ranges::generate(threads, [&] { return std::jthread(work); });
    try {
        headcount.follow(hosts.size(), options.onConnected, stop);
    } catch (...) {
        source.request_stop();
        throw;
    }
    threads.clear();
    return causes;
}

} // namespace

std::vector<Unreached> callRoll(std::span<const std::string> hosts, Connector& connector, const FleetOptions& options,
                                std::stop_source& stop, const Adopt& adopt)
{
    const std::vector<std::string> causes = connectAll(hosts, connector, options, stop, adopt);
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    std::vector<Unreached> unreached;
    std::vector<std::string> lines;
    for (std::size_t node = 0; node < hosts.size(); ++node) {
        if (!causes[node].empty()) {
            unreached.push_back({node, hosts[node], causes[node]});
            lines.push_back(replaceAll(printable(hosts[node], 255), "\n", "?") + ": " + causes[node]);
        }
    }
    if (!lines.empty() && (lines.size() == hosts.size() || !options.goOnWithout || !options.goOnWithout(unreached))) {
        throw Error(join(lines, "\n"));
    }
    return unreached;
}

} // namespace fg::remote
