#include "core/remote/roll_call.h"

#include "core/measure/text.h"
#include "core/remote/poller.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <thread>

namespace fg::remote {
namespace {

/// By default sshd starts to drop connections at ten that have not logged in, and many nodes may be behind one.
constexpr std::size_t mostConnecting = 8;
/// Each node that has given up its place keeps a sleeping thread until it answers or its time is up.
constexpr std::size_t mostThreads = 256;
/// How long a silent node keeps its place. Where one is silent, a whole rack often is, so the others get less.
constexpr Duration firstPatience = 1s;
constexpr Duration laterPatience = 100ms;

/// Connects a few nodes at a time, and does not count those that are silent.
class Pacer : Immovable {
public:
    /// Connects one node, and says whether it could.
    using Connect = std::function<bool(std::size_t node, const OnWaiting& onWaiting)>;

    Pacer(std::size_t nodes, Connect connect, std::stop_source stop)
        : nodes_(nodes), connect_(std::move(connect)), stop_(std::move(stop))
    {
    }

    /// Waits for those that are under way, which still look at one another.
    ~Pacer()
    {
        for (Worker& worker : workers_) {
            if (worker.thread.joinable()) {
                worker.thread.join();
            }
        }
    }

    /// Returns when all have connected or failed, or on a stop, which it also requests if it is left early.
    void run(const std::function<void(std::size_t)>& onConnected)
    try {
        std::unique_lock lock(mutex_);
        for (std::size_t told = 0; (finished_ < nodes_ || told < connected_) && !stop_.stop_requested();) {
            workers_.remove_if([](const Worker& worker) { return worker.done; });
            while (taken_ < nodes_ && placesTaken() < mostConnecting && workers_.size() < mostThreads) {
                Worker& worker = workers_.emplace_back();
                worker.thread = std::jthread([this, &worker, node = taken_++] { work(worker, node); });
            }
            changed_.wait_for(lock, stopCheck, [&] { return finished_ == nodes_ || told < connected_; });
            if (std::exchange(told, connected_) < connected_ && onConnected) {
                lock.unlock();
                onConnected(told);
                lock.lock();
            }
        }
    } catch (...) {
        stop_.request_stop();
        throw;
    }

private:
    struct Worker {
        std::optional<Duration> silentSince;
        bool done = false;
        std::jthread thread;
    };

    [[nodiscard]] std::size_t placesTaken() const
    {
        const auto silentFor = [this, now = monotonicNow()](Duration time) {
            return std::ranges::count_if(
                workers_, [&](const Worker& one) { return one.silentSince && now - *one.silentSince >= time; });
        };
        const std::ptrdiff_t aside = silentFor(firstPatience) > 0 ? silentFor(laterPatience) : 0;
        return std::ranges::count(workers_, false, &Worker::done) - aside;
    }

    void work(Worker& worker, std::size_t node)
    {
        leaveSignalsToOtherThreads();
        const OnWaiting onWaiting = [&](bool waiting) {
            const std::scoped_lock lock(mutex_);
            worker.silentSince = waiting ? std::optional(monotonicNow()) : std::nullopt;
        };
        for (;;) {
            const bool connected = connect_(node, onWaiting);
            const std::scoped_lock lock(mutex_);
            worker.silentSince.reset();
            ++finished_;
            connected_ += connected ? 1 : 0;
            changed_.notify_one();
            if (taken_ == nodes_ || placesTaken() > mostConnecting || stop_.stop_requested()) {
                worker.done = true;
                return;
            }
            node = taken_++;
        }
    }

    std::size_t nodes_;
    Connect connect_;
    std::stop_source stop_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::size_t taken_ = 0;
    std::size_t finished_ = 0;
    std::size_t connected_ = 0;
    std::list<Worker> workers_;
};

/// The cause for each host, which is empty where there is none.
std::vector<std::string> connectAll(std::span<const std::string> hosts, Connector& connector,
                                    const FleetOptions& options, std::stop_source& source, const Adopt& adopt)
{
    std::vector<std::string> causes(hosts.size());
    const auto connect = [&](std::size_t node, const OnWaiting& onWaiting) {
        try {
            auto [link, facts] = connector.meet(hosts[node], onWaiting);
            adopt(node, std::move(link), std::move(facts));
        } catch (const std::exception& error) {
            causes[node] = error.what();
        }
        return causes[node].empty();
    };
    Pacer(hosts.size(), connect, source).run(options.onConnected);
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
