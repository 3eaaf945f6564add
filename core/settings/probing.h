#pragma once

#include "core/measure/quantity.h"

#include <string>
#include <vector>

namespace fg {

/// A page of Prometheus metrics that one node reads during each run, such as an appliance's own.
struct Endpoint {
    std::string name;
    std::string url;
    /// The metrics to keep, by name; one may end in "*".
    std::vector<std::string> metrics;
    /// The metric that gives a controller's queue depth, and the depth at which it is full; for the diagnosis.
    std::string queue;
    std::uint64_t queueLimit = 0;
    /// The candidate in whose runs it is read. Empty for all.
    std::string candidate;
    /// The node that reads it. Empty for the run's first.
    std::string host;

    bool operator==(const Endpoint&) const = default;
};

/// What the nodes are asked to sample.
struct Probing {
    /// Without it, the nodes give their facts and nothing over time.
    bool enabled = true;
    Duration every = 1s;
    /// Read what needs root through `sudo -n`.
    bool sudo = false;
    /// The names of probes to leave out.
    std::vector<std::string> without;
    /// The address of dcgm-exporter's page, as each node sees its own. Empty when there is none.
    std::string dcgm;
    std::vector<Endpoint> endpoints;

    bool operator==(const Probing&) const = default;
};

} // namespace fg
