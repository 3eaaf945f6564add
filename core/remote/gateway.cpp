#include "core/remote/gateway.h"

#include "core/measure/text.h"
#include "core/measure/units.h"
#include "core/remote/multiplexer.h"
#include "core/remote/poller.h"

#include <fmt/core.h>
#include <libssh/ssh2.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace fg::remote {
namespace {

/// A server that is up answers a keep-alive well within this.
constexpr Duration suspectSilence = 3s;

[[noreturn]] void failForDescriptors()
{
    throw Error(
        fmt::format("cannot open a tunnel: {}. Close other programs, or raise `ulimit -n`.", systemMessage(errno)));
}

class TunnelledCommand final : public Transport {
public:
    TunnelledCommand(std::shared_ptr<Gateway> gateway, Descriptor socket, std::shared_ptr<CommandNews> news)
        : gateway_(std::move(gateway)), socket_(std::move(socket)), news_(std::move(news))
    {
    }

    std::size_t write(std::string_view bytes) override
    {
        if (bytes.empty()) {
            return 0;
        }
        const ssize_t sent = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        full_ = sent < 0 ? errno == EAGAIN : std::cmp_less(sent, bytes.size());
        return std::max<ssize_t>(sent, 0);
    }

    StreamState read(std::string& into) override
    {
        thread_local std::array<char, 64 * kib> buffer;
        const ssize_t size = ::recv(socket_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
        const bool open = size > 0 || (size < 0 && errno == EAGAIN);
        into.append(buffer.data(), std::max<ssize_t>(size, 0));
        const std::scoped_lock lock(news_->mutex);
        noteErrors(std::exchange(news_->errors, {}));
        if (open) {
            return StreamState::Open;
        }
        return news_->ended ? StreamState::Ended : StreamState::Broken;
    }

    [[nodiscard]] int descriptor() const override { return socket_.get(); }
    [[nodiscard]] bool wantsToWrite() const override { return full_; }

private:
    std::shared_ptr<Gateway> gateway_;
    Descriptor socket_;
    std::shared_ptr<CommandNews> news_;
    bool full_ = false;
};

bool isAboutAName(std::string_view words)
{
    const std::string text = lowerCase(words);
    return text.find("name") != std::string::npos || text.find("resolve") != std::string::npos;
}

} // namespace

Gateway::Gateway(std::unique_ptr<SshSession> session)
    : name_(session->host()), commandToTry_(session->commandToTry()), wakeUp_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    if (!wakeUp_) {
        failForDescriptors();
    }
    thread_ = std::jthread(
        [this, own = std::move(session)](const std::stop_token& stop) mutable { serve(std::move(own), stop); });
}

void Gateway::serve(std::unique_ptr<SshSession> session, const std::stop_token& stop)
{
    leaveSignalsToOtherThreads();
    const std::stop_callback wakeOnStop(stop, [this] { ::eventfd_write(wakeUp_.get(), 1); });
    std::optional<Multiplexer> multiplexer;
    try {
        multiplexer.emplace(std::move(session), wakeUp_.get());
        while (!stop.stop_requested() && multiplexer->turn()) {
            silence_ = multiplexer->silence();
            for (TunnelOrder& order : takeOrders()) {
                multiplexer->add(std::move(order));
            }
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): to its users, this is a lost login too.
    }
    // Before the sockets close, so that whoever notices that does not come back to this login.
    up_ = false;
    takeOrders();
}

std::string Gateway::loss() const
{
    return fmt::format("the connection to {}, through which this node is reached, was lost. Try `{}`.", name_,
                       commandToTry_);
}

std::vector<TunnelOrder> Gateway::takeOrders()
{
    const std::scoped_lock lock(mutex_);
    return std::exchange(orders_, {});
}

Gateway::Outcome Gateway::open(TunnelOrder order, const Deadline& deadline)
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        failForDescriptors();
    }
    Descriptor socket(ends[0]);
    order.socket = Descriptor(ends[1]);
    std::future<std::optional<Refusal>> answer = order.answer.get_future();
    if (const std::scoped_lock lock(mutex_); up_) {
        orders_.push_back(std::move(order));
    } else {
        throw Dropped(loss());
    }
    ::eventfd_write(wakeUp_.get(), 1);
    while (answer.wait_for(stopCheck) != std::future_status::ready) {
        if (!deadline.passed()) {
            continue;
        }
        if (silence_.load() >= suspectSilence) {
            throw Dropped(loss());
        }
        return {};
    }
    try {
        std::optional<Refusal> refusal = answer.get();
        return refusal ? Outcome{.refusal = std::move(refusal)} : Outcome{.socket = std::move(socket)};
    } catch (const std::future_error&) {
        throw Dropped(loss());
    }
}

Descriptor Gateway::forward(const std::string& address, unsigned port, const Deadline& deadline)
{
    Outcome outcome = open({.address = address, .port = port}, deadline);
    if (!outcome.socket) {
        explain(outcome.refusal.value_or(Refusal{.words = "no answer within " + spell(deadline.allowed)}), address,
                port);
    }
    return std::move(outcome.socket);
}

void Gateway::explain(const Refusal& refusal, const std::string& address, unsigned port) const
{
    if (isAboutAName(refusal.words)) {
        throw Error(fmt::format("the bastion {} cannot find the address of {}: {}. Use the name that the node has "
                                "there, in the plan or as HostName in the ssh config.",
                                name_, address, refusal.words));
    }
    if (refusal.code == SSH2_OPEN_ADMINISTRATIVELY_PROHIBITED) {
        throw Error(fmt::format("the bastion {} took the login, but forbids forwarding to {} port {}. Ask its "
                                "administrator about AllowTcpForwarding and PermitOpen, or run feedgauge there.",
                                name_, address, port));
    }
    throw Error(fmt::format("the bastion {} cannot connect to {} port {}: {}. Check that the node is up and that sshd "
                            "listens there.",
                            name_, address, port, refusal.words));
}

std::unique_ptr<Transport> Gateway::run(const std::string& command, const Deadline& deadline)
{
    // One at a time, so that a refusal tells exactly how many the server allows.
    const std::scoped_lock lock(commandMutex_);
    std::erase_if(commands_, [](const auto& news) { return news.expired(); });
    if (mostCommands_ && commands_.size() >= *mostCommands_) {
        return nullptr;
    }
    auto news = std::make_shared<CommandNews>();
    Outcome outcome = open({.command = command, .news = news}, deadline);
    if (outcome.socket) {
        commands_.push_back(news);
        ranCommand_ = true;
        return std::make_unique<TunnelledCommand>(shared_from_this(), std::move(outcome.socket), std::move(news));
    }
    if (!outcome.refusal || !ranCommand_) {
        throw Error(fmt::format(
            "{} took the login but runs no command: {}. Try `{} true`.", name_,
            outcome.refusal ? outcome.refusal->words : "no answer within " + spell(deadline.allowed), commandToTry_));
    }
    mostCommands_ = std::max<std::size_t>(commands_.size(), 1);
    return nullptr;
}

} // namespace fg::remote
