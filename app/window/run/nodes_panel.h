#pragma once

#include "app/window/parts/labels.h"
#include "app/window/run/node_tiles.h"

namespace fg {

/// The tiles, under a line that says how the nodes are and above one that spells out the picked tile.
class NodesPanel : public QWidget {
public:
    NodesPanel();

    void setView(const NodesView& view);
    /// The most height that the tiles may take.
    void setRoom(int height) { tiles_->setRoom(height); }

private:
    void showPicked(const QString& words);

    Line* summary_ = new Line("text", Tone::Muted);
    NodeTiles* tiles_ = new NodeTiles;
    Line* picked_ = new Line("small", Tone::Muted);
    QString legend_;
};

} // namespace fg
