#pragma once

#include "core/remote/agent_image.h"
#include "core/remote/transport.h"

#include <functional>

namespace fg::remote {

/// The command for a transport that is to be given to `launchAgent`. It means the same in sh, csh and fish.
inline constexpr const char* shellCommand = "exec /bin/sh";

/// How a shell that a launcher has started differs from a login's.
struct Launched {
    /// The message for a shell that ends or stays silent, from the cause and all that was said on the way.
    std::function<std::string(std::string_view cause, std::string_view said)> explain;
    /// The shell stays for as long as the agent does. A scheduler kills what its task leaves behind.
    bool outlastsRelay = false;
};

/// Has the shell run `line`, and returns once the shell reads no more, so that all further bytes go to that command.
void handOver(Transport& shell, std::string_view line, Deadline deadline);

/// Text as one word for `sh`.
std::string shellWord(std::string_view text);

/// Has the shell at the other end find or install the agent for its machine, and start its relay. All of that takes a
/// single login. Gives what has already been read of the relay's output. With `removeAfter`, the shell removes all
/// uploaded agents once the relay has ended.
std::string launchAgent(Transport& shell, const AgentBuilds& agents, const std::string& session, bool removeAfter,
                        Deadline deadline, const Launched& launched = {});

/// The same for a shell on this machine, where the agent needs no upload.
std::string launchInPlace(Transport& shell, const AgentBuilds& agents, const std::string& session, Deadline deadline);

} // namespace fg::remote
