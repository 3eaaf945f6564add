#include "core/plan/telemetry_reader.h"

#include "core/measure/text.h"
#include "core/plan/metrics_address.h"
#include "core/plan/node_names.h"
#include "core/plan/telemetry_settings.h"
#include "core/plan/unique_names.h"
#include "core/settings/probe_names.h"
#include "core/settings/web_address.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr auto telemetryKeys = std::to_array<std::string_view>({"probes", "every", "sudo", "without", "dcgm", "serve"});
constexpr auto endpointKeys =
    std::to_array<std::string_view>({"name", "url", "metrics", "queue", "queue_limit", "candidate", "host"});
/// Each is stored with every value of its endpoint, and shown in legends.
constexpr std::size_t longestEndpointName = 40;
constexpr std::size_t longestMetricName = 100;

std::int64_t readSetting(const Section& section, std::string_view key)
{
    const Setting& setting = *std::ranges::find(telemetrySettings(), key, &Setting::name);
    return section.isTruthValue(key) && setting.type == SettingType::Choice
               ? setting.parse(section.settingTexts(key).front())
               : section.number(setting);
}

/// A password may have any character in it, so an "@" anywhere before the query counts.
bool holdsSecret(std::string_view url)
{
    constexpr auto endings = std::to_array<std::string_view>({"password", "passwd", "pass", "token", "secret", "key"});
    const std::size_t query = std::min(url.find('?'), url.size());
    const std::string parameters = lowerCase(url.substr(query));
    return url.substr(0, query).find('@') != npos || std::ranges::any_of(endings, [&](std::string_view ending) {
               return parameters.find(std::string(ending) + '=') != npos;
           });
}

std::string checkedUrl(const Section& section, std::string_view key, const std::string& url)
{
    if (holdsSecret(url)) {
        section.fail(key, fmt::format("{}: it has a user, a password or a token in it, and the plan is kept in the "
                                      "evaluation for anyone to read. Take that out, and put it as curl's options in "
                                      "~/.config/feedgauge/curl/HOST on the node that reads the page.",
                                      key));
    }
    try {
        return parseWebAddress(url).text();
    } catch (const BadInput& error) {
        section.fail(key, fmt::format("{}: {}", key, error.what()));
    }
}

std::vector<std::string> readWithout(const Section& section)
{
    std::vector<std::string> names = section.texts("without");
    for (std::size_t place = 0; place < names.size(); ++place) {
        names[place] = lowerCase(names[place]);
        if (std::ranges::count(probeNames, names[place]) == 0) {
            const std::vector<std::string> known(probeNames.begin(), probeNames.end());
            section.failItem("without", place,
                             fmt::format("without: {} is not a probe. The nearest is \"{}\". Use any of: {}.",
                                         quote(names[place]), nearest(names[place], probeNames), join(known, ", ")));
        }
    }
    std::ranges::sort(names);
    names.erase(std::ranges::unique(names).begin(), names.end());
    return names;
}

std::string readServe(const Section& section)
{
    if (section.isTruthValue("serve")) {
        section.fail("serve", "serve: true or false does not say where. Give a port, like serve = 9464, or leave the "
                              "key out.");
    }
    const std::string text = section.text("serve").value_or("");
    try {
        return text.empty() ? "" : parseMetricsAddress(text).text();
    } catch (const BadInput& error) {
        section.fail("serve", fmt::format("serve: {}", error.what()));
    }
}

void readTable(const Section& section, Plan& plan)
{
    section.allowOnly(telemetryKeys);
    plan.probing.enabled = readSetting(section, "probes") != 0;
    plan.probing.every = Duration(readSetting(section, "every"));
    plan.probing.sudo = readSetting(section, "sudo") != 0;
    plan.probing.without = readWithout(section);
    if (section.isTruthValue("dcgm")) {
        section.fail("dcgm", "dcgm: true or false does not say where dcgm-exporter is. Give its page, like dcgm = "
                             "\"http://localhost:9400/metrics\", or leave the key out.");
    }
    if (const std::string url = section.text("dcgm").value_or(""); !url.empty()) {
        plan.probing.dcgm = checkedUrl(section, "dcgm", url);
    }
    plan.metricsAddress = readServe(section);
}

bool isMetricName(std::string_view name)
{
    return !name.empty() && name.size() <= longestMetricName && (name[0] < '0' || name[0] > '9') &&
           lowerCase(name).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_:") == npos;
}

std::vector<std::string> readMetrics(const Section& section)
{
    if (section.listLength("metrics") > mostMetricsOfAnEndpoint) {
        section.fail("metrics", fmt::format("metrics: an endpoint can have {}, and this has more. Keep those that "
                                            "tell of queues, latency and load.",
                                            mostMetricsOfAnEndpoint));
    }
    std::vector<std::string> names = section.texts("metrics");
    for (std::size_t place = 0; place < names.size(); ++place) {
        const std::string& name = names[place];
        if (!isMetricName(name.ends_with('*') ? name.substr(0, name.size() - 1) + '_' : name)) {
            section.failItem("metrics", place,
                             fmt::format("metrics: {} is not a metric's name. Write each as the page does, without "
                                         "labels, like [\"array_queue_depth\", \"array_read_*\"].",
                                         quote(name)));
        }
    }
    return names;
}

void readQueue(const Section& section, Endpoint& endpoint)
{
    endpoint.queue = section.text("queue").value_or("");
    if (!endpoint.queue.empty() && !isMetricName(endpoint.queue)) {
        section.fail("queue", fmt::format("queue: {} is not one metric's name. Write it as the page does, without "
                                          "labels or a star, like \"array_queue_depth\".",
                                          quote(endpoint.queue)));
    }
    if (section.has("queue_limit")) {
        endpoint.queueLimit = static_cast<std::uint64_t>(section.number(queueLimitSetting()));
        if (endpoint.queue.empty()) {
            section.fail("queue_limit", "queue_limit: it has no effect without queue. Name the metric that gives the "
                                        "queue's depth, or leave queue_limit out.");
        }
    }
}

std::string readCandidate(const Section& section, const Plan& plan)
{
    const std::string name = section.text("candidate").value_or("");
    std::vector<std::string_view> known;
    known.reserve(plan.candidates.size());
    for (const Candidate& candidate : plan.candidates) {
        if (lowerCase(candidate.name) == lowerCase(name)) {
            return candidate.name;
        }
        known.emplace_back(candidate.name);
    }
    if (!name.empty()) {
        section.fail("candidate", fmt::format("candidate: {} is not a candidate of this plan. The nearest is {}. "
                                              "Correct the name, or leave the key out to read the page in every run.",
                                              quote(name), quote(nearest(name, known))));
    }
    return {};
}

std::string readHost(const Section& section, const Plan& plan)
{
    const std::vector<std::size_t> nodes = readNodeNames(section, "host", plan.nodes);
    if (nodes.size() > 1) {
        section.fail("host", fmt::format("host: this names {} nodes, and one reads the page. Name one, or leave the "
                                         "key out for each run's first.",
                                         nodes.size()));
    }
    return nodes.empty() ? "" : plan.nodes[nodes[0]].host;
}

Endpoint readEndpoint(const Section& section, const Plan& plan)
{
    section.allowOnly(endpointKeys);
    Endpoint endpoint{.name = section.required("name", "array")};
    if (endpoint.name.size() > longestEndpointName) {
        section.fail("name", fmt::format("name: {} is longer than {} bytes. Shorten it.", quote(endpoint.name),
                                         longestEndpointName));
    }
    endpoint.url = checkedUrl(section, "url", section.required("url", "http://array1:9100/metrics"));
    endpoint.metrics = readMetrics(section);
    readQueue(section, endpoint);
    if (endpoint.metrics.empty() && endpoint.queue.empty()) {
        section.fail("metrics", "this [[endpoint]] has no metrics. Name those to keep, like: metrics = "
                                "[\"array_queue_depth\", \"array_read_*\"]");
    }
    endpoint.candidate = readCandidate(section, plan);
    endpoint.host = readHost(section, plan);
    return endpoint;
}

} // namespace

std::span<const Setting> telemetrySettings()
{
    using enum SettingType;
    static const auto settings = std::to_array<Setting>({
        {"probes",
         Choice,
         "true",
         "",
         "",
         "With `false`, the nodes give their facts and nothing over time.",
         {"false", "true"}},
        {"every", Time, "1s", "100ms", "60s", "How often each probe is read."},
        {"sudo",
         Choice,
         "false",
         "",
         "",
         "Read what needs root through `sudo -n`. You are asked to allow it.",
         {"false", "true"}},
    });
    return settings;
}

const Setting& queueLimitSetting()
{
    static const Setting setting{"queue_limit", SettingType::Count, "",
                                 "1",           "1000000000",       "The depth at which that queue is full."};
    return setting;
}

void readTelemetry(const Section& top, Plan& plan)
{
    if (const std::optional<Section> table = top.table("telemetry")) {
        readTable(*table, plan);
    }
    UniqueNames names("name", "Give each endpoint its own name.");
    for (const Section& section : top.tables("endpoint")) {
        if (plan.probing.endpoints.size() == mostEndpoints) {
            section.fail(
                "", fmt::format("a plan can have {} endpoints, and this is one more. Leave some out.", mostEndpoints));
        }
        plan.probing.endpoints.push_back(readEndpoint(section, plan));
        names.add(plan.probing.endpoints.back().name, section);
    }
}

} // namespace fg
