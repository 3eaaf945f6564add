#include "tests/lab/appliance/rules.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fg::lab {
namespace {

/// True for every hundredth `number` when `share` is 0.01.
bool isInTail(std::uint64_t number, double share)
{
    return std::floor(static_cast<double>(number) * share) > std::floor(static_cast<double>(number - 1) * share);
}

} // namespace

void Rules::program(const std::vector<Behaviour>& behaviours)
{
    const std::scoped_lock lock(mutex_);
    // The first rule is for the paths that no other matches.
    rules_.resize(1);
    for (const Behaviour& behaviour : behaviours) {
        rules_.push_back({.behaviour = behaviour, .frozenUntil = monotonicNow() + behaviour.freeze});
    }
    reprogrammed_.notify_all();
}

Rules::Rule& Rules::ruleFor(std::string_view path)
{
    return *std::find_if(rules_.rbegin(), rules_.rend(),
                         [&](const Rule& rule) { return path.find(rule.behaviour.only) != std::string_view::npos; });
}

Behaviour Rules::admit(std::string_view path)
{
    std::unique_lock lock(mutex_);
    while (monotonicNow() < ruleFor(path).frozenUntil) {
        reprogrammed_.wait_for(lock, ruleFor(path).frozenUntil - monotonicNow());
    }
    return ruleFor(path).behaviour;
}

Duration Rules::schedule(std::string_view path, Request::Kind kind, std::size_t size)
{
    const Duration arrived = monotonicNow();
    Duration sent = arrived;
    const std::scoped_lock lock(mutex_);
    Rule& rule = ruleFor(path);
    const Behaviour& behaviour = rule.behaviour;
    if (kind == Request::Kind::Sync) {
        return sent + behaviour.syncLatency;
    }
    if (behaviour.bandwidth) {
        // Transfers queue for one link, and the time for which it stood idle is gone.
        const Duration onTheLink(size * std::nano::den / behaviour.bandwidth->count);
        sent = rule.linkBusyUntil = std::max(sent, rule.linkBusyUntil) + onTheLink;
    }
    Duration latency = kind == Request::Kind::Read ? behaviour.readLatency : behaviour.writeLatency;
    if (isInTail(++rule.transfers, behaviour.tailShare)) {
        latency = behaviour.tailLatency;
    }
    if (kind == Request::Kind::Write) {
        writingUntil_ = std::max(writingUntil_, sent + latency);
    } else if (arrived < writingUntil_) {
        latency = std::max(latency, behaviour.readLatencyUnderWrites);
    }
    return sent + latency;
}

bool Rules::takeSpace(std::string_view path, std::int64_t growth)
{
    const std::scoped_lock lock(mutex_);
    std::optional<Bytes>& space = ruleFor(path).behaviour.freeSpace;
    if (!space) {
        return true;
    }
    if (std::cmp_greater(growth, space->count)) {
        return false;
    }
    space->count -= growth;
    return true;
}

} // namespace fg::lab
