#include "core/query/diagnoses.h"

namespace fg {

std::vector<Diagnosis> diagnosesOf(const StoreReader& /*store*/, const Run& /*run*/)
{
    return {};
}

} // namespace fg
