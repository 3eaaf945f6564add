#pragma once

#include "app/window/replay/scrubber.h"
#include "app/window/replay/transport_button.h"

#include <QFrame>

namespace fg {

class Line;
class Picker;

/// The player beneath Compare, with the keys that work while it is in sight.
class ReplayBar : public QFrame {
    Q_OBJECT

public:
    ReplayBar(const TimeCursor& cursor, Playback& playback);

    [[nodiscard]] Scrubber& scrubber() const { return *scrubber_; }
    /// A sweep has no time of its own to move in.
    void setHasTime(bool hasTime);
    void setPresenting(bool presenting, bool namesHidden);

signals:
    void playWanted();
    void worstWanted();
    void bookmarkWanted();
    void agendaWanted();
    void presentingWanted(bool presenting, bool namesHidden);

private:
    TransportButton* addTransport(TransportButton::Sign sign, const QString& name, const QKeySequence& keys);
    QPushButton* addButton(const QString& text, const QString& tip, const QKeySequence& keys);
    void addKey(const QKeySequence& keys, const std::function<void()>& action);
    void addPresentButtons();
    void showPlayback();
    void showClock();

    const TimeCursor* cursor_;
    Playback* playback_;
    TransportButton* play_ = nullptr;
    TransportButton* stop_ = nullptr;
    Line* clock_;
    Picker* speed_;
    Scrubber* scrubber_;
    /// Those that need a time.
    std::vector<QWidget*> timed_;
    QPushButton* present_ = nullptr;
    QPushButton* hideNames_ = nullptr;
    QPushButton* leave_ = nullptr;
};

} // namespace fg
