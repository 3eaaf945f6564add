#include "agents/link/custody.h"

#include "core/measure/hash.h"

namespace fg {

Custody::Custody() : standing_{.agent = randomWord() | 1U} {}

void Custody::note(const wire::Request& request, std::uint64_t reportsMade)
{
    standing_.requestsHeard += wire::isPassing(request) ? 0 : 1;
    if (std::holds_alternative<wire::Attach>(request)) {
        standing_.served = true;
    } else if (const auto* held = std::get_if<wire::Hold>(&request)) {
        hold(held->run, reportsMade);
    } else if (const auto* start = std::get_if<wire::Start>(&request)) {
        standing_.started = true;
        standing_.zero = start->zero;
    } else if (const auto* stop = std::get_if<wire::Stop>(&request)) {
        standing_.stopped = standing_.stopped || !stop->orderly;
        standing_.orderlyEnd = stop->orderly ? stop->at : standing_.orderlyEnd;
    } else if (const auto* prepare = std::get_if<wire::Prepare>(&request)) {
        scratch_[prepare->target.stream] = prepare->target;
    } else if (const auto* meet = std::get_if<wire::Meet>(&request)) {
        scratch_[meet->target.stream] = meet->target;
    } else if (std::holds_alternative<wire::Check>(request) || std::holds_alternative<wire::Clean>(request)) {
        hold("", 0);
    }
}

void Custody::hold(std::string run, std::uint64_t firstReport)
{
    standing_ = {.agent = standing_.agent,
                 .served = standing_.served,
                 .requestsHeard = standing_.requestsHeard,
                 .run = std::move(run),
                 .runsFirstReport = firstReport};
}

} // namespace fg
