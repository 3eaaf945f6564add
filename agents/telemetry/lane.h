#pragma once

#include "agents/telemetry/probe_table.h"
#include "agents/telemetry/vigil.h"

namespace fg {

/// Where one probe runs, Watch after Watch. It has at most one thread, which nobody joins: while that hangs, later
/// watches go without this probe.
class Lane {
public:
    /// `seat` is the probe's place in each vigil.
    Lane(ProbeRow row, std::size_t seat);

    [[nodiscard]] const ProbeRow& row() const { return door_->row; }
    /// Opens the probe and reads it until the vigil is over, as soon as it has done with the last. Throws Error.
    void attend(std::shared_ptr<Vigil> vigil);

private:
    struct Door {
        ProbeRow row;
        std::size_t seat = 0;
        std::mutex mutex;
        std::shared_ptr<Vigil> next;
        bool hasThread = false;
    };

    static void run(Door& door);

    std::shared_ptr<Door> door_ = std::make_shared<Door>();
};

} // namespace fg
