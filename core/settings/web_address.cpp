#include "core/settings/web_address.h"

#include "core/measure/error.h"
#include "core/measure/text.h"

#include <algorithm>
#include <charconv>

namespace fg {
namespace {

constexpr std::size_t longestUrl = 2048;
constexpr auto npos = std::string_view::npos;

[[noreturn]] void refuse(const char* cause)
{
    throw BadInput(std::string(cause) + " Write it like \"http://array1:9100/metrics\".");
}

void readAuthority(std::string_view authority, WebAddress& address)
{
    const bool isBracketed = authority.starts_with('[');
    const std::size_t end = authority.find(isBracketed ? ']' : ':');
    address.host = lowerCase(isBracketed ? authority.substr(1, end - 1) : authority.substr(0, end));
    const char* allowed = isBracketed ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz.-_";
    if (address.host.empty() || address.host.find_first_not_of(allowed) != npos || address.host[0] == '-' ||
        address.host[0] == '.' || (isBracketed && end == npos)) {
        refuse("it does not name one host.");
    }
    const std::string_view rest = end == npos ? "" : authority.substr(end + (isBracketed ? 1 : 0));
    const std::uint16_t usual = address.isSecure ? 443 : 80;
    address.port = rest.empty() ? usual : parsePort(rest.substr(1)).value_or(0);
    if (address.port == 0 || (!rest.empty() && rest[0] != ':')) {
        refuse("its port is not a number from 1 to 65535.");
    }
    address.authority = authority;
}

} // namespace

std::optional<std::uint16_t> parsePort(std::string_view text)
{
    std::uint64_t port = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
    if (error != std::errc() || end != text.data() + text.size() || port == 0 || port > 65535) {
        return std::nullopt;
    }
    return static_cast<std::uint16_t>(port);
}

std::string WebAddress::text() const
{
    return (isSecure ? "https://" : "http://") + authority + target;
}

WebAddress parseWebAddress(std::string_view url)
{
    WebAddress address;
    const std::size_t mark = url.find("://");
    const std::string scheme = mark == npos ? "" : lowerCase(url.substr(0, mark));
    address.isSecure = scheme == "https";
    if (!address.isSecure && scheme != "http") {
        refuse("it does not start with http:// or https://.");
    }
    if (url.size() > longestUrl || std::ranges::any_of(url, [](unsigned char c) { return c <= ' ' || c >= 127; })) {
        refuse("it has a space or a character beyond ASCII, or more than 2048 of them.");
    }
    url = url.substr(0, url.find('#')).substr(mark + 3);
    const std::size_t path = std::min(url.find_first_of("/?"), url.size());
    readAuthority(url.substr(0, path), address);
    address.target = url.substr(path).starts_with('/') ? "" : "/";
    address.target += url.substr(path);
    return address;
}

} // namespace fg
