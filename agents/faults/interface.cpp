#include "agents/faults/interface.h"

#include "agents/faults/command.h"
#include "core/measure/error.h"
#include "core/measure/text.h"

#include <fmt/core.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <sys/ioctl.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <thread>

namespace fg {
namespace {

constexpr Duration patience = 30s;
/// A route cannot name its source address until that has been found unique on a link that is up again.
constexpr Duration longestSettling = 15s;

/// An errno value, or 0.
int control(unsigned long operation, ifreq& request)
{
    const Descriptor handle(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    return ioctl(handle.get(), operation, &request) == 0 ? 0 : errno;
}

ifreq flagsOf(const std::string& name)
{
    ifreq request{};
    name.copy(&request.ifr_name[0], IFNAMSIZ - 1);
    if (name.size() >= IFNAMSIZ || control(SIOCGIFFLAGS, request) != 0) {
        throw Error(fmt::format("cannot find the fault's interface {}. Name one that `ip link` lists on this node.",
                                quote(name)));
    }
    return request;
}

std::vector<std::string> asRoot(std::vector<std::string> arguments)
{
    if (geteuid() != 0) {
        arguments.insert(arguments.begin(), {"sudo", "-n"});
    }
    return arguments;
}

/// The kernel makes its own routes again, and would hold some twice if they were put back too. What `ip` saves is a
/// word of its own, and then netlink's messages.
Descriptor withoutKernelsRoutes(const Descriptor& saved)
{
    std::string all(static_cast<std::size_t>(lseek(saved.get(), 0, SEEK_END)), '\0');
    std::ignore = pread(saved.get(), all.data(), all.size(), 0);
    std::string kept = all.substr(0, sizeof(std::uint32_t));
    struct {
        nlmsghdr header;
        rtmsg route;
    } message{};
    for (std::size_t at = kept.size(); at + sizeof message <= all.size();) {
        std::memcpy(&message, &all[at], sizeof message);
        const std::size_t length = std::max<std::size_t>(message.header.nlmsg_len, sizeof message);
        kept += message.route.rtm_protocol == RTPROT_KERNEL ? "" : all.substr(at, length);
        at += length;
    }
    return memoryFile(kept);
}

} // namespace

Interface::Interface(std::string name) : name_(std::move(name))
{
    const char* path = std::getenv("PATH");
    setenv("PATH", fmt::format("{}:/usr/sbin:/sbin", path != nullptr ? path : "/usr/bin:/bin").c_str(), 1);
    if ((flagsOf(name_).ifr_flags & IFF_UP) == 0) {
        throw Error(fmt::format("cannot take {} down: it is down already. Bring it up, or name another.", name_));
    }
    std::string problem = set(true);
    if (problem.empty() && geteuid() != 0) {
        problem = Command({"sudo", "-n", "-l", "ip", "-4", "route", "restore"}).await(patience);
        problem = problem.empty() ? "" : "asked for `ip route restore`, sudo " + problem;
    }
    if (!problem.empty()) {
        throw Error(fmt::format("may not take {} down: {}. Log in as root with CAP_NET_ADMIN, or let this user run "
                                "`sudo -n ip` without a password.",
                                name_, problem));
    }
    remember();
}

std::string Interface::set(bool up) const
{
    if (geteuid() != 0) {
        const std::string problem =
            Command(asRoot({"ip", "link", "set", "dev", name_, up ? "up" : "down"})).await(patience);
        return problem.empty() ? "" : "`sudo -n ip link` " + problem;
    }
    ifreq request = flagsOf(name_);
    request.ifr_flags = static_cast<short>(up ? request.ifr_flags | IFF_UP : request.ifr_flags & ~IFF_UP);
    const int code = control(SIOCSIFFLAGS, request);
    return code == 0 ? "" : systemMessage(code);
}

void Interface::remember()
{
    saved_.clear();
    for (const auto& [family, object] : {std::pair{"-4", "route"}, {"-6", "address"}, {"-6", "route"}}) {
        if (std::string_view(family) == "-6" && access("/proc/net/if_inet6", F_OK) != 0) {
            continue;
        }
        std::vector<std::string> arguments{"ip", family, object, "save", "dev", name_};
        const bool routes = std::string_view(object) == "route";
        if (routes) {
            arguments.insert(arguments.end(), {"table", "all"});
        }
        Descriptor file = memoryFile();
        if (const std::string problem = Command(arguments, -1, file.get()).await(patience); !problem.empty()) {
            throw Error(fmt::format("cannot note the routes of {}, which must come back after the fault: `ip` {}. "
                                    "Install iproute2 on this node.",
                                    name_, problem));
        }
        saved_.push_back({family, object, routes ? withoutKernelsRoutes(file) : std::move(file)});
    }
}

void Interface::takeDown() const
{
    if (const std::string problem = set(false); !problem.empty()) {
        throw Error(fmt::format("cannot take {} down: {}. Check this user's rights.", name_, problem));
    }
}

void Interface::bringUp() const
{
    if (const std::string problem = set(true); !problem.empty()) {
        throw Error(fmt::format("cannot bring {} up again: {}.", name_, problem));
    }
}

void Interface::restore() const
{
    const Duration until = monotonicNow() + longestSettling;
    std::string failure;
    for (const Saved& saved : saved_) {
        const auto attempt = [&] {
            lseek(saved.file.get(), 0, SEEK_SET);
            return Command(asRoot({"ip", saved.family, saved.object, "restore"}), saved.file.get()).await(patience);
        };
        std::string problem = attempt();
        for (; !problem.empty() && monotonicNow() < until; problem = attempt()) {
            std::this_thread::sleep_for(250ms);
        }
        failure = failure.empty() ? problem : failure;
    }
    if (!failure.empty()) {
        throw Error(
            fmt::format("cannot put the routes and addresses of {0} back: `ip` {1}. Compare `ip route` and `ip "
                        "address` with what they should be, or set {0} up again with the node's network manager.",
                        name_, failure));
    }
}

} // namespace fg
