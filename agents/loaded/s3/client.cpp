#include "agents/loaded/s3/client.h"

#include "agents/loaded/s3/loop.h"

namespace fg {

class S3Client::Loop : public S3Loop {
public:
    using S3Loop::S3Loop;
};

std::string loadS3Libraries()
{
    // It writes into one static buffer.
    static const std::string version = curl::api().version();
    cryptoApi();
    return version.substr(0, version.find(' ', version.find(' ') + 1));
}

S3Client::S3Client(S3Site site, std::uint32_t slotCount, S3Patience patience, std::size_t firstEndpoint)
    : loop_(std::make_unique<Loop>(std::move(site), slotCount, patience, firstEndpoint))
{
}

S3Client::~S3Client() = default;

void S3Client::start(std::uint32_t slot, const S3Request& request)
{
    loop_->start(slot, request);
}

void S3Client::wait(Duration until, std::vector<S3Result>& results)
{
    loop_->wait(until, results);
}

void S3Client::abandon(std::vector<S3Result>& results)
{
    loop_->abandon(results);
}

std::size_t S3Client::inFlight() const
{
    return loop_->inFlight();
}

} // namespace fg
