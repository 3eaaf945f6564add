#pragma once

#include "core/measure/descriptor.h"
#include "core/remote/transport.h"

namespace fg::remote {

/// Opens a TCP connection, trying each of the host's addresses. libssh would try only the first, and could not be
/// stopped while it looks up the name.
Descriptor dial(const std::string& host, unsigned port, const Deadline& deadline);

} // namespace fg::remote
