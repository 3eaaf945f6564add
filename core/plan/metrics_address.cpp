#include "core/plan/metrics_address.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/settings/web_address.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <array>

namespace fg {
namespace {

/// Empty if it is no address.
std::string usualSpelling(std::string_view host)
{
    const bool isIpv6 = host.starts_with('[') && host.ends_with(']');
    const int family = isIpv6 ? AF_INET6 : AF_INET;
    const std::string bare(isIpv6 ? host.substr(1, host.size() - 2) : host);
    in6_addr bytes{};
    std::array<char, INET6_ADDRSTRLEN> text{};
    if (::inet_pton(family, bare.c_str(), &bytes) == 1) {
        ::inet_ntop(family, &bytes, text.data(), text.size());
    }
    return text.data();
}

} // namespace

std::string MetricsAddress::text() const
{
    return isIpv6() ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

MetricsAddress parseMetricsAddress(std::string_view text)
{
    const std::size_t colon = text.rfind(':');
    const bool hasHost = colon != std::string_view::npos;
    const std::string host = hasHost ? lowerCase(text.substr(0, colon)) : "localhost";
    MetricsAddress address{host == "localhost" ? "127.0.0.1" : usualSpelling(host),
                           parsePort(hasHost ? text.substr(colon + 1) : text).value_or(0)};
    if (address.host.empty() || address.port == 0) {
        throw BadInput(fmt::format("{} {}. Give a port for this machine alone, like 9464, or one of its addresses in "
                                   "numbers and a port, like \"0.0.0.0:9464\" for all of them.",
                                   quote(text),
                                   address.port == 0 ? "does not end in a port from 1 to 65535"
                                                     : "has no IP address before its port"));
    }
    return address;
}

} // namespace fg
