#pragma once

#include "app/window/decide/block_table.h"

namespace fg {

/// Shows one block of a document, and then others of the same shape in its place.
class BlockWidget : public QWidget {
public:
    virtual void present(const doc::Block& block) = 0;
};

struct BlockActions {
    FollowLink follow;
    /// A picture could not be saved.
    std::function<void(const QString&)> failed;
};

/// Equal for two blocks if one's widget can show the other.
std::string shapeOf(const doc::Block& block);
/// Null for signatures, which are for paper. It shows nothing yet.
BlockWidget* makeBlockWidget(const doc::Block& block, const BlockActions& actions);

} // namespace fg
