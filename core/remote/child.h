#pragma once

#include "core/measure/descriptor.h"
#include "core/measure/immovable.h"
#include "core/remote/transport.h"

#include <memory>
#include <vector>

namespace fg::remote {

/// A program on this machine, killed on destruction. It has a session of its own and no blocked signals, so Ctrl-C at
/// the terminal reaches only the workbench, which can then stop in good order.
class Child : Immovable {
public:
    /// Throws Error with the system's words if it cannot be started.
    explicit Child(std::vector<std::string> arguments);
    ~Child();

    /// A socket that is its standard input and output.
    Descriptor takeStream() { return std::move(stream_); }
    /// What it has written to its standard error since the last call. Never blocks.
    std::string readErrors();

private:
    Descriptor stream_;
    Descriptor errors_;
    pid_t pid_ = -1;
};

/// Starts a Child, as a transport.
std::unique_ptr<Transport> startProcess(std::vector<std::string> arguments);

} // namespace fg::remote
