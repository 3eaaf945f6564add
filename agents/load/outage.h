#pragma once

#include "core/measure/error.h"

namespace fg {

/// From a side meter: the storage was away when the run ended. That fails any run but a test of failure.
class StorageOutage : public Error {
public:
    using Error::Error;
};

} // namespace fg
