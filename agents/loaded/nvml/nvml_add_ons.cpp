#include "agents/loaded/nvml/nvml_add_ons.h"

namespace fg {

void addNvml() {}

} // namespace fg
