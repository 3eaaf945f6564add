#pragma once

#include "core/measure/immovable.h"
#include "core/record/telemetry.h"
#include "core/settings/probing.h"

#include <memory>

namespace fg {

/// Where a probe is to look.
struct ProbeScene {
    /// Stands before every path of /proc, /sys and /dev, so that a test can point it at a folder.
    std::string root;
    /// The candidate's folder or device on this node. Empty on a server, and where there is no candidate.
    std::string path;
    /// The node serves the candidate, so all its devices and exports matter.
    bool isServer = false;
    /// With only the endpoints that this node is to read.
    Probing probing;
};

/// Takes what a probe reads at one moment, and turns totals into rates. A total that falls, by a wrap or a reset,
/// or that was not given at the last moment, leaves a gap.
class Gauges : Immovable {
public:
    void level(std::string_view name, std::string_view subject, double value);
    /// The signal is the growth per second, times `scale`.
    void total(std::string_view name, std::string_view subject, std::uint64_t sum, double scale = 1);
    /// The signal is the growth of `sum` over that of `count`, times `scale`; a gap while `count` stands still.
    void mean(std::string_view name, std::string_view subject, std::uint64_t sum, std::uint64_t count,
              double scale = 1);
    /// Makes a change when it differs from the last moment's, or when the subject comes or goes.
    void state(std::string_view name, std::string_view subject, std::string_view value);
    /// A part of what the probe could give is not to be had, for this reason. The first reason for a part stands.
    void lacks(std::string_view part, std::string reason);

    /// Ends a moment, and gives what happened since the last, whose time its `length` is. `at` is for changes.
    Beat take(Duration clock, RunTime at);
    /// In place of take(), for a moment that failed, came late or was missed. States stand as they were.
    void skip();
    [[nodiscard]] const Facts& lacking() const { return lacking_; }

private:
    struct Totals {
        std::uint64_t sum = 0;
        std::optional<std::uint64_t> count;
        double scale = 1;
    };
    struct Moment {
        std::map<Signal, double> levels;
        std::map<Signal, Totals> totals;
        std::map<Signal, std::string> states;
        std::optional<Duration> clock;
    };

    [[nodiscard]] std::vector<StateChange> changesAt(RunTime at) const;

    Moment now_;
    Moment last_;
    Facts lacking_;
};

/// One source of telemetry. It lives on a thread of its own, where it may block for ever without holding up another.
/// Its maker throws Error when the node has nothing for it; the message is why it is "not collected".
class Probe : Immovable {
public:
    virtual ~Probe() = default;

    /// Once, before the first reading: the facts that only it knows.
    virtual void describe(Facts& /*facts*/) {}
    /// May throw Error: the moment is then a gap, and the message is noted.
    virtual void read(Gauges& gauges) = 0;
    /// Where asking often would disturb the device. Its values then stand for all the beats until the next reading.
    /// It is also read as a run begins and ends.
    [[nodiscard]] virtual Duration leastPause() const { return {}; }
};

} // namespace fg
