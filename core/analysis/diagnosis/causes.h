#pragma once

#include "core/analysis/diagnosis/circumstances.h"

// What may have caused an episode, a function each. explain.cpp has them in the order in which they are preferred.
namespace fg::cause {

struct Lead {
    enum class Weight : std::uint8_t {
        /// It cannot arise in such a run.
        Irrelevant,
        /// The evidence names what was not collected, as a part of a list.
        Unseen,
        /// The evidence goes on from "Ruled out: ".
        RuledOut,
        /// Something was seen, but it does not account for the episode.
        Doubtful,
        Likely
    };

    Weight weight = Weight::Irrelevant;
    /// The first sentence must make sense alone.
    std::vector<std::string> evidence;
    std::string title;
    std::string remedy;
    std::string host;
    std::string signal;
};

inline Lead unseen(std::string what)
{
    return {Lead::Weight::Unseen, {std::move(what)}};
}

inline Lead ruledOut(std::string why)
{
    return {Lead::Weight::RuledOut, {std::move(why)}};
}

inline Lead doubtful(std::string sentence)
{
    return {Lead::Weight::Doubtful, {std::move(sentence)}};
}

/// A clue to a cause on one node.
struct Clue {
    std::string host;
    /// It is on a server or an appliance, and so can slow any node.
    bool isShared = false;
    std::string signal;
    std::string sentence;
    /// The greatest is told first.
    double strength = 0;
};

/// Makes a likely cause of some clues, if they are where the harm was: on a server, on the nodes that were slow and
/// not on most of the others, or with no such nodes on half of all.
Lead fromClues(const Circumstances& at, std::vector<Clue> clues, std::string title, std::string remedy);

/// The places of the nodes that were far slower than the typical one, which was as quick as usual. The slowest first.
std::vector<std::size_t> slowNodesIn(const Circumstances& at);

Lead plannedFault(const Circumstances& at);
Lead pathLost(const Circumstances& at);
Lead checkpointBurst(const Circumstances& at);
Lead hotDrive(const Circumstances& at);
Lead linkSaturated(const Circumstances& at);
Lead targetQueue(const Circumstances& at);
Lead metadataContention(const Circumstances& at);
Lead clientCpu(const Circumstances& at);
Lead slowNode(const Circumstances& at);

} // namespace fg::cause
