#pragma once

#include "core/query/views.h"
#include "plots/time_cursor.h"

#include <QElapsedTimer>
#include <QTimer>

#include <array>

namespace fg {

/// Replay's clock. It moves the cursor's playhead, which all figures follow.
class Playback : public QObject {
    Q_OBJECT

public:
    static constexpr std::array speeds{0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0};

    explicit Playback(TimeCursor& cursor);

    /// Both are in order of time.
    void setRecording(std::vector<double> moments, std::vector<Event> events);
    [[nodiscard]] const std::vector<Event>& events() const { return events_; }

    [[nodiscard]] bool playing() const { return timer_.isActive(); }
    [[nodiscard]] double speed() const { return speed_; }
    /// What the playhead was last sent to, until it moves on.
    [[nodiscard]] const std::optional<Event>& reached() const { return reached_; }

    /// Plays the cursor's window, from its start unless the playhead is inside it; or pauses.
    void toggle();
    /// Takes the playhead away, so that the figures are those of the whole window again.
    void stop();
    /// A time outside the selection drops that.
    void seek(double time);
    // These three pause.
    void step(int ticks);
    void jumpTo(const Event& event);
    void jumpToNextEvent(bool forwards);

    void setSpeed(double speed);
    void changeSpeed(int steps);

signals:
    /// Anything above but the playhead.
    void changed();

private:
    void advance();
    void pause();

    TimeCursor* cursor_;
    std::vector<double> moments_;
    std::vector<Event> events_;
    std::optional<Event> reached_;
    double speed_ = 1;
    QTimer timer_;
    QElapsedTimer sinceFrame_;
};

} // namespace fg
