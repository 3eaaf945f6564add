#pragma once

#include "core/measure/random.h"
#include "core/store/telemetry.h"

namespace fg::lab {

/// Makes up the telemetry of a sound run over NFS, from its ticks of one second.
class MadeUpTelemetry {
public:
    MadeUpTelemetry(StoreWriter& store, const Run& run, std::size_t candidate, std::size_t servers, std::uint64_t seed);

    /// For each node in turn, tick by tick. The servers' beats follow the last node's.
    void follow(std::size_t node, const Interval& tick);
    void finish();

private:
    struct Load {
        double readBytes = 0;
        double writeBytes = 0;
        double reads = 0;
        double latency = 0;
    };

    double about(double value);
    Beat hostBeat(std::int64_t number, const Load& load, bool isServer);
    void addClientValues(Beat& beat, const Load& load);
    void addServerValues(Beat& beat, const Load& load);

    std::size_t clients_;
    std::size_t servers_;
    std::string path_;
    Duration duration_;
    TelemetryWriter writer_;
    Random random_;
    /// Of each server, in this tick so far.
    Load served_;
};

} // namespace fg::lab
