#include "app/report/layout/blocks.h"
#include "app/report/layout/columns.h"

#include <algorithm>

namespace fg::layout {
namespace {

/// A table, or as many of its columns as fit across a page.
class TablePart {
public:
    TablePart(const Cells& cells, std::vector<PlacedColumn> columns, double width)
        : cells_(cells),
          rows_(cells.table.rows),
          columns_(std::move(columns)),
          width_(width),
          hasGroups_(rows_.size() > 1 &&
                     std::any_of(rows_.begin() + 1, rows_.end(), [](const doc::Row& row) { return row.startsGroup; }))
    {
    }

    void addTo(Flow& flow, const std::string& title) const
    {
        std::vector<Box> rows;
        rows.reserve(rows_.size());
        double height = 0;
        for (std::size_t index = 0; index < rows_.size(); ++index) {
            height += rows.emplace_back(row(index)).height;
        }
        const bool isShort = height < flow.pageHeight() / 2;

        flow.space(10);
        flow.add(head(set({title, style::label.times(flow.scale())}, width_)));
        flow.repeatOnNewPages(reprise(title, flow));
        for (std::size_t index = 0; index < rows.size(); ++index) {
            flow.keep(costBefore(index, isShort));
            flow.add(rows[index]);
        }
    }

private:
    [[nodiscard]] double padding() const { return 3.7 * cells_.scale; }

    [[nodiscard]] Box head(Box box) const
    {
        std::vector<Box> titles;
        titles.reserve(columns_.size());
        double height = 0;
        for (const PlacedColumn& column : columns_) {
            height = std::max(height, titles.emplace_back(set(cells_.title(column.index), column.width)).height);
        }
        const double bottom = box.height + (box.height > 0 && height > 0 ? 5 : 0) + height;
        for (std::size_t index = 0; index < columns_.size(); ++index) {
            box.place(titles[index], columns_[index].x, bottom - titles[index].height);
        }
        box.height += padding();
        box.fill({0, box.height, width_, 1.5 * hairline}, colour::accent);
        box.height += 1.5 * hairline;
        return box;
    }

    /// None if it would leave too little of the page for rows.
    [[nodiscard]] std::shared_ptr<const Box> reprise(const std::string& title, const Flow& flow) const
    {
        const Box box = head(
            set({title.empty() ? "Table continued" : title + ", continued", style::label.in(colour::muted)}, width_));
        return box.height < flow.pageHeight() / 3 ? std::make_shared<const Box>(box) : nullptr;
    }

    /// Whether the row goes by the name that an earlier one of its group gave.
    [[nodiscard]] bool sharesName(std::size_t index) const
    {
        return index < rows_.size() && !rows_[index].startsGroup && cells_.text(rows_[index], 0).text.empty() &&
               cells_.note(rows_[index], 0).text.empty();
    }

    [[nodiscard]] Box row(std::size_t index) const
    {
        const bool nameSpans = columns_.size() > 1 && sharesName(index + 1);
        const bool startsGroup = index == 0 || rows_[index].startsGroup;
        const bool endsGroup = index + 1 == rows_.size() || rows_[index + 1].startsGroup;
        // The rows of a group read as one: they stand closer, and no rule parts them.
        const auto paddingAt = [&](bool edge) { return padding() * (hasGroups_ && !edge ? 0.6 : 1); };
        Box box;
        for (const PlacedColumn& column : columns_) {
            const Phrase text = cells_.text(rows_[index], column.index);
            const Phrase note = cells_.note(rows_[index], column.index);
            // A note lines up with the words above it rather than with their marker, where there is room.
            double indent = text.flushRight ? 0 : indentOf(text);
            indent = extentOf(note).least + indent <= column.width ? indent : 0;
            Box cell = set(text, column.width);
            cell.stack(set(note, column.width - indent), 0, indent);
            if (nameSpans && column.index == 0) {
                // Its last line hangs into the next row, so that the rows of a group are evenly spaced.
                cell.height = std::max(text.style.leading, cell.height - text.style.leading);
            }
            box.place(cell, column.x, paddingAt(startsGroup));
        }
        box.height += paddingAt(endsGroup);
        if (endsGroup || !hasGroups_) {
            const double left = nameSpans ? columns_[1].x : 0;
            box.fill({left, box.height - hairline, width_ - left, hairline},
                     endsGroup ? colour::rule : colour::faintRule);
        }
        return box;
    }

    [[nodiscard]] double costBefore(std::size_t index, bool isShort) const
    {
        if (index == 0) {
            return cost::afterHeading;
        }
        if (index == 1 || index + 1 == rows_.size()) {
            return cost::loneLine;
        }
        const bool splitsGroup = hasGroups_ && !rows_[index].startsGroup;
        if (isShort) {
            return cost::loneLine + (splitsGroup ? cost::inGroup : 0);
        }
        if (splitsGroup) {
            return rows_[index - 1].startsGroup ? cost::loneLine : 3 * cost::inGroup;
        }
        return index == 2 || index + 2 == rows_.size() ? 2 * cost::inGroup : cost::betweenRows;
    }

    Cells cells_;
    const std::vector<doc::Row>& rows_;
    std::vector<PlacedColumn> columns_;
    double width_;
    bool hasGroups_;
};

std::string titleOf(const doc::Table& table, std::size_t part, std::size_t parts)
{
    if (parts == 1) {
        return table.title;
    }
    return (table.title.empty() ? "Part " : table.title + ", part ") + std::to_string(part + 1) + " of " +
           std::to_string(parts);
}

} // namespace

void add(Flow& flow, const doc::Table& table)
{
    if (table.columns.empty()) {
        return;
    }
    const ColumnPlan plan = planColumns(table, flow.width(), flow.scale());
    for (std::size_t part = 0; part < plan.parts.size(); ++part) {
        if (part > 0) {
            flow.space(14);
            flow.keep(cost::betweenBlocks);
        }
        TablePart({table, plan.scale}, plan.parts[part], flow.width())
            .addTo(flow, titleOf(table, part, plan.parts.size()));
        flow.repeatOnNewPages(nullptr);
    }
    if (!table.caption.empty()) {
        const Style note = style::note.times(flow.scale());
        flow.space(5);
        flow.keep(2 * cost::loneLine);
        flow.addLines(set({table.caption, note}, flow.width()), note.leading);
    }
    flow.space(14);
}

} // namespace fg::layout
