#include "core/remote/fleet.h"

#include "core/measure/text.h"
#include "core/remote/agent_name.h"
#include "core/remote/redial.h"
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

class Fleet::Links : Immovable {
public:
    Links(std::vector<std::string> names, const FleetOptions& options)
        : hosts(std::move(names)),
          greetings(hosts.size()),
          connector(options, stop.get_token()),
          switchboard(hosts.size(), {.farewell = options.removeAgents ? 10s : 2s,
                                     .patience = options.reconnectWithin,
                                     .redial = [this](std::size_t node) { redial_.add(node); }}),
          loginTimeout_(options.loginTimeout),
          onLeftAlone_(options.onLeftAlone)
    {
    }

    ~Links()
    {
        if (const std::size_t alone = switchboard.close(); alone > 0 && onLeftAlone_) {
            onLeftAlone_(alone);
        }
        stop.request_stop();
    }

    void adopt(std::size_t node, remote::Link link)
    {
        switchboard.adopt(node, std::move(link), remote::agentName(unattendedSession, hosts[node]));
    }

    std::vector<std::string> hosts;
    std::vector<Greeting> greetings;
    std::stop_source stop;
    remote::Connector connector;
    remote::Switchboard switchboard;

private:
    bool reconnect(std::size_t node)
    {
        try {
            remote::Link link = connector.connect(hosts[node]);
            link.awaitGreeting({loginTimeout_, stop.get_token()});
            adopt(node, std::move(link));
            return true;
        } catch (const std::exception& error) {
            return !switchboard.noteFailure(node, error.what()) || stop.stop_requested();
        }
    }

    Duration loginTimeout_;
    std::function<void(std::size_t)> onLeftAlone_;
    remote::Redial redial_{[this](std::size_t node) { return reconnect(node); }};
};

Fleet::Fleet(std::vector<std::string> hosts, const FleetOptions& options, const std::stop_token& stop)
{
    refuseRepeats(hosts);
    allowDescriptorsFor(hosts.size());
    links_ = std::make_unique<Links>(std::move(hosts), options);
    const std::stop_callback passOn(stop, [&] { links_->stop.request_stop(); });
    remote::callRoll(links_->hosts, links_->connector, options, links_->stop,
                     [&](std::size_t node, remote::Link link, Facts facts) {
                         links_->greetings[node] = {std::move(facts), link.standing(), monotonicNow()};
                         links_->adopt(node, std::move(link));
                     });
}

Fleet::~Fleet() = default;

const std::string& Fleet::host(std::size_t node) const
{
    return links_->hosts.at(node);
}

const Greeting& Fleet::greeting(std::size_t node) const
{
    return links_->greetings.at(node);
}

void Fleet::takeOver(std::size_t node)
{
    send(node, wire::Attach{.from = greeting(node).standing.runsFirstReport});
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
