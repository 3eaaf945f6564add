#include "agents/data/effort.h"

#include "agents/data/buffers.h"

#include <algorithm>
#include <mutex>
#include <thread>
#include <vector>

namespace fg {

void inParallel(std::uint64_t count, const std::function<void(std::uint64_t item, char* buffer)>& work)
{
    // The threads mostly wait for storage, so even a small node gets several.
    const std::uint64_t threadCount =
        std::min<std::uint64_t>(count, std::clamp(std::thread::hardware_concurrency(), 8U, 16U));
    const Buffers buffers(std::max<std::uint64_t>(threadCount, 1), Bytes{chunkSize});
    std::atomic<std::uint64_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    std::vector<std::jthread> threads;
    threads.reserve(threadCount);
    for (std::uint64_t index = 0; index < threadCount; ++index) {
        threads.emplace_back([&, index] {
            try {
                for (std::uint64_t item = next++; item < count; item = next++) {
                    work(item, buffers.at(index));
                }
            } catch (...) {
                next = count;
                const std::scoped_lock lock(mutex);
                failure = failure ? failure : std::current_exception();
            }
        });
    }
    for (std::jthread& thread : threads) {
        thread.join();
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace fg
