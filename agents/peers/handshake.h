#pragma once

#include "agents/peers/port.h"

#include <stop_token>

namespace fg {

/// How long the nodes have to link.
inline constexpr Duration linkingTime = 5s;

/// Makes the links' calls and takes the others', and gives a socket for each link. The caller shows its secret first,
/// and is then shown the other; anyone else is told nothing. Throws Error with the cause, or Cancelled.
std::vector<Descriptor> shakeHands(const Port& port, std::span<const wire::PeerLink> links,
                                   const std::stop_token& stop);

} // namespace fg
