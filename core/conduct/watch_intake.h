#pragma once

#include "core/wire/messages.h"
#include "core/wire/watch_codec.h"

#include <set>

namespace fg {

/// Unpacks one node's answers to one Watch, and lets through only what can be true. After nonsense it takes nothing
/// more, and says so among what was not collected.
class WatchIntake {
public:
    struct News {
        /// To be added to what the node has said.
        std::optional<NodeProfile> profile;
        std::optional<Beat> beat;
    };

    explicit WatchIntake(const wire::Watch& watch);

    /// Passes over what does not answer this Watch. `now` is on its axis.
    News take(const wire::Report& report, RunTime now);
    [[nodiscard]] bool isOver() const { return over_; }

private:
    NodeProfile admit(const wire::Profiled& message);
    Beat admit(std::string_view packed, RunTime now);

    std::uint64_t id_;
    Timeline timeline_;
    wire::BeatUnpacker unpacker_;
    std::int64_t nextBeat_;
    std::size_t profiles_ = 0;
    std::set<std::string> facts_;
    std::set<std::string> reasons_;
    bool over_ = false;
};

} // namespace fg
