#include "agents/loaded/bucket/datasets.h"
#include "agents/loaded/bucket/source.h"
#include "agents/loaded/bucket/tasks.h"
#include "agents/loaded/bucket/workers.h"
#include "agents/probes/node.h"
#include "agents/session/gpu_hook.h"
#include "agents/session/node_checks.h"
#include "agents/session/pinning.h"
#include "core/measure/hash.h"
#include "core/record/bucket_facts.h"
#include "core/record/check_facts.h"

#include <fmt/core.h>

#include <set>

namespace fg {
namespace {

/// Asks each endpoint in turn, and lets no other stand in for one that fails.
void readAtEachEndpoint(BucketLink& link, const std::string& key, std::string_view expected, Effort& effort)
{
    const std::unique_ptr<S3Errands> errands = link.errands(effort.token(), firstPatience);
    const std::vector<WebAddress>& endpoints = link.site().endpoints;
    std::string data(std::max<std::size_t>(expected.size(), 1), '\0');
    for (std::uint32_t place = 0; place < endpoints.size(); ++place) {
        const S3Result result =
            errands->attempt({.verb = S3Verb::GetRange, .key = key, .into = data, .endpoint = place});
        if (!result.succeeded() && result.fault != S3Fault::NotFound) {
            throw S3Error(result);
        }
        if (!result.succeeded() || !data.starts_with(expected)) {
            throw Error(fmt::format("cannot use {}: it does not give {} as it was {}. List only endpoints of one "
                                    "system, which all show a write at once.",
                                    endpoints[place].authority, link.pathOf(key),
                                    expected.empty() ? "listed" : "just written"));
        }
        effort.advance({});
    }
}

/// Makes every kind of request that a run or its cleaning will.
void rehearse(BucketSpace& space, Effort& effort)
{
    S3Errands& errands = space.errands();
    const std::string key = space.trialKey();
    const std::string text = randomUuid();
    space.expectUploads();
    const S3Upload upload{key, errands.createUpload(key)};
    space.opened(upload);
    const std::string etag =
        errands.perform({.verb = S3Verb::PutPart, .key = key, .body = text, .uploadId = upload.id, .part = 1}).text;
    errands.completeUpload(upload, {&etag, 1});
    space.completed(key);
    errands.abortUpload({key, errands.createUpload(key)});
    readAtEachEndpoint(space.link(), key, text, effort);
    errands.remove({&key, 1});
}

/// Tries one workload after another, and adds up what their datasets will take.
class BucketRehearsal {
public:
    BucketRehearsal(const wire::Check& request, Effort& effort)
        : request_(request), effort_(effort), link_(request.target), facts_(link_.facts())
    {
    }

    void add(const WorkloadSettings& settings)
    {
        const BucketSource* source = sourceOf(settings);
        // The fewest nodes have the largest shards.
        const std::uint64_t nodes = std::ranges::min(request_.nodeCounts);
        const Footprint footprint = settings.footprint(nodes);
        const Workloads workers = makeObjectWorkloads(
            settings, 0, {.nodes = nodes, .sharesDataset = footprint.sharing != Sharing::None, .catalog = source}, 1,
            1s);
        std::ignore = choosePinning(settings, workers.size(), bucketMount(), allowedCpus());
        lookForInterface(settings, std::ranges::max(request_.nodeCounts), facts_);
        checkGpus(settings, workers, {bucketMount()});
        if (!onlyReads(settings, footprint) && !space_) {
            space_ = std::make_unique<BucketSpace>(link_, request_.target.node, effort_);
            rehearse(*space_, effort_);
        }
        if (const DatasetShape shape = settings.dataset(); shape.files > 0 && shapes_.insert(shape).second) {
            needed_ += leftToUpload(*space_, shape, effort_);
        }
    }

    wire::Checked finish()
    {
        facts_[fact::engine] = bucketEngineName;
        lookAtAllocation(facts_);
        return {.facts = facts_,
                .fileSystem = link_.identity(),
                .neededBytes = needed_.bytes.count,
                .neededFiles = needed_.files};
    }

private:
    const BucketSource* sourceOf(const WorkloadSettings& settings)
    {
        if (!settings.isSet("source")) {
            return nullptr;
        }
        const std::string& name = settings.notation("source");
        std::unique_ptr<BucketSource>& source = sources_[name];
        source = source ? std::move(source) : std::make_unique<BucketSource>(link_, name, effort_);
        source->requireFit(settings);
        readAtEachEndpoint(link_, source->keyOf(0), {}, effort_);
        facts_[fact::sourceBytes(name)] = std::to_string(source->size().count);
        facts_[fact::sourceFiles(name)] = std::to_string(source->files());
        return source.get();
    }

    const wire::Check& request_;
    Effort& effort_;
    BucketLink link_;
    std::unique_ptr<BucketSpace> space_;
    std::map<std::string, std::unique_ptr<BucketSource>> sources_;
    std::set<DatasetShape> shapes_;
    Amount needed_;
    Facts facts_;
};

wire::Checked check(const wire::Check& request, Effort& effort)
{
    // It only looks at what is mounted, and a bucket has nothing that could come off.
    if (request.workloads.empty()) {
        return {.facts = bucketFacts(request.target)};
    }
    BucketRehearsal rehearsal(request, effort);
    for (const wire::Workload& workload : request.workloads) {
        rehearsal.add(settingsForBucket(workload));
    }
    return rehearsal.finish();
}

} // namespace

void checkBucket(const wire::Check& request, Task& task)
{
    task.effort().begin("Checking");
    wire::Checked checked = check(request, task.effort());
    checked.id = request.id;
    // A bucket does not say how much room it has.
    checked.freeBytes = INT64_MAX;
    checked.freeFiles = INT64_MAX;
    task.answer({checked});
}

} // namespace fg
