#include "core/conduct/onlooker.h"

#include "core/conduct/queue.h"
#include "core/conduct/resume.h"
#include "core/record/job_facts.h"
#include "core/record/search.h"
#include "core/record/watched_job.h"
#include "core/store/presence.h"
#include "core/store/reader.h"
#include "core/store/writer_lock.h"

#include <sys/stat.h>

#include <algorithm>

namespace fg {
namespace {

/// Whether both are of one workload on one candidate. A search's trials each have settings of their own.
bool isAlike(const QueuedRun& queued, const Run& run)
{
    return queued.candidate == run.candidate && (busySought(run) ? queued.workload == run.sweep->name + ", search"
                                                                 : queued.fingerprint == plannedFingerprint(run));
}

bool standsFor(const QueuedRun& queued, const Run& run)
{
    const bool sameNodes = queued.scale == run.scale && (run.scale != "each" || queued.label == labelOf(run));
    return isAlike(queued, run) && sameNodes && (busySought(run) || queued.repeat == run.repeat);
}

} // namespace

std::optional<Onlooker::Stamp> Onlooker::stamp() const
{
    struct stat file{};
    if (::stat(file_.c_str(), &file) != 0) {
        return std::nullopt;
    }
    return Stamp{file.st_dev, file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec};
}

Sight Onlooker::look()
{
    const std::optional<Stamp> now = stamp();
    if (!now && !stamp_) {
        states_ = States{};
        return {};
    }
    requireStillThere(file_);
    if (now == stamp_ && !work_ && !WriterLock::isHeld(file_)) {
        return {};
    }
    const StoreReader store(file_);
    const States states = store.states();
    Sight sight{.hasWriter = store.hasWriter(), .runsChanged = states_ && states != *states_};
    const bool begins = sight.hasWriter && !work_;
    if (begins) {
        begin(states);
    }
    if (work_) {
        sight.ended = takeEnded(store, states);
        if ((begins || sight.runsChanged) && !states.empty() && states.rbegin()->first > work_->earlier) {
            const RunId latest = states.rbegin()->first;
            work_->latestSeen = work_->latest && work_->latest->id == latest ? work_->latestSeen : monotonicNow();
            work_->latest = store.run(latest);
            readQueue(store.planOf(latest));
        }
        sight.toCome = work_->toCome;
        sight.status = statusIn(store);
    }
    if (!sight.hasWriter) {
        work_.reset();
    }
    stamp_ = now;
    states_ = states;
    return sight;
}

void Onlooker::begin(const States& states)
{
    work_.emplace();
    for (const auto& [id, state] : states_ ? *states_ : states) {
        work_->earlier = state == RunState::Running ? work_->earlier : id;
    }
}

std::vector<RunOutcome> Onlooker::takeEnded(const StoreReader& store, const States& states)
{
    std::vector<RunOutcome> ended;
    for (auto next = states.upper_bound(work_->told); next != states.end() && next->second != RunState::Running;
         ++next) {
        if (const std::optional<Run> run = store.run(next->first)) {
            ended.push_back({labelOf(*run), run->state, run->error});
            if (run->state == RunState::Failed && run->id > work_->earlier) {
                work_->failed.push_back(*run);
            }
        }
        work_->told = next->first;
    }
    return ended;
}

void Onlooker::readQueue(const std::string& planText)
{
    std::vector<QueuedRun>& queue = work_->toCome;
    queue.clear();
    if (isWatch(work_->latest.value())) {
        work_->whole = {};
        return;
    }
    try {
        const Plan plan = parsePlan(planText, file_.parent_path() / "plan.toml");
        const Remainder left = remainderOf(plan, file_);
        queue = queueOf(plan, left.runs);
        work_->held = left.held;
        work_->whole = timeNeeded(plan, schedule(plan));
    } catch (const BadInput&) {
        // The plan may rest on files beside it, which the evaluation has not kept. Its runs can still be watched.
        work_->whole = {};
    }
    if (const Run& latest = work_->latest.value(); latest.state != RunState::Complete) {
        const auto own = std::ranges::find_if(queue, [&](const QueuedRun& run) { return standsFor(run, latest); });
        queue.erase(queue.begin(), own == queue.end() ? queue.begin() : own + 1);
    }
    // A failure ends that workload's runs on that candidate.
    std::erase_if(queue, [&](const QueuedRun& queued) {
        return std::ranges::any_of(work_->failed, [&](const Run& run) { return isAlike(queued, run); });
    });
}

Status Onlooker::statusIn(const StoreReader& store) const
{
    Status status{.activity = "Preparing"};
    if (!work_->latest) {
        return status;
    }
    const Run& run = *work_->latest;
    if (isWatch(run)) {
        return {.activity = "Watching a job"};
    }
    status.run = run.id;
    if (run.state == RunState::Running) {
        const Timeline& timeline = run.lead().timeline;
        const Duration measured = store.pooledEnd(run.id, 0) * timeline.interval;
        const Duration warmupLeft = measured > 0ns ? 0ns : timeline.warmup - (monotonicNow() - work_->latestSeen);
        status.activity = measured > 0ns || timeline.warmup == 0ns ? "Measuring" : "Warming up";
        status.runLabel = labelOf(run);
        status.left = std::max(warmupLeft, 0ns) + std::max(timeline.duration - measured, 0ns);
    }
    const std::size_t running = run.state == RunState::Running ? 1 : 0;
    if (work_->whole > 0ns && running + work_->toCome.size() > 0) {
        for (const QueuedRun& queued : work_->toCome) {
            status.left += queued.length;
        }
        const std::size_t before = work_->held + work_->failed.size();
        status.runNumber = before + 1;
        status.runCount = before + running + work_->toCome.size();
        status.fraction = std::clamp(1 - (toSeconds(status.left) / toSeconds(work_->whole)), 0.0, 1.0);
    } else if (work_->whole > 0ns) {
        status.activity = "Finishing";
        status.fraction = 1;
    }
    return status;
}

} // namespace fg
