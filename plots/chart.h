#pragma once

#include "plots/canvas.h"

#include <QTimer>

namespace fg {

/// What all figures have: a title, fixed margins, so that stacked figures line up, and drawing on a timer.
class Chart : public QWidget {
    Q_OBJECT

public:
    explicit Chart(QWidget* parent = nullptr);

    void setTitle(const QString& title);
    /// Shown in place of the lines while there is nothing to draw.
    void setEmptyText(const QString& text);
    /// Shrinks a figure that will stay empty to one line: its title and its empty text.
    void setFolded(bool folded);
    [[nodiscard]] bool folded() const { return folded_; }

    /// Where the data is drawn.
    [[nodiscard]] QRect area() const;
    /// Where a point of the drawing lies in this widget.
    [[nodiscard]] QPointF positionOf(Point point) const;
    /// Empty unless the figure is.
    [[nodiscard]] QString shownEmptyText() const;

    bool eventFilter(QObject* watched, QEvent* event) override;

protected:
    static constexpr int titleHeight = 26;

    /// Sets the axes for a data area of this size.
    virtual void fitAxes(Drawing& drawing, QSize size) const = 0;
    /// Paints above the lines. It costs no replot, so it is the place for whatever follows the mouse.
    virtual void paintOver(QPainter& painter) const;

    /// `update()` would not do: Qt skips a widget that an opaque child covers.
    void updateOverlay();
    void setSeries(std::vector<Series> series);
    [[nodiscard]] const Drawing& drawing() const { return drawing_; }
    [[nodiscard]] int titleWidth() const;
    [[nodiscard]] static int labelsThatFit(int height);

    bool event(QEvent* event) override;

private:
    void redrawSoon();
    void redraw();

    Canvas* canvas_;
    QWidget* overlay_;
    QTimer timer_;
    Drawing drawing_;
    QString emptyText_;
    bool folded_ = false;
    /// A click gives focus too, but needs no ring to show where it went.
    bool focusedByKeyboard_ = false;
};

} // namespace fg
