#pragma once

#include "core/remote/ssh_session.h"
#include "core/remote/tunnel.h"

#include <map>
#include <set>

namespace fg::remote {

/// The tunnels of one session that has logged in. It lives and dies on one thread, and no tunnel waits for another.
class Multiplexer : Immovable {
public:
    /// A turn's wait ends early when `wakeUp`, an eventfd, is written.
    Multiplexer(std::unique_ptr<SshSession> session, int wakeUp);
    ~Multiplexer();

    void add(TunnelOrder order);
    /// Waits up to a second for work, and does it. False once the session has broken or fallen silent.
    bool turn();
    /// How long the server has left our keep-alives unanswered.
    [[nodiscard]] Duration silence() const;

private:
    void wait();
    void watchSession(int operation) const;
    bool tick();
    void settleOpenings(bool thorough);
    void refuse(const std::vector<std::uint64_t>& keys);
    void pump();
    void stir(std::uint64_t key);
    static void onLog(int priority, const char* function, const char* line, void* self);

    ssh_counter_struct traffic_{};
    std::unique_ptr<SshSession> session_;
    std::unique_ptr<ssh_event_struct, void (*)(ssh_event)> event_;
    Descriptor epoll_;
    int wakeUp_;
    bool busy_ = true;

    /// Ticks in which nothing came. Unlike a clock, they stand still while this process is suspended.
    int silentTicks_ = 0;
    std::uint64_t receivedAtTick_ = 0;
    Duration nextTick_{};

    /// Keys rise in the order of opening, as libssh's channel numbers do.
    std::uint64_t lastKey_ = 0;
    std::set<std::uint64_t> opening_;
    /// By libssh's channel number.
    std::map<std::uint64_t, Refusal> refusals_;
    /// The tunnels to pump, longest waiting first, and the same as a set.
    std::vector<std::uint64_t> queue_;
    std::set<std::uint64_t> queued_;
    std::map<std::uint64_t, Tunnel> tunnels_;
};

} // namespace fg::remote
