#pragma once

#include "core/conduct/conduct.h"
#include "core/record/document.h"
#include "core/record/telemetry.h"

namespace fg {

/// What one node has, and what can be measured there.
struct Inspection {
    struct Reading {
        Signal signal;
        /// Over the time in which it had no gap.
        double mean = 0;
    };

    std::string host;
    /// The node's facts, and what was not collected.
    NodeProfile profile;
    /// As the node sees it. Empty when none was asked for.
    std::string path;
    Facts pathFacts;
    /// Why the path could not be looked at, with the next step. The rest is then as without a path.
    std::string pathProblem;
    Duration watched{};
    /// In the order of the catalogue of signals.
    std::vector<Reading> readings;
    std::vector<StateChange> changes;
};

/// A plan of one node and no work. Throws BadInput unless `host` names exactly one.
Plan planOfHost(std::string_view host);
/// The same for one of a plan's nodes: how it is reached and probed, and nothing else that the plan would run.
Plan planOfHost(std::string_view host, const Plan& whole);

/// Looks at the node of such a plan, and watches it for `length`, in whole seconds. With a `path`, the probes keep to
/// what lies under it, as in a run; without, they take all devices, as on a server. Nothing is written to the path.
/// Throws BadInput, Error when the node cannot be reached, or Cancelled.
Inspection inspectNode(const Plan& plan, const std::string& path, Duration length, const Conduct& conduct);

/// In words, for the terminal or the window.
doc::Blocks pageOf(const Inspection& inspection);

} // namespace fg
