#include "core/terms/tables.h"

namespace fg {

const TermTable& briefTable()
{
    static const TermTable table{.name = "brief", .label = "Brief"};
    return table;
}

} // namespace fg
