#pragma once

#include "agents/data/buffers.h"
#include "agents/data/data_check.h"
#include "agents/engines/far_memory.h"
#include "agents/load/batch_size.h"
#include "agents/load/files.h"
#include "agents/load/load.h"
#include "agents/load/save_check.h"
#include "workloads/catch_up.h"
#include "workloads/punctual_worker.h"

namespace fg {

struct WorkerParts {
    Workload& workload;
    Engine& engine;
    const Buffers& buffers;
    Load& load;
    Meter& meter;
    /// Null when the engine touches no storage.
    const Dataset* dataset = nullptr;
    /// Null when there is no data that could be checked.
    DataCheck* check = nullptr;
    /// All the dataset's files, if the workload needs them open.
    std::span<const int> files;
    Areas areas{};
    bool direct = false;
    /// What is written is like this, even without a dataset.
    Reducibility reducibility;
    /// Never to sleep, which spares the time of waking.
    bool spins = false;
    /// The clock's reading at run time zero.
    Duration zero{};
    /// Null unless the workload saves checkpoints on the candidate.
    SaveCheck* saveCheck = nullptr;
    /// Null unless reads end elsewhere than in the buffers.
    const FarMemory* far = nullptr;
};

/// The loop that joins a workload to an engine, and times and checks what passes between them.
class Worker {
public:
    explicit Worker(const WorkerParts& parts);

    /// Records what has completed, asks the workload what comes next, and sends a batch of that or waits. False once
    /// the run has ended.
    bool turn();
    /// Waits for what is still in flight, without recording it, and closes the files that the workload opened.
    void windDown();

private:
    struct Slot {
        Operation operation;
        /// Before its data was made.
        RunTime begun{};
        RunTime sent{};
        /// Of paced work: when a punctual worker would have sent it.
        RunTime punctual{};
        /// Bytes moved so far: a short transfer is continued.
        std::uint32_t moved = 0;
        bool inFlight = false;
        /// It has failed, and is being tried again.
        bool retried = false;
    };

    [[nodiscard]] RunTime clock() const { return parts_.engine.now() - parts_.zero; }
    void settleAll(RunTime now, Sheet& sheet);
    void settle(const IoResult& result, RunTime now, Sheet& sheet);
    bool isComplete(const IoResult& result, Slot& slot, RunTime now, Sheet& sheet);
    void recordPaced(const Slot& slot, Duration service, Sheet::Row& row);
    void fail(const Slot& slot, const std::string& cause, RunTime now, Sheet& sheet);
    bool tolerate(int code, Slot& slot, RunTime now, Sheet& sheet);
    void retry();
    void consult(RunTime now, bool wasSubmitting, Sheet& sheet);
    void takeTimings(Sheet& sheet);
    void send(RunTime now);
    void fill(const Operation& write, RunTime now);
    void describe(const Slot& slot, IoRequest& request);
    void noteSubmitted(RunTime now);
    void wait(RunTime now);
    void closeIdleFiles();

    WorkerParts parts_;
    Needs needs_;
    SectorWriter writer_;
    Random scratch_;
    Files files_;
    std::vector<Slot> slots_;
    Actions actions_;
    /// Of the actions' operations; the rest wait for a later batch.
    std::size_t operationsSent_ = 0;
    std::vector<IoRequest> requests_;
    std::vector<IoResult> results_;
    std::vector<Completion> completions_;
    std::size_t inFlight_ = 0;
    bool finishing_ = false;
    /// The slots whose operations have failed, and when they are sent again.
    std::vector<std::uint32_t> retries_;
    RunTime retryAt_ = never;
    /// Failed closes, which the workload takes as done though nothing has completed.
    std::vector<Completion> forgiven_;

    BatchSize batchSize_;
    std::optional<PunctualWorker> punctual_;
    CatchUp catchUp_;
    /// The batch that was just submitted, until the clock is next read.
    struct {
        std::size_t count = 0;
        RunTime begun{};
        RunTime sent{};
    } batch_;
    /// Whether the results are that batch's own, and so were served one by one inside the call.
    bool servedAtOnce_ = false;
};

} // namespace fg
