// What the lab's cluster needs and no common tool does. Only Network's own scripts call it.
#include "core/measure/descriptor.h"
#include "core/measure/error.h"
#include "core/measure/units.h"
#include "tests/lab/wiring.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/if_packet.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>

namespace fg::lab {
namespace {

void require(bool done, std::string_view action)
{
    if (!done) {
        throw Error(fmt::format("cannot {}: {}.", action, systemMessage(errno)));
    }
}

/// Gives each connection to a program, as inetd does.
[[noreturn]] void serve(std::uint16_t port, const std::string& program)
{
    const Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    ::setsockopt(listener.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port)};
    require(::bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
                ::listen(listener.get(), SOMAXCONN) == 0,
            "listen");
    std::ignore = std::signal(SIGCHLD, SIG_IGN);
    std::cout << "Server listening\n" << std::flush;
    while (true) {
        const Descriptor client(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (client && ::fork() == 0) {
            ::dup2(client.get(), STDIN_FILENO);
            ::dup2(client.get(), STDOUT_FILENO);
            ::execl(program.c_str(), program.c_str(), nullptr);
            ::_exit(127);
        }
    }
}

/// Sends a frame that no bridge passes on. A queue looks at its new rate only when a packet comes, and one that is to
/// hold everything must first be rid of the one packet that it lets through.
void nudge(const std::string& device)
{
    const Descriptor raw(::socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0));
    const std::array<unsigned char, 60> frame{0x01, 0x80, 0xc2, 0, 0, 0x0e, 0x02, 0, 0, 0, 0xff, 0xff, 0x88, 0xb5};
    const sockaddr_ll to{.sll_family = AF_PACKET, .sll_ifindex = static_cast<int>(::if_nametoindex(device.c_str()))};
    // It fails on an interface that is down, where nothing waits either.
    ::sendto(raw.get(), frame.data(), frame.size(), 0, reinterpret_cast<const sockaddr*>(&to), sizeof to);
}

bool setQueue(const std::string& space, const std::string& device, const std::string& queue)
{
    const Descriptor target(::open(space.c_str(), O_RDONLY | O_CLOEXEC));
    require(target && ::setns(target.get(), CLONE_NEWNET) == 0, "enter the lab, which may have ended");
    const int status = std::system(fmt::format("exec tc qdisc change dev {} {}", device, queue).c_str()); // NOLINT
    nudge(device);
    return status == 0;
}

/// A link's file has the process and the device of each end, the cap, and whether it is cut.
bool changeLink(const std::string& processes, const std::string& file, const std::string& how)
{
    std::array<std::string, 2> owners;
    std::array<std::string, 2> devices;
    std::uint64_t rate = 0;
    bool cut = false;
    if (!(std::ifstream(file) >> owners[0] >> devices[0] >> owners[1] >> devices[1] >> rate >> cut)) {
        throw BadInput(fmt::format("there is no link {}. The folder lists those that there are.", file));
    }
    if (how == "cut" || how == "restore") {
        cut = how == "cut";
    } else {
        rate = how == "uncapped" ? 0 : parseByteRate(how).count;
    }
    // Both directions change at once, and ahead of the load on a busy machine.
    std::ignore = ::nice(-15);
    const pid_t other = ::fork();
    require(other >= 0, "start a process");
    const std::size_t end = other == 0 ? 0 : 1;
    const bool done = setQueue(fmt::format("{}/{}/ns/net", processes, owners.at(end)), devices.at(end),
                               cut ? holdingQueue() : cappedQueue(rate));
    if (other == 0) {
        return done;
    }
    std::ofstream(file) << fmt::format("{} {} {} {} {} {:d}\n", owners[0], devices[0], owners[1], devices[1], rate,
                                       cut);
    int status = 0;
    return ::waitpid(other, &status, 0) == other && status == 0 && done;
}

} // namespace
} // namespace fg::lab

int main(int argc, char** argv)
try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 3 && words[0] == "serve") {
        fg::lab::serve(static_cast<std::uint16_t>(fg::parseCount(words[1])), words[2]);
    }
    if (words.size() == 4 && words[0] == "link") {
        return fg::lab::changeLink(words[1], words[2], words[3]) ? 0 : 1;
    }
    throw fg::BadInput("give a link, and then cut, restore, uncapped or a rate such as 20MB/s.");
} catch (const std::exception& error) {
    std::cerr << "lab: " << error.what() << '\n';
    return 1;
}
