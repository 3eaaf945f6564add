#include "core/conduct/bucket_orders.h"

#include "core/measure/text.h"
#include "core/plan/buckets.h"
#include "core/record/bucket_facts.h"
#include "core/settings/aws_credentials.h"
#include "core/wire/bucket_order.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// Only findings have it, so no run stores it.
constexpr const char* credentialsUsed = "check.credentials";

struct OwnCredentials {
    std::optional<AwsCredentials> found;
    /// Why there are none, if they were looked for.
    std::string lack;
};

OwnCredentials ownCredentialsFor(const BucketAccess& access)
{
    if (access.credentials == CredentialSource::Node) {
        return {};
    }
    try {
        return {.found = findAwsCredentials(access.profile)};
    } catch (const NoAwsCredentials& error) {
        if (access.credentials == CredentialSource::Workbench) {
            throw BadInput(fmt::format("the plan asks for the workbench's credentials: {}", error.what()));
        }
        return {.lack = error.what()};
    }
}

/// The rest of the workbench's profile goes with its keys, where the plan says nothing.
void addDefaults(wire::BucketOrder& order)
{
    const bool lacksAuthorities = order.caText.empty() && order.endpoints.back().starts_with("https:");
    if (!lacksAuthorities && !order.region.empty()) {
        return;
    }
    const AwsDefaults defaults = findAwsDefaults(order.profile);
    order.region = order.region.empty() ? defaults.region : order.region;
    if (lacksAuthorities && !defaults.caBundle.empty()) {
        try {
            order.caText = certificatesIn(defaults.caBundle);
        } catch (const BadInput& error) {
            throw BadInput(fmt::format("the workbench's AWS_CA_BUNDLE or ca_bundle: {}", error.what()));
        }
    }
}

} // namespace

std::string bucketOrderFor(const Candidate& candidate)
{
    if (!candidate.bucket) {
        return "";
    }
    const BucketAccess& access = *candidate.bucket;
    wire::BucketOrder order{access.endpoints, access.region, access.profile, access.caText, access.virtualHost};
    if (const std::optional<AwsCredentials> own = ownCredentialsFor(access).found) {
        order.accessKey = own->accessKey;
        order.secretKey = own->secretKey;
        order.sessionToken = own->sessionToken;
        addDefaults(order);
    }
    return wire::packBucketOrder(order);
}

std::string obstacleToBucket(const Candidate& candidate)
{
    try {
        std::ignore = bucketOrderFor(candidate);
        return "";
    } catch (const BadInput& error) {
        return fmt::format("cannot reach {}: {}", candidate.path, error.what());
    }
}

void noteCredentials(const Candidate& candidate, Finding& finding)
{
    const auto [found, lack] = ownCredentialsFor(*candidate.bucket);
    if (found) {
        finding.facts[credentialsUsed] = fmt::format(
            "the workbench's credentials, from {}, are sent over the link and kept in memory by", found->source);
    } else if (finding.problem.empty()) {
        const std::string source = RunNode{.facts = finding.facts}.fact(fact::bucketCredentials);
        finding.facts[credentialsUsed] = fmt::format(
            "the workbench {}, so {} are used by", lack.empty() ? "sends no credentials" : "has no credentials for it",
            printable(replaceAll(source, "own, from", "own from"), 300));
    } else if (!lack.empty() && finding.problem.find("there are no credentials") != std::string::npos) {
        finding.problem =
            fmt::format("cannot reach {}: the node has no keys of its own, and on the workbench's machine {}",
                        candidate.path, lack);
    } else if (!lack.empty() && finding.problem.find("credentials") != std::string::npos) {
        finding.problem += fmt::format(" The workbench had none to send: {}", lack);
    }
}

std::vector<std::string> credentialsIn(std::span<const Finding> findings)
{
    std::vector<std::pair<std::string, std::vector<std::string>>> uses;
    for (const Finding& finding : findings) {
        if (const auto used = finding.facts.find(credentialsUsed); used != finding.facts.end()) {
            const std::string words = fmt::format("{}: {}", finding.candidate, used->second);
            const auto same = std::ranges::find_if(uses, [&](const auto& use) { return use.first == words; });
            (same == uses.end() ? uses.emplace_back(words, 0) : *same).second.push_back(finding.host);
        }
    }
    std::vector<std::string> lines;
    lines.reserve(uses.size());
    for (const auto& [words, hosts] : uses) {
        lines.push_back(
            fmt::format("{} {}.", words, hosts.size() > 3 ? plural(hosts.size(), "node") : join(hosts, ", ")));
    }
    return lines;
}

} // namespace fg
