#include "workloads/kinds.h"
#include "workloads/strand.h"

#include <cmath>

namespace fg {
namespace {

/// A pass of a shorter trace would be over before a worker had woken for it.
constexpr Duration shortestPeriod = 1ms;

ReplayPace paceOf(const WorkloadSettings& settings, const TraceFacts& facts)
{
    const bool isRecorded = settings.choice("timing") == "recorded";
    const double nanoseconds = isRecorded ? 1000 / settings.decimal("speed") : 0;
    const Duration span(std::llround(static_cast<double>(facts.microseconds) * nanoseconds));
    return {isRecorded, settings.isOn("loop"), -settings.time("warmup"), nanoseconds,
            isRecorded ? std::max(span, shortestPeriod) : 0ns};
}

/// Without its slots.
Needs needsOf(const ReplayPace& pace, const TraceFacts& facts)
{
    Needs needs{.slotCount = 0,
                .bufferSize = Bytes{std::min(facts.largestRequest, largestStep)},
                .alignment = Bytes{directStepUnit},
                .kinds = {OpKind::Open, OpKind::Create, OpKind::Close, OpKind::Fsync},
                .paced = pace.isRecorded,
                .outlastsDuration = !pace.loops,
                .slotsAreProcesses = facts.strands > 1};
    if (facts.reads > 0) {
        needs.kinds.push_back(OpKind::Read);
    }
    if (facts.writes > 0) {
        needs.kinds.push_back(OpKind::Write);
    }
    return needs;
}

// Aligned, so that no two workers write to one cache line.
class alignas(64) Replay final : public Workload {
public:
    Replay(Needs needs, const ReplayPace& pace, std::span<const ScriptStrand> scripts, std::uint32_t depth)
        : needs_(std::move(needs)), period_(pace.period), owners_(scripts.size() * depth), going_(scripts.size())
    {
        strands_.reserve(scripts.size());
        for (const ScriptStrand& script : scripts) {
            const auto index = static_cast<std::uint32_t>(strands_.size());
            strands_.emplace_back(script, pace, depth, index * depth, static_cast<std::uint32_t>(owners_.size()));
            std::fill_n(owners_.begin() + (index * depth), depth, index);
            owners_.resize(owners_.size() + std::max(script.handles, depth) - depth, index);
        }
        if (!scripts.empty()) {
            needs_.slotCount = static_cast<std::uint32_t>(owners_.size());
            needs_.holderCount = needs_.slotCount - (static_cast<std::uint32_t>(scripts.size()) * depth);
        }
    }

    [[nodiscard]] Needs needs() const override { return needs_; }

    void advance(RunTime now, std::span<const Completion> completed, Actions& actions) override
    {
        for (const Completion& completion : completed) {
            Strand& strand = strands_[owners_[completion.slot]];
            strand.complete(completion);
            going_ -= strand.isDone() ? 1 : 0;
            hasFailed_ = hasFailed_ || !completion.succeeded;
        }
        actions.wakeAt = never;
        actions.backlog = {};
        actions.done = going_ == 0 && !hasFailed_;
        if (hasFailed_) {
            return;
        }
        if (needs_.paced || completed.empty()) {
            sendAll(now, actions);
            return;
        }
        for (const Completion& completion : completed) {
            strands_[owners_[completion.slot]].send(now, actions);
        }
    }

private:
    void sendAll(RunTime now, Actions& actions)
    {
        RunTime heldFrom = never;
        std::uint64_t reads = 0;
        std::uint64_t requests = 0;
        for (Strand& strand : strands_) {
            strand.send(now, actions);
            if (!strand.isHeld()) {
                actions.wakeAt = std::min(actions.wakeAt, strand.nextDue());
            } else if (strand.nextDue() != never) {
                heldFrom = std::min(heldFrom, strand.nextDue());
                reads += strand.script().reads;
                requests += strand.script().reads + strand.script().writes;
            }
        }
        if (needs_.paced && requests > 0) {
            // What is overdue when a run ends is taken to come at the mean rate of the strands that are held up.
            actions.backlog = {heldFrom, static_cast<double>(period_.count()) / static_cast<double>(requests),
                               static_cast<std::uint8_t>(100 * reads / requests), true};
        }
    }

    Needs needs_;
    Duration period_;
    std::vector<Strand> strands_;
    /// By slot: its strand.
    std::vector<std::uint32_t> owners_;
    std::size_t going_;
    bool hasFailed_ = false;
};

} // namespace

Workloads makeTrace(const WorkloadSettings& settings, std::uint64_t /*seed*/, const Job& job)
{
    const TraceFacts facts = traceFactsOf(settings);
    const ReplayPace pace = paceOf(settings, facts);
    const auto depth = static_cast<std::uint32_t>(settings.count("rank_depth"));
    if (facts.strands == 0 || facts.strands > mostStrands / depth) {
        throw Error("cannot replay the trace: this node has none of its ranks, or too many. Run the plan again.");
    }
    Needs needs = needsOf(pace, facts);
    Workloads workers;
    // A check has no script, and only asks what would be needed.
    if (job.script.empty()) {
        needs.slotCount = static_cast<std::uint32_t>(facts.strands) * depth;
        workers.push_back(std::make_unique<Replay>(needs, pace, std::span<const ScriptStrand>(), depth));
        return workers;
    }
    const std::vector<ScriptStrand> strands = checkedStrands(job.script, facts, settings.choice("cache") == "direct");
    needs.opensForWriting = std::ranges::any_of(strands, &ScriptStrand::opensForWriting);
    const std::size_t count = std::min(settings.count("workers"), strands.size());
    for (std::size_t worker = 0; worker < count; ++worker) {
        const std::size_t first = worker * strands.size() / count;
        const std::size_t end = (worker + 1) * strands.size() / count;
        workers.push_back(std::make_unique<Replay>(needs, pace, std::span(strands).subspan(first, end - first), depth));
    }
    return workers;
}

} // namespace fg
