#include "agents/load/crew.h"

#include "agents/load/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>

#include <future>
#include <thread>

namespace fg {
namespace {

Descriptor openOnlyFile(const Needs& needs, const CrewOrders& orders, int flags)
{
    if (!needs.fileIsOpen || orders.dataset == nullptr) {
        return {};
    }
    Descriptor file = orders.dataset->open(0, flags | (needs.uses(OpKind::Write) ? O_RDWR : O_RDONLY));
    if (!needs.readAheadHelps) {
        posix_fadvise(file.get(), 0, 0, POSIX_FADV_RANDOM);
    }
    return file;
}

void work(Workload& workload, Load& load, Meter& meter, const CrewOrders& orders, std::promise<std::string>& ready)
{
    // The default slack of 50 µs would make every paced request late.
    prctl(PR_SET_TIMERSLACK, 1UL);
    bool isReady = false;
    try {
        const Needs needs = workload.needs();
        const int flags = O_NOFOLLOW | O_CLOEXEC | (orders.direct ? O_DIRECT : 0);
        const bool longCopies = needs.slotsAreProcesses && !orders.direct && needs.bufferSize >= Bytes{256 * kib};
        const Descriptor file = openOnlyFile(needs, orders, flags);
        const Buffers buffers(needs.slotCount, needs.bufferSize);
        const auto engine = makeEngine(orders.engine, {.slotCount = needs.slotCount,
                                                       .buffers = buffers.all(),
                                                       .onlyFile = file.get(),
                                                       .openFlags = flags,
                                                       .submitCanBlock = longCopies || !orders.submitsWithoutBlocking});
        ready.set_value(engine->detail());
        isReady = true;
        if (const std::optional<Duration> zero = load.awaitStart()) {
            Worker worker({workload, *engine, buffers, load, meter, orders.dataset, file.get(), *zero});
            while (worker.turn()) {
            }
            worker.windDown();
        }
    } catch (const std::exception& error) {
        if (isReady) {
            load.reportTrouble(error.what());
        } else {
            ready.set_exception(std::current_exception());
        }
    }
}

} // namespace

void runCrew(const Workloads& workloads, Load& load, const CrewOrders& orders,
             const std::function<void(const std::string& engineDetail)>& onReady)
{
    std::vector<std::promise<std::string>> ready(workloads.size());
    std::vector<std::jthread> threads;
    try {
        std::vector<std::future<std::string>> details;
        for (std::size_t index = 0; index < workloads.size(); ++index) {
            details.push_back(ready[index].get_future());
            threads.emplace_back(
                [&, index] { work(*workloads[index], load, load.meter(index), orders, ready[index]); });
        }
        // A limit on locked memory can run out part-way, so workers may differ. The poorest speaks for the node.
        std::string detail;
        for (std::future<std::string>& future : details) {
            const std::string own = future.get();
            detail = detail.empty() || own.size() < detail.size() ? own : detail;
        }
        onReady(detail);
    } catch (...) {
        load.abandon();
        throw;
    }
}

} // namespace fg
