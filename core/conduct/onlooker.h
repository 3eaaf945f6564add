#pragma once

#include "core/conduct/conduct.h"

#include <tuple>

namespace fg {

class StoreReader;

/// What one look at an evaluation found.
struct Sight {
    bool hasWriter = false;
    /// Whether a run has begun or ended since the last look.
    bool runsChanged = false;
    /// Those that no earlier look at this writer's work has told of. The first such look tells of all in the file.
    std::vector<RunOutcome> ended;
    /// After the current run. Empty until the writer has begun one, since only a run says which plan is being run.
    std::vector<QueuedRun> toCome;
    Status status;
};

/// Works out, from an evaluation alone, what another process that writes it would tell its own user. A look at a file
/// that nobody is writing, and that has not changed, does not open it.
class Onlooker {
public:
    explicit Onlooker(std::filesystem::path evaluation) : file_(std::move(evaluation)) {}

    /// The file need not exist until it has been seen once. Throws Error when it has gone, or cannot be read.
    Sight look();

private:
    using States = std::map<RunId, RunState>;
    /// Device, inode, size and the time of the last change.
    using Stamp = std::tuple<std::uint64_t, std::uint64_t, std::int64_t, std::int64_t, std::int64_t>;

    /// What is known of the present writer's work.
    struct Work {
        /// The runs up to this one are known to have ended, and have been told of.
        RunId told = 0;
        /// The runs up to this one were made by earlier writers.
        RunId earlier = 0;
        std::optional<Run> latest;
        Duration latestSeen{};
        std::vector<Run> failed;
        std::size_t held = 0;
        Duration whole{};
        std::vector<QueuedRun> toCome;
    };

    [[nodiscard]] std::optional<Stamp> stamp() const;
    void begin(const States& states);
    std::vector<RunOutcome> takeEnded(const StoreReader& store, const States& states);
    void readQueue(const std::string& planText);
    [[nodiscard]] Status statusIn(const StoreReader& store) const;

    std::filesystem::path file_;
    std::optional<Stamp> stamp_;
    std::optional<States> states_;
    std::optional<Work> work_;
};

} // namespace fg
