#include "core/terms/tables.h"

namespace fg {

const TermTable& quoteTable()
{
    static const TermTable table{.name = "quote", .label = "Quote"};
    return table;
}

} // namespace fg
