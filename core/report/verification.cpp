#include "core/report/verification.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/run_label.h"
#include "core/store/long_read.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace fg {
namespace {

using enum VerifiedRun::Outcome;

class Verifier {
public:
    Verifier(const StoreReader& store, std::span<const PrintedDigest> printed, const std::stop_token& stop)
        : store_(store),
          digester_(store, stop),
          unclaimed_(printed.begin(), printed.end()),
          ownDigests_(printed.empty())
    {
    }

    VerifiedRun judge(const Run& run)
    {
        VerifiedRun verified{.run = run.id, .uuid = run.uuid, .label = labelOf(run)};
        if (run.state == RunState::Running) {
            verified.detail = "it is still being written";
            return verified;
        }
        std::optional<Digest> now;
        try {
            now = digester_.compute(run);
        } catch (const BadInput&) {
            verified.detail = "its measurements are damaged";
        }
        const std::optional<Digest> expected = ownDigests_ ? digester_.recorded(run.id) : claim(run, now);
        if (!now) {
            verified.outcome = Changed;
            return verified;
        }
        verified.digest = store_.isSlim(run.id) ? now->totals : now->text();
        if (!expected) {
            verified.detail = ownDigests_ ? "no digest was recorded at its end" : "the report does not have it";
        } else if (expected->totals != now->totals) {
            verified.outcome = Changed;
            verified.detail = "its settings, facts or totals differ";
        } else if (store_.isSlim(run.id)) {
            verified.outcome = TotalsIntact;
        } else if (expected->ticks != now->ticks) {
            verified.outcome = Changed;
            verified.detail = "its totals are the same, but its ticks differ";
        } else {
            verified.outcome = Intact;
        }
        // It lies outside the digest, yet changes the figures.
        if (run.exclusion && verified.detail.empty()) {
            verified.detail = "it is excluded: " + *run.exclusion;
        }
        return verified;
    }

    [[nodiscard]] const std::vector<PrintedDigest>& unclaimed() const { return unclaimed_; }

private:
    /// The file's own digest only helps to find a changed run's entry in a list without UUIDs. It proves nothing.
    std::optional<Digest> claim(const Run& run, const std::optional<Digest>& now)
    {
        const std::optional<Digest> recorded = digester_.recorded(run.id);
        const auto found = std::ranges::find_if(unclaimed_, [&](const PrintedDigest& each) {
            return (now && each.digest.totals == now->totals) || each.uuid == run.uuid || each.digest == recorded;
        });
        if (found == unclaimed_.end()) {
            return std::nullopt;
        }
        Digest digest = found->digest;
        unclaimed_.erase(found);
        return digest;
    }

    const StoreReader& store_;
    Digester digester_;
    std::vector<PrintedDigest> unclaimed_;
    bool ownDigests_;
};

void sumUp(Verification& verification, bool ownDigests)
{
    const auto count = [&](VerifiedRun::Outcome outcome) {
        return static_cast<std::size_t>(std::ranges::count(verification.runs, outcome, &VerifiedRun::outcome));
    };
    std::vector<std::string> parts;
    for (const auto outcome : {Intact, TotalsIntact, Changed, Missing, Unchecked}) {
        if (count(outcome) > 0) {
            parts.push_back(fmt::format("{} {}", count(outcome), nameOf(outcome)));
        }
    }
    verification.passed = count(Changed) + count(Missing) == 0;
    std::string& text = verification.summary;
    text = parts.empty() ? "The evaluation has no runs."
                         : fmt::format("{}: {}.", plural(verification.runs.size(), "run"), join(parts, ", "));
    if (!verification.passed) {
        text += ownDigests ? " Do not rely on this file. Get another copy."
                           : " These are not the runs that the report was made from. Ask its author for their file.";
    } else if (ownDigests && !parts.empty()) {
        text += " That is against the file's own digests, which whoever changed a run could change too. Name the "
                "signed report to check against that.";
    } else if (count(Unchecked) > 0) {
        text += " The unchecked runs can make this file's figures differ from the report's.";
    }
    if (!parts.empty()) {
        text += " Requirements, prices and other terms are not checked.";
    }
    if (count(TotalsIntact) > 0) {
        text += " A slim copy proves its totals, but not its plots over time.";
    }
}

} // namespace

std::string_view nameOf(VerifiedRun::Outcome outcome)
{
    constexpr auto names =
        std::to_array<std::string_view>({"intact", "totals intact", "changed", "missing", "unchecked"});
    return names.at(static_cast<std::size_t>(outcome));
}

Verification verify(const std::filesystem::path& evaluation, std::span<const PrintedDigest> printed,
                    const std::stop_token& stop, const std::function<void(double)>& progress)
{
    Verification verification;
    readUndisturbed(evaluation, [&](const StoreReader& store) {
        verification.runs.clear();
        Verifier verifier(store, printed, stop);
        const std::vector<Run> runs = store.runs();
        for (const Run& run : runs) {
            if (progress) {
                progress(static_cast<double>(verification.runs.size()) / static_cast<double>(runs.size()));
            }
            verification.runs.push_back(verifier.judge(run));
        }
        for (const PrintedDigest& each : verifier.unclaimed()) {
            verification.runs.push_back(
                {.outcome = Missing, .uuid = each.uuid, .detail = "no run has the digest " + each.digest.text()});
        }
    });
    sumUp(verification, printed.empty());
    return verification;
}

} // namespace fg
