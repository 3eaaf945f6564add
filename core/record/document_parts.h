#pragma once

#include "core/record/document.h"

// What everything that lays a document out asks of it.
namespace fg::doc {

/// A blank one where the row is short.
inline const Cell& cellOf(const Row& row, std::size_t column)
{
    static const Cell blank;
    return column < row.cells.size() ? row.cells[column] : blank;
}

inline bool isHalf(const Block& block)
{
    const auto* picture = std::get_if<Picture>(&block);
    return picture != nullptr && picture->half;
}

} // namespace fg::doc
