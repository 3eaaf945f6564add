#include "core/terms/tables.h"

namespace fg {

const TermTable& figureTable()
{
    static const TermTable table{.name = "figure", .label = "Figure"};
    return table;
}

} // namespace fg
