#include "agents/peers/membership.h"

namespace fg {

wire::Listening Membership::listen(const wire::Listen& listen)
{
    peers_.reset();
    port_.reset();
    if (!post_) {
        return {.id = listen.id, .problem = "has no run prepared that meets other nodes"};
    }
    try {
        const Port& port = port_.emplace(listen);
        return {listen.id, port.address().interface, port.address().address, port.number()};
    } catch (const std::exception& error) {
        return {.id = listen.id, .problem = error.what()};
    }
}

void Membership::join(const wire::Join& join)
{
    peers_.reset();
    std::optional<Port> port = std::exchange(port_, std::nullopt);
    owesAnswer_ = true;
    if (join.links.empty() || !port) {
        answer_ = {join.id, join.links.empty() ? "" : "was not listening"};
        return;
    }
    try {
        peers_ = std::make_unique<Peers>(std::move(*port), join, post_);
    } catch (const std::exception& error) {
        answer_ = {join.id, std::string("cannot start a thread for its links (") + error.what() + ")"};
    }
}

std::optional<wire::Joined> Membership::takeAnswer()
{
    std::optional<wire::Joined> answer = peers_ ? peers_->takeAnswer() : std::exchange(answer_, std::nullopt);
    owesAnswer_ = owesAnswer_ && !answer;
    return answer;
}

void Membership::start(Duration zero)
{
    port_.reset();
    if (peers_ && peers_->isLinked()) {
        post_->open(zero);
    } else {
        peers_.reset();
        owesAnswer_ = false;
    }
}

} // namespace fg
