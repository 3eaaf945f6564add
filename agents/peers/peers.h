#pragma once

#include "agents/peers/port.h"
#include "agents/peers/post.h"

#include <memory>
#include <thread>

namespace fg {

/// A node's links to others for one run, and the one thread that serves them. That thread touches no storage and needs
/// no workbench. The port is closed as soon as the peers are in, and the links when this is destroyed.
class Peers : Immovable {
public:
    Peers(Port port, wire::Join join, std::shared_ptr<Post> post);

    /// Once, when linking is over.
    std::optional<wire::Joined> takeAnswer();
    [[nodiscard]] bool isLinked() const;
    /// For a run that ends at `end`: why it cannot go on. Empty while it can.
    [[nodiscard]] std::string trouble(RunTime end) const;

private:
    void run(Port port, const std::stop_token& stop);
    void serve(std::vector<Descriptor> sockets, const std::stop_token& stop);
    void noteLoss(std::string cause);

    wire::Join join_;
    std::shared_ptr<Post> post_;
    mutable std::mutex mutex_;
    std::optional<wire::Joined> answer_;
    bool linked_ = false;
    std::string loss_;
    Duration lostAt_{};
    // Last, so that it is joined while what it uses still exists.
    std::jthread thread_;
};

} // namespace fg
