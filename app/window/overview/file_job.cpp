#include "app/window/overview/file_job.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"
#include "core/measure/error.h"

#include <QProgressBar>

namespace fg {
namespace {

constexpr int steps = 1000;

} // namespace

FileJob::FileJob() : bar_(new QProgressBar), cancel_(makeButton("link", "Cancel"))
{
    setRole(*bar_, "progress");
    bar_->setAccessibleName("Progress");
    bar_->setTextVisible(false);
    bar_->setMaximum(steps);
    bar_->setFixedWidth(280);
    words_->setAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    QHBoxLayout* row = makeRow(12, this);
    row->addWidget(words_, 1);
    row->addWidget(bar_);
    row->addWidget(cancel_);
    hide();

    timer_.setInterval(100);
    connect(&timer_, &QTimer::timeout, this, [this] { bar_->setValue(qRound(fraction_ * steps)); });
    connect(cancel_, &QPushButton::clicked, this, &FileJob::cancel);
    connect(&worker_, &Background::failed, this, [this](const QString& message) {
        error_ = message;
        finish("✕ " + capitalised(message), Tone::Bad);
    });
}

FileJob::~FileJob()
{
    stop_.request_stop();
}

void FileJob::start(const QString& activity, const QString& ifCancelled, Work work)
{
    if (busy()) {
        return;
    }
    stop_ = {};
    fraction_ = 0;
    succeeded_ = false;
    error_.clear();
    worker_.request(
        [this, work = std::move(work), stop = stop_.get_token()]() -> std::optional<std::string> {
            try {
                return work(stop, [this](double fraction) { fraction_ = fraction; });
            } catch (const Cancelled&) {
                return std::nullopt;
            }
        },
        [this, ifCancelled](const std::optional<std::string>& outcome) {
            succeeded_ = outcome.has_value();
            finish(outcome ? "✓ " + qtText(*outcome) : ifCancelled, outcome ? Tone::Good : Tone::Warning);
        });
    bar_->setValue(0);
    timer_.start();
    say(activity, Tone::Plain);
    emit started();
}

void FileJob::refuse(const QString& message)
{
    say("✕ " + message, Tone::Bad);
}

void FileJob::dismiss()
{
    setVisible(busy());
}

void FileJob::say(const QString& words, Tone tone)
{
    words_->setText(words);
    setTone(*words_, tone);
    bar_->setVisible(busy());
    cancel_->setVisible(busy());
    show();
}

void FileJob::finish(const QString& words, Tone tone)
{
    timer_.stop();
    say(words, tone);
    emit ended();
}

} // namespace fg
