#include "core/plan/bucket_reader.h"

#include "core/measure/lists.h"
#include "core/plan/buckets.h"
#include "core/plan/paths.h"
#include "core/settings/web_address.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr auto npos = std::string_view::npos;

std::vector<std::string> readEndpoints(const Section& section)
{
    if (section.listLength("endpoint") > mostEndpoints) {
        section.fail("endpoint", fmt::format("endpoint: a bucket can have {}, and this has more. Name fewer, or the "
                                             "balancer in front of them.",
                                             mostEndpoints));
    }
    std::vector<std::string> endpoints = section.texts("endpoint");
    if (std::ranges::all_of(endpoints, &std::string::empty)) {
        section.fail("endpoint", "this bucket has no endpoint, and feedgauge assumes none. Name its server, like: "
                                 "endpoint = \"https://s3.example:9000\"");
    }
    for (std::size_t place = 0; place < endpoints.size(); ++place) {
        try {
            endpoints[place] = parseEndpoint(endpoints[place]);
        } catch (const BadInput& error) {
            section.failItem("endpoint", place, fmt::format("endpoint: {}", error.what()));
        }
        if (std::ranges::count(std::span(endpoints).first(place), endpoints[place]) > 0) {
            section.failItem("endpoint", place,
                             fmt::format("endpoint: {} is there twice. Name each once.", endpoints[place]));
        }
    }
    // So that each has the same number in all runs, however the plan lists them.
    std::ranges::sort(endpoints);
    return endpoints;
}

/// Its place among `choices`, of which the first is the default. What else was given may be a secret.
std::size_t readChoice(const Section& section, std::string_view key, std::initializer_list<std::string_view> choices,
                       std::string_view advice)
{
    const std::string given = replaceAll(lowerCase(section.text(key).value_or("")), "_", "-");
    const auto* found = given.empty() ? choices.begin() : std::ranges::find(choices, given);
    if (found == choices.end()) {
        section.fail(key, fmt::format("{}: {}", key, advice));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

std::string readRegion(const Section& section)
{
    constexpr std::size_t longest = 64;
    std::string region = section.text("region").value_or("");
    if (region.size() > longest ||
        lowerCase(region).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") != npos) {
        section.fail("region", "region: it has only letters, digits and hyphens. Write it like \"eu-west-1\", or "
                               "leave it out.");
    }
    return region;
}

bool isAddress(const std::string& endpoint)
{
    const std::string host = parseWebAddress(endpoint).host;
    return host.find(':') != npos || host.find_first_not_of("0123456789.") == npos;
}

void checkVirtualHost(const Section& section, const BucketAccess& access, const std::string& name)
{
    if (std::ranges::any_of(access.endpoints, isAddress)) {
        section.fail("addressing", "addressing: a bucket's name cannot go in front of an IP address. Name the "
                                   "endpoint by its host, or leave addressing out.");
    }
    if (name != lowerCase(name) || name.find('_') != npos) {
        section.fail("addressing", "addressing: this bucket's name has capitals or underscores, which a host's cannot "
                                   "have. Leave addressing out.");
    }
}

void readAuthorities(const Section& section, BucketAccess& access)
{
    const std::string text = section.text("ca_file").value_or("");
    if (text.empty()) {
        return;
    }
    if (std::ranges::none_of(access.endpoints, [](const std::string& url) { return url.starts_with("https:"); })) {
        section.fail("ca_file", "ca_file: it has no effect, as no endpoint uses TLS. Write https:// there, or leave "
                                "ca_file out.");
    }
    try {
        access.caFile = localPath(text, section.file()).string();
        access.caText = certificatesIn(access.caFile);
    } catch (const BadInput& error) {
        section.fail("ca_file", fmt::format("ca_file: {}", error.what()));
    }
}

void refuseBucketKeys(const Section& section, const std::string& path)
{
    if (const std::size_t mark = path.find("://"); mark != npos && path.find('/') > mark) {
        section.fail("path", "path: the only URL that it takes is \"s3://bucket/prefix\". For any store that speaks "
                             "S3, write that, and give its https:// address as endpoint.");
    }
    for (const std::string_view key : bucketKeys) {
        if (section.has(key) && !path.empty()) {
            section.fail(key, fmt::format("{0}: only a bucket has one. Write the path like \"s3://bucket/prefix\", or "
                                          "leave {0} out.",
                                          key));
        }
    }
}

/// The workloads of one table that a bucket cannot run for one reason.
struct LeftOut {
    const Section* origin = nullptr;
    std::string key;
    std::string reason;
    std::vector<std::string> names;
};

std::vector<LeftOut> leftOutOf(const Plan& plan, std::span<const Section* const> origins)
{
    std::vector<LeftOut> all;
    for (std::size_t index = 0; index < plan.workloads.size(); ++index) {
        const std::optional<SettingError> error = whyNotInBucket(plan, index);
        const NamedWorkload& workload = plan.workloads[index];
        if (!error || (workload.scenario && workload.scenario->kind == ScenarioPart::Kind::Alone)) {
            continue;
        }
        if (all.empty() || all.back().origin != origins[index] || all.back().reason != error->what()) {
            all.push_back({origins[index], error->key(), error->what()});
        }
        all.back().names.push_back(quote(workload.scenario ? workload.scenario->name : workload.name));
    }
    return all;
}

std::string namesOf(const LeftOut& left)
{
    return left.names.size() > 3 ? fmt::format("{} and {} more", left.names.front(), left.names.size() - 1)
                                 : listText(left.names);
}

} // namespace

bool readBucket(const Section& section, Candidate& candidate)
{
    const std::string text = section.text("path").value_or("");
    if (!isBucketPath(text)) {
        refuseBucketKeys(section, text);
        return false;
    }
    BucketPath path;
    try {
        path = parseBucketPath(text);
    } catch (const BadInput& error) {
        section.fail("path", fmt::format("path: {}", error.what()));
    }
    if (section.has("disposable")) {
        section.fail("disposable", "disposable: it names block devices, and this is a bucket, where feedgauge deletes "
                                   "only its own objects. Leave disposable out.");
    }
    BucketAccess access{
        .endpoints = readEndpoints(section), .region = readRegion(section), .profile = section.name("profile", "")};
    access.virtualHost =
        readChoice(section, "addressing", {"path", "virtual-host", "virtual"},
                   "use \"path\", or \"virtual-host\" for the bucket's name in front of the host.") > 0;
    access.credentials = static_cast<CredentialSource>(
        readChoice(section, "credentials", {"auto", "workbench", "node"},
                   "it only says whose AWS variables and files are used. Write \"auto\", \"workbench\" or \"node\". To "
                   "choose among keys, set profile."));
    if (access.virtualHost) {
        checkVirtualHost(section, access, path.name);
    }
    readAuthorities(section, access);
    candidate.path = path.text();
    candidate.bucket = std::make_shared<const BucketAccess>(std::move(access));
    return true;
}

void noteLeftOut(std::span<const Section> candidates, std::span<const Section* const> origins, Plan& plan)
{
    const auto isBucket = [](const Candidate& candidate) { return candidate.bucket != nullptr; };
    if (std::ranges::none_of(plan.candidates, isBucket)) {
        return;
    }
    const std::vector<LeftOut> all = leftOutOf(plan, origins);
    std::vector<const Section*> runnable;
    for (std::size_t index = 0; index < plan.workloads.size(); ++index) {
        if (!whyNotInBucket(plan, index)) {
            runnable.push_back(origins[index]);
        }
    }
    for (const LeftOut& left : all) {
        if (std::ranges::all_of(plan.candidates, isBucket) && std::ranges::count(runnable, left.origin) == 0) {
            left.origin->fail(left.key,
                              fmt::format("{} (No candidate of this plan can run {}.)", left.reason, namesOf(left)));
        }
    }
    for (std::size_t index = 0; index < plan.candidates.size() && !all.empty(); ++index) {
        Candidate& candidate = plan.candidates[index];
        if (!candidate.bucket) {
            continue;
        }
        if (runnable.empty()) {
            candidates[index].fail("path", fmt::format("path: this bucket can run none of the plan's workloads. Add "
                                                       "one, like preset = \"cold-artifacts\", or mend line {}. {}",
                                                       all[0].origin->line(all[0].key), all[0].reason));
        }
        BucketAccess access = *candidate.bucket;
        for (const LeftOut& left : all) {
            access.leftOut.push_back(
                printable(fmt::format("{}:{}: {} will not run {}. {}", left.origin->file().filename().string(),
                                      left.origin->line(left.key), candidate.name, namesOf(left), left.reason)));
        }
        candidate.bucket = std::make_shared<const BucketAccess>(std::move(access));
    }
}

} // namespace fg
