#pragma once

#include "app/window/decide/cell_layout.h"

#include <QTableView>

#include <functional>

namespace fg {

/// `labels` are the names of the cell's row and column, which may tell the field that it came from.
using FollowLink = std::function<void(const doc::Link& link, const QStringList& labels)>;

/// A document's table, as tall as its rows, with the headings as its first. A click or Enter follows a cell's link, and
/// Ctrl+C calls `copy`.
class BlockTable : public QTableView {
public:
    BlockTable(FollowLink follow, std::function<void()> copy);

    /// The current cell stays.
    void setTable(doc::Table table);

    [[nodiscard]] int heightForWidth(int width) const override { return measure(width).height; }
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return {120, 0}; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    class Model;
    class Painter;
    struct Measures {
        int width = -1;
        int height = 0;
        std::vector<int> columns;
        std::vector<int> rows;
    };

    [[nodiscard]] const Measures& measure(int width) const;
    void fit();
    void showCurrent();
    void followLinkAt(const QModelIndex& index);

    FollowLink follow_;
    std::function<void()> copy_;
    Model* model_;
    ColumnWidths widths_;
    mutable Measures measures_;
    /// A click needs no ring to show where it went.
    bool byKeyboard_ = false;
};

} // namespace fg
