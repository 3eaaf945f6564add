#pragma once

#include "agents/loaded/s3/loop.h"
#include "core/measure/immovable.h"

#include <memory>

namespace fg {

/// Keeps a worker's requests in flight. Its calls are those of S3Client.
class RequestCarrier : Immovable {
public:
    virtual ~RequestCarrier() = default;

    virtual void start(std::uint32_t slot, const S3Request& request) = 0;
    virtual void wait(Duration until, std::vector<S3Result>& results) = 0;
    /// Their results may come only with a later call.
    virtual void abandon(std::vector<S3Result>& results) = 0;
    [[nodiscard]] virtual const char* detail() const = 0;
};

/// The worker's own thread moves all bytes.
std::unique_ptr<RequestCarrier> carryOnWorker(const S3Site& site, std::uint32_t slotCount, S3Patience patience,
                                              const S3SetbackSink& onSetback);
/// Each slot has a thread, so that copying and decrypting for one does not hold up the others. Those threads tell of
/// setbacks.
std::unique_ptr<RequestCarrier> carryOnThreads(const S3Site& site, std::uint32_t slotCount, S3Patience patience,
                                               const S3SetbackSink& onSetback);

} // namespace fg
