#include "app/window/evidence/cells_view.h"

#include "app/window/parts/text.h"
#include "plots/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <numeric>

namespace fg {
namespace {

constexpr int lineHeight = 26;
constexpr int padding = 5;
/// A column of text is not cut below this to make the table fit.
constexpr int narrowestText = 125;

/// In line with the headings, and in the same colour when chosen.
class PaddedCell : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QSize size = QStyledItemDelegate::sizeHint(inner(option), index) + QSize(2 * padding, padding);
        return size.expandedTo({0, lineHeight});
    }

private:
    static QStyleOptionViewItem inner(QStyleOptionViewItem option)
    {
        option.rect.adjust(padding, 0, -padding, 0);
        option.state &= ~(QStyle::State_Selected | QStyle::State_HasFocus | QStyle::State_MouseOver);
        return option;
    }
};

void PaddedCell::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(option.rect, theme().accentWash);
        painter->fillRect(QRect(option.rect.topLeft(), QSize(index.column() == 0 ? 3 : 0, option.rect.height())),
                          theme().accent);
    } else {
        painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()), theme().grid);
    }
    QStyledItemDelegate::paint(painter, inner(option), index);
}

} // namespace

CellsView::CellsView(const QString& name, Text text)
{
    setAccessibleName(name);
    setRole(*this, "table");
    setRole(*verticalScrollBar(), "bar");
    setRole(*horizontalScrollBar(), "bar");
    setStyleSheet("QAbstractScrollArea::corner { border: none; }");
    setModel(model_);
    setItemDelegate(new PaddedCell(this));
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(text == Text::Wrapped);
    setTextElideMode(Qt::ElideMiddle);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(lineHeight);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setTextElideMode(Qt::ElideMiddle);
    horizontalHeader()->setResizeContentsPrecision(64);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &CellsView::sortBy);
}

void CellsView::setCells(Cells cells, const QStringList& words)
{
    const int scrolled = verticalScrollBar()->value();
    model_->setCells(std::move(cells), words);
    mark();
    measureColumns();
    updateGeometries();
    verticalScrollBar()->setValue(scrolled);
}

void CellsView::search(const QString& text)
{
    model_->search(text);
    mark();
}

void CellsView::sortBy(int column)
{
    model_->sortBy(column);
    mark();
    measureColumns();
    scrollToTop();
}

void CellsView::choose(std::size_t place)
{
    place_ = place;
    mark();
    scrollTo(currentIndex());
}

void CellsView::mark()
{
    if (const int row = place_ ? model_->rowOf(*place_) : -1; row >= 0) {
        setAutoScroll(false);
        setCurrentIndex(model_->index(row, 0));
        setAutoScroll(true);
    }
}

void CellsView::copy() const
{
    model_->table().copy();
}

void CellsView::measureColumns()
{
    ensurePolished();
    widths_.assign(model_->columnCount(), 0);
    for (int column = 0; column < model_->columnCount(); ++column) {
        widths_[column] = horizontalHeader()->sectionSizeHint(column);
        // Measuring every cell of thousands of rows would be felt, so it is the longest only.
        const auto& rows = model_->cells().rows;
        const auto longest = std::ranges::max_element(
            rows, {}, [&](const auto& row) { return signedText(row[column].text, row[column].concern).size(); });
        if (longest != rows.end()) {
            const Cells::Cell& cell = (*longest)[column];
            const int text = fontMetrics().horizontalAdvance(signedText(cell.text, cell.concern));
            widths_[column] = std::max(widths_[column], text + (4 * padding) + 2 + (cell.candidate ? 20 : 0));
        }
    }
    fitColumns();
}

void CellsView::fitColumns()
{
    if (widths_.empty()) {
        return;
    }
    std::vector<int> widths = widths_;
    int spare = viewport()->width() - std::accumulate(widths.begin(), widths.end(), 0);
    for (int cap = std::ranges::max(widths); spare < 0 && cap > narrowestText;) {
        cap = std::max(cap - std::max(cap / 50, 1), narrowestText);
        for (int& width : widths) {
            spare += width - std::min(width, cap);
            width = std::min(width, cap);
        }
    }
    for (int column = 0; column < std::ssize(widths); ++column) {
        const int share = std::max(spare, 0) / (static_cast<int>(widths.size()) - column);
        setColumnWidth(column, widths[column] + share);
        spare -= share;
    }
    if (wordWrap()) {
        resizeRowsToContents();
    }
}

bool CellsView::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::Resize) {
        fitColumns();
    }
    return QTableView::viewportEvent(event);
}

void CellsView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTableView::currentChanged(current, previous);
    if (const std::optional<std::size_t> place = model_->placeOf(current.row()); place && place != place_) {
        place_ = place;
        // Taking the focus makes the first row current, but does not select it.
        selectionModel()->select(current, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        emit chosen(*place);
    }
}

void CellsView::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy)) {
        copy();
    } else {
        QTableView::keyPressEvent(event);
    }
}

void CellsView::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    setRole(*menu, "menu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(menu->addAction("&Copy the table\tCtrl+C"), &QAction::triggered, this, &CellsView::copy);
    menu->addSeparator();
    for (int column = 0; const Cells::Column& each : model_->cells().columns) {
        QAction* action = menu->addAction("Sort by " + literalButtonText(qtText(each.heading)));
        connect(action, &QAction::triggered, this, [this, column] {
            if (column < model_->columnCount()) {
                sortBy(column);
            }
        });
        ++column;
    }
    menu->popup(event->globalPos());
}

} // namespace fg
