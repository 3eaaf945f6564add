// Compare in a meeting: replay, the agenda and the full screen.

#include "app/window/pages/compare_page.h"
#include "app/window/parts/text.h"
#include "app/window/replay/agenda_dialog.h"
#include "app/window/replay/replay_bar.h"
#include "app/window/results/compare_bar.h"
#include "app/window/results/compare_sheet.h"
#include "core/query/events.h"

#include <QKeyEvent>
#include <QShortcut>

namespace fg {

void ComparePage::wireReplay()
{
    connect(replay_, &ReplayBar::playWanted, this, &ComparePage::play);
    connect(replay_, &ReplayBar::worstWanted, this, &ComparePage::jumpToWorst);
    connect(replay_, &ReplayBar::bookmarkWanted, this, &ComparePage::addBookmark);
    connect(replay_, &ReplayBar::presentingWanted, this, &ComparePage::present);
    connect(replay_, &ReplayBar::agendaWanted, this, [this] {
        (new AgendaDialog(window(), agenda_, hideNames_ ? std::optional(disguise()) : std::nullopt))->open();
    });
    connect(&replay_->scrubber(), &Scrubber::flagPicked, &agenda_, &BookmarkAgenda::goTo);
    connect(&agenda_, &BookmarkAgenda::changed, this, &ComparePage::showAgenda);
    connect(&agenda_, &BookmarkAgenda::reached, this, &ComparePage::turnTo);
    connect(&agenda_, &BookmarkAgenda::failed, this, &ComparePage::failed);

    // A presenter's remote sends the page keys. The arrows are a plot's or a list's while that has the focus, but
    // never in front of a room.
    for (const Qt::Key key : {Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_Left, Qt::Key_Right}) {
        auto* shortcut = new QShortcut(key, results_);
        const int steps = key == Qt::Key_PageUp || key == Qt::Key_Left ? -1 : 1;
        connect(shortcut, &QShortcut::activated, this, [this, steps] { agenda_.walk(steps); });
        if (key == Qt::Key_Left || key == Qt::Key_Right) {
            shortcut->setEnabled(false);
            connect(this, &ComparePage::presentingChanged, shortcut, &QShortcut::setEnabled);
        }
    }
}

void ComparePage::keyPressEvent(QKeyEvent* event)
{
    TimeCursor& cursor = sheet_->time();
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        agenda_.walk(event->key() == Qt::Key_Left ? -1 : 1);
    } else if (event->key() != Qt::Key_Escape) {
        QStackedWidget::keyPressEvent(event);
    } else if (presenting_) {
        present(false, false);
    } else if (cursor.playhead()) {
        playback_.stop();
    } else {
        cursor.select(std::nullopt);
        agenda_.leave();
    }
}

void ComparePage::play()
{
    if (feed_.comparison() != nullptr || playback_.playing()) {
        playback_.toggle();
    } else {
        // A sweep has no time of its own, so its first value plays.
        bar_->choices().pickValue(0);
        playAwaited_ = !playAwaited_ && feed_.busy();
    }
}

void ComparePage::jumpToWorst()
{
    if (const std::optional<Event> worst = worstMoment(sheet_->plots(), sheet_->time().window())) {
        playback_.jumpTo(*worst);
    }
}

void ComparePage::addBookmark()
{
    if (playback_.playing()) {
        playback_.toggle();
    }
    askForBookmarkNote(*this, qtText(disguise().words(agenda_.unsavedNote().toStdString())),
                       [this, view = viewpoint()](const QString& note) { agenda_.add(view, note); });
}

void ComparePage::showAgenda()
{
    const std::vector<Bookmark>& bookmarks = agenda_.bookmarks();
    const Disguise names = disguise();
    const std::optional<std::size_t> current = agenda_.current();
    showText(*caption_, current ? QString("%1 of %2  ·  ").arg(*current + 1).arg(bookmarks.size()) +
                                      titleOf(bookmarks[*current], names)
                                : QString());

    const Viewpoint shown = bar_->choices().viewpoint();
    std::vector<Scrubber::Flag> flags;
    for (std::size_t place = 0; place < bookmarks.size(); ++place) {
        const Viewpoint view = viewpointOf(bookmarks[place].view);
        const bool here = view.key == shown.key ||
                          (view.workload == shown.workload && view.scale == shown.scale && view.value == shown.value);
        if (here && (view.playhead || view.selection)) {
            flags.push_back(
                {view.playhead ? *view.playhead : view.selection->from, titleOf(bookmarks[place], names), place});
        }
    }
    replay_->scrubber().setFlags(std::move(flags));
}

Disguise ComparePage::disguise() const
{
    return hideNames_ ? documents_->contents().disguise : Disguise();
}

void ComparePage::present(bool presenting, bool hideNames)
{
    if (std::exchange(hideNames_, hideNames) != hideNames) {
        // No name may stay in sight until the runs have been read without them.
        hideView();
        bar_->choices().setDisguise(disguise());
        showAgenda();
        if (!bar_->choices().key().empty()) {
            read();
        }
    }
    if (std::exchange(presenting_, presenting) != presenting) {
        emit presentingChanged(presenting);
        setFocus();
    }
    bar_->setPresenting(presenting);
    replay_->setPresenting(presenting, hideNames);
    arrange();
}

} // namespace fg
