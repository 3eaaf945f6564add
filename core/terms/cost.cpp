#include "core/terms/tables.h"

namespace fg {

const TermTable& costTable()
{
    static const TermTable table{.name = "cost", .label = "Cost"};
    return table;
}

} // namespace fg
