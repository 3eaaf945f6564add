#pragma once

#include "app/window/parts/labels.h"
#include "app/window/work/runner.h"

#include <QProgressBar>

namespace fg {

/// What the runner is doing, how far it is, and how it ended.
class ProgressPanel : public QWidget {
public:
    explicit ProgressPanel(const Runner& runner);

    /// Before anything has run.
    void reset();

private:
    void say(const QString& activity, Tone tone, const QString& detail);
    void showStatus(const Status& status);
    void showEnding(const Ending& ending);

    Line* activity_ = new Line("heading", Tone::Plain);
    Line* detail_ = new Line("text", Tone::Muted);
    Line* left_ = new Line("text", Tone::Muted);
    QProgressBar* bar_ = new QProgressBar;
    bool stopping_ = false;
};

} // namespace fg
