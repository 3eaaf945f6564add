#pragma once

#include "core/analysis/caveats/rules.h"

// Whether a bucket took the requests as they came, and its endpoints alike.
namespace fg::caveat {

Message throttled(const Result& result);
Message retried(const Result& result);
Message endpointLags(const Result& result);

} // namespace fg::caveat
