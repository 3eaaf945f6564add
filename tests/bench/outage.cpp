#include "core/measure/error.h"
#include "tests/bench/bench.h"
#include "tests/lab/appliance.h"
#include "tests/lab/network.h"
#include "tests/lab/workbench.h"

#include <fmt/core.h>

#include <cmath>

namespace fg::bench {
namespace {

constexpr double lasts = 3;

/// The shortest and the longest outage of three repeats. `head` has the nodes and the candidate.
std::pair<double, double> outagesOf(const std::string& head, const std::string& inject)
{
    const lab::Workbench workbench({});
    lab::writeFile(
        workbench.plan(),
        head + fmt::format("[run]\nrepeats = 3\ninterval = '250ms'\n[[scenario]]\nname = 'cut'\n"
                           "kind = 'failure'\nat = '2s'\nlasts = '{}s'\nwarmup = '1s'\nduration = '8s'\n"
                           "workload = {{ name = 'reads', kind = 'block', dataset_size = '4MiB', rate = 200 }}\n"
                           "inject = {}\n",
                           lasts, inject));
    const lab::Outcome outcome =
        workbench.command({"run", workbench.plan(), "--store", workbench.evaluation(), "--allow-commands"});
    if (outcome.status != 0) {
        throw Error(outcome.errors);
    }
    const lab::Json row = workbench.json({"compare", workbench.evaluation()}).at("scenarios").at(0);
    double shortest = INFINITY;
    for (const lab::Json& repeat : row.at("repeats")) {
        shortest = std::min(shortest, repeat.at("outage_s").get<double>());
    }
    return {shortest, row.at("outage_s").get<double>()};
}

std::string textOf(std::pair<double, double> outages)
{
    return fmt::format("{:.3f} to {:.3f} s", outages.first, outages.second);
}

void judge(Scorecard& scorecard, std::string_view what, std::pair<double, double> outages)
{
    scorecard.add(what, textOf(outages), "3 s within 10%",
                  outages.first >= 0.9 * lasts && outages.second <= 1.1 * lasts);
}

} // namespace

void outageOfThreeSeconds(Scorecard& scorecard)
{
    {
        const lab::Appliance appliance;
        judge(scorecard, "the simulated appliance is frozen",
              outagesOf(fmt::format("[[node]]\nhost = 'local'\n[[candidate]]\nname = 'A'\npath = '{}'\n",
                                    appliance.mountPoint().string()),
                        fmt::format("{{ start = 'kill -STOP {0}', stop = 'kill -CONT {0}' }}",
                                    lab::processesNaming(appliance.backing().string()).at(0))));
    }
    const lab::Network network;
    judge(scorecard, "one node's link is cut",
          outagesOf(network.plan(), fmt::format("{{ start = '{0} node3 cut', stop = '{0} node3 restore' }}",
                                                network.linkProgram().string())));
    // Its packets are lost, so the node waits on for TCP's next retransmission.
    Scorecard::note("its interface is down",
                    textOf(outagesOf(network.plan(), "{ interface = 'stor0', host = 'node3' }")));
}

} // namespace fg::bench
