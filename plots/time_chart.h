#pragma once

#include "plots/chart.h"
#include "plots/readout.h"
#include "plots/time_cursor.h"

namespace fg {

/// A note at one moment.
struct Mark {
    double time = 0;
    QString text;

    bool operator==(const Mark&) const = default;
};

/// A figure on a time axis. It follows a cursor, and turns the mouse and the keys into changes of it.
class TimeChart : public Chart {
    Q_OBJECT

public:
    void setMarks(std::vector<Mark> marks);

protected:
    TimeChart(TimeCursor& cursor, QWidget* parent);

    [[nodiscard]] virtual Readout readout(double time) const = 0;
    /// What takes the read-out's place while there is none.
    virtual void paintKey(QPainter& /*painter*/) const {}

    void setExtent(Band whole) { whole_ = whole; }
    /// The cursor's selection, or everything.
    [[nodiscard]] Band inSight() const;
    [[nodiscard]] Axis timeAxisFor(int width) const;
    /// The pixels of the data's area in that time.
    [[nodiscard]] QRect columnsOf(Band band) const;
    void followCursor();

    void paintFigure(QPainter& painter) const override;
    void paintOver(QPainter& painter) const override;
    void extendMenu(QMenu& menu) override;

    bool event(QEvent* event) override;
    void enterEvent(QEnterEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] double timeAt(double x) const;
    [[nodiscard]] bool shows(double time) const;
    [[nodiscard]] bool moveByKey(const QKeyEvent& event);
    [[nodiscard]] bool zoomByKey(const QKeyEvent& event);
    void zoomAtCursor(double factor);
    void paintDrag(QPainter& painter, Band band) const;
    void paintCursor(QPainter& painter, double time) const;

    TimeCursor* cursor_;
    Band whole_;
    std::vector<Mark> marks_;
    /// Where the button went down, and the time that has been dragged over since.
    std::optional<double> pressedAt_;
    std::optional<Band> dragged_;
};

} // namespace fg
