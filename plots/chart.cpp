#include "plots/chart.h"

#include "plots/export.h"
#include "plots/paper.h"
#include "plots/theme.h"

#include <QFocusEvent>
#include <QMenu>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace fg {
namespace {

constexpr int unlabelledMargin = 15;

QFont titleFont()
{
    return fontOf(14, QFont::DemiBold);
}

/// However little room there is, a simulated figure says so.
QString elidedTitle(const QString& title, int width)
{
    const QFontMetrics metrics(titleFont());
    if (metrics.horizontalAdvance(title) <= width) {
        return title;
    }
    const qsizetype comma = title.endsWith("simulated") ? title.lastIndexOf(", ") : -1;
    const QString kept = comma < 0 ? QString() : title.mid(comma);
    return metrics.elidedText(title.chopped(kept.size()), Qt::ElideRight, width - metrics.horizontalAdvance(kept)) +
           kept;
}

} // namespace

Chart::Chart(QWidget* parent) : QWidget(parent), canvas_(*this)
{
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAttribute(Qt::WA_OpaquePaintEvent);
    // Its menu must be within reach of the keyboard.
    setFocusPolicy(Qt::StrongFocus);
}

void Chart::setTitle(const QString& title)
{
    if (title != accessibleName()) {
        setAccessibleName(title);
        relayout();
    }
}

void Chart::setEmptyText(const QString& text)
{
    if (text != emptyText_) {
        emptyText_ = text;
        stale_ = true;
        update();
    }
}

void Chart::setFolded(bool folded)
{
    if (folded == folded_) {
        return;
    }
    folded_ = folded;
    if (folded) {
        unfoldedMinimum_ = minimumHeight();
        setFixedHeight(titleHeight());
    } else {
        setMaximumHeight(QWIDGETSIZE_MAX);
        setMinimumHeight(unfoldedMinimum_);
    }
    relayout();
}

void Chart::setLabelled(bool labelled)
{
    if (labelled != labelled_) {
        labelled_ = labelled;
        updateGeometry();
        relayout();
    }
}

int Chart::labelWidth()
{
    return scaled(72) - scaled(unlabelledMargin);
}

QSize Chart::minimumSizeHint() const
{
    return {scaled(83) + (labelled_ ? labelWidth() : 0), folded_ ? titleHeight() : scaled(100)};
}

QRect Chart::bounds() const
{
    return {{}, exportSize_.value_or(size())};
}

QRect Chart::area() const
{
    const int left = scaled(unlabelledMargin) + (labelled() ? labelRoom() : 0);
    const bool narrow = bounds().width() - left < scaled(260);
    const QRect inner = bounds().marginsRemoved(
        {left, titleHeight() + std::max(scaled(8), headroom()), scaled(narrow ? unlabelledMargin : 26), scaled(23)});
    return {inner.topLeft(), inner.size().expandedTo({1, 1})};
}

QPointF Chart::positionOf(Point point) const
{
    const QRect inner = area();
    return {inner.left() + (drawing_.x.shareOf(point.x) * inner.width()) + 0.5,
            inner.bottom() - (drawing_.y.shareOf(point.y) * inner.height()) + 0.5};
}

bool Chart::hasValues() const
{
    return std::ranges::any_of(drawing_.series, [](const Series& series) {
        return std::ranges::any_of(series.points, [](const Point& point) { return std::isfinite(point.y); });
    });
}

QString Chart::shownEmptyText() const
{
    return hasValues() ? QString() : emptyText_;
}

std::vector<Series> Chart::legend() const
{
    std::vector<Series> names;
    names.reserve(drawing_.series.size());
    for (const Series& series : drawing_.series) {
        names.push_back({.name = series.name, .candidate = series.candidate, .simulated = series.simulated});
    }
    return names;
}

void Chart::setSeries(std::vector<Series> series)
{
    drawing_.series = std::move(series);
    relayout();
}

void Chart::relayout()
{
    shownTitle_ = elidedTitle(exporting() ? exportTitle() : accessibleName(), bounds().width() - keyWidth());
    // The labelled figure beside it has the same title, and stumps of it would run into each other.
    if (onPaper() || (!labelled() && shownTitle_ != accessibleName())) {
        shownTitle_.clear();
    }
    titleWidth_ = QFontMetrics(titleFont()).horizontalAdvance(shownTitle_);
    drawing_.dashed = onPaper();
    fitAxes(drawing_, area().size());
    laidOut();
    stale_ = true;
    update();
}

int Chart::titleHeight()
{
    return scaled(26);
}

QRect Chart::besideTitle() const
{
    const int left = titleWidth_ + scaled(14);
    return {left, 1, std::max(bounds().width() - keyWidth() - left, 0), titleHeight() - 2};
}

int Chart::labelsThatFit(int height)
{
    return std::clamp((height / scaled(24)) + 1, 3, 7);
}

Scene Chart::scene() const
{
    Scene scene{.x = drawing_.x,
                .y = drawing_.y,
                .size = bounds().size(),
                .area = area(),
                .grid = !drawing_.series.empty() || !hasValues(),
                .under = [this](QPainter& painter) { paintUnder(painter); },
                .over = [this](QPainter& painter) { paintWords(painter); }};
    if (hasValues()) {
        scene.strokes = strokesOf(drawing_, scene.area.size());
    } else {
        // Without values, a scale would suggest some.
        scene.y = {.high = 3, .ticks = {{1, {}}, {2, {}}, {3, {}}}};
    }
    if (!labelled()) {
        std::ranges::for_each(scene.y.ticks, [](Tick& tick) { tick.label.clear(); });
    }
    return scene;
}

void Chart::paintWords(QPainter& painter) const
{
    painter.setFont(titleFont());
    painter.setPen(theme().text);
    painter.drawText(QRect(0, 0, bounds().width(), titleHeight()), Qt::AlignVCenter | Qt::TextSingleLine, shownTitle_);
    painter.setFont(fontOf(13));
    painter.setPen(theme().muted);
    if (folded_) {
        painter.drawText(besideTitle(), Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(shownEmptyText(), Qt::ElideRight, besideTitle().width()));
        return;
    }
    if (const QString text = shownEmptyText(); !text.isEmpty()) {
        constexpr int flags = Qt::AlignCenter | Qt::TextWordWrap;
        painter.fillRect(painter.boundingRect(area(), flags, text).adjusted(-6, -2, 6, 2) & area(), theme().page);
        painter.drawText(area(), flags, text);
    }
    painter.save();
    paintFigure(painter);
    painter.restore();
}

void Chart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    if (folded_) {
        painter.fillRect(rect(), theme().page);
        paintWords(painter);
        return;
    }
    const double ratio = devicePixelRatioF();
    const QSize pixels(qCeil(width() * ratio), qCeil(height() * ratio));
    if (picture_.size() != pixels) {
        picture_ = QImage(pixels, QImage::Format_RGB32);
        picture_.fill(theme().page);
        stale_ = true;
    }
    if (std::exchange(stale_, false)) {
        picture_.setDevicePixelRatio(ratio);
        canvas_.draw(picture_, scene());
        ++replots_;
    }
    painter.drawImage(0, 0, picture_);
    if (hasFocus() && focusedByKeyboard_) {
        painter.setPen(theme().accent);
        painter.drawRect(area().adjusted(-1, -4, 1, 1));
    }
    paintOver(painter);
}

QString Chart::exportTitle() const
{
    // An export leaves its page behind, so it takes along what the page says that it is about.
    QString subject;
    for (const QWidget* page = parentWidget(); page != nullptr && subject.isEmpty(); page = page->parentWidget()) {
        subject = page->accessibleDescription();
    }
    QString title = (subject.isEmpty() ? "" : subject + ": ") + accessibleName();
    const std::vector<Series> names = legend();
    if (accessibleName().contains("simulated") || std::ranges::none_of(names, &Series::simulated)) {
        return title;
    }
    return title + (std::ranges::all_of(names, &Series::simulated) ? ", simulated" : ", partly simulated");
}

QSize Chart::figureSizeInExport() const
{
    const int forTitle = QFontMetrics(titleFont()).horizontalAdvance(exportTitle()) + scaled(260);
    return size().expandedTo({std::clamp(forTitle, scaled(760), scaled(1600)), scaled(300)});
}

LegendSign Chart::legendSign() const
{
    if (drawing_.series.empty()) {
        return LegendSign::None;
    }
    return drawing_.dashed && drawing_.trace != Trace::Points ? LegendSign::MarkerOnLine : LegendSign::Marker;
}

QSize Chart::exportSize() const
{
    const QSize figure = figureSizeInExport();
    return (figure + QSize(0, legendHeight(legend(), figure.width(), legendSign()))).grownBy(exportMargins());
}

void Chart::drawExport(QPaintDevice& device)
{
    const QSize whole = exportSize();
    exportSize_ = figureSizeInExport();
    relayout();
    Scene picture = scene();
    picture.under = [&](QPainter& painter) {
        painter.fillRect(QRect({}, whole), theme().page);
        painter.translate(exportMargins().left(), exportMargins().top());
        paintUnder(painter);
    };
    picture.over = [&](QPainter& painter) {
        paintWords(painter);
        paintOver(painter);
        paintLegend(painter, legend(), {0, bounds().height()}, bounds().width(), legendSign());
    };
    canvas_.draw(device, picture);
    exportSize_.reset();
    relayout();
}

Chart::Print Chart::print(QPaintDevice& device, QSize size)
{
    exportSize_ = size;
    relayout();
    const int up = hasKey() ? 0 : titleHeight();
    const int indent = size.width() < scaled(400) ? 0 : area().left();
    Scene picture = scene();
    picture.under = [&](QPainter& painter) {
        painter.translate(0, -up);
        paintUnder(painter);
    };
    picture.over = [&](QPainter& painter) {
        paintWords(painter);
        paintOver(painter);
        paintLegend(painter, legend(), {indent, size.height()}, size.width() - indent, legendSign());
    };
    canvas_.draw(device, picture);
    Print print{size + QSize(0, legendHeight(legend(), size.width() - indent, legendSign()) - up), spots()};
    for (Spot& spot : print.spots) {
        spot.area.translate(0, -up);
    }
    exportSize_.reset();
    relayout();
    return print;
}

void Chart::contextMenuEvent(QContextMenuEvent* event)
{
    if (folded_) {
        event->ignore();
        return;
    }
    auto* menu = new QMenu(this);
    menu->setProperty("role", "menu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (pinnable_) {
        menu->addAction("&Add to report", this, &Chart::pinWanted)->setEnabled(hasValues());
        menu->addSeparator();
    }
    addExportActions(*menu, *this);
    extendMenu(*menu);
    menu->popup(event->globalPos());
}

bool Chart::event(QEvent* event)
{
    const QEvent::Type type = event->type();
    if (type == QEvent::StyleChange) {
        if (folded_) {
            setFixedHeight(titleHeight());
        }
        updateGeometry();
    }
    if (type == QEvent::Resize || type == QEvent::StyleChange || type == QEvent::PaletteChange ||
        type == QEvent::ApplicationPaletteChange) {
        relayout();
    } else if (type == QEvent::Hide) {
        picture_ = {};
    } else if (type == QEvent::FocusIn || type == QEvent::FocusOut) {
        const Qt::FocusReason reason = dynamic_cast<QFocusEvent&>(*event).reason();
        focusedByKeyboard_ = reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason;
        update();
    }
    return QWidget::event(event);
}

} // namespace fg
