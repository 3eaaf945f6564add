#include "core/query/failure_words.h"

#include "core/measure/lists.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

constexpr std::size_t mostNamed = 3;

std::string objectiveFinding(const FailureTest& test)
{
    std::vector<std::string> missing;
    std::vector<std::string> meeting;
    for (const Survival& each : test.candidates) {
        if (each.worst.met == false) {
            missing.push_back(each.run().candidate);
        } else if (each.worst.met == true && each.alwaysTraced()) {
            meeting.push_back(each.run().candidate);
        }
    }
    const std::vector<std::string>& names = missing.empty() ? meeting : missing;
    if (names.empty() || !test.fault.recoverWithin) {
        return {};
    }
    const std::array<const char*, 2> verb =
        missing.empty() ? std::array{"meets", "meet"} : std::array{"misses", "miss"};
    return fmt::format(" {} {} the objective of {}.", test.candidates.size() > 1 ? listText(names) : "It",
                       verb.at(names.size() > 1 ? 1 : 0), plannedText(*test.fault.recoverWithin));
}

} // namespace

std::string plannedText(Duration time)
{
    return time < 1s ? fmt::format("{:g} ms", toSeconds(time) * 1e3) : fmt::format("{:g} s", toSeconds(time));
}

std::string outageText(const Disruption& disruption)
{
    return (disruption.outageIsOpen ? "≥ " : "") + format(disruption.outage);
}

std::string fateOf(const Disruption& worst)
{
    if (worst.formerLevel && !worst.leftTrace()) {
        return "shows no trace of the fault";
    }
    const std::string outage = worst.outageStandsOut ? "has an outage of " + outageText(worst) : "has no clear outage";
    if (!worst.recovery) {
        return worst.neverRecovered() ? outage + " and does not recover" : outage;
    }
    return outage +
           (*worst.recovery > 0ns ? " and recovers in " + format(*worst.recovery) : " and keeps its throughput");
}

std::string findingOf(const FailureTest& test)
{
    std::vector<const Survival*> named(test.candidates.size());
    std::ranges::transform(test.candidates, named.begin(), [](const Survival& each) { return &each; });
    std::ranges::stable_sort(named, {}, [](const Survival* each) {
        return std::pair(each->worst.recovery.value_or(never), each->worst.outage);
    });
    if (named.size() > mostNamed) {
        named = {named.front(), named.back()};
    }
    std::vector<std::string> parts;
    parts.reserve(named.size());
    for (const Survival* each : named) {
        parts.push_back(each->run().candidate + ' ' + fateOf(each->worst));
    }
    if (parts.size() < test.candidates.size()) {
        parts.emplace_back("the others lie between");
    }
    return join(parts, "; ") + '.' + objectiveFinding(test);
}

} // namespace fg
