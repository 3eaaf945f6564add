#include "core/remote/fleet.h"

#include "core/measure/text.h"
#include "core/remote/roll_call.h"
#include "core/remote/switchboard.h"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

namespace fg {
namespace {

void refuseRepeats(std::vector<std::string> hosts)
{
    std::ranges::sort(hosts);
    if (const auto repeat = std::ranges::adjacent_find(hosts); repeat != hosts.end()) {
        throw BadInput(fmt::format("{}: this host is named twice, and can have only one agent. Remove one of them.",
                                   printable(*repeat)));
    }
}

void allowDescriptorsFor(std::size_t nodes)
{
    // A link through a child process takes two.
    const rlim_t wanted = (2 * nodes) + 256;
    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted) {
        return;
    }
    if (limit.rlim_max < nodes + 32) {
        throw Error(fmt::format("cannot connect to {}: this process may open only {} files. Raise `ulimit -Hn` to {}.",
                                plural(nodes, "node"), limit.rlim_max, wanted));
    }
    limit.rlim_cur = std::min(wanted, limit.rlim_max);
    ::setrlimit(RLIMIT_NOFILE, &limit);
}

} // namespace

class Fleet::Links {
public:
    Links(std::vector<std::string> names, const FleetOptions& options)
        : hosts(std::move(names)), facts(hosts.size()), switchboard(hosts.size(), options.removeAgents ? 10s : 2s)
    {
    }

    std::vector<std::string> hosts;
    std::vector<Facts> facts;
    remote::Switchboard switchboard;
};

Fleet::Fleet(std::vector<std::string> hosts, const FleetOptions& options, const std::stop_token& stop)
{
    refuseRepeats(hosts);
    allowDescriptorsFor(hosts.size());
    links_ = std::make_unique<Links>(std::move(hosts), options);
    std::stop_source source;
    const std::stop_callback passOn(stop, [&] { source.request_stop(); });
    remote::Connector connector(options, source.get_token());
    remote::callRoll(links_->hosts, connector, options, source, [&](std::size_t node, remote::Link link, Facts facts) {
        links_->facts[node] = std::move(facts);
        links_->switchboard.adopt(node, std::move(link));
    });
}

Fleet::~Fleet() = default;

const std::string& Fleet::host(std::size_t node) const
{
    return links_->hosts.at(node);
}

const Facts& Fleet::facts(std::size_t node) const
{
    return links_->facts.at(node);
}

void Fleet::send(std::size_t node, const wire::Request& request)
{
    links_->switchboard.send(node, request);
}

std::optional<NodeEvent> Fleet::next(Duration timeout)
{
    return links_->switchboard.next(timeout);
}

} // namespace fg
