#pragma once

#include "agents/data/object_reader.h"
#include "agents/load/files.h"
#include "agents/load/load.h"
#include "core/record/run.h"

#include <functional>

namespace fg {

/// Where a run's workers may run.
struct Pinning {
    /// Empty for anywhere.
    std::vector<unsigned> cpus;
    /// Each worker takes one of them, in turn. Otherwise all share all.
    bool oneEach = false;
};

/// In the order of the setting's choices.
enum class Polling : std::uint8_t { None, Spin, Device };

struct CrewSetup : EngineSetup {
    /// The first so many slots have a buffer, all of one size.
    std::uint32_t bufferCount = 1;
    /// Whether it is for the ceiling.
    bool dry = false;
};

struct CrewOrders {
    std::string engine;
    /// Makes each worker's engine, on its thread, where the name alone is not enough.
    std::function<std::unique_ptr<Engine>(const CrewSetup&, std::size_t worker)> makeEngine;
    /// What is known only once those are made.
    std::function<Facts()> factsOfEngines;
    /// Puts something around that engine, on the same thread. It is left out of the ceiling.
    std::function<std::unique_ptr<Engine>(std::unique_ptr<Engine>, const EngineSetup&)> wrapEngine;
    /// For the run's Load.
    std::vector<std::shared_ptr<SideMeter>> meters;
    const Dataset* dataset = nullptr;
    Areas areas{};
    /// Null unless the dataset and the areas are in a bucket.
    const ObjectReader* objects = nullptr;
    /// Whether the engine can be run dry, which tells the client's ceiling.
    bool hasCeiling = true;
    /// Reads and writes go through the engine to nowhere.
    bool dry = false;
    Reducibility reducibility;
    bool direct = true;
    bool submitsWithoutBlocking = false;
    Polling polling = Polling::None;
    Pinning pinning;
};

/// Gives each workload a thread, buffers and an engine; calls `onReady` with the engine's details once all wait for
/// the start; and returns when the run has ended, nothing is in flight, and the latest writes have been read back.
/// Throws Error if it never got ready.
void runCrew(const Workloads& workloads, Load& load, const CrewOrders& orders,
             const std::function<void(const std::string& engineDetail)>& onReady);

} // namespace fg
