#include "core/settings/bucket.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/settings/web_address.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view lettersAndDigits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

constexpr std::string_view via = " via ";

std::size_t endOfPath(std::string_view storedPath)
{
    return isBucketPath(storedPath) ? storedPath.rfind(via) : npos;
}

[[noreturn]] void refuseLogin()
{
    throw BadInput("it holds a login, and plans are kept in the evaluation for all to read. Take out all up to the @, "
                   "and give the key in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or in ~/.aws/credentials.");
}

void checkName(std::string_view name)
{
    constexpr std::size_t longest = 255;
    if (name.find(':') != npos) {
        throw BadInput("a bucket's name has no colon. The server belongs in endpoint, as in endpoint = "
                       "\"https://s3.example:9000\", and the path is like \"s3://bucket/prefix\".");
    }
    if (name.empty() || name.size() > longest || lettersAndDigits.find(name[0]) == npos ||
        name.find_first_not_of(std::string(lettersAndDigits) + ".-_") != npos) {
        throw BadInput("a bucket's name has only letters, digits, dots, hyphens and underscores, and starts with a "
                       "letter or a digit. Write the path like \"s3://bucket/prefix\".");
    }
}

} // namespace

std::string BucketPath::text() const
{
    return "s3://" + name + (prefix.empty() ? "" : "/") + prefix;
}

BucketPath parseBucketPath(std::string_view path)
{
    if (!isBucketPath(path)) {
        throw BadInput("it does not start with s3://. Write it like \"s3://bucket/prefix\".");
    }
    path.remove_prefix(5);
    const std::string_view name = path.substr(0, path.find('/'));
    // A secret key can have slashes in it, so its @ may come after the first one.
    if (name.find('@') != npos || (name.find(':') != npos && path.find('@') != npos)) {
        refuseLogin();
    }
    checkName(name);
    BucketPath parsed{.name = std::string(name)};
    for (const std::string_view part : split(path.substr(name.size()), '/')) {
        if (part == "." || part == "..") {
            throw BadInput("servers disagree about what . and .. mean in a key. Write the prefix without them.");
        }
        if (!part.empty()) {
            parsed.prefix.append(parsed.prefix.empty() ? "" : "/").append(part);
        }
    }
    if (!isUtf8(parsed.prefix) ||
        std::ranges::any_of(parsed.prefix, [](unsigned char c) { return c < ' ' || c == 127; })) {
        throw BadInput("its prefix has a control character. Take that out.");
    }
    if (parsed.prefix.size() > longestBucketPrefix) {
        throw BadInput(fmt::format("its prefix has more than {} bytes. Use a shorter one.", longestBucketPrefix));
    }
    return parsed;
}

std::string parseEndpoint(std::string_view url)
{
    constexpr std::string_view advice = "Write it like \"https://s3.example:9000\".";
    url = trim(url);
    if (url.find('@') != npos) {
        refuseLogin();
    }
    WebAddress address;
    try {
        address = parseWebAddress(url);
    } catch (const BadInput& error) {
        const std::string_view said = error.what();
        throw BadInput(fmt::format("{}{}", said.substr(0, said.find("Write it")), advice));
    }
    if (address.target != "/" || url.find('#') != npos) {
        throw BadInput(fmt::format("it goes on after the host and port; the bucket belongs in path. {}", advice));
    }
    const bool isUsualPort = address.port == (address.isSecure ? 443 : 80);
    return fmt::format("{}://{}{}", address.isSecure ? "https" : "http",
                       address.host.find(':') != npos ? "[" + address.host + "]" : address.host,
                       isUsualPort ? "" : fmt::format(":{}", address.port));
}

std::string withEndpoints(std::string_view path, const std::vector<std::string>& endpoints)
{
    return fmt::format("{}{}{}", path, via, join(endpoints, ", "));
}

std::string plannedPathOf(std::string_view storedPath)
{
    return std::string(storedPath.substr(0, endOfPath(storedPath)));
}

std::vector<std::string> endpointsIn(std::string_view storedPath)
{
    std::vector<std::string> endpoints;
    if (const std::size_t end = endOfPath(storedPath); end != npos) {
        for (const std::string_view endpoint : split(storedPath.substr(end + via.size()), ',')) {
            endpoints.emplace_back(trim(endpoint));
        }
    }
    return endpoints;
}

} // namespace fg
