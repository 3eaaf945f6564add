#pragma once

#include "app/window/parts/labels.h"
#include "app/window/work/follower.h"
#include "app/window/work/runner.h"

#include <QProgressBar>

namespace fg {

/// What the runner, or the other process that is followed, is doing, how far it is, and how it ended.
class ProgressPanel : public QWidget {
public:
    ProgressPanel(const Runner& runner, const Follower& follower);

    /// Before anything has run.
    void reset();

private:
    void begin();
    void say(const QString& activity, Tone tone, const QString& detail);
    void addNotice(const QString& notice);
    void showStatus(const Status& status);
    void showEnding(const Ending& ending);
    void showWriterGone(std::size_t runsLeft);

    Line* activity_ = new Line("heading", Tone::Plain);
    Line* detail_ = new Line("text", Tone::Muted);
    Line* left_ = new Line("text", Tone::Muted);
    QProgressBar* bar_ = new QProgressBar;
    Paragraph* notice_ = new Paragraph("small", Tone::Muted);
    bool stopping_ = false;
};

} // namespace fg
