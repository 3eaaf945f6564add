#pragma once

#include "agents/peers/peers.h"

namespace fg {

/// One stream's part in a job that spans nodes, from Ready until the run is over. It never blocks the reporter.
class Membership {
public:
    /// `post` is null for a run that meets nobody.
    explicit Membership(std::shared_ptr<Post> post = nullptr) : post_(std::move(post)) {}

    wire::Listening listen(const wire::Listen& listen);
    /// Answered by takeAnswer().
    void join(const wire::Join& join);
    std::optional<wire::Joined> takeAnswer();
    [[nodiscard]] bool owesAnswer() const { return owesAnswer_; }
    /// The workers will meet the other nodes if this one is linked by now.
    void start(Duration zero);
    /// For a run that ends at `end`: why it cannot go on. Empty while it can.
    [[nodiscard]] std::string trouble(RunTime end) const { return peers_ ? peers_->trouble(end) : ""; }

private:
    std::shared_ptr<Post> post_;
    std::optional<Port> port_;
    std::unique_ptr<Peers> peers_;
    std::optional<wire::Joined> answer_;
    bool owesAnswer_ = false;
};

} // namespace fg
