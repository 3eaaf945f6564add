#pragma once

#include "core/record/document.h"

#include <QString>

namespace fg {

/// With tabs between cells, as they are shown. A spreadsheet takes none of it for a formula.
QString tabbedText(const doc::Table& table);
/// A picture gives its title and caption.
QString tabbedText(const doc::Blocks& blocks);

} // namespace fg
