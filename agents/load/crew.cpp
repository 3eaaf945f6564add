#include "agents/load/crew.h"

#include "agents/load/worker.h"
#include "core/measure/hash.h"
#include "core/settings/notations.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>

#include <cerrno>
#include <future>
#include <thread>

namespace fg {
namespace {

/// The last interval waits for it.
constexpr Duration readBackTime = 300ms;

/// One worker's thread, and how it is led through setting up.
struct Hand {
    Workload& workload;
    std::size_t index = 0;
    DataCheck* check = nullptr;
    SaveCheck* saveCheck = nullptr;
    std::promise<void> hasEngine;
    std::promise<std::string> isReady;
};

void pin(const Pinning& pinning, std::size_t worker)
{
    std::span cpus = pinning.cpus;
    if (cpus.empty()) {
        return;
    }
    cpus = pinning.oneEach ? cpus.subspan(worker % cpus.size(), 1) : cpus;
    std::vector<cpu_set_t> mask((std::ranges::max(cpus) / CPU_SETSIZE) + 1);
    const std::size_t size = mask.size() * sizeof(cpu_set_t);
    for (const unsigned cpu : cpus) {
        CPU_SET_S(cpu, size, mask.data());
    }
    if (sched_setaffinity(0, size, mask.data()) != 0) {
        throw Error(fmt::format("cannot pin a worker to CPUs {}: {}. Change pin, or leave it out.", spellCpuList(cpus),
                                systemMessage(errno)));
    }
}

/// Each worker opens them for itself, as the kernel keeps one read-ahead window for each opening.
std::vector<Descriptor> openFiles(const Needs& needs, const Dataset* dataset, int flags)
{
    std::vector<Descriptor> files;
    for (std::uint64_t file = 0; needs.filesAreOpen && dataset != nullptr && file < dataset->shape.files; ++file) {
        files.push_back(dataset->open(file, flags | (needs.uses(OpKind::Write) ? O_RDWR : O_RDONLY)));
        // Keeping the access time takes 7% of a cached read. Only a file's owner may turn that off.
        fcntl(files.back().get(), F_SETFL, fcntl(files.back().get(), F_GETFL) | O_NOATIME);
        if (!needs.readAheadHelps) {
            posix_fadvise(files.back().get(), 0, 0, POSIX_FADV_RANDOM);
        }
    }
    return files;
}

struct MadeEngine {
    std::unique_ptr<Engine> engine;
    const FarMemory* far = nullptr;
};

MadeEngine engineFor(const Needs& needs, const CrewOrders& orders, std::size_t worker, EngineSetup setup)
{
    const bool longCopies = needs.slotsAreProcesses && !orders.direct && needs.bufferSize >= Bytes{256 * kib};
    setup.slotCount = needs.slotCount;
    setup.submitCanBlock = longCopies || !orders.submitsWithoutBlocking;
    setup.pollsDevice = orders.polling == Polling::Device && !orders.dry;
    std::unique_ptr<Engine> engine = orders.makeEngine
                                         ? orders.makeEngine({setup, needs.bufferCount(), orders.dry}, worker)
                                         : makeEngine(orders.engine, setup);
    const auto* far = dynamic_cast<const FarMemory*>(engine.get());
    if (orders.dry && orders.engine != "null") {
        engine = makeDryEngine(std::move(engine), needs.slotCount);
    } else if (!orders.dry && orders.wrapEngine) {
        engine = orders.wrapEngine(std::move(engine), setup);
    }
    return {std::move(engine), far};
}

void work(Hand& hand, Load& load, const CrewOrders& orders, const std::shared_future<void>& allHaveEngines)
{
    // The default slack of 50 µs would make every paced request late.
    prctl(PR_SET_TIMERSLACK, 1UL);
    // Before the buffers are made, so that they lie on the same NUMA node.
    pin(orders.pinning, hand.index);
    const Needs needs = hand.workload.needs();
    const int flags = O_NOFOLLOW | O_CLOEXEC | (orders.direct ? O_DIRECT : 0);
    const std::vector<Descriptor> files = openFiles(needs, orders.dataset, flags);
    std::vector<int> fds(files.size());
    std::ranges::transform(files, fds.begin(), &Descriptor::get);
    const Buffers buffers(needs.bufferCount(), needs.bufferSize);
    const auto [engine, far] = engineFor(needs, orders, hand.index, {.buffers = buffers.all(), .files = fds});
    hand.hasEngine.set_value();
    allHaveEngines.wait();
    engine->lockBuffers();
    load.cpu().workerBegins(hand.index);
    hand.isReady.set_value(engine->detail());
    if (const std::optional<Duration> zero = load.awaitStart()) {
        Worker worker({hand.workload, *engine, buffers, load, load.meter(hand.index), orders.dataset, hand.check, fds,
                       orders.areas, orders.direct, orders.reducibility, orders.polling != Polling::None, *zero,
                       hand.saveCheck, far});
        while (worker.turn()) {
        }
        load.cpu().workerEnds(hand.index);
        worker.windDown();
    }
}

void workOrSayWhyNot(Hand& hand, Load& load, const CrewOrders& orders, const std::shared_future<void>& allHaveEngines)
{
    try {
        work(hand, load, orders, allHaveEngines);
    } catch (const std::exception& error) {
        load.reportTrouble(error.what());
        // Whoever still waits for this worker finds the promise broken.
        hand.hasEngine = {};
        hand.isReady = {};
    }
}

void runHands(std::span<Hand> hands, Load& load, const CrewOrders& orders,
              const std::function<void(const std::string&)>& onReady)
{
    std::vector<std::jthread> threads;
    try {
        std::promise<void> allHaveEngines;
        const std::shared_future<void> signal = allHaveEngines.get_future();
        std::vector<std::future<void>> engines;
        std::vector<std::future<std::string>> details;
        for (Hand& hand : hands) {
            engines.push_back(hand.hasEngine.get_future());
            details.push_back(hand.isReady.get_future());
            threads.emplace_back([&, signal] { workOrSayWhyNot(hand, load, orders, signal); });
        }
        std::ranges::for_each(engines, &std::future<void>::get);
        allHaveEngines.set_value();
        // A limit on locked memory can run out part-way, so workers may differ. The poorest speaks for the node.
        std::string detail;
        for (std::future<std::string>& future : details) {
            const std::string own = future.get();
            detail = detail.empty() || own.size() < detail.size() ? own : detail;
        }
        onReady(detail);
    } catch (...) {
        load.abandon();
        if (load.hasTrouble()) {
            throw Error(load.trouble());
        }
        throw;
    }
}

void readBack(std::span<DataCheck> checks, std::span<const SaveCheck> saveChecks, const CrewOrders& orders, Load& load)
{
    const Duration deadline = monotonicNow() + readBackTime;
    const auto goOn = [&] {
        load.countReadBack();
        return load.wantsReadBack() && monotonicNow() < deadline;
    };
    try {
        if (const DataCheck::Fault fault = DataCheck::readBack(checks, goOn)) {
            load.reportTrouble(*fault);
        }
        SaveCheck::readBack(saveChecks, orders.areas, goOn, orders.objects);
    } catch (const Error& error) {
        load.reportTrouble(error.what());
    }
}

} // namespace

void runCrew(const Workloads& workloads, Load& load, const CrewOrders& orders,
             const std::function<void(const std::string& engineDetail)>& onReady)
{
    const bool checkable = orders.dataset != nullptr && orders.dataset->checkable;
    const Needs needs = workloads.front()->needs();
    const bool writes = needs.writesDataset();
    const bool saves = needs.uses(OpKind::Save) && orders.engine != "null";
    std::vector<DataCheck> checks;
    if (checkable) {
        checks.assign(workloads.size(), DataCheck(*orders.dataset, writes, randomWord(), orders.objects));
    }
    std::vector<SaveCheck> saveChecks;
    while (saves && saveChecks.size() < workloads.size()) {
        saveChecks.emplace_back(randomWord());
    }
    if (saves || (checkable && writes)) {
        load.expectReadBack();
    }
    std::vector<Hand> hands;
    hands.reserve(workloads.size());
    for (std::size_t index = 0; index < workloads.size(); ++index) {
        hands.push_back(
            {*workloads[index], index, checkable ? &checks[index] : nullptr, saves ? &saveChecks[index] : nullptr});
    }
    runHands(hands, load, orders, onReady);
    if (load.wantsReadBack() && !load.hasTrouble()) {
        readBack(checks, saveChecks, orders, load);
    }
    load.endReadBack();
}

} // namespace fg
