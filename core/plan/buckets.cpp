#include "core/plan/buckets.h"

#include "core/measure/base64.h"
#include "core/measure/lists.h"
#include "core/measure/units.h"
#include "core/settings/in_bucket.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace fg {
namespace {

constexpr auto npos = std::string_view::npos;
/// So that it fits in a frame. A system's whole bundle has about half of this.
constexpr Bytes largestAuthorities{512 * kib};

std::string startOf(const std::filesystem::path& file)
{
    std::error_code error;
    const bool isFile = std::filesystem::is_regular_file(file, error);
    std::ifstream input;
    if (isFile) {
        input.open(file, std::ios::binary);
    }
    if (!input.is_open()) {
        const std::string cause = isFile ? systemMessage(errno) : "it is not a file";
        throw BadInput(fmt::format("cannot read {}: {}. Name a PEM file on this machine; the nodes need no copy.",
                                   file.string(), error ? error.message() : cause));
    }
    std::string bytes(largestAuthorities.count + 1, '\0');
    input.read(bytes.data(), std::ssize(bytes));
    bytes.resize(static_cast<std::size_t>(input.gcount()));
    return bytes;
}

} // namespace

std::optional<SettingError> whyNotInBucket(const Plan& plan, std::size_t workload)
{
    // The half alone is only there to be compared with the other.
    const std::optional<ScenarioPart>& part = plan.workloads[workload].scenario;
    const bool isAlone = part && part->kind == ScenarioPart::Kind::Alone && workload + 1 < plan.workloads.size();
    for (const NamedWorkload& stream : plan.workloads[workload + (isAlone ? 1 : 0)].streams()) {
        if (std::optional<SettingError> error = whyNotInBucket(stream.settings)) {
            return error;
        }
    }
    return std::nullopt;
}

bool leavesOut(const Plan& plan, std::size_t candidate, std::size_t workload)
{
    return plan.candidates[candidate].bucket && whyNotInBucket(plan, workload);
}

std::string storedPathOf(const Candidate& candidate)
{
    return candidate.bucket ? withEndpoints(candidate.path, candidate.bucket->endpoints) : candidate.path;
}

std::vector<std::string> bucketWarnings(const Plan& plan)
{
    std::vector<std::string> warnings;
    for (const Candidate& candidate : plan.candidates) {
        if (!candidate.bucket) {
            continue;
        }
        std::ranges::copy(candidate.bucket->leftOut, std::back_inserter(warnings));
        std::vector<std::string> plain = candidate.bucket->endpoints;
        std::erase_if(plain, [](const std::string& url) { return url.starts_with("https:"); });
        if (!plain.empty()) {
            warnings.push_back(fmt::format("{}: {} {} plain http, so the network can read the data, the key's name and "
                                           "any session token, and the figures leave out what TLS costs. Use https "
                                           "if production will.",
                                           candidate.name, listText(plain), plain.size() == 1 ? "is" : "are"));
        }
        const Candidate& first = *std::ranges::find(plan.candidates, storedPathOf(candidate), storedPathOf);
        if (&first != &candidate && first.clients == candidate.clients) {
            warnings.push_back(fmt::format("{}: it has the path and endpoints of {}, so the runs would compare a "
                                           "bucket with itself. Check its endpoint.",
                                           candidate.name, first.name));
        }
    }
    return warnings;
}

std::string_view nameOf(CredentialSource source)
{
    constexpr std::array names{"auto", "workbench", "node"};
    return names.at(static_cast<std::size_t>(source));
}

std::string certificatesIn(const std::filesystem::path& file)
{
    constexpr std::string_view begin = "-----BEGIN CERTIFICATE-----";
    constexpr std::string_view end = "-----END CERTIFICATE-----";
    constexpr std::size_t lineLength = 64;
    std::string text = startOf(file);
    if (text.size() > largestAuthorities.count) {
        throw BadInput(fmt::format("{} is larger than {}. Keep only the authority that signed the endpoints.",
                                   file.string(), spell(largestAuthorities)));
    }
    // That is all that UTF-16 adds to ASCII.
    std::erase(text, '\0');
    std::string certificates;
    for (std::size_t at = text.find(begin); at != npos; at = text.find(begin, at + 1)) {
        const std::size_t stop = text.find(end, at);
        std::string body = text.substr(at + begin.size(), stop - at - begin.size());
        std::erase_if(body, [](unsigned char letter) { return letter <= ' ' || letter > 127; });
        if (stop == npos || body.empty() || body.find_first_not_of(std::string(base64Alphabet) + '=') != npos) {
            throw BadInput(fmt::format("a certificate in {} is cut short or damaged. Copy it again.", file.string()));
        }
        certificates.append(begin).append("\n");
        for (std::size_t line = 0; line < body.size(); line += lineLength) {
            certificates.append(body, line, lineLength).append("\n");
        }
        certificates.append(end).append("\n");
    }
    if (certificates.empty()) {
        throw BadInput(fmt::format("{} has no certificate in PEM. If it is in DER, convert it with `openssl x509 "
                                   "-inform der -in FILE -out ca.pem`.",
                                   file.string()));
    }
    return certificates;
}

} // namespace fg
