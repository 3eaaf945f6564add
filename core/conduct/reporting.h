#pragma once

#include "core/conduct/pulse.h"
#include "core/wire/messages.h"

namespace fg {

/// Lets something happen five times a second, however often it is asked.
class Pace {
public:
    bool isDue();

private:
    Duration next_{};
};

/// For work outside a run.
void announce(const Conduct& conduct, std::string activity);

/// Lines of "HOST: problem". Nodes with the same problem share a line, and very many lines are cut short.
class NodeProblems {
public:
    void add(const std::string& host, const std::string& problem);
    [[nodiscard]] bool empty() const { return problems_.empty(); }
    [[nodiscard]] std::vector<std::string> lines() const;
    [[nodiscard]] std::string text() const;

private:
    struct Shared {
        std::string problem;
        std::vector<std::string> hosts;
    };
    std::vector<Shared> problems_;
};

/// Keeps the caller's picture of the runs up to date, with the time left.
class Tracker {
public:
    explicit Tracker(const Conduct& conduct) : conduct_(conduct) {}

    /// What is left includes this run. It is given each time, since a search revises it.
    void nextRun(std::string label, Duration length, std::size_t runsLeft, Duration timeLeft);
    void preparing(const wire::Progress& progress);
    void running(RunId run, Duration done, const std::string& phase, const Pulse& pulse);
    /// It shows with the next of the others.
    void setCue(std::optional<Cue> cue) { status_.cue = std::move(cue); }
    void tidying();

private:
    void publish(Duration runDone, Duration extra);

    const Conduct& conduct_;
    Status status_;
    Duration total_{};
    Duration before_{};
    Duration length_{};
    std::string activity_;
    Duration activityBegan_{};
};

} // namespace fg
