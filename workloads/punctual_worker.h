#pragma once

#include "core/measure/quantity.h"

#include <algorithm>
#include <functional>
#include <vector>

namespace fg {

/// When each paced request would have been sent by a worker that is never late, had the storage taken as long as it
/// did. From its due time until then a request waits for the storage. Any wait beyond that is the agent's.
class PunctualWorker {
public:
    explicit PunctualWorker(std::size_t slotCount) : slotsFreeAt_(slotCount, RunTime::min()) {}

    /// Takes a slot. Work that is not paced, such as a sync, has no `due` time, and was asked for `now`.
    RunTime start(RunTime due, RunTime now)
    {
        std::ranges::pop_heap(slotsFreeAt_, std::greater());
        const RunTime ready = std::max({due == never ? now - behind_ : due, slotsFreeAt_.back(), kernelFreeAt_});
        slotsFreeAt_.pop_back();
        lastStart_ = std::min(ready, now);
        behind_ = now - lastStart_;
        return lastStart_;
    }

    /// Submitting can block, and then holds up every slot.
    void submitted(Duration took) { kernelFreeAt_ = lastStart_ + took; }

    void finished(RunTime start, Duration service)
    {
        slotsFreeAt_.push_back(start + service);
        std::ranges::push_heap(slotsFreeAt_, std::greater());
    }

    /// How far the real worker was behind when it last sent.
    [[nodiscard]] Duration behind() const { return behind_; }

private:
    std::vector<RunTime> slotsFreeAt_;
    RunTime kernelFreeAt_ = RunTime::min();
    RunTime lastStart_{};
    Duration behind_{};
};

} // namespace fg
