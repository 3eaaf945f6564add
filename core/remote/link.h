#pragma once

#include "core/measure/error.h"
#include "core/remote/transport.h"
#include "core/wire/frames.h"

#include <memory>

namespace fg::remote {

/// What came cannot be from a sound agent, so another connection would not help.
class Nonsense : public Error {
public:
    using Error::Error;
};

/// Frames to and from one agent. When it fails, it throws Error with the cause and the next step.
class Link {
public:
    /// `received` is what has already been read from the transport.
    explicit Link(std::unique_ptr<Transport> transport, std::string_view received = {});

    /// Blocks until the agent's greeting, and gives its facts.
    Facts awaitGreeting(const Deadline& deadline);
    /// Blocks until the other end closes or the deadline passes, and drops what comes.
    void awaitEnd(const Deadline& deadline);

    /// Sends what the transport takes of these frames and earlier ones, and keeps the rest.
    void send(std::string_view frames);
    /// Takes in what has arrived, and gives the number of bytes.
    std::size_t receive();
    /// The next report among what was taken in. Once there are none, a link that has closed throws.
    std::optional<wire::Report> next();

    /// From the greeting.
    [[nodiscard]] const wire::Standing& standing() const { return standing_; }
    [[nodiscard]] const Transport& transport() const { return *transport_; }

private:
    std::unique_ptr<Transport> transport_;
    wire::FrameReader reader_;
    std::string unsent_;
    StreamState state_ = StreamState::Open;
    wire::Standing standing_;
    bool greeted_ = false;
};

} // namespace fg::remote
