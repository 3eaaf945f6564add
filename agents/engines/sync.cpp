#include "agents/engines/threads.h"
#include "core/measure/error.h"

#include <fmt/core.h>

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace fg {
namespace {

/// A thread for each slot, making ordinary blocking calls. The threads time their own calls, so the hand-over between
/// threads is not charged to storage. With one slot the worker makes the call itself.
class SyncEngine final : public Engine {
public:
    SyncEngine(std::uint32_t slotCount, std::function<IoResult(const IoRequest&)> perform)
        : perform_(std::move(perform)), lanes_(slotCount > 1 ? slotCount : 0)
    {
        done_.reserve(slotCount);
        try {
            for (Lane& lane : lanes_) {
                lane.thread = std::jthread([this, &lane](const std::stop_token& stop) { serve(lane, stop); });
            }
        } catch (const std::system_error& error) {
            throw Error(fmt::format("cannot start {} threads: {}. Lower the depth, or raise the node's limit on "
                                    "processes (ulimit -u).",
                                    slotCount, error.what()));
        }
    }

    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        for (const IoRequest& request : requests) {
            if (lanes_.empty()) {
                results.push_back(perform_(request));
            } else {
                Lane& lane = lanes_[request.slot];
                lane.change([&] { lane.request = request; });
            }
        }
        const std::scoped_lock lock(doneMutex_);
        takeDone(results);
    }

    void wait(Duration until, std::vector<IoResult>& results) override
    {
        std::unique_lock lock(doneMutex_);
        const auto any = [this] { return !done_.empty(); };
        if (until == never) {
            doneChanged_.wait(lock, any);
        } else {
            doneChanged_.wait_until(lock, std::chrono::steady_clock::time_point(until), any);
        }
        takeDone(results);
    }

    [[nodiscard]] std::string detail() const override { return "a thread per slot"; }

private:
    struct Lane {
        std::mutex mutex;
        std::condition_variable changed;
        std::optional<IoRequest> request;
        std::jthread thread;

        void change(const auto& action)
        {
            {
                const std::scoped_lock lock(mutex);
                action();
            }
            changed.notify_one();
        }
    };

    void takeDone(std::vector<IoResult>& results)
    {
        results.insert(results.end(), done_.begin(), done_.end());
        done_.clear();
    }

    void serve(Lane& lane, const std::stop_token& stop)
    {
        const std::stop_callback wake(stop, [&] { lane.change([] {}); });
        while (true) {
            std::unique_lock lock(lane.mutex);
            lane.changed.wait(lock, [&] { return lane.request || stop.stop_requested(); });
            const std::optional<IoRequest> request = std::exchange(lane.request, std::nullopt);
            lock.unlock();
            if (!request) {
                return;
            }
            const IoResult result = perform_(*request);
            {
                const std::scoped_lock doneLock(doneMutex_);
                done_.push_back(result);
            }
            doneChanged_.notify_one();
        }
    }

    std::function<IoResult(const IoRequest&)> perform_;
    std::mutex doneMutex_;
    std::condition_variable doneChanged_;
    std::vector<IoResult> done_;
    // Last, so that the threads are joined while what they use still exists.
    std::vector<Lane> lanes_;
};

} // namespace

std::unique_ptr<Engine> makeThreadedEngine(std::uint32_t slotCount, std::function<IoResult(const IoRequest&)> perform)
{
    return std::make_unique<SyncEngine>(slotCount, std::move(perform));
}

std::unique_ptr<Engine> makeSyncEngine(const EngineSetup& setup)
{
    return makeThreadedEngine(setup.slotCount, performNow);
}

} // namespace fg
