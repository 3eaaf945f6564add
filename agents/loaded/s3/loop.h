#pragma once

#include "agents/loaded/s3/exchange.h"
#include "agents/loaded/s3/multi.h"
#include "core/measure/random.h"

#include <memory>

namespace fg {

/// A try that has failed, and will be followed by another.
struct S3Setback {
    std::uint32_t slot = 0;
    S3Fault fault = S3Fault::None;
    /// More than one if libcurl sent it again by itself.
    std::uint32_t tries = 1;
    /// The clock's reading.
    Duration at{};
    /// As S3Result would give it.
    std::string error;
};
using S3SetbackSink = std::function<void(const S3Setback&)>;

struct S3Slot {
    enum class State : std::uint8_t { Free, Trying, BackingOff };

    State state = State::Free;
    std::unique_ptr<S3Exchange> exchange;
    S3Request request;
    S3Result result;
    Duration failingSince = never;
    Duration retryAt{};
};

/// What S3Client describes, for those who must also hear of retries while they happen.
class S3Loop : Immovable {
public:
    S3Loop(S3Site site, std::uint32_t slotCount, S3Patience patience, std::size_t firstEndpoint = 0,
           S3SetbackSink onSetback = {});
    ~S3Loop();

    void start(std::uint32_t index, const S3Request& request);
    void wait(Duration until, std::vector<S3Result>& results);
    void abandon(std::vector<S3Result>& results);
    [[nodiscard]] std::size_t inFlight() const { return inFlight_; }

private:
    void beginTry(S3Slot& slot);
    void endTry(S3Slot& slot, int code, bool wasSilent = false);
    [[nodiscard]] std::string errorOf(const S3Slot& slot, const std::string& cause) const;
    void finish(S3Slot& slot, S3Verdict verdict);
    void sweep(Duration now);
    void handOver(std::vector<S3Result>& results);

    S3Site site_;
    S3Patience patience_;
    S3SetbackSink onSetback_;
    S3Signer signer_;
    Descriptor authorities_;
    std::size_t turn_;
    Random jitter_;
    std::vector<S3Slot> slots_;
    CurlMulti multi_;
    std::vector<S3Result> ended_;
    std::size_t inFlight_ = 0;
    Duration nextSweep_{};
};

} // namespace fg
