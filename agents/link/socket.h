#pragma once

#include "core/measure/descriptor.h"

#include <string>
#include <string_view>

namespace fg {

// The socket between a relay and its agent. It has an abstract name, so it leaves nothing on disk and works under a
// shared home. Such a name has no permissions, so each end makes sure that the other belongs to the same user.

/// Empty when the name is taken.
Descriptor listenAs(std::string_view session);
/// Empty when nobody listens. Throws Error when another user does.
Descriptor connectTo(std::string_view session);
/// Empty when the caller has gone again or is another user.
Descriptor acceptOwner(const Descriptor& listener);

/// Appends what a non-blocking descriptor has. False at its end or on an error.
bool readSome(int fd, std::string& bytes);
/// Takes from the front of `bytes` what a non-blocking descriptor accepts. False on an error.
bool writeSome(int fd, std::string& bytes);

} // namespace fg
