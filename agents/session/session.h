#pragma once

#include "agents/peers/membership.h"
#include "agents/session/task.h"

namespace fg {

/// Turns one stream's requests into tasks and runs, and those into reports. It never touches a candidate and never
/// blocks, so hung storage cannot silence the agent.
class Session {
public:
    using Send = std::function<void(const wire::Report&)>;

    Session(std::uint32_t stream, Send send) : stream_(stream), send_(std::move(send)) {}

    void on(const wire::Check& check);
    void on(const wire::Meet& meet);
    void on(const wire::Proceed& proceed);
    void on(const wire::Listen& listen) { send_(membership_.listen(listen)); }
    void on(const wire::Join& join) { membership_.join(join); }
    void on(const wire::ScriptPiece& piece);
    void on(const wire::Prepare& prepare);
    void on(const wire::Start& start);
    void on(const wire::Stop& stop);
    void on(const wire::Clean& clean);

    /// Sends what is due, and returns the clock's reading at which to call again at the latest.
    Duration report();
    /// Stops the task or the run, of which nothing more is reported.
    void abandon();
    /// Abandons the work and gives it a moment to tidy up.
    void shutDown();
    [[nodiscard]] bool isRunning() const { return stage_ == Stage::Running; }

private:
    enum class Stage : std::uint8_t { Idle, Working, Ready, Running };

    void launch(std::uint64_t id, Task::Work work);
    void reportTask();
    void reportRun();

    std::uint32_t stream_;
    Send send_;
    Stage stage_ = Stage::Idle;
    std::shared_ptr<Task> task_;
    std::shared_ptr<Load> load_;
    Membership membership_;
    /// For the next Prepare.
    std::string script_;
    std::uint64_t runId_ = 0;
    bool troubleSent_ = false;
    std::uint64_t stepsSent_ = 0;
    Duration launched_{};
    Duration progressSent_{};
};

} // namespace fg
