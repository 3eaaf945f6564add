#include "agents/engines/engine.h"

namespace fg {
namespace {

/// Completes everything at once and touches nothing, which shows what the agent itself costs.
class NullEngine final : public Engine {
public:
    void submit(std::span<const IoRequest> requests, std::vector<IoResult>& results) override
    {
        for (const IoRequest& request : requests) {
            results.emplace_back(IoResult{request.slot, static_cast<std::int32_t>(request.length)});
        }
    }

    void wait(Duration until, std::vector<IoResult>& /*results*/) override
    {
        const timespec left = timeLeft(until);
        nanosleep(&left, nullptr);
    }

    [[nodiscard]] std::string detail() const override { return "no storage is touched"; }
};

} // namespace

std::unique_ptr<Engine> makeNullEngine(const EngineSetup& /*setup*/)
{
    return std::make_unique<NullEngine>();
}

} // namespace fg
