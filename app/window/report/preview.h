#pragma once

#include "app/report/pages.h"
#include "app/window/work/background.h"

#include <QAbstractScrollArea>
#include <QImage>

namespace fg {

/// A report's pages, one beneath the other, as they will print. They are painted away from the window's thread.
class Preview : public QAbstractScrollArea {
    Q_OBJECT

public:
    Preview();

    /// It stays where it was scrolled to, and shows the earlier pages until the new ones are painted.
    void setPages(const Pages& pages);
    /// Shows these words in place of any pages.
    void clear(const QString& words);
    /// Pages count from 0.
    void turnTo(int page);
    [[nodiscard]] int page() const;
    [[nodiscard]] int count() const { return pages_ ? pages_->count() : 0; }
    /// By steps from the size that fits the width; 0 goes back to that.
    void zoom(int steps);
    /// Whether a page in sight has yet to be painted.
    [[nodiscard]] bool busy() const { return painter_.busy(); }

signals:
    void moved();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    struct Sheet {
        QImage image;
        bool stale = false;
    };

    void fit();
    [[nodiscard]] int pitch() const;
    [[nodiscard]] QRect placeOf(int page) const;
    /// One more on either side, so that scrolling finds them painted.
    [[nodiscard]] std::pair<int, int> pagesNearSight() const;
    void paintNext();

    std::optional<Pages> pages_;
    QString words_;
    int zoom_ = 0;
    /// Of a page on the screen.
    QSize size_;
    std::map<int, Sheet> sheets_;
    Background painter_;
};

} // namespace fg
