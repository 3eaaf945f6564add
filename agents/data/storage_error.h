#pragma once

#include "core/measure/error.h"

#include <string_view>

namespace fg {

/// "cannot ACTION OBJECT: cause. Next step.", for an errno from the candidate.
Error storageError(std::string_view action, std::string_view object, int code);

} // namespace fg
