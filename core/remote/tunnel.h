#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"

#include <libssh/callbacks.h>

#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <string>

namespace fg::remote {

/// Why a server opened no channel.
struct Refusal {
    /// One of libssh's SSH2_OPEN_ codes, or 0 if it is not known.
    int code = 0;
    std::string words;
};

/// What a command's tunnel has to tell beyond its output. Two threads share it.
struct CommandNews {
    std::mutex mutex;
    std::string errors;
    bool ended = false;
};

/// Asks for a channel: to a port, or to a command if there is `news`.
struct TunnelOrder {
    std::string address;
    unsigned port = 0;
    std::string command;
    std::shared_ptr<CommandNews> news;
    /// One end of a pair, which is joined to the channel. Closing the other ends the tunnel.
    Descriptor socket;
    /// None once the channel is open. It is broken if the session ends first.
    std::promise<std::optional<Refusal>> answer;
};

/// One channel of a shared session, joined to a socket. No call blocks, and a side that does not read holds up only
/// its own channel.
class Tunnel : Immovable {
public:
    enum class Stage : std::uint8_t { New, Opening, Starting, Open, Refused, CommandRefused };
    enum class Flow : std::uint8_t {
        Idle,
        /// It has sent its share, and may have more.
        Sent,
        /// It has bytes for which the channel or the session has no room.
        Blocked,
        Done,
    };

    /// `stir` is called from within any libssh call on the session, when there is something to pump.
    Tunnel(ssh_session session, TunnelOrder order, std::function<void()> stir);
    ~Tunnel();

    /// Takes the opening as far as it goes. A refusal costs a system call to find, so it is only found if `thorough`.
    Stage advance(bool thorough);
    void answer(std::optional<Refusal> refusal) { order_.answer.set_value(std::move(refusal)); }
    Flow pump();
    /// The socket's other end was closed.
    void hangUp() { hungUp_ = true; }

    [[nodiscard]] Stage stage() const { return stage_; }
    [[nodiscard]] bool runsCommand() const { return order_.news != nullptr; }

private:
    void open();
    void start();
    /// False if nobody reads any more.
    bool deliver();
    void fetchHeld();
    Flow forward();
    static int onData(ssh_session session, ssh_channel channel, void* data, std::uint32_t size, int isError,
                      void* self);
    static void onEnd(ssh_session session, ssh_channel channel, void* self);

    ssh_session session_;
    TunnelOrder order_;
    std::function<void()> stir_;
    ssh_channel_callbacks_struct callbacks_{.size = sizeof(ssh_channel_callbacks_struct),
                                            .userdata = this,
                                            .channel_data_function = onData,
                                            .channel_eof_function = onEnd,
                                            .channel_close_function = onEnd};
    ssh_channel channel_;
    Stage stage_ = Stage::New;
    std::string inbound_;
    std::string outbound_;
    /// Bytes left with libssh, which then keeps the channel's window shut.
    std::uint32_t held_ = 0;
    bool ended_ = false;
    bool hungUp_ = false;
};

} // namespace fg::remote
