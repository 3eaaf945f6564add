#include "core/conduct/coupling.h"

#include "core/conduct/job_links.h"
#include "core/conduct/run_fingerprint.h"
#include "core/measure/text.h"
#include "core/record/job_facts.h"
#include "core/record/mixes.h"
#include "core/settings/training.h"

#include <algorithm>

namespace fg {
namespace {

/// For an answer. The agents give up on each other much sooner.
constexpr Duration patience = 30s;
/// How long a link may be down, beyond any fault that the plan makes, before the run fails.
constexpr Duration longestCut = 1min;

bool isLoopback(const wire::Listening& port)
{
    return port.address.starts_with("127.") || port.address == "::1";
}

/// Leads one stream's nodes through linking.
class Linking {
public:
    Linking(Cluster& cluster, const PlannedRun& planned, std::uint32_t stream, Tracker& tracker, NodeProblems& problems)
        : cluster_(cluster),
          candidate_(cluster.plan().candidates[planned.candidate]),
          workload_(cluster.plan().workloads[planned.workload]),
          stream_(stream),
          nodes_(nodesOf(cluster.plan(), planned, stream)),
          tracker_(tracker),
          problems_(problems),
          facts_(nodes_.size())
    {
        hosts_.reserve(nodes_.size());
        for (const std::size_t node : nodes_) {
            hosts_.push_back(cluster.plan().nodes[node].host);
        }
    }

    /// Whether all are linked. Otherwise none is.
    bool link()
    {
        std::vector<wire::Listening> ports = listen(false);
        // SSH comes in on loopback through a tunnel too, and then says nothing about where the node is.
        if (allAreWell() && std::ranges::any_of(ports, isLoopback) && !std::ranges::all_of(ports, isLoopback)) {
            ports = listen(true);
        }
        if (allAreWell()) {
            join(ports);
        }
        if (allAreWell()) {
            for (std::size_t place = 0; place < ports.size(); ++place) {
                facts_[place][fact::jobInterface] = printable(ports[place].interface, 32);
            }
            return true;
        }
        if (problems_.empty()) {
            ask<wire::Joined>([&](std::size_t /*place*/, std::uint64_t id) { return wire::Join{id, stream_}; });
        }
        return false;
    }

    /// By place.
    [[nodiscard]] const std::vector<Facts>& facts() const { return facts_; }

private:
    [[nodiscard]] const WorkloadSettings& settings() const { return workload_.streams()[stream_].settings; }
    [[nodiscard]] bool allAreWell() const { return problems_.empty() && std::ranges::all_of(facts_, &Facts::empty); }

    template <class Answer>
    std::vector<Answer> ask(std::function<wire::Request(std::size_t, std::uint64_t)> request)
    {
        const auto show = [&](const wire::Progress& /*progress*/) {
            tracker_.preparing({.activity = "Linking the nodes"});
        };
        std::vector<Answer> answers;
        answers.reserve(nodes_.size());
        for (const Cluster::Reply<Answer>& reply :
             cluster_.ask<Answer>(nodes_, {std::move(request), &candidate_, patience, true, show})) {
            const std::size_t place = answers.size();
            problems_.add(hosts_[place], reply.problem);
            if (const Answer& answer = answers.emplace_back(reply.answer.value_or(Answer{})); !answer.problem.empty()) {
                facts_[place].try_emplace(fact::jobUnlinked, printable(answer.problem, 400));
            }
        }
        return answers;
    }

    std::vector<wire::Listening> listen(bool beyondLoopback)
    {
        return ask<wire::Listening>([&](std::size_t /*place*/, std::uint64_t id) {
            return wire::Listen{id, stream_, settings().notation("interface"), beyondLoopback};
        });
    }

    void join(std::span<const wire::Listening> ports)
    {
        const std::uint64_t payload = settings().count("collective");
        const std::vector<std::vector<wire::PeerLink>> links = linksAmong(hosts_, ports, payload > 0);
        const bool hasFault = workload_.scenario && workload_.scenario->fault;
        const Duration cut = longestCut + (hasFault ? workload_.scenario->fault->lasts : 0ns);
        ask<wire::Joined>([&](std::size_t place, std::uint64_t id) {
            return wire::Join{id, stream_, links[place], nodes_.size(), payload, cut};
        });
    }

    Cluster& cluster_;
    const Candidate& candidate_;
    const NamedWorkload& workload_;
    std::uint32_t stream_;
    NodeSet nodes_;
    std::vector<std::string> hosts_;
    Tracker& tracker_;
    NodeProblems& problems_;
    std::vector<Facts> facts_;
};

/// Gives the run the fingerprint of what it is, and keeps those by which it is known elsewhere.
void settleFingerprints(const Plan& plan, const PlannedRun& planned, std::span<const std::size_t> unlinked, Run& run)
{
    run.fingerprint = fingerprintOf(plan, planned, unlinked);
    Facts others{{fact::jobFingerprintPlanned, plan.workloads[planned.workload].fingerprint()},
                 {fact::jobFingerprintAlone, fingerprintAlone(plan, planned)}};
    std::erase_if(others, [&](const auto& entry) { return entry.second == run.fingerprint; });
    for (std::uint32_t stream = 0; stream < run.streams.size(); ++stream) {
        for (RunNode& node : run.nodes) {
            node.facts.merge(factsOfStream(stream, others));
        }
    }
}

} // namespace

void linkNodes(Cluster& cluster, const PlannedRun& planned, Run& run, Tracker& tracker, NodeProblems& problems)
{
    const std::span<const NamedWorkload> streams = cluster.plan().workloads[planned.workload].streams();
    std::vector<std::size_t> unlinked;
    for (std::uint32_t stream = 0; stream < streams.size() && problems.empty(); ++stream) {
        const std::vector<std::size_t> own = nodesOfStream(run, stream);
        if (own.size() < 2 || !meetsAcrossNodes(streams[stream].settings)) {
            continue;
        }
        Linking linking(cluster, planned, stream, tracker, problems);
        if (!linking.link()) {
            unlinked.push_back(stream);
            run.streams[stream].settings = uncoupled(streams[stream].settings).texts();
        }
        for (std::size_t place = 0; place < own.size(); ++place) {
            run.nodes[own[place]].facts.merge(factsOfStream(stream, linking.facts()[place]));
        }
    }
    settleFingerprints(cluster.plan(), planned, unlinked, run);
}

} // namespace fg
