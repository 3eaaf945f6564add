#include "core/transfer/fio_export.h"

#include "core/measure/lists.h"
#include "core/measure/units.h"
#include "core/measure/whole_file.h"
#include "core/plan/plan.h"
#include "core/settings/bucket.h"
#include "core/store/new_file.h"
#include "core/store/reader.h"
#include "core/transfer/fio_job_text.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg {
namespace {

struct CandidateJob {
    FioJobText text;
    Omissions omissions;
    std::vector<std::string> paths;
    bool differsByNode = false;
};

FioJobText::Place placeOf(const Run& run, const JobChoice& choice, CandidateJob& job)
{
    const RunNode node = run.nodes.empty() ? RunNode{} : run.nodes.front();
    const Candidate candidate{.path = run.lead().path};
    const std::string path =
        choice.path.empty() ? candidate.pathOn({.host = node.host}) : std::filesystem::absolute(choice.path).string();
    if (!fitsJobFile(path)) {
        throw BadInput(fmt::format("cannot export a fio job for {}: a job file has no way to spell #, ;, $, \\ or a "
                                   "space at the end. Make a link to it with a plain name, and give that as --path.",
                                   quote(path)));
    }
    job.differsByNode = job.differsByNode || (choice.path.empty() && path != candidate.path);
    return {path, choice.path.empty() && !node.fact(fact::deviceName).empty(), node.fact(fact::engine)};
}

CandidateJob jobFor(std::vector<Run> runs, const std::string& candidate, const JobChoice& choice)
{
    CandidateJob job{.text = FioJobText(runs.front().uuid)};
    std::erase_if(runs, [&](const Run& run) { return run.candidate != candidate; });
    for (const Repeatable& work : repeatablesIn(runs, job.omissions)) {
        // One that failed early does not know its engine, or whether its path is a device.
        const auto latest = std::ranges::find(work.runs.rbegin(), work.runs.rend(), RunState::Complete, &Run::state);
        const Run& run = latest == work.runs.rend() ? *work.runs.back() : **latest;
        if (isBucketPath(choice.path.empty() ? run.lead().path : choice.path)) {
            job.omissions.add(work.name,
                              "a job for a bucket would have to hold its secret key, so give a directory as --path");
            continue;
        }
        const FioJobText::Place place = placeOf(run, choice, job);
        const std::size_t before = job.text.workloads();
        job.text.add(work, place, job.omissions);
        if (job.text.workloads() > before && std::ranges::count(job.paths, place.path) == 0) {
            job.paths.push_back(place.path);
        }
    }
    return job;
}

std::vector<std::string> candidatesToTry(std::span<const std::string> known, std::span<const Run> runs,
                                         const JobChoice& choice)
{
    std::vector<std::string> all;
    std::ranges::copy_if(known, std::back_inserter(all),
                         [&](const std::string& name) { return std::ranges::count(runs, name, &Run::candidate) > 0; });
    if (choice.candidate.empty()) {
        return all;
    }
    if (const std::optional<std::string> named = candidateNamed(all, choice.candidate)) {
        return {*named};
    }
    std::ranges::transform(all, all.begin(), quote);
    throw BadInput(fmt::format("cannot export for the candidate {}: it has none of the chosen runs. Name {}.",
                               quote(choice.candidate), listText(all, "or")));
}

} // namespace

std::vector<std::string> writeFioJob(const std::filesystem::path& evaluation, const std::filesystem::path& output,
                                     const JobChoice& choice)
{
    const StoreReader store(evaluation);
    const std::vector<Run> runs = runsOrOne(store.runs(), choice.run);
    const std::vector<std::string> candidates = candidatesToTry(store.candidates(), runs, choice);
    std::string reasons;
    for (const std::string& candidate : candidates) {
        const CandidateJob job = jobFor(runs, candidate, choice);
        std::vector<std::string> sentences = job.omissions.sentences();
        if (job.text.workloads() == 0) {
            reasons = reasons.empty() ? join(sentences, " ") : reasons;
            continue;
        }
        sentences.insert(sentences.begin(),
                         fmt::format("fio jobs for {} of {}, on {}.", plural(job.text.workloads(), "workload"),
                                     quote(candidate), listText(job.paths)));
        if (job.differsByNode) {
            sentences.emplace_back("The candidate's path differs from node to node, and this is the first node's.");
        }
        NewFile file(output);
        if (const int cause = writeWholeFile(file.draft(), job.text.text(sentences, output.filename().string()))) {
            throw Error(fmt::format("cannot write {}: {}.", output.string(), systemMessage(cause)));
        }
        file.publish();
        sentences.push_back(
            fmt::format("fio's files will take {}. The comments say how to run it, and where fio will differ.",
                        format(job.text.space())));
        if (candidates.size() > 1) {
            sentences.emplace_back("For another candidate, name it with --candidate.");
        }
        return sentences;
    }
    throw BadInput(fmt::format("cannot export a fio job: fio can repeat none of the chosen runs. {}{}Run a block "
                               "workload on a directory, or use --format kit, whose plan has the other kinds too.",
                               reasons, reasons.empty() ? "" : " "));
}

} // namespace fg
