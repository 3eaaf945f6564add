#include "core/terms/tables.h"

namespace fg {

const TermTable& ratingTable()
{
    static const TermTable table{.name = "rating", .label = "Rating"};
    return table;
}

} // namespace fg
