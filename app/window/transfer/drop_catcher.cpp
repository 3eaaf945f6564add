#include "app/window/transfer/drop_catcher.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"

#include <QApplication>
#include <QDropEvent>
#include <QMimeData>

namespace fg {
namespace {

/// None unless all are on this machine, and may be copied: a move would let the file manager delete the originals.
std::vector<std::filesystem::path> filesIn(const QDropEvent& event)
{
    std::vector<std::filesystem::path> files;
    for (const QUrl& url : event.mimeData()->urls()) {
        if (!url.isLocalFile() || !event.possibleActions().testFlag(Qt::CopyAction)) {
            return {};
        }
        files.push_back(pathOf(url.toLocalFile()));
    }
    return files;
}

} // namespace

DropCatcher::DropCatcher(QWidget& window, FilesChosen dropped) : QFrame(&window), dropped_(std::move(dropped))
{
    setRole(*this, "dropZone");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    QFrame* hint = makeFrame("dropHint");
    QVBoxLayout* words = makeColumn(6, hint);
    words->setContentsMargins(28, 20, 28, 22);
    words->addWidget(new Line("headline", Tone::Plain, "Drop it anywhere"));
    for (const char* line :
         {"A plan or an evaluation is opened.", "Results, claims and profiler traces are shown, and then imported.",
          "A fio job, a DLIO workload or an I/O trace becomes a workload. Nothing is run."}) {
        words->addWidget(new Line("text", Tone::Plain, line));
    }
    makeColumn(0, this)->addWidget(hint, 0, Qt::AlignCenter);
    hide();
    window.setAcceptDrops(true);
    qApp->installEventFilter(this);
}

bool DropCatcher::eventFilter(QObject* watched, QEvent* event)
{
    const QEvent::Type type = event->type();
    const bool isOver = type == QEvent::DragEnter || type == QEvent::DragMove;
    if ((!isOver && type != QEvent::Drop && type != QEvent::DragLeave) || !watched->isWidgetType() ||
        static_cast<QWidget*>(watched)->window() != window()) {
        return false;
    }
    auto* drag = dynamic_cast<QDropEvent*>(event);
    const std::vector<std::filesystem::path> files =
        drag != nullptr ? filesIn(*drag) : std::vector<std::filesystem::path>();
    setGeometry(window()->rect());
    raise();
    setVisible(isOver && !files.empty());
    if (files.empty()) {
        return false;
    }
    drag->setDropAction(Qt::CopyAction);
    drag->accept();
    if (type == QEvent::Drop) {
        dropped_(files);
    }
    return true;
}

} // namespace fg
