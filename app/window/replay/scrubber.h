#pragma once

#include "app/window/replay/playback.h"

#include <QWidget>

namespace fg {

/// The whole recording as a track, with the selection, the playhead, the events and the bookmarks on it.
class Scrubber : public QWidget {
    Q_OBJECT

public:
    struct Flag {
        double time = 0;
        QString text;
        /// In the agenda.
        std::size_t place = 0;
    };

    Scrubber(const TimeCursor& cursor, Playback& playback);

    void setFlags(std::vector<Flag> flags);
    /// Where a time lies on the track.
    [[nodiscard]] QPoint positionOf(double time) const;

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void flagPicked(std::size_t place);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] double timeAt(int x) const;
    [[nodiscard]] const Flag* flagAt(QPoint position) const;
    [[nodiscard]] QString tipAt(QPoint position) const;
    void followPlayhead();
    void paintEvents(QPainter& painter) const;
    void paintFlags(QPainter& painter) const;

    const TimeCursor* cursor_;
    Playback* playback_;
    std::vector<Flag> flags_;
    /// Where the playhead was painted.
    std::optional<int> knob_;
    bool dragging_ = false;
};

} // namespace fg
