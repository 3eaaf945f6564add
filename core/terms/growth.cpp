#include "core/terms/tables.h"

namespace fg {

const TermTable& growthTable()
{
    static const TermTable table{.name = "growth", .label = "Growth"};
    return table;
}

} // namespace fg
