#include "app/window/report/preview.h"

#include "app/window/parts/look.h"
#include "plots/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

#include <cmath>

namespace fg {
namespace {

constexpr int gap = 16;
/// Beyond this a page is no easier to read.
constexpr int widestFit = 900;
constexpr int mostSteps = 4;

QImage imageOf(const Pages& pages, int page, QSize size)
{
    QImage image(size, QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::SmoothPixmapTransform);
    const double scale = size.width() / pages.size().width();
    painter.scale(scale, scale);
    pages.paint(painter, page);
    return image;
}

} // namespace

Preview::Preview()
{
    setAccessibleName("Preview");
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    for (QScrollBar* bar : {verticalScrollBar(), horizontalScrollBar()}) {
        setRole(*bar, "bar");
        bar->setSingleStep(40);
    }
}

void Preview::setPages(const Pages& pages)
{
    pages_ = pages;
    fit();
}

void Preview::clear(const QString& words)
{
    pages_.reset();
    sheets_.clear();
    words_ = words;
    fit();
}

void Preview::zoom(int steps)
{
    zoom_ = steps == 0 ? 0 : std::clamp(zoom_ + steps, -mostSteps, mostSteps);
    fit();
}

void Preview::fit()
{
    const double reached = verticalScrollBar()->value() / static_cast<double>(pitch());
    const QSize room = viewport()->size();
    const double width = std::clamp(room.width() - (2 * gap), 200, widestFit) * std::pow(1.2, zoom_);
    size_ = pages_ ? (pages_->size() * (width / pages_->size().width())).toSize() : QSize(0, 0);
    painter_.cancel();
    for (auto& [page, sheet] : sheets_) {
        sheet.stale = true;
    }
    horizontalScrollBar()->setRange(0, size_.width() + (2 * gap) - room.width());
    horizontalScrollBar()->setPageStep(room.width());
    verticalScrollBar()->setRange(0, (count() * pitch()) + gap - room.height());
    verticalScrollBar()->setPageStep(room.height());
    verticalScrollBar()->setValue(qRound(reached * pitch()));
    scrollContentsBy(0, 0);
}

int Preview::pitch() const
{
    return std::max(size_.height(), 0) + gap;
}

QRect Preview::placeOf(int page) const
{
    const int left = std::max(gap, (viewport()->width() - size_.width()) / 2) - horizontalScrollBar()->value();
    return {QPoint(left, gap + (page * pitch()) - verticalScrollBar()->value()), size_};
}

int Preview::page() const
{
    const int reading = verticalScrollBar()->value() + (std::min(viewport()->height(), pitch()) / 2);
    return std::max(0, std::min(reading / pitch(), count() - 1));
}

void Preview::turnTo(int page)
{
    verticalScrollBar()->setValue(page * pitch());
}

std::pair<int, int> Preview::pagesNearSight() const
{
    const int top = verticalScrollBar()->value();
    return {std::max(0, (top / pitch()) - 1), std::min(count(), ((top + viewport()->height()) / pitch()) + 2)};
}

void Preview::scrollContentsBy(int /*dx*/, int /*dy*/)
{
    const auto [first, end] = pagesNearSight();
    std::erase_if(sheets_,
                  [from = first, to = end](const auto& each) { return each.first < from || each.first >= to; });
    setAccessibleDescription(pages_ ? QString("Page %1 of %2").arg(page() + 1).arg(count()) : words_);
    viewport()->update();
    paintNext();
    emit moved();
}

void Preview::paintNext()
{
    const auto [first, end] = pagesNearSight();
    std::optional<int> next;
    for (int each = first; each < end; ++each) {
        const bool wanted = !sheets_.contains(each) || sheets_.at(each).stale;
        if (wanted && (!next || std::abs(each - page()) < std::abs(*next - page()))) {
            next = each;
        }
    }
    if (next && pages_ && !painter_.busy()) {
        painter_.request(
            [pages = *pages_, page = *next, size = size_ * devicePixelRatioF()] { return imageOf(pages, page, size); },
            [this, page = *next](QImage image) {
                sheets_[page] = {std::move(image)};
                viewport()->update();
                paintNext();
            });
    }
}

void Preview::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme().grid);
    if (!pages_) {
        painter.setPen(theme().text);
        painter.drawText(viewport()->rect().adjusted(60, 0, -60, 0), Qt::AlignCenter | Qt::TextWordWrap, words_);
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    const auto [first, end] = pagesNearSight();
    for (int each = first; each < end; ++each) {
        const QRect place = placeOf(each);
        const int edge = hasFocus() && each == page() ? 2 : 1;
        painter.fillRect(place.adjusted(-edge, -edge, edge, edge), edge > 1 ? theme().accent : theme().border);
        painter.fillRect(place, Qt::white);
        if (const auto sheet = sheets_.find(each); sheet != sheets_.end()) {
            painter.drawImage(place, sheet->second.image);
        }
    }
}

void Preview::resizeEvent(QResizeEvent* /*event*/)
{
    fit();
}

void Preview::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Home:
        turnTo(0);
        break;
    case Qt::Key_End:
        turnTo(count() - 1);
        break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        zoom(1);
        break;
    case Qt::Key_Minus:
        zoom(-1);
        break;
    case Qt::Key_0:
        zoom(0);
        break;
    default:
        QAbstractScrollArea::keyPressEvent(event);
    }
}

void Preview::wheelEvent(QWheelEvent* event)
{
    if (!event->modifiers().testFlag(Qt::ControlModifier)) {
        QAbstractScrollArea::wheelEvent(event);
    } else if (event->angleDelta().y() != 0) {
        zoom(event->angleDelta().y() > 0 ? 1 : -1);
    }
}

} // namespace fg
