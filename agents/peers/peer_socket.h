#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/quantity.h"

#include <span>
#include <string>

namespace fg {

/// A connection to a peer that has shown its secret. It never blocks, and throws Error once it is lost.
class PeerSocket {
public:
    /// It is lost when nothing has got through for `patience`.
    PeerSocket(Descriptor socket, std::string host, Duration patience);

    [[nodiscard]] int fd() const { return socket_.get(); }
    // Both give the number of bytes, which may be none.
    std::size_t send(std::string_view bytes);
    std::size_t receive(std::span<char> room, int flags = 0);
    [[noreturn]] void lose(std::string_view cause) const;

private:
    Descriptor socket_;
    std::string host_;
};

} // namespace fg
