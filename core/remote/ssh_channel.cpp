#include "core/remote/ssh_channel.h"

#include <fmt/core.h>
#include <libssh/callbacks.h>

namespace fg::remote {
namespace {

/// Data is taken through a callback, since what libssh buffers would not make the socket readable.
class SshChannel final : public Transport {
public:
    SshChannel(std::unique_ptr<SshSession> session, const std::string& command)
        : session_(std::move(session)), channel_(ssh_channel_new(session_->get()))
    {
        if (channel_ == nullptr || ssh_set_channel_callbacks(channel_, &callbacks_) != SSH_OK ||
            ssh_channel_open_session(channel_) != SSH_OK ||
            ssh_channel_request_exec(channel_, command.c_str()) != SSH_OK) {
            throw Error(fmt::format("the server took the login but runs no command.{} Try `{} true`.",
                                    lastWords(session_->failure()), session_->commandToTry()));
        }
        session_->stopBlocking();
    }

    std::size_t write(std::string_view bytes) override
    {
        std::string_view rest = bytes;
        // libssh would queue a whole window, and hide from the caller how far a slow link has got.
        while (ssh_blocking_flush(session_->get(), 0) == SSH_OK && !rest.empty()) {
            const std::string_view part = rest.substr(0, 32 * kib);
            const int taken = ssh_channel_write(channel_, part.data(), static_cast<std::uint32_t>(part.size()));
            if (taken <= 0) {
                break;
            }
            rest.remove_prefix(taken);
        }
        unfinished_ = !rest.empty();
        return bytes.size() - rest.size();
    }

    StreamState read(std::string& into) override
    {
        const int state = ssh_channel_poll(channel_, 0);
        into.append(received_);
        received_.clear();
        if (state == SSH_EOF || closed_) {
            return StreamState::Ended;
        }
        return state == SSH_ERROR || ssh_is_connected(session_->get()) == 0 ? StreamState::Broken : StreamState::Open;
    }

    [[nodiscard]] int descriptor() const override { return ssh_get_fd(session_->get()); }

    [[nodiscard]] bool wantsToWrite() const override
    {
        return (ssh_get_poll_flags(session_->get()) & SSH_WRITE_PENDING) != 0 ||
               (unfinished_ && ssh_channel_window_size(channel_) > 0);
    }

private:
    static int onData(ssh_session /*session*/, ssh_channel /*channel*/, void* data, std::uint32_t size, int isError,
                      void* self)
    {
        auto& channel = *static_cast<SshChannel*>(self);
        const std::string_view bytes(static_cast<const char*>(data), size);
        if (isError != 0) {
            channel.noteErrors(bytes);
        } else {
            channel.received_.append(bytes);
        }
        return static_cast<int>(size);
    }

    static void onClose(ssh_session /*session*/, ssh_channel /*channel*/, void* self)
    {
        static_cast<SshChannel*>(self)->closed_ = true;
    }

    ssh_channel_callbacks_struct callbacks_{.size = sizeof(ssh_channel_callbacks_struct),
                                            .userdata = this,
                                            .channel_data_function = onData,
                                            .channel_close_function = onClose};
    std::string received_;
    bool unfinished_ = false;
    bool closed_ = false;
    std::unique_ptr<SshSession> session_;
    /// The session owns it.
    ssh_channel channel_;
};

} // namespace

std::unique_ptr<Transport> startCommand(std::unique_ptr<SshSession> session, const std::string& command)
{
    return std::make_unique<SshChannel>(std::move(session), command);
}

} // namespace fg::remote
