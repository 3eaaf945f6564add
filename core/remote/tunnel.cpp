#include "core/remote/tunnel.h"

#include "core/measure/quantity.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace fg::remote {
namespace {

/// What one tunnel sends before the others have their turn.
constexpr std::size_t share = 32 * kib;
constexpr std::size_t mostInbound = 64 * kib;
constexpr std::size_t mostErrors = 4 * kib;

} // namespace

Tunnel::Tunnel(ssh_session session, TunnelOrder order, std::function<void()> stir)
    : session_(session), order_(std::move(order)), stir_(std::move(stir)), channel_(ssh_channel_new(session))
{
    ssh_set_channel_callbacks(channel_, &callbacks_);
}

Tunnel::~Tunnel()
{
    ssh_remove_channel_callbacks(channel_, &callbacks_);
    ssh_channel_free(channel_);
}

Tunnel::Stage Tunnel::advance(bool thorough)
{
    if (stage_ == Stage::New ||
        (stage_ == Stage::Opening && (thorough || ended_ || ssh_channel_is_open(channel_) != 0))) {
        open();
    }
    if (stage_ == Stage::Starting) {
        start();
    }
    return stage_;
}

void Tunnel::open()
{
    const int result = runsCommand() ? ssh_channel_open_session(channel_)
                                     : ssh_channel_open_forward(channel_, order_.address.c_str(),
                                                                static_cast<int>(order_.port), "127.0.0.1", 65535);
    // libssh also reports an error for a channel that was opened and closed before we looked.
    if (result == SSH_OK || ended_) {
        stage_ = runsCommand() ? Stage::Starting : Stage::Open;
    } else {
        stage_ = result == SSH_AGAIN ? Stage::Opening : Stage::Refused;
    }
}

void Tunnel::start()
{
    const int result = ssh_channel_request_exec(channel_, order_.command.c_str());
    if (result == SSH_OK || ended_) {
        stage_ = Stage::Open;
    } else if (result != SSH_AGAIN) {
        stage_ = Stage::CommandRefused;
    }
}

Tunnel::Flow Tunnel::pump()
{
    if (!deliver()) {
        return Flow::Done;
    }
    if (ended_) {
        return inbound_.empty() ? Flow::Done : Flow::Idle;
    }
    return forward();
}

bool Tunnel::deliver()
{
    for (fetchHeld(); !inbound_.empty(); fetchHeld()) {
        const ssize_t sent = ::send(order_.socket.get(), inbound_.data(), inbound_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0) {
            return errno == EAGAIN;
        }
        inbound_.erase(0, sent);
    }
    return true;
}

/// All at once, since any read opens the window in full.
void Tunnel::fetchHeld()
{
    if (held_ == 0 || !inbound_.empty()) {
        return;
    }
    inbound_.resize(held_);
    const int size = ssh_channel_read_timeout(channel_, inbound_.data(), held_, 0, 0);
    inbound_.resize(std::max(size, 0));
    held_ = size > 0 ? held_ - size : 0;
}

Tunnel::Flow Tunnel::forward()
{
    if (outbound_.empty()) {
        thread_local std::array<char, share> buffer;
        const ssize_t size = ::recv(order_.socket.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (size <= 0) {
            return size < 0 && errno == EAGAIN ? Flow::Idle : Flow::Done;
        }
        outbound_.assign(buffer.data(), size);
    }
    const std::size_t room = std::min<std::size_t>(outbound_.size(), ssh_channel_window_size(channel_));
    if (room == 0) {
        return hungUp_ ? Flow::Done : Flow::Blocked;
    }
    // libssh would queue every channel's whole window, with the others' heartbeats behind it.
    if (ssh_blocking_flush(session_, 0) != SSH_OK) {
        return Flow::Blocked;
    }
    const int taken = ssh_channel_write(channel_, outbound_.data(), static_cast<std::uint32_t>(room));
    if (taken < 0 && !ended_) {
        return Flow::Done;
    }
    outbound_.erase(0, std::max(taken, 0));
    return taken > 0 ? Flow::Sent : Flow::Blocked;
}

/// `data` is all that libssh has for the channel, with what earlier calls left.
int Tunnel::onData(ssh_session /*session*/, ssh_channel /*channel*/, void* data, std::uint32_t size, int isError,
                   void* self)
{
    auto& tunnel = *static_cast<Tunnel*>(self);
    const std::string_view bytes(static_cast<const char*>(data), size);
    if (isError != 0) {
        if (CommandNews* news = tunnel.order_.news.get()) {
            const std::scoped_lock lock(news->mutex);
            news->errors.append(bytes);
            news->errors.erase(0, news->errors.size() - std::min(news->errors.size(), mostErrors));
        }
        return static_cast<int>(size);
    }
    tunnel.stir_();
    if (tunnel.held_ > 0 || tunnel.inbound_.size() >= mostInbound) {
        tunnel.held_ = size;
        return 0;
    }
    tunnel.inbound_.append(bytes);
    return static_cast<int>(size);
}

void Tunnel::onEnd(ssh_session /*session*/, ssh_channel /*channel*/, void* self)
{
    auto& tunnel = *static_cast<Tunnel*>(self);
    tunnel.ended_ = true;
    if (CommandNews* news = tunnel.order_.news.get()) {
        const std::scoped_lock lock(news->mutex);
        news->ended = true;
    }
    tunnel.stir_();
}

} // namespace fg::remote
