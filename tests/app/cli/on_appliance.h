#pragma once

#include "tests/lab/appliance.h"
#include "tests/lab/require.h"
#include "tests/lab/workbench.h"
#include "tests/support/checks.h"

#include <fmt/core.h>

namespace fg::test {

inline constexpr std::array engines{"io_uring", "aio", "sync"};

inline void addEngineRows()
{
    QTest::addColumn<std::string>("engine");
    for (const char* engine : engines) {
        QTest::newRow(engine) << std::string(engine);
    }
}

/// A `block` dataset on the simulated appliance. It is written at once, so the log shows only the runs that follow.
class OnAppliance {
public:
    explicit OnAppliance(const std::string& engine, std::string_view dataset = "dataset_size = '4MiB'")
        : common_(fmt::format("kind = 'block'\nwarmup = '0s'\nengine = '{}'\n{}\n", engine, dataset))
    {
        std::ignore = plan("duration = '100ms'")->measure();
    }

    /// Gives the dataset's files this behaviour, unless it names other paths, and starts a new log.
    void program(lab::Behaviour behaviour)
    {
        behaviour.only = behaviour.only.empty() ? "/0/" : behaviour.only;
        behaviour.log = true;
        appliance.program({}, {behaviour});
    }

    [[nodiscard]] std::unique_ptr<lab::Workbench> plan(std::string_view keys) const
    {
        auto workbench = std::make_unique<lab::Workbench>(lab::PlanParts{.candidates = {appliance.mountPoint()},
                                                                         .workload = common_ + std::string(keys),
                                                                         .run = "repeats = 1\ninterval = '100ms'"});
        workbench->options.environment = {{"FEEDGAUGE_TESTED_ON", appliance.mountPoint()}};
        return workbench;
    }

    [[nodiscard]] std::vector<lab::Request> served(lab::Request::Kind kind) const
    {
        return ofKind(appliance.requests(), kind);
    }

    /// The workbench, the relay and the agent of a plan that runs.
    [[nodiscard]] std::vector<pid_t> processes() const
    {
        return lab::processesInheriting(appliance.mountPoint().string());
    }

    lab::Appliance appliance;

private:
    std::string common_;
};

} // namespace fg::test
