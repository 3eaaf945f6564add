#pragma once

#include "core/measure/quantity.h"
#include "core/settings/web_address.h"

#include <stop_token>
#include <vector>

namespace fg {

inline constexpr Duration longestFetch = 5s;
inline constexpr std::size_t largestPage = 8 * mib;

/// Fetches one page, again and again. The static agent has no room for TLS or a resolver, so it leaves https to the
/// node's curl, as it does any host with options in ~/.config/feedgauge/curl/HOST, and names to getent, once.
class HttpClient {
public:
    explicit HttpClient(std::string_view url);

    /// Throws Error within `longestFetch`, or soon after a stop. No message names the host.
    std::string get(const std::stop_token& stop);
    [[nodiscard]] bool usesCurl() const { return address_.isSecure || !curlOptions_.empty(); }

private:
    WebAddress address_;
    std::string curlOptions_;
    /// The host's addresses. The first is tried first, and goes to the back when it fails.
    std::vector<std::string> numbers_;
};

} // namespace fg
