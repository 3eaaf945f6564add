#include "app/window/evidence/run_table.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/labels.h"

namespace fg {

RunTable::RunTable(const QString& name, CellsView::Text text)
    : caption_(new Paragraph("text", Tone::Plain)), view_(new CellsView(name, text))
{
    QPushButton* copy = makeButton("link", "Copy the table");
    QHBoxLayout* bar = makeRow(12);
    bar->addWidget(caption_, 1, Qt::AlignVCenter);
    bar->addWidget(copy, 0, Qt::AlignTop);
    QVBoxLayout* column = makeColumn(6, this);
    column->addLayout(bar);
    column->addWidget(view_, 1);
    connect(copy, &QPushButton::clicked, view_, &CellsView::copy);
    connect(&reader_, &Background::failed, this, [this](const QString& message) {
        setTable({.caption = "This could not be read."});
        emit failed(message);
    });
}

void RunTable::setTable(CaptionedCells table)
{
    caption_->setText(signedText(table.caption, table.concern));
    setTone(*caption_, toneOf(table.concern));
    view_->setCells(std::move(table.cells));
}

void RunTable::read(std::function<CaptionedCells()> reading)
{
    reader_.request(std::move(reading), [this](CaptionedCells table) { setTable(std::move(table)); });
}

void RunTable::clear()
{
    reader_.cancel();
    caption_->setText("Reading…");
    setTone(*caption_, Tone::Muted);
    view_->clearRows();
}

} // namespace fg
