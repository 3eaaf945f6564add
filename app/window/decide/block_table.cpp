#include "app/window/decide/block_table.h"

#include "app/window/parts/text.h"
#include "plots/theme.h"

#include <QAbstractItemDelegate>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>

#include <algorithm>
#include <functional>
#include <numeric>

namespace fg {
namespace {

bool leadsSomewhere(const doc::Link& link)
{
    return !link.choice.empty() || !link.term.empty();
}

} // namespace

class BlockTable::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(doc::Table table)
    {
        beginResetModel();
        table_ = std::move(table);
        for (doc::Row& row : table_.rows) {
            row.cells.resize(table_.columns.size());
        }
        endResetModel();
    }

    [[nodiscard]] const doc::Table& table() const { return table_; }

    [[nodiscard]] CellLayout layoutAt(int row, int column) const
    {
        const doc::Column& heading = table_.columns.at(column);
        return row == 0 ? CellLayout(heading) : CellLayout(table_.rows.at(row - 1).cells.at(column), heading.kind);
    }

    [[nodiscard]] doc::Link linkAt(const QModelIndex& index) const
    {
        return index.row() > 0 ? table_.rows.at(index.row() - 1).cells.at(index.column()).link : doc::Link{};
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(table_.rows.size()) + 1;
    }

    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(table_.columns.size());
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override
    {
        if (index.row() == 0) {
            return headerData(index.column(), Qt::Horizontal, role);
        }
        const doc::Cell& cell = table_.rows.at(index.row() - 1).cells.at(index.column());
        if (role == Qt::DisplayRole) {
            return qtText(cell.note.empty() ? cell.text : cell.text + '\n' + cell.note);
        }
        if ((role == Qt::ToolTipRole || role == Qt::AccessibleDescriptionRole) && leadsSomewhere(cell.link)) {
            return QString(cell.link.choice.empty() ? "Opens what was entered" : "Opens these runs on Compare");
        }
        return {};
    }

    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override
    {
        const bool has = orientation == Qt::Horizontal && role == Qt::DisplayRole && section < columnCount({});
        return has && section >= 0 ? qtText(table_.columns[section].title) : QVariant();
    }

private:
    doc::Table table_;
};

class BlockTable::Painter : public QAbstractItemDelegate {
public:
    explicit Painter(BlockTable* view) : QAbstractItemDelegate(view), view_(view) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const Model& model = *view_->model_;
        const std::vector<doc::Row>& rows = model.table().rows;
        const bool endsGroup = index.row() == 0 || (index.row() < std::ssize(rows) && rows[index.row()].startsGroup);
        painter->save();
        // The rows of a group read as one, so no rule parts them.
        if (endsGroup || index.row() == std::ssize(rows) ||
            std::none_of(rows.begin() + 1, rows.end(), std::mem_fn(&doc::Row::startsGroup))) {
            painter->fillRect(QRect(option.rect.bottomLeft(), option.rect.bottomRight()),
                              endsGroup ? theme().border.darker(108) : theme().grid);
        }
        painter->setRenderHint(QPainter::Antialiasing);
        const bool isCurrent = view_->byKeyboard_ && option.state.testFlag(QStyle::State_HasFocus);
        const bool isLit = option.state.testFlag(QStyle::State_MouseOver) && leadsSomewhere(model.linkAt(index));
        painter->setPen(isCurrent ? QPen(theme().accent, 2) : Qt::NoPen);
        painter->setBrush(isLit ? QBrush(theme().accentWash) : Qt::NoBrush);
        painter->drawRoundedRect(option.rect.adjusted(1, 1, -1, -2), 5, 5);
        model.layoutAt(index.row(), index.column()).paint(*painter, option.rect);
        painter->restore();
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {};
    }

private:
    const BlockTable* view_;
};

BlockTable::BlockTable(FollowLink follow, std::function<void()> copy)
    : follow_(std::move(follow)), copy_(std::move(copy)), model_(new Model(this))
{
    setRole(*this, "sheet");
    setRole(*horizontalScrollBar(), "bar");
    setModel(model_);
    setItemDelegate(new Painter(this));
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setMouseTracking(true);
    viewport()->setAttribute(Qt::WA_Hover);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollMode(ScrollPerPixel);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setMinimumSectionSize(1);
        header->hide();
    }
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    connect(this, &QAbstractItemView::clicked, this, &BlockTable::followLinkAt);
}

void BlockTable::setTable(doc::Table table)
{
    const int row = currentIndex().row();
    const int column = currentIndex().column();
    const int scrolled = horizontalScrollBar()->value();
    setAccessibleName(table.title.empty() ? "Table" : qtText(table.title));
    model_->setTable(std::move(table));
    widths_ = widthsOf(model_->table());
    measures_ = {};
    fit();
    updateGeometry();
    const QSignalBlocker quiet(selectionModel());
    setCurrentIndex(model_->index(std::max(std::min(row, model_->rowCount({}) - 1), 0),
                                  std::max(std::min(column, model_->columnCount({}) - 1), 0)));
    horizontalScrollBar()->setValue(scrolled);
}

const BlockTable::Measures& BlockTable::measure(int width) const
{
    if (measures_.width != width) {
        measures_ = {.width = width, .columns = shareWidth(widths_.least, widths_.full, width)};
        measures_.rows.resize(model_->rowCount({}));
        for (int row = 0; int& height : measures_.rows) {
            for (int column = 0; column < model_->columnCount({}); ++column) {
                height = std::max(height, model_->layoutAt(row, column).heightAt(measures_.columns[column]));
            }
            measures_.height += height;
            ++row;
        }
        if (std::accumulate(measures_.columns.begin(), measures_.columns.end(), 0) > width) {
            measures_.height += horizontalScrollBar()->sizeHint().height();
        }
    }
    return measures_;
}

QSize BlockTable::sizeHint() const
{
    return {400, measures_.height};
}

void BlockTable::fit()
{
    const Measures measures = measure(width());
    for (int column = 0; column < std::ssize(measures.columns); ++column) {
        setColumnWidth(column, measures.columns[column]);
    }
    for (int row = 0; row < std::ssize(measures.rows); ++row) {
        setRowHeight(row, measures.rows[row]);
    }
    updateGeometries();
}

void BlockTable::resizeEvent(QResizeEvent* event)
{
    fit();
    QTableView::resizeEvent(event);
}

void BlockTable::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTableView::currentChanged(current, previous);
    if (byKeyboard_ && hasFocus()) {
        showCurrent();
    }
}

void BlockTable::showCurrent()
{
    const QRect cell = visualRect(currentIndex());
    for (QWidget* around = parentWidget(); around != nullptr; around = around->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(around)) {
            area->ensureVisible(0, viewport()->mapTo(area->widget(), cell.center()).y(), 0, (cell.height() / 2) + 40);
        }
    }
}

void BlockTable::focusInEvent(QFocusEvent* event)
{
    QTableView::focusInEvent(event);
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason) {
        byKeyboard_ = true;
        showCurrent();
    }
}

void BlockTable::followLinkAt(const QModelIndex& index)
{
    if (const doc::Link link = model_->linkAt(index); leadsSomewhere(link)) {
        const doc::Table& table = model_->table();
        const std::vector<doc::Cell>& row = table.rows[index.row() - 1].cells;
        follow_(link, {qtText(row[index.column()].name).section('.', -1), qtText(row.front().text),
                       qtText(table.columns[index.column()].title)});
    }
}

void BlockTable::keyPressEvent(QKeyEvent* event)
{
    if (event->matches(QKeySequence::Copy)) {
        copy_();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space) {
        followLinkAt(currentIndex());
    } else if (event->key() == Qt::Key_PageUp || event->key() == Qt::Key_PageDown) {
        event->ignore();
    } else {
        byKeyboard_ = true;
        QTableView::keyPressEvent(event);
        viewport()->update();
    }
}

void BlockTable::mousePressEvent(QMouseEvent* event)
{
    byKeyboard_ = false;
    QTableView::mousePressEvent(event);
}

void BlockTable::mouseMoveEvent(QMouseEvent* event)
{
    const bool isLink = leadsSomewhere(model_->linkAt(indexAt(event->pos())));
    viewport()->setCursor(isLink ? Qt::PointingHandCursor : Qt::ArrowCursor);
    QTableView::mouseMoveEvent(event);
}

void BlockTable::contextMenuEvent(QContextMenuEvent* event)
{
    auto* menu = new QMenu(this);
    setRole(*menu, "menu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(menu->addAction("&Copy the table\tCtrl+C"), &QAction::triggered, this, copy_);
    menu->popup(event->globalPos());
}

} // namespace fg
