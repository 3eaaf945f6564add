#pragma once

#include "core/measure/immovable.h"
#include "core/measure/quantity.h"

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

namespace fg::remote {

/// Tries nodes again and again, with growing pauses, on a few threads that start when they are first needed.
class Redial : Immovable {
public:
    /// `attempt` says whether the node needs no further one. Destruction waits for those that are under way.
    explicit Redial(std::function<bool(std::size_t node)> attempt) : attempt_(std::move(attempt)) {}

    /// From any thread.
    void add(std::size_t node);

private:
    struct Call {
        std::size_t node = 0;
        Duration pause{};
    };

    void schedule(Call call);
    void work(const std::stop_token& stop);

    std::function<bool(std::size_t)> attempt_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    /// By when they are due.
    std::multimap<Duration, Call> calls_;
    std::size_t underWay_ = 0;
    std::vector<std::jthread> threads_;
};

} // namespace fg::remote
