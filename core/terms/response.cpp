#include "core/terms/tables.h"

namespace fg {

const TermTable& responseTable()
{
    static const TermTable table{.name = "response", .label = "Response"};
    return table;
}

} // namespace fg
