#include "agents/loaded/gpu/gpu_add_ons.h"

namespace fg {

void addGpus() {}

} // namespace fg
