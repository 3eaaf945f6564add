#include "app/window/overview/standings_table.h"

#include "app/window/parts/look.h"
#include "app/window/parts/text.h"
#include "app/window/results/emblem.h"
#include "core/measure/text.h"
#include "plots/marker.h"
#include "plots/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

#include <array>

namespace fg {
namespace {

constexpr int cellHeight = 70;
constexpr int namesWidth = 230;
constexpr int narrowestCell = 172;
/// Its marker and margins.
constexpr int besideAHeading = 44;

/// A cell is three lines, of which the first can have an aside.
enum Part : std::uint16_t { Lead = Qt::UserRole, Aside, Second, Third, ToneOfSecond };

/// In the order of OverviewCell::State. The tick is kept for a requirement that is met.
constexpr std::array emblems{Emblem{"○ ", Tone::Muted},   Emblem{"◐ ", Tone::Warning}, Emblem{"✕ ", Tone::Bad},
                             Emblem{"⚠ ", Tone::Warning}, Emblem{"◇ ", Tone::Muted},   Emblem{"● ", Tone::Muted},
                             emblemOf(Outcome::Unproven), emblemOf(Outcome::Fail),     emblemOf(Outcome::Pass)};

/// Gives what is left of the room.
QRect write(QPainter& painter, QRect room, const QString& text, const QFont& font, Tone tone)
{
    painter.setFont(font);
    painter.setPen(colourOf(tone));
    const QString shown = painter.fontMetrics().elidedText(text.simplified(), Qt::ElideRight, room.width());
    painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, shown);
    return room.adjusted(painter.fontMetrics().horizontalAdvance(shown) + 8, 0, 0, 0);
}

class CellPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        const bool current = option.state.testFlag(QStyle::State_HasFocus);
        if (current || option.state.testFlag(QStyle::State_MouseOver)) {
            painter->fillRect(option.rect, current ? theme().accentWash : theme().side);
        }
        if (current) {
            painter->setPen(theme().accent);
            painter->drawRect(option.rect.adjusted(0, 0, -1, -1));
        }
        const auto text = [&](Part part) { return index.data(part).toString(); };
        const auto tone = static_cast<Tone>(index.data(ToneOfSecond).toInt());
        const QRect first(option.rect.x() + 10, option.rect.y() + 6, option.rect.width() - 18, 24);
        const QRect second(first.x(), first.bottom() + 1, first.width(), 17);
        const QFont lead = fontOf(index.column() == 0 ? 13 : 16, index.column() == 0 ? QFont::DemiBold : QFont::Bold);
        write(*painter, write(*painter, first, text(Lead), lead, Tone::Plain), text(Aside), fontOf(11), Tone::Warning);
        write(*painter, second, text(Second), fontOf(12), tone);
        write(*painter, second.translated(0, 17), text(Third), fontOf(12), Tone::Muted);
        painter->restore();
    }
};

QTableWidgetItem* makeItem(const QString& lead, const QString& second, Tone tone, const QString& third,
                           QStringList inFull)
{
    inFull.removeAll(QString());
    auto* item = new QTableWidgetItem;
    item->setData(Lead, lead);
    item->setData(Second, second);
    item->setData(ToneOfSecond, static_cast<int>(tone));
    item->setData(Third, third);
    item->setData(Qt::AccessibleTextRole, inFull.join('\n'));
    item->setToolTip(literalToolTip(inFull.join('\n')));
    return item;
}

QTableWidgetItem* itemOf(const OverviewRow& row)
{
    const QStringList lines{qtText(row.workload), qtText(row.scale), qtText(row.metric)};
    return makeItem(lines[0], lines[1], Tone::Muted, lines[2], lines);
}

QTableWidgetItem* itemOf(const OverviewCell& cell)
{
    const Emblem& emblem = emblems.at(static_cast<std::size_t>(cell.state));
    QString origin = cell.imported && cell.state != OverviewCell::State::Imported ? "imported" : "";
    origin = cell.simulated ? "simulated" : origin;
    const QString words = qtText(cell.simulated ? replaceAll(cell.words, "measured · ", "") : cell.words);
    const QString worst = cell.worstNode.empty() ? "" : "worst " + qtText(cell.worstNode);
    const QString reasons = qtText(join(cell.reasons, "\n"));
    QString second = emblem.sign + words;
    QString third = reasons.isEmpty() ? worst : reasons;
    if (cell.state > OverviewCell::State::Measured) {
        second += worst.isEmpty() ? "" : " · " + worst;
        third = qtText(cell.reasons.front());
    }
    QTableWidgetItem* item = makeItem(cell.value.empty() ? "–" : qtText(cell.value), second, emblem.tone, third,
                                      {qtText(cell.value), origin, words, worst, reasons});
    item->setData(Aside, origin);
    return item;
}

QTableWidgetItem* headingOf(const std::string& name, std::size_t candidate, qreal pixelRatio)
{
    QPixmap marker(QSize(16, 16) * pixelRatio);
    marker.setDevicePixelRatio(pixelRatio);
    marker.fill(Qt::transparent);
    QPainter painter(&marker);
    paintMarker(painter, {8, 8}, candidate, 11);
    painter.end();
    auto* item = new QTableWidgetItem(marker, qtText(name));
    item->setData(Qt::AccessibleTextRole, qtText(name));
    item->setToolTip(literalToolTip(qtText(name)));
    return item;
}

} // namespace

StandingsTable::StandingsTable()
{
    setAccessibleName("Standings");
    setRole(*this, "table");
    setRole(*verticalScrollBar(), "bar");
    setRole(*horizontalScrollBar(), "bar");
    setItemDelegate(new CellPainter(this));
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollMode(ScrollPerPixel);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);
    viewport()->setAttribute(Qt::WA_Hover);
    viewport()->setCursor(Qt::PointingHandCursor);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(cellHeight);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    horizontalHeader()->setSectionsClickable(false);
    connect(this, &QTableWidget::cellClicked, this, &StandingsTable::open);
}

void StandingsTable::setOverview(const Overview& overview)
{
    keys_.clear();
    setRowCount(static_cast<int>(overview.rows.size()));
    setColumnCount(1 + static_cast<int>(overview.candidates.size()));
    setHorizontalHeaderItem(0, new QTableWidgetItem("Workload"));
    for (int column = 1; column < columnCount(); ++column) {
        setHorizontalHeaderItem(column, headingOf(overview.candidates[column - 1], column - 1, devicePixelRatio()));
    }
    for (int place = 0; const OverviewRow& row : overview.rows) {
        keys_.push_back(row.key);
        setItem(place, 0, itemOf(row));
        for (int column = 1; column < columnCount(); ++column) {
            setItem(place, column, itemOf(row.cells.at(column - 1)));
        }
        ++place;
    }
    fitColumns();
    updateGeometry();
}

QSize StandingsTable::sizeHint() const
{
    const int bar = horizontalHeader()->length() > viewport()->width() ? horizontalScrollBar()->sizeHint().height() : 0;
    return {namesWidth, horizontalHeader()->sizeHint().height() + (rowCount() * cellHeight) + (2 * frameWidth()) + bar};
}

void StandingsTable::resizeEvent(QResizeEvent* event)
{
    QTableWidget::resizeEvent(event);
    fitColumns();
    updateGeometry();
}

void StandingsTable::fitColumns()
{
    const int candidates = std::max(1, columnCount() - 1);
    const int each = std::max(narrowestCell, (viewport()->width() - namesWidth) / candidates);
    for (int column = 0; column < columnCount(); ++column) {
        setColumnWidth(column, column == 0 ? namesWidth : each);
        // A styled header cuts a long name without a sign.
        if (QTableWidgetItem* heading = horizontalHeaderItem(column); heading != nullptr && column > 0) {
            heading->setText(QFontMetrics(fontOf(12, QFont::DemiBold))
                                 .elidedText(heading->data(Qt::AccessibleTextRole).toString(), Qt::ElideMiddle,
                                             each - besideAHeading));
        }
    }
}

void StandingsTable::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        open(currentRow());
    } else {
        QTableWidget::keyPressEvent(event);
    }
}

void StandingsTable::open(int row)
{
    if (row >= 0 && !keys_.at(row).empty()) {
        emit rowOpened(keys_.at(row));
    }
}

} // namespace fg
