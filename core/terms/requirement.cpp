#include "core/terms/tables.h"

namespace fg {

const TermTable& requirementTable()
{
    static const TermTable table{.name = "requirement", .label = "Requirement"};
    return table;
}

} // namespace fg
