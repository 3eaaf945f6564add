#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fg {

/// Where `/metrics` is served.
struct MetricsAddress {
    /// An IPv4 or IPv6 address, without brackets. Never a name, which could come to stand for another network.
    std::string host;
    std::uint16_t port = 0;

    [[nodiscard]] bool isIpv6() const { return host.find(':') != std::string::npos; }
    [[nodiscard]] bool isLoopback() const { return host.starts_with("127.") || host == "::1"; }
    /// "127.0.0.1:9464", "[::1]:9464".
    [[nodiscard]] std::string text() const;
};

/// "[ADDRESS:]PORT", on loopback unless it has an address. Throws BadInput with the cause and the next step.
MetricsAddress parseMetricsAddress(std::string_view text);

} // namespace fg
