#pragma once

#include "plots/canvas.h"
#include "plots/legend.h"
#include "plots/readout.h"
#include "plots/spreadsheet.h"

#include <QWidget>

class QMenu;

namespace fg {

/// What all figures have: a title, fixed margins, so that stacked figures line up, and a menu that exports them.
/// However often a figure changes, it is drawn once, when it is next painted.
class Chart : public QWidget {
    Q_OBJECT

public:
    struct Print {
        QSize size;
        std::vector<Spot> spots;
    };

    explicit Chart(QWidget* parent = nullptr);

    void setTitle(const QString& title);
    /// Shown in place of the lines while there is nothing to draw.
    void setEmptyText(const QString& text);
    /// Shrinks a figure that will stay empty to one line: its title and its empty text.
    void setFolded(bool folded);
    [[nodiscard]] bool folded() const { return folded_; }
    /// Without labels on its y axis, and their margin, for a figure beside another with the same scale.
    void setLabelled(bool labelled);
    /// Whether its menu has "Add to report", which sends pinWanted().
    void setPinnable(bool pinnable) { pinnable_ = pinnable; }
    /// How much wider a labelled figure must be for its data to get the same room.
    [[nodiscard]] static int labelWidth();

    /// Where the data is drawn.
    [[nodiscard]] QRect area() const;
    /// Where a point of the drawing lies in this widget.
    [[nodiscard]] QPointF positionOf(Point point) const;
    /// Empty unless the figure is.
    [[nodiscard]] QString shownEmptyText() const;
    [[nodiscard]] virtual bool hasValues() const;
    /// How often the data has been drawn for the screen.
    [[nodiscard]] int replots() const { return replots_; }

    /// The data in sight.
    [[nodiscard]] virtual Spreadsheet table() const = 0;
    /// What can be pointed at, with its values. Where the data is finer than the eye, a spot has its worst point.
    [[nodiscard]] virtual std::vector<Spot> spots() const { return {}; }
    /// An export stands alone, so it is never small, and has all its labels and a legend.
    [[nodiscard]] QSize exportSize() const;
    void drawExport(QPaintDevice& device);
    /// For a page, which has the title already: the figure at that size, less the title's row unless a key is in it,
    /// and its legend beneath.
    Print print(QPaintDevice& device, QSize size);

    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    /// An export could not be saved.
    void failed(const QString& message);
    void pinWanted();

protected:
    /// Sets the axes for a data area of this size.
    virtual void fitAxes(Drawing& drawing, QSize size) const = 0;
    /// Follows every fitAxes().
    virtual void laidOut() {}
    /// Beneath and above the lines. Both are kept until the next relayout().
    virtual void paintUnder(QPainter& /*painter*/) const {}
    virtual void paintFigure(QPainter& /*painter*/) const {}
    /// After an `update()`, which costs no replot, so it is the place for whatever follows the mouse.
    virtual void paintOver(QPainter& /*painter*/) const {}
    /// Whose figures these are.
    [[nodiscard]] virtual std::vector<Series> legend() const;
    /// What the figure needs between its title and its data, and at the right of its title.
    [[nodiscard]] virtual int headroom() const { return 0; }
    [[nodiscard]] virtual int keyWidth() const { return 0; }
    [[nodiscard]] virtual bool hasKey() const { return keyWidth() > 0; }
    /// What the labels at the left of its data need.
    [[nodiscard]] virtual int labelRoom() const { return labelWidth(); }
    virtual void extendMenu(QMenu& /*menu*/) {}

    void setSeries(std::vector<Series> series);
    void relayout();
    [[nodiscard]] const Drawing& drawing() const { return drawing_; }
    [[nodiscard]] bool exporting() const { return exportSize_.has_value(); }
    /// The widget's, or the export's without its legend.
    [[nodiscard]] QRect bounds() const;
    /// What the title and the key leave of their row.
    [[nodiscard]] QRect besideTitle() const;
    [[nodiscard]] static int titleHeight();
    [[nodiscard]] static int labelsThatFit(int height);

    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    [[nodiscard]] bool labelled() const { return labelled_ || exporting(); }
    [[nodiscard]] QSize figureSizeInExport() const;
    [[nodiscard]] QString exportTitle() const;
    [[nodiscard]] Scene scene() const;
    [[nodiscard]] LegendSign legendSign() const;
    void paintWords(QPainter& painter) const;

    Canvas canvas_;
    Drawing drawing_;
    QString shownTitle_;
    int titleWidth_ = 0;
    QString emptyText_;
    QImage picture_;
    bool stale_ = true;
    int replots_ = 0;
    std::optional<QSize> exportSize_;
    bool labelled_ = true;
    bool folded_ = false;
    bool pinnable_ = false;
    int unfoldedMinimum_ = 0;
    /// A click gives focus too, but needs no ring to show where it went.
    bool focusedByKeyboard_ = false;
};

} // namespace fg
