#pragma once

#include "core/exchange/fio/output.h"
#include "core/exchange/json_value.h"

namespace fg {

/// An entry of "jobs" or "client_stats". `globals` is the document's "global options". Throws BadInput.
FioJob fioJobOf(const SourceFile& file, const JsonValue& entry, const JsonValue& globals);

} // namespace fg
