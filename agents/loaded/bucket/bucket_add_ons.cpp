#include "agents/loaded/bucket/bucket_add_ons.h"

namespace fg {

void addBuckets() {}

} // namespace fg
