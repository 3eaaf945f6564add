#pragma once

#include "app/window/decide/block_widgets.h"

#include <QScrollArea>

class QGridLayout;

namespace fg {

/// A document's blocks, one beneath another. New ones go into the widgets of the old, so that nothing flickers, and the
/// scroll position and the focus stay.
class BlocksView : public QScrollArea {
public:
    BlocksView(const QString& name, BlockActions actions);

    void setBlocks(doc::Blocks blocks);
    [[nodiscard]] const doc::Blocks& blocks() const { return blocks_; }
    /// All of them, for a spreadsheet.
    void copy() const;
    void scrollToBlock(std::size_t index);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Shown {
        std::string shape;
        BlockWidget* widget;
    };

    void arrange();

    BlockActions actions_;
    doc::Blocks blocks_;
    std::vector<Shown> shown_;
    QGridLayout* grid_;
};

} // namespace fg
