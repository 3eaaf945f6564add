#pragma once

#include "core/measure/quantity.h"

#include <map>
#include <string>

namespace fg {

/// How long a workbench and its agents wait for each other: FEEDGAUGE_RECONNECT_WITHIN, or 30 minutes. Throws BadInput.
Duration reconnectWithin();
/// What becomes of agents that could not be told to quit.
std::string leftAloneText(std::size_t agents, Duration patience);

/// The links that are down, and being tried again.
class Cuts {
public:
    void add(std::size_t node, std::string host, Duration since);
    /// Says whether it was there.
    bool remove(std::size_t node) { return cuts_.erase(node) > 0; }

    [[nodiscard]] bool contains(std::size_t node) const { return cuts_.contains(node); }
    [[nodiscard]] std::size_t size() const { return cuts_.size(); }
    /// There must be one.
    [[nodiscard]] std::size_t first() const { return cuts_.begin()->first; }
    /// How many there have ever been.
    [[nodiscard]] std::size_t total() const { return total_; }
    /// "Lost the link to 8 nodes 12 s ago; they go on measuring. Reconnecting…". There must be one.
    [[nodiscard]] std::string describe(bool measuring) const;

private:
    std::map<std::size_t, std::string> cuts_;
    /// Since all were last up.
    Duration since_{};
    std::size_t total_ = 0;
};

/// Notices when this machine was suspended. Its monotonic clock stands still then, and those of the nodes do not.
class SleepWatch {
public:
    /// The time asleep since the last call, or zero.
    Duration take();

private:
    static Duration asleepSinceBoot();

    Duration seen_ = asleepSinceBoot();
};

} // namespace fg
