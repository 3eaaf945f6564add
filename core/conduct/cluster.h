#pragma once

#include "core/conduct/conduct.h"
#include "core/conduct/cuts.h"
#include "core/remote/fleet.h"

#include <map>
#include <set>
#include <utility>

namespace fg {

/// Indexes into a plan's nodes.
using NodeSet = std::vector<std::size_t>;

NodeSet allNodesOf(const Plan& plan);
/// Sets are in the plan's order, so they are sorted.
std::optional<std::size_t> placeIn(const NodeSet& nodes, std::size_t node);
wire::Target targetOf(const Candidate& candidate, const Node& node);

/// The agents on some of a plan's nodes, and the asking of many at once.
class Cluster {
public:
    /// A link that is cut is tried again for as long as `patience`, and no request or report is lost by that.
    /// Those that are `onlyWatched` are reached besides `nodes`; nothing waits for them, and nothing fails without
    /// them.
    Cluster(const Plan& plan, NodeSet nodes, const Conduct& conduct, std::string session, bool removeAgents = false,
            Duration patience = {}, NodeSet onlyWatched = {});

    struct Question {
        /// The request for the node at this place in the set.
        std::function<wire::Request(std::size_t place, std::uint64_t id)> request;
        /// For messages: the candidate.
        const Candidate* candidate = nullptr;
        /// How long a node's storage may leave its agent without progress.
        Duration patience{};
        /// Give up on all nodes when one fails.
        bool allOrNothing = false;
        /// Told several times a second what the slowest node is doing, with the bytes of all nodes that do the same.
        std::function<void(const wire::Progress&)> onProgress;
        /// Of the task that this goes on with; 0 for a new one.
        std::uint64_t id = 0;
        /// With this, a stop does not cancel the question, and its answers are waited for until so long after the stop.
        std::optional<Duration> patienceAfterStop;
    };
    template <class Answer>
    struct Reply {
        std::optional<Answer> answer;
        /// Without an answer: the cause and the next step, or nothing if the node was given up with the others.
        std::string problem;
    };

    /// One reply for each node of the set. Throws Cancelled.
    template <class Answer>
    std::vector<Reply<Answer>> ask(const NodeSet& nodes, const Question& question);

    struct Event {
        /// The node's place in the set.
        std::size_t place = 0;
        std::size_t node = 0;
        Duration arrived{};
        wire::Report report;
    };
    /// The next report from a node of the set, or none after a short wait. A lost link shows in lossOf().
    std::optional<Event> listen(const NodeSet& nodes);
    void send(std::size_t node, const wire::Request& request);
    /// From any node, whatever set was listened to, since the last call.
    std::vector<wire::FaultNews> takeFaultNews() { return std::exchange(faultNews_, {}); }
    std::uint64_t newId() { return ++lastId_; }

    /// Has the agents that hold the run with this uuid report it again, and ends all else that they were left with.
    void takeOver(const std::string& run);
    /// A notice for the user.
    void tell(const std::string& notice) const;

    /// Without the nodes that are only watched.
    [[nodiscard]] const Cuts& cuts() const { return cuts_; }
    [[nodiscard]] bool isCutOff(std::size_t node) const { return cuts_.contains(node) || quietCuts_.contains(node); }
    [[nodiscard]] bool isOnlyWatched(std::size_t node) const { return placeIn(onlyWatched_, node).has_value(); }
    /// After the user's stop, a node that is out of reach is not waited for. It is lost, but has not failed.
    void leaveBehind(std::size_t node);
    [[nodiscard]] bool isLeftBehind(std::size_t node) const { return leftBehind_.contains(node); }
    /// Nothing more is taken from this node.
    void giveUp(std::size_t node, const std::string& reason);
    /// Null while the node is with us.
    [[nodiscard]] const std::string* lossOf(std::size_t node) const;
    /// Of those that are not only watched.
    [[nodiscard]] bool anyLost() const;
    /// The nodes that could not be reached, and that the user goes on without.
    [[nodiscard]] const NodeSet& absent() const { return absent_; }
    /// All that it was to reach.
    [[nodiscard]] const NodeSet& nodes() const { return nodes_; }
    /// Empty for an absent node.
    [[nodiscard]] const Greeting& greetingOf(std::size_t node) const { return fleet_.greeting(linkOf(node)); }
    [[nodiscard]] Facts factsOf(std::size_t node) const;
    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] bool stopRequested();

private:
    bool goOnWithout(std::span<const Unreached> unreached, const Conduct& conduct);
    /// False for a report that is not for the cluster itself.
    bool attendTo(std::size_t node, NodeEvent& event);
    [[nodiscard]] std::size_t linkOf(std::size_t node) const;

    const Plan& plan_;
    NodeSet onlyWatched_;
    NodeSet nodes_;
    std::stop_token stop_;
    /// When a stop was first seen.
    std::optional<Duration> stoppedAt_;
    std::function<void(const std::string&)> onNotice_;
    NodeSet absent_;
    std::map<std::size_t, std::string> losses_;
    Fleet fleet_;
    std::vector<wire::FaultNews> faultNews_;
    Cuts cuts_;
    std::set<std::size_t> quietCuts_;
    std::set<std::size_t> leftBehind_;
    bool toldOfCrowding_ = false;
    /// It starts anywhere, so that no answer to an earlier workbench is taken for one to ours.
    std::uint64_t lastId_;
};

/// Whether an agent can report the run with this uuid again, from its beginning.
bool canReplay(const wire::Standing& standing, const std::string& run);
/// The reason for giving up on an agent whose frames are sound but whose messages are not.
std::string nonsenseFromAgent(std::string_view what);
/// Never empty, since an empty problem would read as success.
std::string causeOf(const wire::Failure& failure);

} // namespace fg
