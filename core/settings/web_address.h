#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace fg {

/// An http or https URL, in parts that are safe to put into a request, a file's name or a program's arguments.
struct WebAddress {
    bool isSecure = false;
    /// In lower case. An IPv6 address is without its brackets.
    std::string host;
    std::uint16_t port = 0;
    /// The host and any port, as they were written.
    std::string authority;
    /// The path and any query. It starts with a slash.
    std::string target;

    [[nodiscard]] std::string text() const;
};

/// Throws BadInput with the cause and the next step. It never repeats the URL, which may hold a secret.
WebAddress parseWebAddress(std::string_view url);

/// None unless it is a number from 1 to 65535.
std::optional<std::uint16_t> parsePort(std::string_view text);

} // namespace fg
