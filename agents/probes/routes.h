#pragma once

#include <string>

namespace fg {

/// The network interface by which the kernel would reach a numeric address, from `source` unless that is empty. It
/// asks the routing table, and sends no packet. Empty when there is no route.
std::string interfaceTo(const std::string& address, const std::string& source);

} // namespace fg
