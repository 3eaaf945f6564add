#include "core/conduct/cluster.h"

#include "core/conduct/agent_choice.h"
#include "core/conduct/bucket_orders.h"
#include "core/conduct/reporting.h"
#include "core/conduct/stall_watch.h"
#include "core/measure/hash.h"
#include "core/measure/units.h"
#include "core/plan/commands.h"
#include "core/record/absence_facts.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>

namespace fg {
namespace {

std::vector<std::string> hostsOf(const Plan& plan, const NodeSet& nodes)
{
    std::vector<std::string> hosts;
    for (const std::size_t node : nodes) {
        hosts.push_back(plan.nodes[node].host);
    }
    return hosts;
}

std::map<std::string, Reach, std::less<>> reachOf(const Plan& plan)
{
    std::map<std::string, Reach, std::less<>> reach;
    for (const Node& node : plan.nodes) {
        reach.emplace(node.host, node.reach);
    }
    return reach;
}

NodeSet united(NodeSet nodes, const NodeSet& more)
{
    nodes.insert(nodes.end(), more.begin(), more.end());
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    return nodes;
}

struct Waiting {
    Duration heard = monotonicNow();
    wire::Progress progress;
    bool done = false;
};

wire::Progress overallProgress(const std::vector<Waiting>& nodes)
{
    const auto slowest = std::ranges::max_element(nodes, {}, [](const Waiting& node) {
        return node.done ? 0
                         : 1 + node.progress.totalBytes - std::min(node.progress.doneBytes, node.progress.totalBytes);
    });
    wire::Progress sum{.activity = slowest->progress.activity};
    for (const Waiting& node : nodes) {
        if (node.progress.activity == sum.activity) {
            sum.doneBytes += node.done ? node.progress.totalBytes : node.progress.doneBytes;
            sum.totalBytes += node.progress.totalBytes;
        }
    }
    return sum;
}

void excuse(std::vector<Waiting>& nodes, Duration stall)
{
    if (stall > 0ns) {
        for (Waiting& node : nodes) {
            node.heard += stall;
        }
    }
}

/// Empty while the node is still waited for.
std::string whyOverdue(const Cluster::Question& question, const Node& node, Duration heard,
                       std::optional<Duration> stoppedAt)
{
    if (stoppedAt && question.patienceAfterStop && monotonicNow() > *stoppedAt + *question.patienceAfterStop) {
        return "the stop did not wait for it.";
    }
    if (monotonicNow() > heard + question.patience) {
        return fmt::format("{} has not answered for {}. Check {}, then try again.", question.candidate->pathOn(node),
                           spell(question.patience),
                           question.candidate->bucket ? "its endpoints" : "the mount and its server");
    }
    return "";
}

/// Takes in a report if it belongs to the task `id`.
template <class Answer>
void absorb(const wire::Report& report, std::uint64_t id, Waiting& waiting, Cluster::Reply<Answer>& reply)
{
    if (const auto* progress = std::get_if<wire::Progress>(&report); progress && progress->id == id) {
        waiting = {.progress = *progress};
    } else if (const auto* answer = std::get_if<Answer>(&report); answer && answer->id == id) {
        reply.answer = *answer;
    } else if (const auto* failure = std::get_if<wire::Failure>(&report); failure && failure->id == id) {
        reply.problem = causeOf(*failure);
    }
}

} // namespace

NodeSet allNodesOf(const Plan& plan)
{
    NodeSet nodes(plan.nodes.size());
    std::iota(nodes.begin(), nodes.end(), 0);
    return nodes;
}

std::optional<std::size_t> placeIn(const NodeSet& nodes, std::size_t node)
{
    const auto found = std::ranges::lower_bound(nodes, node);
    return found != nodes.end() && *found == node ? std::optional<std::size_t>(found - nodes.begin()) : std::nullopt;
}

wire::Target targetOf(const Candidate& candidate, const Node& node)
{
    return {candidate.pathOn(node), candidate.workspaceOf(node), candidate.disposable, node.scratch,
            candidate.stream,       bucketOrderFor(candidate)};
}

bool canReplay(const wire::Standing& standing, const std::string& run)
{
    return !run.empty() && standing.run == run && standing.runsFirstReport >= standing.oldestReport;
}

std::string nonsenseFromAgent(std::string_view what)
{
    return fmt::format(
        "its agent sent nonsense ({}). Check that nothing else writes to the agent's output on this node, "
        "then run again.",
        what);
}

std::string causeOf(const wire::Failure& failure)
{
    return failure.message.empty() ? nonsenseFromAgent("a failure without a cause") : failure.message;
}

Cluster::Cluster(const Plan& plan, NodeSet nodes, const Conduct& conduct, std::string session, bool removeAgents,
                 Duration patience, NodeSet onlyWatched)
    : plan_(plan),
      onlyWatched_(std::move(onlyWatched)),
      nodes_(united(std::move(nodes), onlyWatched_)),
      stop_(conduct.stop),
      onNotice_(conduct.onNotice),
      fleet_(hostsOf(plan, nodes_),
             {.agentProgram = agentProgram(),
              .sshConfig = allowedSshConfig(plan, conduct.allowedCommands),
              .prompter = conduct.prompter,
              .session = std::move(session),
              .removeAgents = removeAgents,
              .onConnected =
                  [&](std::size_t count) {
                      announce(conduct, fmt::format("Connecting ({} of {})", count, nodes_.size()));
                  },
              .reach = reachOf(plan),
              .goOnWithout = [&](std::span<const Unreached> unreached) { return goOnWithout(unreached, conduct); },
              .reconnectWithin = patience,
              .onLeftAlone = [this, patience](std::size_t agents) { tell(leftAloneText(agents, patience)); },
              .dynamicOn = hostsForDynamicAgent(plan)},
             conduct.stop),
      lastId_(randomWord() >> 16U)
{
}

bool Cluster::goOnWithout(std::span<const Unreached> unreached, const Conduct& conduct)
{
    NodeProblems problems;
    for (const Unreached& each : unreached) {
        if (isOnlyWatched(nodes_[each.node])) {
            losses_.try_emplace(nodes_[each.node], each.cause);
        } else {
            problems.add(each.host, each.cause);
            absent_.push_back(nodes_[each.node]);
        }
    }
    const std::size_t reached = nodes_.size() - onlyWatched_.size() - absent_.size();
    return absent_.empty() ||
           (reached > 0 && conduct.goOnWithout && conduct.goOnWithout(problems.lines(), absent_.size(), reached));
}

bool Cluster::anyLost() const
{
    return std::ranges::any_of(losses_, [this](const auto& loss) { return !isOnlyWatched(loss.first); });
}

std::size_t Cluster::linkOf(std::size_t node) const
{
    return static_cast<std::size_t>(std::ranges::lower_bound(nodes_, node) - nodes_.begin());
}

void Cluster::send(std::size_t node, const wire::Request& request)
{
    fleet_.send(linkOf(node), request);
}

Facts Cluster::factsOf(std::size_t node) const
{
    Facts facts = greetingOf(node).facts;
    facts.erase(fact::nodesLeftOut);
    return facts;
}

bool Cluster::stopRequested()
{
    if (!stoppedAt_ && stop_.stop_requested()) {
        stoppedAt_ = monotonicNow();
    }
    return stoppedAt_.has_value();
}

void Cluster::giveUp(std::size_t node, const std::string& reason)
{
    cuts_.remove(node);
    losses_.try_emplace(node, reason);
    send(node, wire::Quit{});
}

const std::string* Cluster::lossOf(std::size_t node) const
{
    const auto found = losses_.find(node);
    return found == losses_.end() ? nullptr : &found->second;
}

void Cluster::leaveBehind(std::size_t node)
{
    cuts_.remove(node);
    if (losses_.try_emplace(node, "it is out of reach.").second) {
        leftBehind_.insert(node);
    }
}

void Cluster::takeOver(const std::string& run)
{
    for (const std::size_t node : nodes_) {
        if (const wire::Standing& standing = greetingOf(node).standing; canReplay(standing, run)) {
            fleet_.takeOver(linkOf(node));
        } else if (!standing.run.empty()) {
            send(node, wire::Stop{});
        }
    }
}

void Cluster::tell(const std::string& notice) const
{
    if (onNotice_) {
        onNotice_(notice);
    }
}

bool Cluster::attendTo(std::size_t node, NodeEvent& event)
{
    constexpr std::size_t mostNews = 64;
    auto* report = std::get_if<wire::Report>(&event.what);
    if (auto* lost = std::get_if<Lost>(&event.what)) {
        cuts_.remove(node);
        losses_.try_emplace(node, std::move(lost->message));
    } else if (const auto* link = std::get_if<LinkNews>(&event.what)) {
        if (isOnlyWatched(node)) {
            quietCuts_.erase(node);
            if (!link->up) {
                quietCuts_.insert(node);
            }
        } else if (!link->up && lossOf(node) == nullptr) {
            cuts_.add(node, plan_.nodes[node].host, event.arrived - link->silentFor);
        } else if (cuts_.remove(node) && cuts_.size() == 0) {
            tell("Reconnected. The agents hand over what they reported meanwhile.");
        }
    } else if (auto* news = std::get_if<wire::FaultNews>(report)) {
        if (faultNews_.size() < mostNews) {
            faultNews_.push_back(std::move(*news));
        }
    } else if (std::get_if<wire::Crowded>(report) == nullptr) {
        return false;
    } else if (!std::exchange(toldOfCrowding_, true)) {
        tell(fmt::format("{}: an agent that another evaluation left behind is still at work there, and may disturb "
                         "what is measured. `feedgauge stop PLAN` ends it.",
                         plan_.nodes[node].host));
    }
    return true;
}

std::optional<Cluster::Event> Cluster::listen(const NodeSet& nodes)
{
    while (cuts_.size() > 0 && stopRequested()) {
        leaveBehind(cuts_.first());
    }
    std::optional<NodeEvent> event = fleet_.next(20ms);
    if (!event) {
        return std::nullopt;
    }
    const std::size_t node = nodes_[event->node];
    if (attendTo(node, *event)) {
        return std::nullopt;
    }
    const std::optional<std::size_t> place = placeIn(nodes, node);
    if (!place || lossOf(node) != nullptr) {
        return std::nullopt;
    }
    return Event{*place, node, event->arrived, std::move(std::get<wire::Report>(event->what))};
}

template <class Answer>
std::vector<Cluster::Reply<Answer>> Cluster::ask(const NodeSet& nodes, const Question& question)
{
    const std::uint64_t id = question.id != 0 ? question.id : newId();
    const auto cancelled = [&] { return stopRequested() && !question.patienceAfterStop; };
    for (std::size_t place = 0; place < nodes.size(); ++place) {
        send(nodes[place], question.request(place, id));
    }
    std::vector<Reply<Answer>> replies(nodes.size());
    std::vector<Waiting> waiting(nodes.size());
    bool failed = false;
    std::size_t left = nodes.size();
    const auto settle = [&](std::size_t place) {
        Reply<Answer>& reply = replies[place];
        if (waiting[place].done) {
            return;
        }
        if (const std::string* loss = lossOf(nodes[place])) {
            reply = {.problem = *loss};
        } else if (cuts_.contains(nodes[place])) {
            waiting[place].heard = monotonicNow();
        } else if (!reply.answer && reply.problem.empty()) {
            reply.problem = whyOverdue(question, plan_.nodes[nodes[place]], waiting[place].heard, stoppedAt_);
        }
        waiting[place].done = reply.answer || !reply.problem.empty();
        left -= waiting[place].done ? 1 : 0;
        failed = failed || !reply.problem.empty();
    };
    StallWatch stalls;
    for (Pace pace; left > 0 && !(failed && question.allOrNothing) && !cancelled();) {
        const std::optional<Event> event = listen(nodes);
        excuse(waiting, stalls.take());
        if (event && !waiting[event->place].done) {
            absorb(event->report, id, waiting[event->place], replies[event->place]);
            settle(event->place);
        }
        if (pace.isDue()) {
            std::ranges::for_each(std::views::iota(std::size_t{0}, nodes.size()), settle);
            question.onProgress(overallProgress(waiting));
        }
    }
    if (failed || cancelled()) {
        std::ranges::for_each(nodes, [this](std::size_t node) { send(node, wire::Stop{}); });
    }
    if (cancelled()) {
        throw Cancelled();
    }
    return replies;
}

template std::vector<Cluster::Reply<wire::Checked>> Cluster::ask(const NodeSet&, const Question&);
template std::vector<Cluster::Reply<wire::Paused>> Cluster::ask(const NodeSet&, const Question&);
template std::vector<Cluster::Reply<wire::Listening>> Cluster::ask(const NodeSet&, const Question&);
template std::vector<Cluster::Reply<wire::Joined>> Cluster::ask(const NodeSet&, const Question&);
template std::vector<Cluster::Reply<wire::Ready>> Cluster::ask(const NodeSet&, const Question&);
template std::vector<Cluster::Reply<wire::Cleaned>> Cluster::ask(const NodeSet&, const Question&);

} // namespace fg
