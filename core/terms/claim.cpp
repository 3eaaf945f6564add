#include "core/terms/tables.h"

namespace fg {

const TermTable& claimTable()
{
    static const TermTable table{.name = "claim", .label = "Claim"};
    return table;
}

} // namespace fg
