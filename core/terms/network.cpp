#include "core/terms/tables.h"

namespace fg {

const TermTable& networkTable()
{
    static const TermTable table{.name = "network", .label = "Network"};
    return table;
}

} // namespace fg
