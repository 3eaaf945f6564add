#include "core/terms/tables.h"

namespace fg {

const TermTable& reportTable()
{
    static const TermTable table{.name = "report", .label = "Report"};
    return table;
}

} // namespace fg
