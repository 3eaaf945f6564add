#include "app/window/run/nodes_panel.h"

#include "app/window/parts/controls.h"
#include "app/window/parts/text.h"

#include <algorithm>

namespace fg {

NodesPanel::NodesPanel()
{
    QHBoxLayout* top = makeRow(12);
    top->addWidget(new Line("heading", Tone::Plain, "Nodes"));
    top->addWidget(summary_, 1);
    QVBoxLayout* column = makeColumn(0, this);
    column->addLayout(top);
    column->addSpacing(6);
    column->addWidget(tiles_);
    column->addWidget(picked_);
    connect(tiles_, &NodeTiles::pickedChanged, this, &NodesPanel::showPicked);
}

void NodesPanel::setView(const NodesView& view)
{
    setHidden(view.tiles.empty());
    const auto worst = std::ranges::max_element(view.tiles, {}, &NodeTile::state);
    const bool troubled = worst != view.tiles.end() && worst->state >= NodeState::Straggling;
    summary_->setText(qtText(view.summary));
    setTone(*summary_, troubled ? toneOf(worst->state) : Tone::Muted);
    legend_ = "Each node's " + qtText(view.figures) + ". Point at a tile to read it in full.";
    tiles_->setTiles(view.tiles);
}

void NodesPanel::showPicked(const QString& words)
{
    picked_->setText(words.isEmpty() ? legend_ : words);
    setTone(*picked_, words.isEmpty() ? Tone::Muted : Tone::Plain);
}

} // namespace fg
