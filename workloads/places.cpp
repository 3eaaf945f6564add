#include "workloads/places.h"

#include "core/settings/workload_settings.h"

#include <numeric>

namespace fg {

Places::Places(const WorkloadSettings& settings, OpKind timed, std::uint64_t nodeSeed, std::uint64_t worker)
    : timed_(timed),
      punctual_(settings.count("concurrency")),
      taken_(settings.count("concurrency")),
      free_(taken_.size())
{
    std::iota(free_.rbegin(), free_.rend(), 0);
    if (settings.isSet("rate")) {
        arrivals_.emplace(settings, settings.decimal("rate"), nodeSeed, worker);
    }
}

void Places::advanceTo(RunTime now, std::span<const Completion> completed)
{
    // Submitting can block. If a request has taken all the time since the last turn, the storage may be why this turn
    // is late, and a freeze must not pass for the agent's lateness.
    const auto tookAllThatTime = [&](const Completion& completion) {
        const RunTime sent = now - completion.took;
        return sent >= now_ && sent <= wakeAt_;
    };
    if (wakeAt_ < now && std::ranges::any_of(completed, tookAllThatTime)) {
        heldUntil_ = now;
    }
    admitsUntil_ = catchUp_.timeAt(now, heldUntil_ == now ? never : awaited_);
    now_ = now;
}

std::optional<std::uint32_t> Places::admit(Actions& actions)
{
    if (free_.empty() || (arrivals_ && arrivals_->next() > admitsUntil_)) {
        return std::nullopt;
    }
    const std::uint32_t place = free_.back();
    free_.pop_back();
    Taken& taken = taken_[place] = {now_, now_, now_};
    if (arrivals_) {
        taken.due = arrivals_->next();
        taken.punctual = punctual_.start(std::max(taken.due, heldUntil_), now_);
        arrivals_->advance();
    }
    actions.beginnings.push_back({timed_, place, taken.due + (taken.begun - taken.punctual)});
    return place;
}

void Places::answer(std::uint32_t place, Actions& actions) const
{
    const Taken& taken = taken_[place];
    const Duration service = now_ - taken.begun;
    actions.timings.push_back({.kind = timed_,
                               .took = taken.punctual - taken.due + service,
                               .lane = place,
                               .service = arrivals_ ? std::optional(service) : std::nullopt,
                               .lateness = taken.begun - taken.punctual});
}

void Places::release(std::uint32_t place, Duration overslept)
{
    if (arrivals_) {
        punctual_.finished(taken_[place].punctual, now_ - taken_[place].begun - overslept);
    }
    free_.push_back(place);
}

void Places::publish(Actions& actions)
{
    awaited_ = arrivals_ && !free_.empty() ? arrivals_->next() : never;
    wakeAt_ = awaited_ == never ? never : catchUp_.wakeFor(awaited_, free_.size() == taken_.size());
    actions.wakeAt = wakeAt_;
    if (arrivals_) {
        actions.backlog = {.nextDue = arrivals_->next() + punctual_.behind(),
                           .periodNanoseconds = arrivals_->periodNanoseconds(),
                           .waitsForSlot = free_.empty(),
                           .kind = timed_};
    }
}

} // namespace fg
