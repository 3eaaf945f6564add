#include "agents/engines/choice.h"

#include "agents/data/buffers.h"
#include "agents/engines/engine.h"

#include <fmt/core.h>

#include <cerrno>

namespace fg {
namespace {

/// Rings and AIO slots count against limits that all workers share.
void tryEngine(std::string_view name, const Workloads& workloads)
{
    std::vector<std::unique_ptr<Engine>> held;
    if (name == "io_uring") {
        for (const std::unique_ptr<Workload>& workload : workloads) {
            held.push_back(makeEngine(name, {.slotCount = workload->needs().slotCount}));
        }
    } else if (name == "aio") {
        makeEngine(name,
                   {.slotCount = static_cast<std::uint32_t>(workloads.size()) * workloads.front()->needs().slotCount});
    }
}

} // namespace

EngineChoice chooseEngine(const WorkloadSettings& settings, const Workloads& workloads)
{
    const std::string_view wanted = settings.choice("engine");
    const Needs needs = workloads.front()->needs();
    // Such writes block in io_uring's kernel workers, which take those to one file, and to others that happen to share
    // its place in a table of 64, one at a time.
    const bool writesBlock = needs.uses(OpKind::Write) && settings.choice("cache") != "direct";
    if (wanted == "auto" && (writesBlock || std::ranges::any_of(needs.kinds, needsThread))) {
        return {"sync", ""};
    }
    const std::string name(wanted == "auto" ? "io_uring" : wanted);
    try {
        tryEngine(name, workloads);
        return {name, ""};
    } catch (const Error& error) {
        const bool polls = settings.choice("poll") == "device";
        if (wanted == "auto" && !polls) {
            return {"sync", error.what()};
        }
        throw Error(fmt::format("cannot use the {} engine: {}. Leave {} out of the workload, and the best one that "
                                "this node has is used.",
                                name, error.what(), polls ? "engine and poll" : "engine"));
    }
}

bool canBePolled(int file)
{
    const Buffers page(1, Bytes{largestDirectUnit});
    const std::unique_ptr<Engine> engine = makeUringEngine({.pollsDevice = true});
    const IoRequest read{.fd = file, .length = largestDirectUnit, .data = page.at(0)};
    std::vector<IoResult> results;
    for (engine->submit({&read, 1}, results); results.empty();) {
        engine->wait(never, results);
    }
    return results.front().value != -EOPNOTSUPP;
}

Error pollingError(const std::string& path)
{
    return Error{
        fmt::format("cannot poll the device under {}: its file system or driver does not offer that. For NVMe, "
                    "load the driver with poll_queues above 0; otherwise set poll = \"spin\".",
                    path)};
}

} // namespace fg
