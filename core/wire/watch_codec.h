#pragma once

#include "core/measure/packing.h"
#include "core/record/telemetry.h"
#include "core/wire/watch_messages.h"

namespace fg::wire {

/// A Watch with this id is not answered. It opens the probes ahead of time, for the next Watch of the same scene.
inline constexpr std::uint64_t getReady = 0;

/// Of facts, and likewise of reasons why something was not collected.
inline constexpr std::size_t mostFactsOfANode = 1024;

/// Packs the beats of one Watch. A signal's name goes only with the first beat that has it.
class BeatPacker {
public:
    /// Values keep seven digits, or all before the point. What is past the limits of a node is left out.
    std::string pack(const Beat& beat);
    [[nodiscard]] bool droppedSignals() const { return droppedSignals_; }
    [[nodiscard]] bool droppedChanges() const { return changes_ > mostChangesOfANode; }

private:
    std::map<Signal, std::int64_t> places_;
    std::size_t changes_ = 0;
    bool droppedSignals_ = false;
};

/// Reads all that one BeatPacker made, in order, and makes its text printable. Nonsense throws Error with a short
/// cause, after which it is of no further use.
class BeatUnpacker {
public:
    Beat unpack(std::string_view bytes);

private:
    std::vector<Signal> signals_;
    std::size_t changes_ = 0;
};

// The payloads of frames. No fault of telemetry may cost a link, so the readers never throw: what they cannot read
// becomes a reason why it was not collected, or a message of no Watch.

std::string packProfiled(const Profiled& message);
Profiled unpackProfiled(std::string_view bytes);
std::string packSampled(const Sampled& message);
Sampled unpackSampled(std::string_view bytes);

} // namespace fg::wire
