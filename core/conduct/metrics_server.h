#pragma once

#include "core/conduct/conduct.h"
#include "core/measure/immovable.h"

#include <memory>

namespace fg {

/// Serves `/metrics` for as long as it lives, if the plan asks for that. It has a thread of its own and only reads the
/// evaluation, and only when asked, so no client can hold up a run.
class MetricsServer : Immovable {
public:
    /// Throws BadInput for an address beyond loopback that was not allowed, and Error for one that cannot be had.
    MetricsServer(const Plan& plan, const std::filesystem::path& evaluation, const Conduct& conduct);
    ~MetricsServer();

private:
    class Site;
    std::unique_ptr<Site> site_;
};

} // namespace fg
