#include "core/conduct/watcher.h"

#include "core/conduct/reporting.h"
#include "core/measure/hash.h"
#include "core/record/watch_facts.h"
#include "core/record/watched_job.h"
#include "core/store/writer.h"

#include <algorithm>
#include <utility>

namespace fg {
namespace {

/// For the last beats, which agents send within a second whatever their probes do.
constexpr Duration patience = 2s;
/// Also while earlier beats keep coming, or an agent that dripped them could hold the plan up.
constexpr Duration longestWait = 20s;

} // namespace

Watcher::Watcher(Cluster& cluster, std::size_t candidate, const NodeSet& own) : cluster_(cluster)
{
    std::map<std::size_t, std::size_t> places;
    for (WatchOrder& order : watchListOf(cluster.plan(), candidate, own)) {
        places[order.node] = posts_.size();
        posts_.push_back({.order = std::move(order)});
    }
    for (const auto& [node, place] : places) {
        nodes_.push_back(node);
        places_.push_back(place);
    }
}

std::string Watcher::whyAway(const Post& post) const
{
    const std::size_t node = post.order.node;
    if (const std::string* loss = cluster_.lossOf(node)) {
        return *loss;
    }
    if (cluster_.plan().nodes[node].absent) {
        return "it was not reached. Run the plan again once it is back.";
    }
    return cluster_.isCutOff(node) ? "its link was down. Check the node and the network." : "";
}

void Watcher::getReady()
{
    for (const Post& post : posts_) {
        if (whyAway(post).empty()) {
            cluster_.send(post.order.node, post.order.watch);
        }
    }
}

void Watcher::callOff()
{
    for (const std::size_t node : nodes_) {
        cluster_.send(node, wire::Unwatch{});
    }
}

void Watcher::measureClocks()
{
    NodeSet others;
    for (const std::size_t place : places_) {
        if (const Post& post = posts_[place]; !post.order.isOwn && whyAway(post).empty()) {
            others.push_back(post.order.node);
        }
    }
    const std::vector<ClockOffset> clocks = glanceAtClocks(cluster_, others);
    for (std::size_t other = 0; other < others.size(); ++other) {
        posts_[places_[*placeIn(nodes_, others[other])]].clock = clocks[other];
    }
}

void Watcher::begin(StoreWriter& store, const Run& run, RunTime from, Duration every)
{
    unmarked_ = &store;
    uuid_ = run.uuid;
    every_ = every;
    std::vector<WatchedNode> watched;
    watched.reserve(posts_.size());
    for (Post& post : posts_) {
        watched.push_back({cluster_.plan().nodes[post.order.node].host, !post.order.isOwn});
        // A later workbench can work it out again.
        post.order.watch.id = hash64(run.uuid + " watch") | 1U;
        post.order.watch.from = from;
        post.order.watch.probing.every = every;
    }
    store_.emplace(store, watched, every);
}

void Watcher::start(std::span<const ClockOffset> clocks, Duration zero, RunTime until)
{
    zero_ = zero;
    end_ = until;
    for (std::size_t place = 0; place < posts_.size(); ++place) {
        auto& [order, clock, intake] = posts_[place];
        if (order.isOwn) {
            clock = clocks[place];
        } else if (clock.roundTrip == Duration::max()) {
            const std::string reason = whyAway(posts_[place]);
            noteLack(place, reason.empty() ? "its agent did not answer in time. Check the node and its link." : reason);
            continue;
        } else {
            cluster_.send(order.node, wire::Hold{uuid_});
        }
        order.watch.zero = zero + clock.offset;
        order.watch.until = until;
        intake.emplace(order.watch);
        cluster_.send(order.node, order.watch);
    }
}

void Watcher::join(Duration zero)
{
    zero_ = zero;
    for (std::size_t place = 0; place < posts_.size(); ++place) {
        Post& post = posts_[place];
        if (canReplay(cluster_.greetingOf(post.order.node).standing, uuid_)) {
            post.intake.emplace(post.order.watch);
        } else {
            const std::string reason = whyAway(post);
            noteLack(place, reason.empty() ? "its agent no longer had the run when that was taken over." : reason);
        }
    }
}

Watcher::Heard Watcher::take(const Cluster::Event& event)
{
    const std::size_t place = places_[event.place];
    Post& post = posts_[place];
    Heard heard{.place = place};
    if (!post.intake) {
        return heard;
    }
    auto [profile, beat] = post.intake->take(event.report, event.arrived - zero_);
    if (profile) {
        if (const auto clock = profile->facts.extract(fact::wallClockAtZero)) {
            heard.wallClockAtZero = clock.mapped();
        }
        if (post.order.onlyReads) {
            // It was we who left these out, and not the plan.
            for (const std::string& probe : post.order.watch.probing.without) {
                profile->notCollected.erase(probe);
            }
        }
        store_->describe(place, *profile);
        if (unmarked_ != nullptr && profile->facts.contains(fact::simulatedRoot)) {
            markSimulated();
        }
    }
    if (beat) {
        store_->add(place, *beat);
        lastProgress_ = beat->number * every_ < end_.value_or(never) ? monotonicNow() : lastProgress_;
    }
    heard.beat = std::move(beat);
    return heard;
}

void Watcher::setOrigin(RunTime origin)
{
    if (std::exchange(origin_, origin) != origin) {
        store_->setOrigin(origin);
    }
}

void Watcher::endAt(RunTime end)
{
    if (std::exchange(end_, end) == end) {
        return;
    }
    for (const Post& post : posts_) {
        if (post.intake && !post.intake->isOver()) {
            cluster_.send(post.order.node, wire::Unwatch{end});
        }
    }
}

bool Watcher::isAwaited(const Post& post) const
{
    return post.intake && !post.intake->isOver() && whyAway(post).empty();
}

void Watcher::conclude(RunTime end)
{
    endAt(end);
    lastProgress_ = monotonicNow();
    Duration heardUntil = lastProgress_;
    const Duration latest = heardUntil + longestWait;
    for (auto awaited = posts_.begin();
         awaited != posts_.end() && heardUntil < std::min(lastProgress_ + patience, latest);) {
        if (!isAwaited(*awaited)) {
            ++awaited;
        } else if (const std::optional<Cluster::Event> event = cluster_.listen(nodes_)) {
            heardUntil = event->arrived;
            take(*event);
        } else {
            heardUntil = monotonicNow();
        }
    }
    for (std::size_t place = 0; place < posts_.size(); ++place) {
        if (const Post& post = posts_[place]; post.intake && !post.intake->isOver()) {
            const std::string reason = whyAway(post);
            noteLack(place,
                     reason.empty() ? "its last beats did not come in time. Check the node and its link." : reason);
        }
    }
    store_->finish(std::max(end - origin_.value_or(0ns), 0ns));
    store_.reset();
}

/// Made-up counters decide caveats, alerts and causes, so the run as a whole is labelled. Each of its nodes says so, as
/// a stream of a mix may have any of them.
void Watcher::markSimulated()
{
    for (std::size_t place = 0; place < posts_.size() && posts_[place].order.isOwn; ++place) {
        unmarked_->setFacts(place, {{fact::simulatedRoot, "a folder"}});
    }
    unmarked_ = nullptr;
}

void Watcher::noteLack(std::size_t place, const std::string& reason)
{
    store_->describe(place, {.notCollected = {{fact::wholeNode, reason}}});
}

} // namespace fg
