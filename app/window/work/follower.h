#pragma once

#include "app/window/work/background.h"
#include "core/conduct/onlooker.h"

#include <QTimer>

namespace fg {

/// Watches the open evaluation for another process that writes it, and tells what a `Runner` would.
class Follower : public QObject {
    Q_OBJECT

public:
    Follower();

    /// An empty path watches nothing. The file need not exist yet.
    void watch(const std::filesystem::path& evaluation);
    /// While this process writes the file itself.
    void setPaused(bool paused);
    [[nodiscard]] bool following() const { return following_; }

signals:
    /// `already`: the writer was there when the file was opened.
    void began(bool already);
    void statusChanged(const fg::Status& status);
    void queueChanged(const std::vector<fg::QueuedRun>& toCome);
    void runEnded(const fg::RunOutcome& outcome);
    /// With or without a writer that was seen.
    void runsChanged();
    void ended(std::size_t runsLeft);
    /// The file has gone or is damaged. It is said once, until the file can be read again.
    void lost(const QString& message);

private:
    void restart();
    void look();
    void tell(const Sight& sight);
    void fail(const QString& message);

    std::filesystem::path evaluation_;
    bool paused_ = false;
    bool following_ = false;
    bool justOpened_ = false;
    /// In a row.
    int failures_ = 0;
    int sightingsOfWriter_ = 0;
    /// Runs that ended before the following began.
    std::vector<RunOutcome> untold_;
    std::shared_ptr<Onlooker> onlooker_;
    QTimer timer_;
    Background reader_;
};

} // namespace fg
