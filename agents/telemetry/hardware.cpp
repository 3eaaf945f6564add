#include "agents/telemetry/probes.h"

namespace fg {

Facts hardwareFacts(const std::string& /*root*/)
{
    return {};
}

} // namespace fg
