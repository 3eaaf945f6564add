#pragma once

#include "agents/telemetry/probes/http_client.h"
#include "core/measure/immovable.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace fg {

/// Fetches one page when asked, on a thread of its own, so that one that hangs holds up no other.
class PageWatch : Immovable {
public:
    struct Page {
        std::string text;
        /// Empty if there is a text.
        std::string problem;
        /// When it was asked for.
        Duration at{};
    };

    explicit PageWatch(std::string_view url);

    /// False while it rests: after a failure, and between the runs of curl, which are too dear for every beat. What it
    /// gave last then stands. A fetch that is under way, or has not been taken, counts as asked for.
    bool ask();
    /// None if the fetch has not ended by that time.
    std::optional<Page> take(Duration until);

private:
    void work(const std::stop_token& stop);

    HttpClient client_;
    Duration restsUntil_{};
    bool isAwaited_ = false;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    bool isWanted_ = false;
    std::optional<Page> page_;
    std::jthread thread_;
};

/// Until when a reading that starts now may wait for its pages, and still count for its beat.
Duration deadlineForPages(Duration every);

} // namespace fg
