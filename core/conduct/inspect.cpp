#include "core/conduct/inspect.h"

#include "core/conduct/clocks.h"
#include "core/conduct/reporting.h"
#include "core/conduct/watch_intake.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/plan/hosts.h"
#include "core/plan/paths.h"
#include "core/record/signals/catalogue.h"
#include "core/record/watch_facts.h"
#include "core/record/watched_job.h"
#include "core/settings/bucket.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

/// Nothing that is done here touches the node's data, so the first beat need only wait for the probes to open.
constexpr Duration headStart = 500ms;
constexpr Duration patienceForPath = 20s;

std::string pathOn(const Node& node, const std::string& path)
{
    if (path.empty()) {
        return path;
    }
    if (isBucketPath(path)) {
        throw BadInput("cannot inspect a bucket: a node has no mount or device for it. Leave the path out. `feedgauge "
                       "check PLAN` tries the bucket from each node.");
    }
    if (!path.starts_with('/') && node.host != "local") {
        throw BadInput(fmt::format("the path {} is not absolute. Write the whole path as {} sees it, like "
                                   "\"/mnt/vendor-a\".",
                                   quote(path), node.host));
    }
    return Candidate{.path = tidyPath(std::filesystem::absolute(path).string())}.pathOn(node);
}

void requireNode(const Cluster& cluster)
{
    if (const std::string* loss = cluster.lossOf(0)) {
        throw Error(fmt::format("{}: {}", cluster.plan().nodes[0].host, *loss));
    }
}

/// Without workloads, a check only looks.
void lookAtPath(Cluster& cluster, const Conduct& conduct, Inspection& found)
{
    const Candidate candidate{.path = found.path};
    const auto request = [&](std::size_t /*place*/, std::uint64_t id) {
        return wire::Check{.id = id, .target = targetOf(candidate, cluster.plan().nodes[0])};
    };
    const auto replies = cluster.ask<wire::Checked>(
        {0}, {.request = request,
              .candidate = &candidate,
              .patience = patienceForPath,
              .onProgress = [&](const auto& /*progress*/) { announce(conduct, "Looking at the path"); }});
    requireNode(cluster);
    found.pathFacts = replies[0].answer.value_or(wire::Checked{}).facts;
    found.pathProblem = replies[0].problem;
}

/// Signals that this version does not know come last.
std::pair<std::size_t, std::size_t> placeInCatalogue(const Inspection::Reading& reading)
{
    const ProbeKind* probe = probeOfSignal(reading.signal.name);
    if (probe == nullptr) {
        return {probeKinds().size(), 0};
    }
    return {probe - probeKinds().data(),
            std::ranges::find(probe->signalKinds, reading.signal.name, &SignalKind::name) - probe->signalKinds.begin()};
}

std::vector<Inspection::Reading> meansOf(std::span<const Beat> beats)
{
    struct Sum {
        double amount = 0;
        double seconds = 0;
    };
    std::map<Signal, Sum> sums;
    for (const Beat& beat : beats) {
        for (const auto& [signal, value] : beat.values) {
            sums[signal].amount += value * toSeconds(beat.length);
            sums[signal].seconds += toSeconds(beat.length);
        }
    }
    std::vector<Inspection::Reading> readings;
    readings.reserve(sums.size());
    for (const auto& [signal, sum] : sums) {
        readings.push_back({signal, sum.amount / sum.seconds});
    }
    std::ranges::stable_sort(readings, {}, placeInCatalogue);
    return readings;
}

/// The later word stands.
void addTo(Facts& known, Facts news)
{
    news.merge(known);
    known = std::move(news);
}

void watch(Cluster& cluster, const Conduct& conduct, Inspection& found)
{
    const std::string path = found.pathProblem.empty() ? found.path : "";
    wire::Watch order{.id = wire::getReady, .path = path, .isServer = path.empty(), .probing = cluster.plan().probing};
    cluster.send(0, order);
    const Duration offset = measureClocks(cluster, {0})[0].offset;
    requireNode(cluster);

    const Duration zero = monotonicNow() + headStart;
    order.id = cluster.newId();
    order.zero = zero + offset;
    order.until = found.watched;
    cluster.send(0, order);
    WatchIntake intake(order);
    std::vector<Beat> beats;
    for (Pace pace; !intake.isOver(); requireNode(cluster)) {
        if (cluster.stopRequested()) {
            throw Cancelled();
        }
        if (pace.isDue()) {
            announce(conduct, "Watching");
        }
        const std::optional<Cluster::Event> event = cluster.listen({0});
        // Also while reports keep coming, or an agent could go on for ever.
        if ((event ? event->arrived : monotonicNow()) > zero + found.watched + wire::silenceLimit) {
            found.profile.notCollected[fact::wholeNode] = "its last beats did not come. Check the node and its link.";
            break;
        }
        if (event) {
            auto [profile, beat] = intake.take(event->report, event->arrived - zero);
            if (profile) {
                addTo(found.profile.facts, std::move(profile->facts));
                addTo(found.profile.notCollected, std::move(profile->notCollected));
            }
            if (beat) {
                std::ranges::copy(beat->changes, std::back_inserter(found.changes));
                beats.push_back(std::move(*beat));
            }
        }
    }
    found.profile.facts.erase(fact::wallClockAtZero);
    found.readings = meansOf(beats);
}

} // namespace

Plan planOfHost(std::string_view host)
{
    const std::vector<std::string> hosts = expandHosts(host);
    if (hosts.size() != 1) {
        throw BadInput(fmt::format("{} names {}. Inspect one at a time.", quote(host), plural(hosts.size(), "node")));
    }
    return {.nodes = {{.host = hosts[0]}}};
}

Plan planOfHost(std::string_view host, const Plan& whole)
{
    std::vector<std::string_view> hosts;
    hosts.reserve(whole.nodes.size());
    for (const Node& node : whole.nodes) {
        hosts.push_back(node.host);
        if (node.host != host) {
            continue;
        }
        Plan plan{.sshConfig = whole.sshConfig,
                  .nodes = {{.host = node.host, .reach = node.reach}},
                  .probing = whole.probing};
        plan.probing.enabled = true;
        plan.probing.every = 1s;
        std::erase_if(plan.probing.endpoints,
                      [&](const Endpoint& endpoint) { return !endpoint.host.empty() && endpoint.host != host; });
        return plan;
    }
    throw BadInput(fmt::format("the plan has no node {}. The nearest is \"{}\".", quote(host), nearest(host, hosts)));
}

Inspection inspectNode(const Plan& plan, const std::string& path, Duration length, const Conduct& conduct)
{
    const Node& node = plan.nodes.at(0);
    Inspection found{
        .host = node.host, .path = pathOn(node, path), .watched = std::chrono::ceil<std::chrono::seconds>(length)};
    Cluster cluster(plan, {0}, conduct, randomUuid());
    found.profile.facts = cluster.factsOf(0);
    if (!path.empty()) {
        lookAtPath(cluster, conduct, found);
    }
    watch(cluster, conduct, found);
    if (const auto gds = found.profile.notCollected.find("gds");
        path.empty() && gds != found.profile.notCollected.end()) {
        gds->second = "it depends on the storage. Inspect the node with a path.";
    }
    for (auto& [name, reason] : found.profile.notCollected) {
        reason = replaceAll(reason, "the candidate's", "this");
    }
    return found;
}

} // namespace fg
