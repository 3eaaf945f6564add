#pragma once

#include "agents/data/buffers.h"
#include "agents/data/dataset.h"
#include "agents/data/sectors.h"
#include "agents/engines/engine.h"
#include "agents/load/load.h"

namespace fg {

struct WorkerParts {
    Workload& workload;
    Engine& engine;
    const Buffers& buffers;
    Load& load;
    Meter& meter;
    /// Null when the engine touches no storage; reads are then not checked.
    const Dataset* dataset = nullptr;
    /// The file that every slot starts with, or -1.
    int openFile = -1;
    /// The clock's reading at run time zero.
    Duration zero{};
};

/// The loop that joins a workload to an engine, and times and checks what passes between them.
class Worker {
public:
    explicit Worker(const WorkerParts& parts);

    /// Records what has completed, sends what the workload wants next, and waits. False once the run has ended.
    bool turn();
    /// Waits for what is still in flight, without recording it, and closes the files that the workload opened.
    void windDown();

private:
    struct Slot {
        Operation operation;
        RunTime sent{};
        /// Bytes moved so far: a short transfer is continued.
        std::uint32_t moved = 0;
        int fd = -1;
    };

    void settle(const IoResult& result, RunTime now, Sheet& sheet);
    bool dataIsRight(const Slot& slot);
    void fail(const Slot& slot, int code, Sheet& sheet);
    void send();
    [[nodiscard]] IoRequest requestFor(const Slot& slot);
    [[nodiscard]] std::uint64_t addressOf(const Operation& operation) const;
    void exchange(Duration until);

    WorkerParts parts_;
    Needs needs_;
    bool writes_;
    SectorWriter writer_;
    std::uint64_t readsChecked_ = 0;
    std::size_t inFlight_ = 0;
    std::vector<Slot> slots_;
    std::vector<FileName> names_;
    std::vector<IoRequest> requests_;
    std::vector<IoResult> results_;
    std::vector<Completion> completions_;
    Actions actions_;
};

} // namespace fg
