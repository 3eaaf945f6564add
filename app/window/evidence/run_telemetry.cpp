#include "app/window/evidence/run_telemetry.h"

#include "app/window/evidence/cells_view.h"
#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"
#include "app/window/parts/text.h"
#include "plots/time_cursor.h"

namespace fg {

RunTelemetryView::RunTelemetryView(TimeCursor& cursor)
    : cursor_(&cursor),
      caption_(new Paragraph("small", Tone::Muted)),
      table_(new CellsView("Signals", CellsView::Text::Wrapped)),
      plots_(new SignalPlots(cursor))
{
    QVBoxLayout* list = makeColumn(6);
    list->addWidget(table_, 1);
    list->addWidget(caption_);
    QHBoxLayout* sides = makeRow(12, this);
    sides->addLayout(list, 1);
    sides->addWidget(plots_, 1);
    connect(table_, &CellsView::chosen, this, &RunTelemetryView::choose);
    connect(plots_, &SignalPlots::failed, this, &RunTelemetryView::failed);
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        adopt({.table = {.caption = "This could not be read."}});
        emit failed(message);
    });
}

void RunTelemetryView::read(const RunAspect& aspect, const std::optional<std::string>& host)
{
    aspect_ = aspect;
    reader_.request(
        [aspect, host, window = cursor_->selection()] {
            return readSignalTable(aspect.evaluation, aspect.focus.run, host, window);
        },
        [this](SignalTable table) { adopt(std::move(table)); });
}

void RunTelemetryView::clear()
{
    reader_.cancel();
    rows_.clear();
    caption_->setText("Reading…");
    table_->clearRows();
    plots_->clear();
}

void RunTelemetryView::adopt(SignalTable table)
{
    rows_ = std::move(table.rows);
    caption_->setText(qtText(table.table.caption));
    table_->setCells(std::move(table.table.cells));
    emit nodesRead(table.nodes);
    if (rows_.empty()) {
        plots_->read(aspect_, {});
        return;
    }
    const auto best = std::ranges::max_element(rows_, {}, [this](const SignalChoice& row) {
        const bool alike = row.signal.name == chosen_.signal.name && row.absence == chosen_.absence;
        return std::tuple(alike, alike && row.signal == chosen_.signal, row == chosen_);
    });
    const auto row = static_cast<std::size_t>(best - rows_.begin());
    table_->choose(row);
    choose(row);
}

void RunTelemetryView::choose(std::size_t row)
{
    chosen_ = rows_.at(row);
    plots_->read(aspect_, chosen_);
}

} // namespace fg
