#include "agents/engines/engine.h"
#include "core/measure/descriptor.h"
#include "core/measure/error.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

class DryEngine final : public Engine {
public:
    // Without O_NONBLOCK, older kernels hand every request to a kernel worker.
    DryEngine(std::unique_ptr<Engine> engine, std::uint32_t slotCount)
        : nowhere_(open("/dev/null", O_RDWR | O_CLOEXEC | O_NONBLOCK)), engine_(std::move(engine)), lengths_(slotCount)
    {
        if (!nowhere_) {
            throw Error(fmt::format("cannot open /dev/null: {}. Repair it on this node.", systemMessage(errno)));
        }
    }

    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        diverted_.assign(requests.begin(), requests.end());
        for (IoRequest& request : diverted_) {
            request.fd = nowhere_.get();
            lengths_[request.slot] = static_cast<std::int32_t>(request.length);
        }
        engine_->submit(diverted_, results);
        makeWhole(results);
    }

    void wait(Duration until, std::vector<IoResult>& results) override
    {
        engine_->wait(until, results);
        makeWhole(results);
    }

    [[nodiscard]] std::string detail() const override { return engine_->detail(); }

private:
    /// A read of /dev/null returns nothing, which spares the copy that O_DIRECT would not make either.
    void makeWhole(std::vector<IoResult>& results) const
    {
        for (IoResult& result : results) {
            result.value = result.value < 0 ? result.value : lengths_[result.slot];
        }
    }

    Descriptor nowhere_;
    std::unique_ptr<Engine> engine_;
    std::vector<std::int32_t> lengths_;
    std::vector<IoRequest> diverted_;
};

} // namespace

std::unique_ptr<Engine> makeDryEngine(std::unique_ptr<Engine> engine, std::uint32_t slotCount)
{
    return std::make_unique<DryEngine>(std::move(engine), slotCount);
}

} // namespace fg
