#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/quantity.h"

#include <filesystem>
#include <optional>
#include <string>

namespace fg::lab {

/// A connection to one of QEMU's Unix sockets. Whatever fails throws Error.
class GuestSocket {
public:
    explicit GuestSocket(const std::filesystem::path& path);

    [[nodiscard]] int fd() const { return socket_.get(); }
    void send(std::string_view bytes) const;
    /// Waits for at least one byte.
    [[nodiscard]] std::string receive() const;
    /// Reads nothing beyond the line. None if the other end is silent for `patience`.
    [[nodiscard]] std::optional<std::string> line(Duration patience);

private:
    Descriptor socket_;
    std::string begun_;
};

} // namespace fg::lab
