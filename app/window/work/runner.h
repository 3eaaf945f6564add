#pragma once

#include "app/window/work/dialog_prompter.h"
#include "core/conduct/conduct.h"

#include <memory>
#include <thread>

namespace fg {

/// How a plan's running ended.
struct Ending {
    PlanOutcome outcome;
    /// Why it could not go on, or why its first failed run failed. Empty when nothing failed.
    QString error;

    [[nodiscard]] bool succeeded() const { return error.isEmpty() && outcome.failed == 0 && !outcome.stopped; }
};

/// Conducts on a thread of its own, and tells the window's thread how it goes. Destroying it stops the work and waits.
class Runner : public QObject {
    Q_OBJECT

public:
    using Work = std::function<PlanOutcome(const Conduct&)>;

    /// Logins ask their questions above `window`.
    explicit Runner(QWidget& window);
    ~Runner() override;
    Q_DISABLE_COPY_MOVE(Runner)

    /// Does nothing while other work is running.
    void start(Work work);
    /// Returns at once. `ended` follows when the agents have stopped.
    void stop();
    [[nodiscard]] bool running() const { return thread_.joinable(); }

signals:
    void started();
    void stopping();
    void statusChanged(const fg::Status& status);
    void queueChanged(const std::vector<fg::QueuedRun>& toCome);
    void noticed(const QString& notice);
    void runEnded(const fg::RunOutcome& outcome);
    void ended(const fg::Ending& ending);

private:
    Ending conduct(const Work& work);
    void finish(const Ending& ending);

    QWidget* window_;
    std::stop_source stop_;
    std::unique_ptr<DialogPrompter> prompter_;
    /// Last, so that it is joined before the rest goes.
    std::jthread thread_;
};

} // namespace fg
