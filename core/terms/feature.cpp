#include "core/terms/tables.h"

namespace fg {

const TermTable& featureTable()
{
    static const TermTable table{.name = "feature", .label = "Feature"};
    return table;
}

} // namespace fg
