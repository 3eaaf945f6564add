#include "agents/peers/post.h"

#include "core/measure/error.h"

#include <fmt/core.h>
#include <sys/eventfd.h>

#include <cerrno>

namespace fg {

Post::Post() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    if (!bell_) {
        throw Error(
            fmt::format("cannot prepare to meet the other nodes: {}. Raise the limit on open files (ulimit -n).",
                        systemMessage(errno)));
    }
}

void Post::vote(Round round, Vote vote)
{
    {
        const std::scoped_lock lock(mutex_);
        votes_.emplace_back(round, vote);
    }
    ring();
}

std::optional<JobVerdict> Post::take(Round round)
{
    const auto kind = static_cast<std::size_t>(round);
    if (waiting_[kind] == 0) {
        return std::nullopt;
    }
    const std::scoped_lock lock(mutex_);
    const JobVerdict verdict = verdicts_[kind].front();
    verdicts_[kind].pop_front();
    --waiting_[kind];
    return verdict;
}

void Post::announceWait(std::uint64_t number)
{
    noteWait(number);
    ring();
}

void Post::open(Duration zero)
{
    zero_ = zero;
    linked_ = true;
}

void Post::ring() const
{
    eventfd_write(bell_.get(), 1);
}

Post::Votes Post::takeVotes()
{
    eventfd_t rings = 0;
    eventfd_read(bell_.get(), &rings);
    const std::scoped_lock lock(mutex_);
    return std::exchange(votes_, {});
}

void Post::deliver(Round round, Vote verdict)
{
    const auto kind = static_cast<std::size_t>(round);
    const std::scoped_lock lock(mutex_);
    verdicts_[kind].push_back({verdict, timeAt(monotonicNow())});
    ++waiting_[kind];
}

void Post::noteWait(std::uint64_t number)
{
    const std::scoped_lock lock(mutex_);
    latestWait_ = std::max(latestWait_.load(), number);
}

} // namespace fg
