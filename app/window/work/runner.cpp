#include "app/window/work/runner.h"

#include "core/measure/error.h"

namespace fg {

Runner::Runner(QWidget& window) : window_(&window) {}

Runner::~Runner()
{
    stop_.request_stop();
}

void Runner::start(Work work)
{
    if (running()) {
        return;
    }
    stop_ = {};
    prompter_ = std::make_unique<DialogPrompter>(*window_, stop_.get_token());
    thread_ = std::jthread([this, work = std::move(work)] {
        QMetaObject::invokeMethod(this, [this, ending = conduct(work)] { finish(ending); });
    });
    emit started();
}

void Runner::stop()
{
    if (running() && stop_.request_stop()) {
        emit stopping();
    }
}

Ending Runner::conduct(const Work& work)
{
    Ending ending;
    Conduct lent{.stop = stop_.get_token(), .prompter = prompter_.get()};
    lent.onStatus = [this](const Status& status) {
        QMetaObject::invokeMethod(this, [this, status] { emit statusChanged(status); });
    };
    lent.onQueue = [this](const std::vector<QueuedRun>& toCome) {
        QMetaObject::invokeMethod(this, [this, toCome] { emit queueChanged(toCome); });
    };
    lent.onNotice = [this](const std::string& notice) {
        QMetaObject::invokeMethod(this, [this, notice] { emit noticed(QString::fromStdString(notice)); });
    };
    lent.goOnWithout = std::bind_front(&DialogPrompter::goOnWithout, prompter_.get());
    lent.onRunEnded = [this, &ending](const RunOutcome& outcome) {
        if (outcome.state == RunState::Failed && ending.error.isEmpty()) {
            ending.error = QString::fromStdString(outcome.label + " failed: " + outcome.error);
        }
        QMetaObject::invokeMethod(this, [this, outcome] { emit runEnded(outcome); });
    };
    try {
        ending.outcome = work(lent);
    } catch (const Cancelled&) {
        ending.outcome.stopped = true;
    } catch (const std::exception& error) {
        ending.error = QString::fromUtf8(error.what());
    }
    return ending;
}

void Runner::finish(const Ending& ending)
{
    thread_.join();
    prompter_.reset();
    emit ended(ending);
}

} // namespace fg
