#include "agents/loaded/bucket/carrier.h"

#include "core/measure/error.h"

#include <fmt/core.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

namespace fg {
namespace {

class WorkerCarrier final : public RequestCarrier {
public:
    WorkerCarrier(const S3Site& site, std::uint32_t slotCount, S3Patience patience, const S3SetbackSink& onSetback)
        : client_(site, slotCount, patience, 0, onSetback)
    {
    }

    void start(std::uint32_t slot, const S3Request& request) override { client_.start(slot, request); }
    void wait(Duration until, std::vector<S3Result>& results) override { client_.wait(until, results); }
    void abandon(std::vector<S3Result>& results) override { client_.abandon(results); }
    [[nodiscard]] const char* detail() const override { return "HTTP/1.1, on the worker's thread"; }

private:
    S3Loop client_;
};

class ThreadCarrier final : public RequestCarrier {
public:
    ThreadCarrier(const S3Site& site, std::uint32_t slotCount, S3Patience patience, const S3SetbackSink& onSetback)
    {
        try {
            for (std::uint32_t slot = 0; slot < slotCount; ++slot) {
                Lane& lane = lanes_.emplace_back(site, patience, [onSetback, slot](S3Setback setback) {
                    setback.slot = slot;
                    onSetback(setback);
                });
                lane.thread =
                    std::jthread([this, &lane, slot](const std::stop_token& stop) { serve(lane, slot, stop); });
            }
        } catch (const std::system_error& error) {
            throw Error(fmt::format("cannot start {} threads: {}. Use fewer readers or ranks, or raise the node's "
                                    "limit on processes (ulimit -u).",
                                    slotCount, error.what()));
        }
    }

    void start(std::uint32_t slot, const S3Request& request) override
    {
        Lane& lane = lanes_[slot];
        {
            const std::scoped_lock lock(lane.mutex);
            lane.request = request;
        }
        lane.changed.notify_one();
    }

    void wait(Duration until, std::vector<S3Result>& results) override
    {
        std::unique_lock lock(doneMutex_);
        if (until > monotonicNow()) {
            doneChanged_.wait_until(lock, std::chrono::steady_clock::time_point(until),
                                    [this] { return !done_.empty(); });
        }
        std::ranges::move(done_, std::back_inserter(results));
        done_.clear();
    }

    void abandon(std::vector<S3Result>& results) override
    {
        abandoned_ = true;
        wait(monotonicNow() + looksUpEvery, results);
    }

    [[nodiscard]] const char* detail() const override { return "HTTP/1.1, a thread per slot"; }

private:
    static constexpr Duration looksUpEvery = 100ms;

    struct Lane {
        Lane(const S3Site& site, S3Patience patience, const S3SetbackSink& onSetback)
            : client(site, 1, patience, 0, onSetback)
        {
        }

        S3Loop client;
        std::mutex mutex;
        std::condition_variable_any changed;
        std::optional<S3Request> request;
        std::jthread thread;
    };

    S3Result carry(S3Loop& client, const S3Request& request, const std::stop_token& stop) const
    {
        std::vector<S3Result> results;
        try {
            client.start(0, request);
            while (results.empty() && !abandoned_ && !stop.stop_requested()) {
                client.wait(monotonicNow() + looksUpEvery, results);
            }
            client.abandon(results);
            return std::move(results.at(0));
        } catch (const std::exception& error) {
            client.abandon(results);
            return {.fault = S3Fault::Refused, .error = error.what(), .endpoint = request.endpoint.value_or(0)};
        }
    }

    void serve(Lane& lane, std::uint32_t slot, const std::stop_token& stop)
    {
        while (true) {
            std::unique_lock lock(lane.mutex);
            if (!lane.changed.wait(lock, stop, [&] { return lane.request.has_value(); })) {
                return;
            }
            const S3Request request = *std::exchange(lane.request, std::nullopt);
            lock.unlock();
            S3Result result = carry(lane.client, request, stop);
            result.slot = slot;
            {
                const std::scoped_lock doneLock(doneMutex_);
                done_.push_back(std::move(result));
            }
            doneChanged_.notify_one();
        }
    }

    std::atomic<bool> abandoned_ = false;
    std::mutex doneMutex_;
    std::condition_variable doneChanged_;
    std::vector<S3Result> done_;
    // Last, so that the threads are joined while what they use still exists.
    std::deque<Lane> lanes_;
};

} // namespace

std::unique_ptr<RequestCarrier> carryOnWorker(const S3Site& site, std::uint32_t slotCount, S3Patience patience,
                                              const S3SetbackSink& onSetback)
{
    return std::make_unique<WorkerCarrier>(site, slotCount, patience, onSetback);
}

std::unique_ptr<RequestCarrier> carryOnThreads(const S3Site& site, std::uint32_t slotCount, S3Patience patience,
                                               const S3SetbackSink& onSetback)
{
    return std::make_unique<ThreadCarrier>(site, slotCount, patience, onSetback);
}

} // namespace fg
