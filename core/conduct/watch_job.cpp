#include "core/conduct/watch_job.h"

#include "core/conduct/job_vigil.h"
#include "core/conduct/reporting.h"
#include "core/conduct/stay_awake.h"
#include "core/conduct/terms.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/plan/buckets.h"
#include "core/plan/commands.h"
#include "core/record/bucket_facts.h"
#include "core/record/watched_job.h"
#include "core/store/last_plan.h"
#include "core/store/reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

constexpr std::size_t longestJobName = 100;

std::vector<std::string> candidatesIn(const Plan& plan)
{
    std::vector<std::string> names;
    std::ranges::transform(plan.candidates, std::back_inserter(names), &Candidate::name);
    return names;
}

std::size_t chosenCandidate(const Plan& plan, const std::optional<std::string>& name)
{
    const std::vector<std::string> names = candidatesIn(plan);
    if (!name && names.size() > 1) {
        throw BadInput(fmt::format("cannot tell which storage the job uses, as the plan has {}. Give --candidate "
                                   "with one of: {}.",
                                   plural(names.size(), "candidate"), join(names, ", ")));
    }
    const auto found = std::ranges::find(names, name.value_or(names.front()));
    if (found == names.end()) {
        throw BadInput(fmt::format("cannot watch {}: the plan has no such candidate. Name one of: {}.", quote(*name),
                                   join(names, ", ")));
    }
    return static_cast<std::size_t>(found - names.begin());
}

std::string jobName(std::string_view given)
{
    const std::string name(trim(given));
    if (name.size() > longestJobName || name.find('\n') != std::string::npos || printable(name) != name) {
        throw BadInput(fmt::format("cannot call the job {}: a name is one line of plain text, of at most {} bytes. "
                                   "Give another.",
                                   quote(name), longestJobName));
    }
    return name.empty() ? "job" : name;
}

Plan withoutWork(Plan plan)
{
    plan.workloads.clear();
    plan.metricsAddress.clear();
    plan.probing.enabled = true;
    for (Candidate& candidate : plan.candidates) {
        if (candidate.bucket) {
            BucketAccess access = *candidate.bucket;
            access.credentials = CredentialSource::Node;
            candidate.bucket = std::make_shared<const BucketAccess>(std::move(access));
        }
    }
    return plan;
}

/// A job's traffic with a bucket shows only on the network, so no request is made, and no credentials are needed.
std::vector<RunNode> describeBucket(const Cluster& cluster, const NodeSet& nodes, const Candidate& candidate)
{
    std::vector<RunNode> found;
    for (const std::size_t index : nodes) {
        const Node& node = cluster.plan().nodes[index];
        Facts facts = cluster.factsOf(index);
        facts[fact::path] = candidate.pathOn(node);
        facts[fact::mountType] = bucketMountType;
        found.push_back({node.host, node.rack, std::move(facts)});
    }
    return found;
}

/// Without workloads, a check only looks.
std::vector<RunNode> lookAtPaths(Cluster& cluster, const NodeSet& nodes, const Candidate& candidate,
                                 const Conduct& conduct)
{
    if (candidate.bucket) {
        return describeBucket(cluster, nodes, candidate);
    }
    const auto request = [&](std::size_t place, std::uint64_t id) {
        wire::Target target = targetOf(candidate, cluster.plan().nodes[nodes[place]]);
        target.scratch.clear();
        return wire::Check{.id = id, .target = target};
    };
    const auto replies = cluster.ask<wire::Checked>(
        nodes, {.request = request, .candidate = &candidate, .patience = 2min, .onProgress = [&](const auto& /*news*/) {
                    announce(conduct, "Looking at the path");
                }});
    NodeProblems problems;
    std::vector<RunNode> found;
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        const Node& node = cluster.plan().nodes[nodes[place]];
        problems.add(node.host, replies[place].problem);
        Facts facts = replies[place].answer.value_or(wire::Checked{}).facts;
        facts.merge(cluster.factsOf(nodes[place]));
        facts[fact::path] = candidate.pathOn(node);
        found.push_back({node.host, node.rack, std::move(facts)});
    }
    if (!problems.empty()) {
        throw Error(problems.text());
    }
    return found;
}

/// The run keeps its own plan. But one that only names nodes must not take the place of the evaluation's.
RunId beginRun(StoreWriter& store, const Run& run, const Plan& plan, const std::filesystem::path& evaluation,
               const Conduct& conduct)
{
    const std::string earlier = lastPlanOf(evaluation);
    const bool givesWay = plan.workloads.empty() && !earlier.empty() && !std::ranges::all_of(store.runs(), isWatch);
    const std::string title = StoreReader(evaluation).title();
    store.adoptPlan(plan.title, plan.text, candidatesIn(plan));
    if (!givesWay) {
        for (const std::string& notice : takeInTerms(plan, evaluation, conduct.planFile).notices) {
            if (conduct.onNotice) {
                conduct.onNotice(notice);
            }
        }
    }
    const RunId id = store.beginRun(run);
    if (givesWay) {
        store.adoptPlan(title, earlier, {});
    }
    return id;
}

} // namespace

Duration parseWatchLength(std::string_view text)
{
    const Duration length = parseDuration(text);
    if (length < 1s || length > longestWatch) {
        throw BadInput(fmt::format("{} is out of range. Give 1s to {}, or leave it out to watch until you stop it.",
                                   quote(text), spell(longestWatch)));
    }
    return length;
}

std::vector<std::string> commandsToWatch(const Plan& plan)
{
    return commandsIn(withoutWork(plan));
}

RunId watchJob(const Plan& plan, const WatchRequest& request, const std::filesystem::path& evaluation,
               const Conduct& conduct)
{
    const std::size_t candidate = chosenCandidate(plan, request.candidate);
    Run run{.uuid = randomUuid(),
            .candidate = plan.candidates[candidate].name,
            .scale = "slice",
            .streams = {{.workload = jobName(request.name),
                         .kind = std::string(watchKind),
                         .path = storedPathOf(plan.candidates[candidate]),
                         .timeline = {.duration = 1ms, .interval = plan.probing.every}}}};
    // So that it matches no other run.
    run.fingerprint = hashText(run.uuid);

    Plan working = withoutWork(plan);
    NodeSet own = working.clientsOf(candidate);
    NodeSet others;
    for (const WatchOrder& order : watchListOf(working, candidate, own)) {
        if (!order.isOwn) {
            others.push_back(order.node);
        }
    }
    std::ranges::sort(others);
    // A session of its own leaves alone the agents that still hold one of the evaluation's runs.
    Cluster cluster(working, own, conduct, randomUuid(), false, reconnectWithin(), others);
    std::erase_if(own, [&](std::size_t node) { return placeIn(cluster.absent(), node).has_value(); });
    for (const std::size_t node : cluster.absent()) {
        working.nodes[node].absent = true;
    }
    run.nodes = lookAtPaths(cluster, own, working.candidates[candidate], conduct);
    if (const std::optional<std::string> warning = missingMount(run.nodes)) {
        cluster.tell(*warning);
    }
    for (const std::string& warning : unwatchedWarnings(cluster)) {
        cluster.tell(warning);
    }

    StoreWriter store(evaluation);
    const StayAwake awake(conduct);
    JobVigil vigil(cluster, candidate, own, store, conduct);
    vigil.getReady(run);
    run.id = beginRun(store, run, plan, evaluation, conduct);
    const std::string failure = vigil.keep(run, request.length);
    store.endRun(failure.empty() ? RunState::Complete : RunState::Failed, failure);
    if (!failure.empty()) {
        throw Error(failure + "\nWhat was seen until then is kept, and `feedgauge profile` shows it.");
    }
    return run.id;
}

} // namespace fg
