#pragma once

#include "app/window/parts/look.h"
#include "core/query/evidence_cells.h"
#include "plots/spreadsheet.h"

#include <QAbstractTableModel>

namespace fg {

Tone toneOf(Concern concern);
/// With a sign before it, as colour is never the only signal.
QString signedText(const std::string& text, Concern concern);

/// Cells, searched and sorted. A place is a row's number in the cells as they were given.
class CellsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// `words` are searched with each row. The sorting stays while the columns do.
    void setCells(Cells cells, const QStringList& words);
    [[nodiscard]] const Cells& cells() const { return cells_; }
    /// Keeps the rows that have all its words, in any case.
    void search(const QString& text);
    /// The worst first, or when it is sorted by that column already, the other way. What has no value comes last.
    void sortBy(int column);

    [[nodiscard]] std::optional<std::size_t> placeOf(int row) const;
    /// -1 when it is not shown.
    [[nodiscard]] int rowOf(std::size_t place) const;
    /// What is shown, in that order.
    [[nodiscard]] Spreadsheet table() const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    void arrange();
    [[nodiscard]] bool isFound(std::size_t place) const;
    [[nodiscard]] QVariant alignmentOf(int column) const;

    Cells cells_;
    QStringList words_;
    QStringList sought_;
    std::optional<std::size_t> sorted_;
    bool descending_ = false;
    std::vector<std::size_t> places_;
};

} // namespace fg
