#include "agents/faults/guard.h"

#include "agents/faults/command.h"
#include "agents/faults/interface.h"
#include "core/measure/error.h"
#include "core/measure/open_descriptors.h"
#include "core/measure/text.h"
#include "core/wire/codec.h"

#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace fg {
namespace {

constexpr int line = STDIN_FILENO;
constexpr std::size_t longestPacket = 256 * kib;
/// Switching a controller on again can take minutes.
constexpr Duration longestUndo = 5min;

Descriptor catchEndingSignals()
{
    sigset_t ending{};
    sigemptyset(&ending);
    for (const int number : {SIGTERM, SIGINT, SIGHUP, SIGQUIT}) {
        sigaddset(&ending, number);
    }
    sigprocmask(SIG_BLOCK, &ending, nullptr);
    return Descriptor(signalfd(-1, &ending, SFD_CLOEXEC));
}

class Guard {
public:
    explicit Guard(wire::Inject order) : order_(std::move(order)), news_{.id = order_.id} {}

    void run()
    {
        attempt(&Guard::check);
        if (news_.problem.empty() && !order_.trial && waitUntil(order_.from)) {
            attempt(&Guard::make);
        }
        if (news_.made) {
            if (news_.problem.empty()) {
                waitUntil(order_.until);
            }
            attempt(&Guard::undo);
        }
        news_.over = true;
        tell();
    }

private:
    [[nodiscard]] RunTime now() const { return monotonicNow() - order_.zero; }
    void tell() const { sendPacket(line, wire::toJson(wire::Report(news_))); }

    void attempt(void (Guard::*step)())
    {
        try {
            (this->*step)();
        } catch (const std::exception& error) {
            news_.problem += news_.problem.empty() ? "" : "\nAnd it ";
            news_.problem += error.what();
        }
    }

    /// False as soon as the fault is called off.
    bool waitUntil(RunTime time)
    {
        while (!calledOff_) {
            const Duration left = std::max(time - now(), 0ns);
            const timespec timeout{left / 1s, (left % 1s).count()};
            std::array waits{pollfd{line, POLLIN, 0}, pollfd{signals_.get(), POLLIN, 0}};
            calledOff_ = ppoll(waits.data(), waits.size(), &timeout, nullptr) > 0;
            if (waits[1].revents != 0) {
                news_.problem = "the process that makes the fault was told to end, so it cut the fault short. Find out "
                                "by what, then run again.";
            }
            if (now() >= time) {
                break;
            }
        }
        return !calledOff_;
    }

    void check()
    {
        if (!order_.interface.empty()) {
            interface_.emplace(order_.interface);
            return;
        }
        for (const auto& [key, text] : {std::pair{"start", &order_.start}, {"stop", &order_.stop}}) {
            // Not with -c: older versions of dash and BusyBox then run the command in spite of -n.
            const Descriptor script = memoryFile(*text);
            if (const std::string problem = Command({"/bin/sh", "-n"}, script.get()).await(10s); !problem.empty()) {
                throw Error(fmt::format("cannot use the fault's {} command: reading it, sh {}. Correct it in the plan.",
                                        key, problem));
            }
        }
    }

    void begin()
    {
        news_.made = true;
        news_.from = now();
        tell();
    }

    void make()
    {
        if (now() >= order_.until) {
            throw Error("cannot make the fault: the order came when it should have been over. Check the link to this "
                        "node, then run again.");
        }
        if (interface_) {
            interface_->remember();
            begin();
            interface_->takeDown();
            return;
        }
        begin();
        Command start({"/bin/sh", "-c", "--", order_.start});
        while (!start.isOver() && now() < order_.until && waitUntil(now() + 2ms)) {
        }
        if (!start.isOver()) {
            start.kill();
        }
        if (const std::string problem = start.await(0s); !problem.empty() && !calledOff_) {
            throw Error(fmt::format("cannot make the fault: its start command {}. It must make the fault, and then "
                                    "end with status 0 before the fault is to be undone.",
                                    problem));
        }
    }

    void undo()
    {
        if (interface_) {
            interface_->bringUp();
        } else if (const std::string problem = Command({"/bin/sh", "-c", "--", order_.stop}).await(longestUndo);
                   !problem.empty()) {
            throw Error(fmt::format("cannot undo the fault: its stop command {}.", problem));
        }
        news_.until = now();
        if (interface_) {
            interface_->restore();
        }
        // Only now: without its routes, the node may reach the storage by another network.
        news_.undone = true;
    }

    wire::Inject order_;
    wire::FaultNews news_;
    Descriptor signals_ = catchEndingSignals();
    std::optional<Interface> interface_;
    bool calledOff_ = false;
};

} // namespace

void guardFault()
{
    // The candidate's files must not stay open here, and a signal to the agent's group must not reach this far.
    closeDescriptorsFrom(STDERR_FILENO + 1);
    setsid();
    prctl(PR_SET_NAME, guardName);
    // This program may lie on the very storage that is about to fail.
    mlockall(MCL_CURRENT);
    const std::optional<std::string> packet = takePacket(line);
    if (!packet || packet->empty()) {
        throw Error("an agent starts this to make a fault; there is no need to run it by hand.");
    }
    auto order = std::get<wire::Inject>(wire::requestFromJson(*packet));
    setenv("FEEDGAUGE_CANDIDATE", order.candidate.c_str(), 1);
    Guard(std::move(order)).run();
}

bool sendPacket(int socket, const std::string& packet)
{
    return packet.size() <= longestPacket &&
           send(socket, packet.data(), packet.size(), MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}

std::optional<std::string> takePacket(int socket)
{
    const ssize_t size = recv(socket, nullptr, 0, MSG_DONTWAIT | MSG_PEEK | MSG_TRUNC);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) {
        return std::nullopt;
    }
    std::string packet(static_cast<std::size_t>(std::max<ssize_t>(size, 0)), '\0');
    recv(socket, packet.data(), packet.size(), MSG_DONTWAIT);
    return packet;
}

} // namespace fg
