#pragma once

#include <sys/socket.h>

#include <optional>
#include <string>

namespace fg {

/// The guard is the agent's own program, under a name that whoever kills agents by theirs will miss.
inline constexpr const char* guardName = "feedgauge-guard";
inline constexpr const char* guardArgument = "guard";

/// Takes one order from the socket on standard input, and answers there. It makes the fault and undoes it on time, or
/// undoes it at once when the socket closes or a signal asks it to end.
void guardFault();

// Neither waits.

bool sendPacket(int socket, const std::string& packet);
/// None when there is none yet, and an empty one when the other end has closed.
std::optional<std::string> takePacket(int socket);

} // namespace fg
