#pragma once

#include "agents/data/effort.h"
#include "agents/load/load.h"
#include "agents/peers/post.h"
#include "agents/session/mailbox.h"
#include "core/wire/messages.h"

namespace fg {

/// Work that touches a candidate. It has a thread of its own that nobody joins, because storage may never let it go.
class Task {
public:
    struct Answer {
        wire::Report report;
        /// With Ready: the run that waits for its start.
        std::shared_ptr<Load> load;
        /// And, if its steps are to meet across nodes, its way to them.
        std::shared_ptr<Post> post;
    };
    using Work = std::function<void(Task&)>;

    /// `earlier`, which has been told to stop, gets some time to end first. What `work` throws becomes a Failure.
    static std::shared_ptr<Task> launch(std::uint64_t id, std::shared_ptr<Task> earlier, Work work);

    [[nodiscard]] std::uint64_t id() const { return id_; }
    Effort& effort() { return effort_; }
    /// For what must be done even after a stop. The next task waits for as long as this moves.
    Effort& tidying() { return tidying_; }
    Mailbox& mailbox() { return mailbox_; }
    void answer(Answer answer);
    std::optional<Answer> takeAnswer();
    /// Whether its thread ended within `limit`.
    bool awaitEnd(Duration limit);

    explicit Task(std::uint64_t id) : id_(id) {}

private:
    void run(std::shared_ptr<Task> earlier, const Work& work);
    void awaitEarlier(Task& earlier);

    std::uint64_t id_;
    Effort effort_;
    Effort tidying_;
    Mailbox mailbox_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Answer> answer_;
    bool ended_ = false;
};

// The kinds of task. Each answers; a run answers Ready and then lasts as long as its load.
void checkCandidate(const wire::Check& request, Task& task);
void meetForCheck(const wire::Meet& request, Task& task);
void prepareAndRun(const wire::Prepare& request, std::string_view script, Task& task);
void cleanCandidate(const wire::Clean& request, Task& task);

} // namespace fg
