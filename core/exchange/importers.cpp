#include "core/exchange/importer.h"

#include <array>

namespace fg {

std::span<const Importer> importers()
{
    // A sheet of claims is known only by its headings, so it is asked last.
    static const std::array table{fioImporter(),   elbenchoImporter(), mlperfImporter(),
                                  io500Importer(), gdsioImporter(),    claimsImporter()};
    return table;
}

} // namespace fg
