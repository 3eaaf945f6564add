#include "core/settings/aws_credentials.h"

#include "core/measure/descriptor.h"
#include "core/measure/quantity.h"
#include "core/measure/text.h"
#include "core/settings/aws_profile.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

namespace fg {
namespace {

constexpr std::size_t longestFile = mib;
constexpr std::size_t longestSecret = 16 * kib;

struct AwsFile {
    std::string path;
    std::optional<AwsProfile> profile;

    [[nodiscard]] std::string operator[](std::string_view name) const
    {
        return profile && profile->contains(name) ? profile->find(name)->second : "";
    }
};

std::string firstOf(std::initializer_list<std::string> values)
{
    const auto* found = std::ranges::find_if(values, [](const std::string& value) { return !trim(value).empty(); });
    return found == values.end() ? "" : std::string(trim(*found));
}

std::string atHome(const std::string& path, const VariableSource& variable)
{
    const std::string home = variable("HOME");
    return path.starts_with("~/") && !home.empty() ? home + path.substr(1) : path;
}

/// Empty if there is no such file.
std::string contentOf(const std::string& path, const std::string& shown)
{
    // A pipe that nobody writes to must not hold us up.
    const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file && (errno == ENOENT || errno == ENOTDIR)) {
        return "";
    }
    std::string bytes;
    std::array<char, 16 * kib> block{};
    ssize_t count = file ? 1 : -1;
    while (count > 0 && bytes.size() <= longestFile) {
        count = ::read(file.get(), block.data(), block.size());
        bytes.append(block.data(), std::max<ssize_t>(count, 0));
    }
    if (count != 0) {
        throw BadInput(fmt::format("cannot read {}: {}. Check the file, or name another with "
                                   "AWS_SHARED_CREDENTIALS_FILE or AWS_CONFIG_FILE.",
                                   shown, count < 0 ? systemMessage(errno) : "it is longer than 1 MiB"));
    }
    return bytes;
}

/// The credentials file, and then the config file.
std::array<AwsFile, 2> readFiles(const std::string& profile, const VariableSource& variable)
{
    const auto read = [&](const char* name, const char* usual) {
        const std::string path = atHome(firstOf({variable(name), usual}), variable);
        const std::string shown = printable(path, 200);
        return AwsFile{shown, parseAwsProfile(contentOf(path, shown), profile, shown)};
    };
    return {read("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials"), read("AWS_CONFIG_FILE", "~/.aws/config")};
}

AwsCredentials checked(AwsCredentials found, const char* access, const char* secret)
{
    if (found.accessKey.empty() || found.secretKey.empty()) {
        throw BadInput(fmt::format("the credentials from {} lack {}. Set it too.", found.source,
                                   found.accessKey.empty() ? access : secret));
    }
    const auto isPlain = [](unsigned char c) { return c > ' ' && c < 127; };
    // Servers other than AWS let people choose a secret, which only goes into the hash.
    if (!std::ranges::all_of(found.accessKey + found.sessionToken, isPlain) ||
        std::max({found.accessKey.size(), found.secretKey.size(), found.sessionToken.size()}) > longestSecret) {
        throw BadInput(fmt::format("the credentials from {} are damaged: a key or the token has a space, a line break "
                                   "or a character beyond ASCII, or is too long. Copy them again.",
                                   found.source));
    }
    return found;
}

void refuseIfSet(const std::array<AwsFile, 2>& files, const std::string& profile, const char* name, const char* what)
{
    for (const AwsFile& file : files) {
        if (!file[name].empty()) {
            throw BadInput(fmt::format("the profile {} in {} gets its credentials {}, which feedgauge does not do. Run "
                                       "`aws configure export-credentials --format env --profile NAME`, set the "
                                       "variables that it prints, and name no profile in the plan.",
                                       quote(profile), file.path, what));
        }
    }
}

std::optional<AwsCredentials> keysIn(const AwsFile& file, const std::string& profile)
{
    AwsCredentials found{file["aws_access_key_id"], file["aws_secret_access_key"],
                         firstOf({file["aws_session_token"], file["aws_security_token"]}),
                         fmt::format("the profile {} in {}", quote(profile), file.path)};
    if (found.accessKey.empty() && found.secretKey.empty()) {
        return std::nullopt;
    }
    return checked(std::move(found), "aws_access_key_id", "aws_secret_access_key");
}

} // namespace

std::string environmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

AwsCredentials findAwsCredentials(std::string_view profile, const VariableSource& variable)
{
    const AwsCredentials given{firstOf({variable("AWS_ACCESS_KEY_ID")}), firstOf({variable("AWS_SECRET_ACCESS_KEY")}),
                               firstOf({variable("AWS_SESSION_TOKEN"), variable("AWS_SECURITY_TOKEN")}),
                               "the AWS variables"};
    if (takesKeysFromVariables(profile, variable)) {
        return checked(given, "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY");
    }
    const std::string name = awsProfileName(profile, variable);
    const std::array<AwsFile, 2> files = readFiles(name, variable);
    // AWS's tools put these before a profile's keys, so taking the keys would make us someone else than they are.
    refuseIfSet(files, name, "role_arn", "by assuming a role");
    refuseIfSet(files, name, "sso_session", "by single sign-on");
    refuseIfSet(files, name, "sso_start_url", "by single sign-on");
    if (const auto found = keysIn(files[0], name)) {
        return *found;
    }
    refuseIfSet(files, name, "credential_process", "from a program");
    refuseIfSet(files, name, "login_session", "from `aws login`");
    if (const auto found = keysIn(files[1], name)) {
        return *found;
    }
    const char* remedy = profile.empty()
                             ? "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or put them in that profile. For a "
                               "machine's role, `aws configure export-credentials --format env` prints them."
                             : "Correct profile in the plan, or give it keys with `aws configure --profile NAME`.";
    throw NoAwsCredentials(
        fmt::format("there are no credentials: {}neither {} nor {} has {} {}. {}",
                    profile.empty() ? "AWS_ACCESS_KEY_ID is not set, and " : "", files[0].path, files[1].path,
                    files[0].profile || files[1].profile ? "keys in the profile" : "a profile", quote(name), remedy));
}

AwsDefaults findAwsDefaults(std::string_view profile, const VariableSource& variable)
{
    const auto [first, second] = readFiles(awsProfileName(profile, variable), variable);
    const AwsDefaults found{
        firstOf({variable("AWS_REGION"), variable("AWS_DEFAULT_REGION"), first["region"], second["region"]}),
        atHome(firstOf({variable("AWS_CA_BUNDLE"), first["ca_bundle"], second["ca_bundle"]}), variable)};
    // It is not quoted, since a secret may have been typed at the wrong prompt of `aws configure`.
    if (found.region.size() > 63 ||
        lowerCase(found.region).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != std::string::npos) {
        throw BadInput(fmt::format("the region in AWS_REGION, AWS_DEFAULT_REGION or {} is not a name like us-east-1. "
                                   "Correct it.",
                                   second.path));
    }
    return found;
}

} // namespace fg
