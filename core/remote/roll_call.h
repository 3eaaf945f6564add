#pragma once

#include "core/remote/connector.h"

namespace fg::remote {

/// Takes a node's link once its agent has greeted. Several threads call it.
using Adopt = std::function<void(std::size_t node, Link link, Facts facts)>;

/// Connects to every host, and gives those that it goes on without. `stop` is the connector's, and is also requested
/// when the call is left early. Throws Error with a line for each node that failed, or Cancelled.
std::vector<Unreached> callRoll(std::span<const std::string> hosts, Connector& connector, const FleetOptions& options,
                                std::stop_source& stop, const Adopt& adopt);

} // namespace fg::remote
