#include "app/window/replay/replay_bar.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/picker.h"
#include "app/window/parts/text.h"
#include "core/measure/units.h"

#include <QMenu>
#include <QRegularExpression>
#include <QShortcut>

#include <cmath>

namespace fg {
namespace {

using Sign = TransportButton::Sign;

QString clockOf(double seconds)
{
    return qtText(formatClock(std::chrono::seconds(static_cast<std::int64_t>(std::floor(seconds + 1e-6)))));
}

} // namespace

ReplayBar::ReplayBar(const TimeCursor& cursor, Playback& playback)
    : cursor_(&cursor),
      playback_(&playback),
      clock_(new Line("heading", Tone::Plain)),
      speed_(new Picker("Speed", 100, "filter")),
      scrubber_(new Scrubber(cursor, playback))
{
    setRole(*this, "foot");
    setAccessibleName("Replay");
    QHBoxLayout* row = makeRow(2, this);
    row->setContentsMargins(22, 5, 20, 4);

    play_ = addTransport(Sign::Play, "Play", Qt::Key_Space);
    connect(play_, &QPushButton::clicked, this, &ReplayBar::playWanted);
    stop_ = addTransport(Sign::Stop, "End the replay", Qt::Key_S);
    connect(stop_, &QPushButton::clicked, playback_, &Playback::stop);
    const auto addMove = [this](Sign sign, const QString& name, Qt::Key key, const std::function<void()>& move) {
        TransportButton* button = addTransport(sign, name, key);
        connect(button, &QPushButton::clicked, this, move);
        timed_.push_back(button);
    };
    addMove(Sign::EventBack, "Previous event", Qt::Key_P, [this] { playback_->jumpToNextEvent(false); });
    addMove(Sign::StepBack, "Step back", Qt::Key_Comma, [this] { playback_->step(-1); });
    addMove(Sign::StepOn, "Step on", Qt::Key_Period, [this] { playback_->step(1); });
    addMove(Sign::EventOn, "Next event", Qt::Key_N, [this] { playback_->jumpToNextEvent(true); });

    row->addSpacing(8);
    row->addWidget(clock_);
    row->addWidget(speed_);
    row->addSpacing(8);
    row->addWidget(scrubber_, 1);
    row->addSpacing(6);
    speed_->setToolTip("Speed (< and >)");
    connect(speed_, &QComboBox::activated, this, [this] { playback_->setSpeed(speed_->currentData().toDouble()); });
    addKey(Qt::Key_Less, [this] { playback_->changeSpeed(-1); });
    addKey(Qt::Key_Greater, [this] { playback_->changeSpeed(1); });

    QPushButton* worst = addButton("Worst", "Jump to the moment with the highest latency", Qt::Key_W);
    connect(worst, &QPushButton::clicked, this, &ReplayBar::worstWanted);
    timed_.insert(timed_.end(), {scrubber_, worst});
    connect(addButton("Bookmark", "Keep this view, with a note", Qt::Key_B), &QPushButton::clicked, this,
            &ReplayBar::bookmarkWanted);
    connect(addButton("Agenda", "All bookmarks, in their order", Qt::Key_A), &QPushButton::clicked, this,
            &ReplayBar::agendaWanted);
    addPresentButtons();

    connect(playback_, &Playback::changed, this, &ReplayBar::showPlayback);
    connect(cursor_, &TimeCursor::moved, this, &ReplayBar::showClock);
    setPresenting(false, false);
}

void ReplayBar::addPresentButtons()
{
    hideNames_ = addButton("Hide names", "Call the candidates by number", Qt::Key_H);
    hideNames_->setCheckable(true);
    connect(hideNames_, &QPushButton::clicked, this, [this](bool hidden) { emit presentingWanted(true, hidden); });
    leave_ = makeButton("smallButton", "Leave");
    leave_->setToolTip("Leave the full screen (Esc)");
    connect(leave_, &QPushButton::clicked, this, [this] { emit presentingWanted(false, false); });

    // A menu, so that names can be hidden before the room sees anything.
    present_ = makeButton("smallButton", "Present");
    auto* menu = new QMenu(present_);
    setRole(*menu, "menu");
    for (const bool hidden : {false, true}) {
        const auto present = [this, hidden] { emit presentingWanted(true, hidden); };
        const QKeySequence keys(hidden ? "Shift+F5" : "F5");
        menu->addAction((hidden ? "With names hidden\t" : "With names\t") + keys.toString(), this, present);
        connect(new QShortcut(keys, present_), &QShortcut::activated, this, present);
    }
    present_->setMenu(menu);
    dynamic_cast<QHBoxLayout&>(*layout()).addSpacing(6);
    layout()->addWidget(leave_);
    layout()->addWidget(present_);
}

void ReplayBar::addKey(const QKeySequence& keys, const std::function<void()>& action)
{
    connect(new QShortcut(keys, this), &QShortcut::activated, this, action);
}

TransportButton* ReplayBar::addTransport(Sign sign, const QString& name, const QKeySequence& keys)
{
    auto* button = new TransportButton(sign, name, keys.toString(QKeySequence::NativeText));
    auto* shortcut = new QShortcut(keys, button);
    shortcut->setAutoRepeat(sign != Sign::Play);
    connect(shortcut, &QShortcut::activated, button, &QPushButton::click);
    layout()->addWidget(button);
    return button;
}

QPushButton* ReplayBar::addButton(const QString& text, const QString& tip, const QKeySequence& keys)
{
    QPushButton* button = makeButton("smallSegment", text);
    button->setToolTip(tip + " (" + keys.toString(QKeySequence::NativeText) + ")");
    connect(new QShortcut(keys, button), &QShortcut::activated, button, &QPushButton::click);
    layout()->addWidget(button);
    return button;
}

void ReplayBar::setHasTime(bool hasTime)
{
    for (QWidget* control : timed_) {
        control->setEnabled(hasTime);
    }
    showPlayback();
}

void ReplayBar::setPresenting(bool presenting, bool namesHidden)
{
    present_->setHidden(presenting);
    leave_->setVisible(presenting);
    hideNames_->setVisible(presenting);
    hideNames_->setChecked(namesHidden);
    showPlayback();
}

void ReplayBar::showPlayback()
{
    play_->setSign(playback_->playing() ? Sign::Pause : Sign::Play, playback_->playing() ? "Pause" : "Play");
    std::vector<PickerItem> speeds(Playback::speeds.size());
    std::ranges::transform(Playback::speeds, speeds.begin(),
                           [](double speed) { return PickerItem{QString::number(speed) + "×", speed}; });
    speed_->setItems(speeds, playback_->speed());
    scrubber_->setAccessibleDescription(playback_->reached() ? qtText(playback_->reached()->text) : QString());

    // Wide enough for any time, so that the track stays where it is.
    const QString widest = clockOf(cursor_->extent().to).replace(QRegularExpression("\\d"), "0");
    clock_->ensurePolished();
    clock_->setFixedWidth(clock_->fontMetrics().horizontalAdvance(widest + " / " + widest + "0"));
    showClock();
}

void ReplayBar::showClock()
{
    const std::optional<double> at = cursor_->playhead();
    stop_->setEnabled(at.has_value());
    // The tick's time, as on the cards, and not the playhead's within it.
    const QString clock =
        clockOf(at ? cursor_->time().value_or(*at) : cursor_->window().from) + " / " + clockOf(cursor_->extent().to);
    clock_->setText(scrubber_->isEnabled() ? clock : QString());
}

} // namespace fg
