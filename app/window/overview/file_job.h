#pragma once

#include "app/window/parts/labels.h"
#include "app/window/work/background.h"

#include <QTimer>

#include <atomic>

class QProgressBar;
class QPushButton;

namespace fg {

/// Long work on a whole file, with its progress, a way to cancel it, and then its outcome in words. Destroying it
/// cancels the work and waits.
class FileJob : public QWidget {
    Q_OBJECT

public:
    using Progress = std::function<void(double)>;
    /// Runs on another thread, and gives the outcome. It throws Cancelled or Error.
    using Work = std::function<std::string(const std::stop_token&, const Progress&)>;

    FileJob();
    ~FileJob() override;
    Q_DISABLE_COPY_MOVE(FileJob)

    /// Does nothing while other work is going on.
    void start(const QString& activity, const QString& ifCancelled, Work work);
    void cancel() { stop_.request_stop(); }
    /// Says why no work is started.
    void refuse(const QString& message);
    /// Takes the last outcome away.
    void dismiss();
    [[nodiscard]] bool busy() const { return worker_.busy(); }
    /// Of the last work. One that was cancelled has not succeeded, and has no error.
    [[nodiscard]] bool succeeded() const { return succeeded_; }
    [[nodiscard]] const QString& error() const { return error_; }

signals:
    void started();
    /// However it ended.
    void ended();

private:
    void say(const QString& words, Tone tone);
    void finish(const QString& words, Tone tone);

    Paragraph* words_ = new Paragraph("text", Tone::Plain);
    QProgressBar* bar_;
    QPushButton* cancel_;
    QTimer timer_;
    bool succeeded_ = false;
    QString error_;
    std::stop_source stop_;
    std::atomic<double> fraction_ = 0;
    /// Last, so that it is joined before the rest goes.
    Background worker_;
};

} // namespace fg
