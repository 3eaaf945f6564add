#pragma once

#include "core/measure/descriptor.h"
#include "core/wire/peer_messages.h"

#include <span>

namespace fg {

struct LocalAddress {
    std::string interface;
    /// Numeric.
    std::string address;
    bool isLoopback = false;
};

/// What suggests an address when the plan names no interface.
struct AddressHints {
    /// As sshd sets $SSH_CONNECTION.
    std::string sshConnection;
    std::string defaultRouteInterface;
};

/// Those of interfaces that are up, IPv4 first, without link-local ones.
std::vector<LocalAddress> localAddresses();
AddressHints addressHints();
/// The named interface's; or else the one that SSH came in on, the default route's, or any. Throws Error.
LocalAddress chooseAddress(std::span<const LocalAddress> all, const wire::Listen& wish, const AddressHints& hints);

/// Where a node takes calls from its peers and calls them from: one address, never all. No socket of it blocks.
class Port {
public:
    /// Throws Error.
    explicit Port(const wire::Listen& wish);

    [[nodiscard]] const LocalAddress& address() const { return address_; }
    [[nodiscard]] std::uint16_t number() const { return number_; }
    [[nodiscard]] int listener() const { return listener_.get(); }
    /// Writable once it is connected or has failed. Empty, with errno set, if it failed at once.
    [[nodiscard]] Descriptor call(const std::string& address, std::uint16_t port) const;

private:
    [[nodiscard]] Descriptor boundSocket() const;

    LocalAddress address_;
    bool isNamed_;
    Descriptor listener_;
    std::uint16_t number_ = 0;
};

} // namespace fg
