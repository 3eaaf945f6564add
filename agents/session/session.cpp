#include "agents/session/session.h"

#include "agents/session/bucket_tasks.h"
#include "core/measure/units.h"
#include "core/settings/script.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace fg {
namespace {

constexpr Duration progressEvery = 200ms;
/// How far into the measured time a node may start before the nodes no longer count as having started together.
constexpr Duration latestStart = 100ms;

} // namespace

void Session::on(const wire::Check& check)
{
    launch(check.id, [check](Task& task) {
        (isBucketPath(check.target.path) ? bucketTasks(check.target).check : checkCandidate)(check, task);
    });
}

void Session::on(const wire::Meet& meet)
{
    launch(meet.id, [meet](Task& task) { meetForCheck(meet, task); });
}

void Session::on(const wire::Proceed& proceed)
{
    if (stage_ == Stage::Idle && task_ && task_->id() == proceed.id) {
        task_->mailbox().put(proceed);
        stage_ = Stage::Working;
    }
}

void Session::on(const wire::ScriptPiece& piece)
{
    if (piece.at == 0) {
        script_.clear();
    }
    if (piece.at != script_.size() || piece.at + piece.bytes.size() > largestScript) {
        script_ = std::string();
        send_(wire::Failure{piece.id, "the trace did not arrive whole. Run the plan again."});
        return;
    }
    script_ += piece.bytes;
    send_(wire::Paused{.id = piece.id});
}

void Session::on(const wire::Prepare& prepare)
{
    launch(prepare.id, [prepare, script = std::exchange(script_, {})](Task& task) {
        if (isBucketPath(prepare.target.path)) {
            bucketTasks(prepare.target).prepareAndRun(prepare, task);
        } else {
            prepareAndRun(prepare, script, task);
        }
    });
}

void Session::on(const wire::Clean& clean)
{
    launch(clean.id, [clean](Task& task) { cleanCandidate(clean, task); });
}

void Session::on(const wire::Start& start)
{
    if (stage_ != Stage::Ready) {
        send_(wire::Failure{start.id, "cannot start: no run is prepared. Run the plan again."});
        send_(wire::Finished{start.id});
        return;
    }
    if (const Duration late = monotonicNow() - start.zero; late > latestStart) {
        load_->reportTrouble(fmt::format("cannot start with the other nodes: the order came {} late. Check the link to "
                                         "this node, or give the workload a longer warmup.",
                                         format(late)));
    }
    load_->tolerateErrors(start.toleratesErrors);
    membership_.start(start.zero);
    load_->start(start.zero);
    runId_ = start.id;
    troubleSent_ = false;
    stage_ = Stage::Running;
}

void Session::on(const wire::Stop& stop)
{
    if (stage_ == Stage::Running && stop.orderly) {
        load_->shortenTo(stop.at, monotonicNow());
    } else if (stage_ == Stage::Running) {
        load_->endAt(stop.at, monotonicNow());
    } else {
        abandon();
    }
}

void Session::launch(std::uint64_t id, Task::Work work)
{
    abandon();
    task_ = Task::launch(id, task_, std::move(work));
    launched_ = monotonicNow();
    stepsSent_ = 0;
    stage_ = Stage::Working;
}

void Session::abandon()
{
    if (task_) {
        task_->effort().stop();
    }
    load_.reset();
    membership_ = Membership();
    stage_ = Stage::Idle;
}

void Session::shutDown()
{
    abandon();
    if (task_) {
        task_->awaitEnd(1s);
    }
}

Duration Session::report()
{
    if (membership_.owesAnswer()) {
        if (const std::optional<wire::Joined> answer = membership_.takeAnswer()) {
            send_(*answer);
        }
        return monotonicNow() + 5ms;
    }
    if (stage_ == Stage::Working) {
        reportTask();
        // A long task need not be looked at often, and on a crowded node the looking would hold it up.
        return monotonicNow() + std::clamp<Duration>((monotonicNow() - launched_) / 4, 5ms, progressEvery);
    }
    if (stage_ == Stage::Running) {
        reportRun();
    }
    return stage_ == Stage::Running ? load_->nextDue(monotonicNow()) : never;
}

void Session::reportTask()
{
    if (std::optional<Task::Answer> answer = task_->takeAnswer()) {
        load_ = std::move(answer->load);
        membership_ = Membership(std::move(answer->post));
        stage_ = load_ ? Stage::Ready : Stage::Idle;
        send_(answer->report);
        return;
    }
    // Only while the work moves: the workbench takes silence here for storage that hangs.
    const Effort& effort = task_->effort();
    if (effort.steps() != stepsSent_ && monotonicNow() >= progressSent_ + progressEvery) {
        stepsSent_ = effort.steps();
        progressSent_ = monotonicNow();
        send_(wire::Progress{task_->id(), effort.activity(), effort.done().count, effort.total().count});
    }
}

void Session::reportRun()
{
    while (std::optional<Interval> interval = load_->collect(monotonicNow())) {
        interval->stream = stream_;
        send_(std::move(*interval));
    }
    if (std::string loss = membership_.trouble(load_->end()); !loss.empty()) {
        load_->reportTrouble(std::move(loss));
    }
    if (load_->hasTrouble() && !troubleSent_) {
        troubleSent_ = true;
        send_(wire::Failure{runId_, load_->trouble()});
    }
    if (load_->finished()) {
        send_(wire::Finished{runId_});
        abandon();
    }
}

} // namespace fg
