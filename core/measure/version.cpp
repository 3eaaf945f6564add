#include "core/measure/version.h"

namespace fg {

std::string nameAndVersion()
{
    return "feedgauge " FEEDGAUGE_VERSION;
}

} // namespace fg
