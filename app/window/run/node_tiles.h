#pragma once

#include "app/window/parts/look.h"
#include "core/query/live_nodes.h"

#include <QWidget>

namespace fg {

Tone toneOf(NodeState state);

/// A tile for each node, all painted by this one widget. The more nodes, the less each tile spells out; the pointer or
/// the arrow keys pick one, which is then told in full.
class NodeTiles : public QWidget {
    Q_OBJECT

public:
    NodeTiles();

    void setTiles(std::vector<NodeTile> tiles);
    /// The most height that it may take.
    void setRoom(int height);
    [[nodiscard]] QRect rectOf(int node) const;

signals:
    /// "gpu03: frozen for 4 s · 1.90 ms · 48.0 MiB/s". Empty when none is picked.
    void pickedChanged(const QString& words);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    enum class Detail : std::uint8_t { Full, Latency, Name, Sign };

    void arrange();
    /// Whether tiles of at least this size all have room, in which case they are laid out so.
    bool tryLayout(Detail detail, QSize least);
    void paintTile(QPainter& painter, const QRect& box, const NodeTile& tile) const;
    /// -1 for none.
    void pick(int node);
    [[nodiscard]] int count() const { return static_cast<int>(tiles_.size()); }

    std::vector<NodeTile> tiles_;
    int room_ = 140;
    Detail detail_ = Detail::Full;
    int columns_ = 1;
    /// From one tile to the next, gap included.
    QSize pitch_{1, 1};
    int picked_ = -1;
};

} // namespace fg
