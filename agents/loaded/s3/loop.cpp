#include "agents/loaded/s3/loop.h"

#include "agents/loaded/s3/client.h"
#include "agents/loaded/s3/form.h"
#include "core/measure/error.h"
#include "core/measure/hash.h"
#include "core/measure/text.h"
#include "core/measure/units.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>

namespace fg {
namespace {

constexpr Duration firstBackOff = 50ms;
constexpr Duration longestBackOff = 2s;
constexpr Duration sweepEvery = 100ms;

/// In the order of S3Verb.
constexpr std::array actions{"read",
                             "read",
                             "look at",
                             "write",
                             "delete",
                             "begin the upload of",
                             "write a part of",
                             "complete the upload of",
                             "abort the upload of",
                             "list",
                             "list the uploads in"};
static_assert(actions.size() == static_cast<std::size_t>(S3Verb::ListUploads) + 1);

/// Before 7.77, libcurl takes authorities only from a file.
Descriptor fileInMemory(const std::string& text)
{
    Descriptor file(::memfd_create("authorities", MFD_CLOEXEC));
    if (!file || ::write(file.get(), text.data(), text.size()) != static_cast<ssize_t>(text.size())) {
        throw Error("cannot hold the certificate authorities: " + systemMessage(errno) + ". Check the node's limits.");
    }
    return file;
}

S3Site usable(S3Site site)
{
    checkSite(site);
    loadS3Libraries();
    return site;
}

} // namespace

S3Loop::S3Loop(S3Site site, std::uint32_t slotCount, S3Patience patience, std::size_t firstEndpoint,
               S3SetbackSink onSetback)
    : site_(usable(std::move(site))),
      patience_(patience),
      onSetback_(std::move(onSetback)),
      signer_(site_.credentials, site_.region),
      turn_(firstEndpoint),
      jitter_(randomWord()),
      slots_(slotCount),
      multi_((slotCount * site_.endpoints.size()) + 1,
             [this](void* owner, int code) { endTry(*static_cast<S3Slot*>(owner), code); })
{
    if (!site_.caText.empty()) {
        authorities_ = fileInMemory(site_.caText);
        site_.caFile = fmt::format("/proc/self/fd/{}", authorities_.get());
    }
}

S3Loop::~S3Loop()
{
    std::vector<S3Result> dropped;
    abandon(dropped);
}

void S3Loop::start(std::uint32_t index, const S3Request& request)
{
    S3Slot& slot = slots_.at(index);
    if (slot.state != S3Slot::State::Free) {
        throw Error("two requests to a bucket were given one slot. This is a fault in feedgauge.");
    }
    if (!slot.exchange) {
        slot.exchange = std::make_unique<S3Exchange>(site_.caFile, &slot);
    }
    const std::size_t endpoint = (request.endpoint ? *request.endpoint : turn_++) % site_.endpoints.size();
    slot.request = request;
    slot.result = {.slot = index, .started = monotonicNow(), .endpoint = static_cast<std::uint32_t>(endpoint)};
    slot.failingSince = never;
    beginTry(slot);
    ++inFlight_;
}

void S3Loop::beginTry(S3Slot& slot)
{
    const WebAddress& endpoint = site_.endpoints[slot.result.endpoint];
    HttpForm form = formOf(site_, endpoint, slot.request);
    signer_.sign(form, std::time(nullptr));
    slot.exchange->prepare(urlOf(endpoint, form), form, slot.request);
    multi_.add(slot.exchange->handle());
    slot.state = S3Slot::State::Trying;
}

void S3Loop::endTry(S3Slot& slot, int code, bool wasSilent)
{
    const Duration now = monotonicNow();
    S3Result& result = slot.result;
    S3Answer answer = slot.exchange->finish(code);
    if (wasSilent) {
        answer.breakageText = "nothing came for " + spell(patience_.silence);
    }
    const std::uint64_t moved = slot.request.verb == S3Verb::CompleteUpload ? 0 : answer.moved;
    result.status = answer.status;
    result.tries += slot.exchange->timesSent();
    result.finished = now;
    S3Verdict verdict = judgeAnswer(site_, slot.request, std::move(answer));
    result.throttled += verdict.fault == S3Fault::Throttled ? 1 : 0;
    result.bytes = verdict.fault == S3Fault::None ? moved : 0;
    result.firstByte = result.status != 0 ? slot.exchange->firstByte() - result.started : 0ns;

    slot.failingSince = std::min(slot.failingSince, wasSilent ? slot.exchange->lastHeard() : now);
    if (verdict.mayPass) {
        // Half of it is by chance, so that those who were turned away together do not come back together.
        const Duration half = std::min(longestBackOff, firstBackOff * (1 << std::min(result.tries - 1, 10U))) / 2;
        slot.retryAt = now + half + Duration(jitter_.next() % half.count());
    }
    const bool mayMove = patience_.changesEndpoint && !slot.request.endpoint && verdict.fault == S3Fault::Unreachable;
    if (!verdict.mayPass || slot.retryAt - slot.failingSince >= patience_.retryFor) {
        finish(slot, std::move(verdict));
        return;
    }
    if (onSetback_) {
        onSetback_({result.slot, verdict.fault, slot.exchange->timesSent(), now, errorOf(slot, verdict.cause)});
    }
    result.endpoint = static_cast<std::uint32_t>((result.endpoint + (mayMove ? 1 : 0)) % site_.endpoints.size());
    slot.state = S3Slot::State::BackingOff;
    nextSweep_ = std::min(nextSweep_, slot.retryAt);
}

std::string S3Loop::errorOf(const S3Slot& slot, const std::string& cause) const
{
    const S3Result& result = slot.result;
    const std::string tries =
        result.tries > 1 ? fmt::format(", after {} tries in {}", result.tries, format(result.finished - result.started))
                         : "";
    return fmt::format("cannot {} s3://{}/{} at {}{}: {}", actions.at(static_cast<int>(slot.request.verb)),
                       site_.bucket, replaceAll(printable(slot.request.key, 300), "\n", " "),
                       site_.endpoints[result.endpoint].authority, tries, cause);
}

void S3Loop::finish(S3Slot& slot, S3Verdict verdict)
{
    S3Result& result = slot.result;
    result.fault = verdict.fault;
    result.objectSize = verdict.objectSize;
    result.text = std::move(verdict.text);
    if (!result.succeeded()) {
        result.error = errorOf(slot, verdict.cause);
    }
    slot.state = S3Slot::State::Free;
    ended_.push_back(std::move(result));
}

void S3Loop::sweep(Duration now)
{
    nextSweep_ = now + sweepEvery;
    for (S3Slot& slot : slots_) {
        if (slot.state == S3Slot::State::Trying && now - slot.exchange->lastHeard() >= patience_.silence) {
            multi_.remove(slot.exchange->handle());
            endTry(slot, curl::code::timedOut, true);
        } else if (slot.state == S3Slot::State::BackingOff && slot.retryAt <= now) {
            beginTry(slot);
        } else if (slot.state == S3Slot::State::BackingOff) {
            nextSweep_ = std::min(nextSweep_, slot.retryAt);
        }
    }
}

void S3Loop::wait(Duration until, std::vector<S3Result>& results)
{
    Duration now = monotonicNow();
    until = std::min<Duration>(until, now + 1s);
    do {
        // Sockets first: what came while the caller was away is not the server's silence.
        multi_.turn(std::min(until, nextSweep_));
        now = monotonicNow();
        if (now >= nextSweep_) {
            sweep(now);
        }
    } while (ended_.empty() && now < until);
    handOver(results);
}

void S3Loop::abandon(std::vector<S3Result>& results)
{
    for (S3Slot& slot : slots_) {
        if (slot.state == S3Slot::State::Trying) {
            multi_.remove(slot.exchange->handle());
            slot.result.tries += slot.exchange->timesSent();
        }
        if (slot.state != S3Slot::State::Free) {
            slot.result.finished = monotonicNow();
            finish(slot, {S3Fault::Abandoned, "it was stopped."});
        }
    }
    handOver(results);
}

void S3Loop::handOver(std::vector<S3Result>& results)
{
    inFlight_ -= ended_.size();
    std::ranges::move(ended_, std::back_inserter(results));
    ended_.clear();
}

} // namespace fg
