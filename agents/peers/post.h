#pragma once

#include "core/measure/descriptor.h"
#include "workloads/job_link.h"

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

namespace fg {

/// Passes votes from a run's worker to the thread that serves the links, and verdicts back. Neither waits for the
/// other.
class Post final : public JobLink {
public:
    using Votes = std::vector<std::pair<Round, Vote>>;

    Post();

    // The worker's side.

    [[nodiscard]] bool isLinked() const override { return linked_; }
    void vote(Round round, Vote vote) override;
    std::optional<JobVerdict> take(Round round) override;
    void announceWait(std::uint64_t number) override;
    [[nodiscard]] std::uint64_t latestWait() const override { return latestWait_; }

    // The links' side.

    /// Before the workers start. `zero` is the clock's reading at run time zero.
    void open(Duration zero);
    [[nodiscard]] RunTime timeAt(Duration clock) const { return clock - zero_.load(); }
    /// Readable after ring(), until the next takeVotes().
    [[nodiscard]] int bell() const { return bell_.get(); }
    void ring() const;
    Votes takeVotes();
    void deliver(Round round, Vote verdict);
    void noteWait(std::uint64_t number);

private:
    Descriptor bell_;
    std::atomic<bool> linked_ = false;
    std::atomic<Duration> zero_{};
    std::atomic<std::uint64_t> latestWait_ = 0;
    /// So that a worker that finds nothing takes no lock.
    std::array<std::atomic<std::size_t>, roundKinds> waiting_{};
    std::mutex mutex_;
    Votes votes_;
    std::array<std::deque<JobVerdict>, roundKinds> verdicts_;
};

} // namespace fg
