#include "core/analysis/decision/claim_questions.h"

#include "core/analysis/decision/claim_trial.h"
#include "core/analysis/decision/claim_workload.h"
#include "core/analysis/decision/vendor_units.h"
#include "core/measure/text.h"
#include "core/record/scenario_runs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace fg {
namespace {

using Own = std::span<const OwnLoad>;

struct Answer {
    bool answered = false;
    std::string why;
};

/// Loads are alike within a factor of two, and mixes within ten points.
constexpr double alikeFactor = 2;
constexpr double alikePoints = 10;
constexpr const char* nothingOwn = "None of your own workloads has run yet, to set it against.";

double factorBetween(double one, double other)
{
    return std::max(one / other, other / one);
}

/// None if the claim states all of them.
std::optional<Answer> lacking(const Claim& claim, std::initializer_list<std::string_view> needed)
{
    std::vector<std::string> names = claim.load.unstated();
    std::erase_if(names, [&](const std::string& name) { return std::ranges::find(needed, name) == needed.end(); });
    return names.empty() ? std::nullopt
                         : std::optional<Answer>({false, fmt::format("Ask for the {}.", listText(names))});
}

bool accessesAlike(const ClaimedLoad& stated, const ClaimedLoad& own)
{
    return stated.blockSize && stated.readPercent &&
           (stated.pattern == "sequential") == (own.pattern == "sequential") &&
           factorBetween(*stated.blockSize, *own.blockSize) <= alikeFactor &&
           std::abs(*stated.readPercent - *own.readPercent) <= alikePoints;
}

Answer method(const Claim& claim, Own /*own*/)
{
    return lacking(claim, {"block size", "mix", "queue depth"})
        .value_or(Answer{true, fmt::format("{}, at depth {}.", claim.load.accessText(),
                                           wholeText(claim.load.queueDepth.value_or(0)))});
}

Answer pattern(const Claim& claim, Own own)
{
    if (std::optional<Answer> open = lacking(claim, {"block size", "mix", "pattern"})) {
        return std::move(*open);
    }
    if (own.empty()) {
        return {false, nothingOwn};
    }
    const OwnLoad& nearest = *std::ranges::min_element(own, {}, [&](const OwnLoad& each) {
        return std::pair(!accessesAlike(claim.load, each.load),
                         factorBetween(*claim.load.blockSize, *each.load.blockSize));
    });
    if (accessesAlike(claim.load, nearest.load)) {
        return {true, fmt::format("Yes: {} does {}.", quote(nearest.workload), nearest.load.accessText())};
    }
    return {false, fmt::format("None of your workloads does {}; {} does {}. Ask for figures at yours.",
                               claim.load.accessText(), quote(nearest.workload), nearest.load.accessText())};
}

Answer tail(const Claim& claim, Own /*own*/)
{
    if (!claim.latency) {
        return {false, "No latency is claimed. Ask for the p99 at this load."};
    }
    if (claim.statistic.empty()) {
        return {false, "It does not say which latency. Ask for the p99."};
    }
    if (claim.statistic.starts_with("p99") || claim.statistic == "max") {
        return {true, fmt::format("It is the {}.", claim.statistic)};
    }
    return {false, fmt::format("It is the {}, which hides the tail. Ask for the p99.", claim.statistic)};
}

Answer concurrency(const Claim& claim, Own own)
{
    if (std::optional<Answer> open = lacking(claim, {"queue depth", "workers", "clients"})) {
        return std::move(*open);
    }
    if (own.empty()) {
        return {false, nothingOwn};
    }
    const double claimed = claim.load.inFlight();
    // A workload that accesses as the claim does is the one to go by, where there is one.
    const OwnLoad& nearest = *std::ranges::min_element(own, {}, [&](const OwnLoad& each) {
        return std::pair(!accessesAlike(claim.load, each.load), factorBetween(claimed, each.load.inFlight()));
    });
    const bool alike = factorBetween(claimed, nearest.load.inFlight()) <= alikeFactor;
    return {alike,
            fmt::format("It has {} in flight, and {} has up to {}.{}", wholeText(claimed), quote(nearest.workload),
                        wholeText(nearest.load.inFlight()), alike ? "" : " Ask for figures at yours.")};
}

Answer cache(const Claim& claim, Own /*own*/)
{
    const std::string& state = claim.load.cache;
    if (state.empty()) {
        return {false, "Ask how the caches were set, and how large the dataset was."};
    }
    if (state == "warm") {
        return {true, "Warm, so it may be a figure of the clients' memory."};
    }
    return {true, state == "cold" ? "Cold." : "The clients' cache was bypassed."};
}

struct Asked {
    std::string_view code;
    std::string_view question;
    Answer (*answer)(const Claim&, Own);
};

constexpr std::array asked{
    Asked{"method", "Is the method stated?", method},
    Asked{"pattern", "Is it our access pattern?", pattern},
    Asked{"tail", "Is it p99 rather than the mean?", tail},
    Asked{"concurrency", "Is it at our concurrency?", concurrency},
    Asked{"cache", "Cold or warm?", cache},
};

} // namespace

std::vector<OwnLoad> ownLoadsIn(std::span<const MatchedSet> sets)
{
    std::vector<OwnLoad> own;
    for (const MatchedSet& set : sets) {
        const Run& run = set.sample();
        const std::optional<ClaimedLoad> load = loadOf(run);
        if (!load || isClaimWorkload(set.workload) || usesNullEngine(run) || inScenario(run) ||
            run.lead().kind == "metadata") {
            continue;
        }
        const auto known = std::ranges::find(own, set.workload, &OwnLoad::workload);
        if (known == own.end()) {
            own.push_back({set.workload, *load});
        } else if (load->clients > known->load.clients) {
            known->load = *load;
        }
    }
    return own;
}

std::vector<ClaimQuestion> questionsOn(const Claim& claim, std::span<const OwnLoad> own)
{
    std::vector<ClaimQuestion> questions;
    questions.reserve(asked.size());
    for (const Asked& each : asked) {
        Answer answer = each.answer(claim, own);
        questions.push_back({each.code, each.question, answer.answered, std::move(answer.why)});
    }
    return questions;
}

} // namespace fg
