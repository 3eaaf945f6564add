#pragma once

#include "agents/telemetry/probe_table.h"
#include "core/wire/messages.h"
#include "core/wire/watch_codec.h"

namespace fg {

class Lane;
struct Vigil;

/// Turns Watch into a profile and beats. It runs on the reporter's thread and never calls a probe, so none can hold
/// it up.
class Sampler : Immovable {
public:
    using Send = std::function<void(const wire::Report&)>;

    /// The probes read what lies under `root`, which is empty for the system itself.
    Sampler(Send send, std::span<const ProbeRow> rows, std::string root);
    ~Sampler();

    void on(const wire::Watch& watch);
    /// Moves the end, also to later, unless that has passed.
    void on(const wire::Unwatch& unwatch);
    void on(const wire::Stop& stop);
    /// Sends what is due, and returns the clock's reading at which to call again at the latest.
    Duration report();
    /// Nothing more is reported.
    void abandon();
    [[nodiscard]] bool isWatching() const { return id_ != wire::getReady; }

private:
    void open(ProbeScene scene);
    /// Whether the next beat has all that it can get.
    [[nodiscard]] bool isRipe(Duration now) const;
    Beat takeBeat();
    [[nodiscard]] bool awaitsFacts(Duration now) const;
    void noteGaps();
    void sendNews();

    Send send_;
    std::vector<Lane> lanes_;
    std::string root_;
    std::shared_ptr<Vigil> vigil_;
    std::uint64_t id_ = wire::getReady;
    std::int64_t nextBeat_ = 0;
    wire::BeatPacker packer_;
    /// The last watch ended without them, so no other waits.
    bool factsHang_ = false;
};

} // namespace fg
