#include "core/plan/secrets.h"

#include "core/measure/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view nameLetters = "abcdefghijklmnopqrstuvwxyz0123456789_-";

/// How the names end that S3's clients give them, without underscores and hyphens.
constexpr auto secretEndings = std::to_array<std::string_view>(
    {"secretkey", "accesskey", "accesskeyid", "sessiontoken", "securitytoken", "s3secret", "s3key"});
/// These are words too, so they count only as a line's own key.
constexpr auto secretKeys = std::to_array<std::string_view>({"secret", "password", "token"});

std::string_view skipping(std::string_view text, std::string_view letters)
{
    return text.substr(std::min(text.find_first_not_of(letters), text.size()));
}

/// The name in `line`, which is in lower case, that is given a secret. Empty if there is none.
std::string_view secretsNameIn(std::string_view line)
{
    for (std::size_t equals = line.find('='); equals != npos; equals = line.find('=', equals + 1)) {
        const std::string_view before =
            line.substr(0, equals == 0 ? 0 : line.find_last_not_of(" \t\"'", equals - 1) + 1);
        const std::string_view name = before.substr(before.find_last_not_of(nameLetters) + 1);
        const std::string plain = replaceAll(replaceAll(name, "_", ""), "-", "");
        const bool isSecret =
            std::ranges::any_of(secretEndings, [&](std::string_view ending) { return plain.ends_with(ending); }) ||
            (std::ranges::count(secretKeys, name) > 0 && skipping(before, " \t#\"'") == name);
        // A command may take one from a variable or a file, and a comment may show where one would go.
        const std::string_view value = skipping(line.substr(equals + 1), " \t\"'\\");
        if (isSecret && !value.empty() && std::string_view("$`<.#").find(value[0]) == npos) {
            return name;
        }
    }
    return {};
}

/// Whether a URL in it has "USER:PASSWORD@". A password may have slashes, but a port has only digits.
bool hasLogin(std::string_view line)
{
    for (std::size_t mark = line.find("://"); mark != npos; mark = line.find("://", mark + 1)) {
        const std::string_view url = line.substr(mark + 3, line.find_first_of(" \t\"',", mark) - (mark + 3));
        const std::size_t colon = url.find_first_of(":/[");
        const std::string_view scheme = line.substr(0, mark);
        const bool isOurs = scheme.ends_with("http") || scheme.ends_with("https") || scheme.ends_with("s3");
        if (isOurs && colon != npos && url[colon] == ':' && url.find('@', colon) != npos &&
            !skipping(url.substr(colon + 1), "0123456789").starts_with('/')) {
            return true;
        }
        if (url.size() > 2048) {
            break;
        }
    }
    return false;
}

} // namespace

void refuseSecrets(const PlanSource& source)
{
    const std::string text = lowerCase(source.text());
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        const std::string_view statement = skipping(line, " \t#");
        const std::string_view key = statement.substr(0, statement.find_first_not_of(nameLetters));
        // The pages of telemetry have advice of their own.
        const bool login = key != "url" && key != "dcgm" && hasLogin(line);
        if (const std::string_view name = secretsNameIn(line); login || !name.empty()) {
            source.fail(number,
                        fmt::format("this line holds {}, and the evaluation keeps the whole plan for anyone to read. "
                                    "Take it out, also from a comment. A bucket's keys belong in AWS_ACCESS_KEY_ID and "
                                    "AWS_SECRET_ACCESS_KEY, or under a profile in ~/.aws/credentials.",
                                    login ? "a password in a URL" : "a credential"),
                        login || key == name ? key : "");
        }
    }
}

} // namespace fg
