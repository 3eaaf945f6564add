#include "app/window/run/node_tiles.h"

#include "app/window/parts/text.h"
#include "plots/theme.h"

#include <QKeyEvent>
#include <QPainter>

#include <algorithm>

namespace fg {
namespace {

constexpr int widestTile = 250;

/// Empty while all is well.
QString signOf(NodeState state)
{
    switch (state) {
    case NodeState::Straggling:
        return "▼";
    case NodeState::Silent:
        return "?";
    case NodeState::Frozen:
        return "■";
    case NodeState::Failing:
        return "✕";
    default:
        return {};
    }
}

QString withSign(NodeState state, const QString& text)
{
    return (signOf(state) + " " + text).trimmed();
}

QColor washOf(Tone tone)
{
    if (tone == Tone::Bad || tone == Tone::Warning) {
        return tone == Tone::Bad ? theme().badWash : theme().warningWash;
    }
    return tone == Tone::Good ? theme().goodWash : theme().grid;
}

/// Gives the width that it took.
int write(QPainter& painter, const QRect& room, Qt::Alignment side, const QString& text, const QFont& font, Tone tone)
{
    painter.setFont(font);
    painter.setPen(colourOf(tone));
    const QString shown = painter.fontMetrics().elidedText(text, Qt::ElideMiddle, room.width());
    painter.drawText(room, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextSingleLine, shown);
    return painter.fontMetrics().horizontalAdvance(shown);
}

} // namespace

Tone toneOf(NodeState state)
{
    if (state >= NodeState::Straggling) {
        return state == NodeState::Straggling ? Tone::Warning : Tone::Bad;
    }
    return state == NodeState::Working ? Tone::Good : Tone::Muted;
}

NodeTiles::NodeTiles()
{
    setAccessibleName("Node tiles");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

void NodeTiles::setTiles(std::vector<NodeTile> tiles)
{
    tiles_ = std::move(tiles);
    arrange();
    pick(picked_ < count() ? picked_ : -1);
}

void NodeTiles::setRoom(int height)
{
    room_ = height;
    arrange();
}

void NodeTiles::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void NodeTiles::arrange()
{
    if (!tryLayout(Detail::Full, {172, 48}) && !tryLayout(Detail::Latency, {88, 36}) &&
        !tryLayout(Detail::Name, {64, 22})) {
        for (int side = 28; side >= 4 && !tryLayout(Detail::Sign, {side, side}); --side) {
        }
    }
    setFixedHeight(pitch_.height() * ((count() + columns_ - 1) / columns_));
    update();
}

bool NodeTiles::tryLayout(Detail detail, QSize least)
{
    const int most = std::max(1, width() / least.width());
    const int rows = std::max(1, (count() + most - 1) / most);
    detail_ = detail;
    columns_ = detail == Detail::Sign ? most : std::max(1, (count() + rows - 1) / rows);
    pitch_ = {std::clamp(width() / columns_, 1, widestTile), least.height()};
    return rows * least.height() <= room_;
}

QRect NodeTiles::rectOf(int node) const
{
    const int gap = detail_ == Detail::Sign ? 2 : 4;
    return {QPoint(node % columns_ * pitch_.width(), node / columns_ * pitch_.height()), pitch_ - QSize(gap, gap)};
}

void NodeTiles::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (int node = 0; node < count(); ++node) {
        paintTile(painter, rectOf(node), tiles_[node]);
    }
    if (picked_ >= 0) {
        painter.setPen(QPen(theme().accent, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(rectOf(picked_).adjusted(1, 1, -1, -1), 4, 4);
    }
}

void NodeTiles::paintTile(QPainter& painter, const QRect& box, const NodeTile& tile) const
{
    const Tone tone = toneOf(tile.state);
    const bool troubled = tile.state >= NodeState::Straggling;
    const bool solid = troubled && detail_ == Detail::Sign;
    painter.setPen(troubled ? QPen(colourOf(tone)) : QPen(Qt::NoPen));
    painter.setBrush(solid ? colourOf(tone) : washOf(tone));
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);

    const int inset = detail_ == Detail::Full ? 9 : 5;
    const QRect inner = box.adjusted(inset, inset / 2, -inset, -inset / 2);
    const QRect upper = inner.adjusted(0, 0, 0, -inner.height() / 2);
    const QRect lower = inner.adjusted(0, inner.height() / 2, 0, 0);
    const QString host = qtText(tile.host);
    if (detail_ == Detail::Full) {
        const QString state = withSign(tile.state, qtText(tile.words).section(':', 0, 0));
        const int taken = write(painter, upper, Qt::AlignRight, state, fontOf(11), tone);
        write(painter, upper.adjusted(0, 0, -taken - 6, 0), Qt::AlignLeft, host, fontOf(12, QFont::DemiBold),
              Tone::Plain);
        write(painter, lower, Qt::AlignLeft, qtText(tile.p99 + " · " + tile.rate), fontOf(12), Tone::Plain);
    } else if (detail_ == Detail::Latency) {
        write(painter, upper, Qt::AlignLeft, host, fontOf(11, QFont::DemiBold), Tone::Plain);
        write(painter, lower, Qt::AlignLeft, qtText(troubled ? nameOf(tile.state) : tile.p99), fontOf(11),
              troubled ? tone : Tone::Plain);
    } else if (detail_ == Detail::Name) {
        write(painter, inner, Qt::AlignHCenter, withSign(tile.state, host), fontOf(10), troubled ? tone : Tone::Plain);
    } else if (solid) {
        painter.setFont(fontOf(std::max(1, box.height() * 2 / 3), QFont::Bold));
        painter.setPen(theme().page);
        painter.drawText(box, Qt::AlignCenter, signOf(tile.state));
    }
}

void NodeTiles::pick(int node)
{
    picked_ = node;
    QString words;
    if (node >= 0) {
        const NodeTile& tile = tiles_[node];
        words = qtText(tile.host + ": " + tile.words + " · " + tile.p99 + " · " + tile.rate);
    }
    setAccessibleDescription(words);
    emit pickedChanged(words);
    update();
}

void NodeTiles::mouseMoveEvent(QMouseEvent* event)
{
    const int column = event->pos().x() / pitch_.width();
    const int node = (event->pos().y() / pitch_.height() * columns_) + column;
    pick(rect().contains(event->pos()) && column < columns_ && node < count() ? node : -1);
}

void NodeTiles::leaveEvent(QEvent* /*event*/)
{
    if (!hasFocus()) {
        pick(-1);
    }
}

void NodeTiles::keyPressEvent(QKeyEvent* event)
{
    const std::map<int, int> steps{{Qt::Key_Left, -1},       {Qt::Key_Right, 1},       {Qt::Key_Up, -columns_},
                                   {Qt::Key_Down, columns_}, {Qt::Key_Home, -count()}, {Qt::Key_End, count()}};
    if (const auto step = steps.find(event->key()); step != steps.end() && count() > 0) {
        pick(std::clamp(picked_ + step->second, 0, count() - 1));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void NodeTiles::focusInEvent(QFocusEvent* /*event*/)
{
    if (picked_ < 0 && count() > 0) {
        pick(static_cast<int>(std::ranges::max_element(tiles_, {}, &NodeTile::state) - tiles_.begin()));
    }
}

void NodeTiles::focusOutEvent(QFocusEvent* /*event*/)
{
    pick(-1);
}

} // namespace fg
