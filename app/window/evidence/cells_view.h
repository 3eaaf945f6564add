#pragma once

#include "app/window/evidence/cells_model.h"

#include <QTableView>

namespace fg {

/// A table that sorts by a click on a heading or from its menu, and that Ctrl+C copies.
class CellsView : public QTableView {
    Q_OBJECT

public:
    enum class Text : std::uint8_t { Cut, Wrapped };

    explicit CellsView(const QString& name, Text text = Text::Cut);

    void setCells(Cells cells, const QStringList& words = {});
    /// The columns stay, and with them the sorting.
    void clearRows() { setCells({.columns = model_->cells().columns}); }
    void search(const QString& text);
    /// Marks the row, by its place in the cells, and scrolls to it. It stays marked through searches and sorts.
    void choose(std::size_t place);
    [[nodiscard]] bool shows(std::size_t place) const { return model_->rowOf(place) >= 0; }
    [[nodiscard]] std::optional<std::size_t> firstShown() const { return model_->placeOf(0); }
    void copy() const;

signals:
    /// By the user.
    void chosen(std::size_t place);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void sortBy(int column);
    void mark();
    void measureColumns();
    void fitColumns();

    CellsModel* model_ = new CellsModel(this);
    std::optional<std::size_t> place_;
    /// What each column would like.
    std::vector<int> widths_;
};

} // namespace fg
