#include "agents/session/task.h"

#include <thread>
#include <utility>

namespace fg {

std::shared_ptr<Task> Task::launch(std::uint64_t id, std::shared_ptr<Task> earlier, Work work)
{
    auto task = std::make_shared<Task>(id);
    std::thread([task, earlier = std::move(earlier), work = std::move(work)]() mutable {
        task->run(std::move(earlier), work);
    }).detach();
    return task;
}

void Task::run(std::shared_ptr<Task> earlier, const Work& work)
{
    try {
        if (earlier) {
            awaitEarlier(*earlier);
            earlier.reset();
        }
        work(*this);
    } catch (const std::exception& error) {
        answer({wire::Failure{id_, error.what()}});
    }
    const std::scoped_lock lock(mutex_);
    ended_ = true;
    changed_.notify_all();
}

void Task::awaitEarlier(Task& earlier)
{
    // Requests that are still out after this long are stuck, and put no load on another candidate.
    constexpr Duration patience = 10s;
    effort_.begin("Waiting for the last run's requests");
    std::uint64_t steps = earlier.tidying_.steps();
    for (Duration moved = monotonicNow(); !earlier.awaitEnd(100ms) && monotonicNow() < moved + patience;) {
        effort_.advance({});
        if (std::exchange(steps, earlier.tidying_.steps()) != earlier.tidying_.steps()) {
            moved = monotonicNow();
        }
    }
}

void Task::answer(Answer answer)
{
    const std::scoped_lock lock(mutex_);
    answer_ = std::move(answer);
}

std::optional<Task::Answer> Task::takeAnswer()
{
    const std::scoped_lock lock(mutex_);
    return std::exchange(answer_, std::nullopt);
}

bool Task::awaitEnd(Duration limit)
{
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, limit, [this] { return ended_; });
}

} // namespace fg
