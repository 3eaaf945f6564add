#include "agents/loaded/bucket/engine.h"

#include "agents/loaded/bucket/carrier.h"

#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

/// Long enough for the id of an upload that was just asked for to come back, so that it can be aborted.
constexpr Duration grace = 1s;
constexpr Duration looksUpEvery = 100ms;

std::unique_ptr<RequestCarrier> carrierFor(const S3Site& site, const ObjectWorkload& workload)
{
    const Needs needs = workload.needs();
    // A job's readers and ranks would each have a CPU. Training has only one worker, which TLS alone could fill.
    constexpr std::uint32_t mostThreads = 1024;
    const bool onThreads = needs.slotsAreProcesses && needs.slotCount <= mostThreads;
    return (onThreads ? carryOnThreads : carryOnWorker)(
        site, needs.slotCount, measuringPatience,
        [meter = workload.meter()](const S3Setback& setback) { meter->retrying(setback); });
}

class BucketEngine final : public Engine {
public:
    BucketEngine(const RunObjects& objects, ObjectWorkload& workload, std::size_t firstEndpoint, std::stop_token over)
        : objects_(objects),
          workload_(workload),
          over_(std::move(over)),
          turn_(firstEndpoint),
          slots_(workload.needs().slotCount),
          carrier_(carrierFor(objects.site(), workload))
    {
    }

    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        for (const IoRequest& request : requests) {
            // The worker closes what was created when it winds down.
            if (request.kind == OpKind::Close) {
                results.push_back({.slot = request.slot});
                continue;
            }
            S3Request call = describe(workload_.operationIn(request.slot), request.data);
            call.endpoint = static_cast<std::uint32_t>(turn_++ % objects_.site().endpoints.size());
            slots_[request.slot].verb = call.verb;
            workload_.meter()->sent(request.slot, call.verb, *call.endpoint);
            carrier_->start(request.slot, call);
        }
        wait(0ns, results);
    }

    void wait(Duration until, std::vector<IoResult>& results) override
    {
        const Duration clock = now();
        dropAt_ = over_.stop_requested() ? std::min(dropAt_, clock + grace) : never;
        if (clock >= dropAt_) {
            carrier_->abandon(answers_);
        } else {
            carrier_->wait(std::min(until, clock + looksUpEvery), answers_);
        }
        for (S3Result& answer : answers_) {
            if (slots_[answer.slot].verb == S3Verb::CompleteUpload && answer.fault == S3Fault::NotFound) {
                lookForObject(std::move(answer));
            } else {
                results.push_back(settle(std::move(answer)));
            }
        }
        answers_.clear();
    }

    [[nodiscard]] std::string detail() const override { return carrier_->detail(); }
    [[nodiscard]] std::string whyFailed(std::uint32_t slot) const override { return slots_[slot].failure; }

private:
    struct Slot {
        S3Verb verb = S3Verb::Get;
        std::string failure;
        /// While lookForObject() waits for its answer.
        S3Result completion;
    };
    struct Upload {
        std::string id;
        std::vector<std::string> etags;
        std::string completion;
    };

    [[nodiscard]] std::uint64_t partOf(const Operation& write) const
    {
        return write.offset / workload_.parts().part.count;
    }

    S3Request describe(const Operation& operation, char* buffer)
    {
        S3Request call{.key = objects_.keyOf(operation)};
        const std::span data(buffer, operation.length);
        if (operation.kind == OpKind::Read) {
            call.verb = Bytes{operation.length} == objects_.sizeOf(operation.file) ? S3Verb::Get : S3Verb::GetRange;
            call.into = data;
            call.offset = operation.offset;
        } else if (operation.area == Area::Dataset) {
            call.verb = S3Verb::Put;
            call.body = data;
        } else if (operation.kind == OpKind::Create) {
            call.verb = S3Verb::CreateUpload;
            objects_.space().expectUploads();
        } else if (operation.kind == OpKind::Write) {
            call.verb = S3Verb::PutPart;
            call.uploadId = uploads_.at(operation.file).id;
            call.part = static_cast<std::uint32_t>(partOf(operation) + 1);
            call.body = data;
        } else if (operation.kind == OpKind::Fsync) {
            Upload& upload = uploads_.at(operation.file);
            upload.completion = completionOf(upload.etags);
            call.verb = S3Verb::CompleteUpload;
            call.uploadId = upload.id;
            call.body = upload.completion;
        } else {
            call.verb = S3Verb::Delete;
        }
        return call;
    }

    void followUpload(S3Verb verb, const Operation& operation, const S3Result& answer)
    {
        if (verb == S3Verb::CreateUpload) {
            const auto [shard, part] = workload_.parts();
            uploads_[operation.file] = {answer.text, std::vector<std::string>(ceilDivide(shard.count, part.count))};
            objects_.space().opened({objects_.keyOf(operation), answer.text});
        } else if (verb == S3Verb::PutPart) {
            uploads_.at(operation.file).etags[partOf(operation)] = answer.text;
        } else if (verb == S3Verb::CompleteUpload) {
            uploads_.erase(operation.file);
            objects_.space().completed(objects_.keyOf(operation));
        }
    }

    /// An upload is also gone if an earlier try completed it, and only the answer was lost.
    void lookForObject(S3Result completion)
    {
        const std::uint32_t slot = completion.slot;
        const std::string key = objects_.keyOf(workload_.operationIn(slot));
        carrier_->start(slot, {.verb = S3Verb::Head, .key = key, .endpoint = completion.endpoint});
        slots_[slot] = {.verb = S3Verb::Head, .completion = std::move(completion)};
    }

    /// What the look says of the completion.
    S3Result afterLook(S3Result look)
    {
        Slot& slot = slots_[look.slot];
        slot.verb = S3Verb::CompleteUpload;
        slot.completion.finished = look.finished;
        if (look.succeeded() && look.objectSize == workload_.parts().shard.count) {
            slot.completion.fault = S3Fault::None;
        }
        workload_.note({S3Verb::Head, std::move(look)});
        return std::move(slot.completion);
    }

    IoResult settle(S3Result answer)
    {
        const Operation& operation = workload_.operationIn(answer.slot);
        Slot& slot = slots_[answer.slot];
        if (slot.verb == S3Verb::Head) {
            answer = afterLook(std::move(answer));
        }
        if (answer.succeeded() && slot.verb == S3Verb::Get && answer.bytes != operation.length) {
            answer.fault = S3Fault::WrongSize;
            answer.error = fmt::format("cannot trust {}: it had {} bytes, and a read of all of it brought {}. If "
                                       "something else changed it, run again; otherwise the storage is losing data.",
                                       objects_.pathOf(operation.area, operation.file), operation.length, answer.bytes);
        }
        if (answer.succeeded()) {
            followUpload(slot.verb, operation, answer);
        } else {
            slot.failure = answer.error;
        }
        const IoResult result{answer.slot, answer.succeeded() ? static_cast<std::int32_t>(operation.length) : -EIO,
                              answer.started, answer.finished};
        workload_.note({slot.verb, std::move(answer)});
        return result;
    }

    const RunObjects& objects_;
    ObjectWorkload& workload_;
    std::stop_token over_;
    Duration dropAt_ = never;
    std::size_t turn_;
    std::vector<Slot> slots_;
    /// By file.
    std::map<std::uint64_t, Upload> uploads_;
    std::vector<S3Result> answers_;
    std::unique_ptr<RequestCarrier> carrier_;
};

} // namespace

std::unique_ptr<Engine> makeBucketEngine(const RunObjects& objects, ObjectWorkload& workload, std::size_t firstEndpoint,
                                         std::stop_token over)
{
    return std::make_unique<BucketEngine>(objects, workload, firstEndpoint, std::move(over));
}

} // namespace fg
