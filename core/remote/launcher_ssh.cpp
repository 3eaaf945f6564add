#include "core/measure/descriptor.h"
#include "core/measure/error.h"
#include "core/remote/launch.h"
#include "core/remote/launcher.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <cerrno>

namespace fg::remote {
namespace {

// BatchMode does not reach the ssh that is started for a jump host. Without a terminal, that one would send empty
// passwords, once for each node, and so lock the account. As its askpass, this ends it at its first question.
constexpr std::string_view refusal = R"sh(#!/bin/sh
printf 'a jump host asked: %.200s\n' "$1" >&2
kill -KILL $PPID
exit 1
)sh";

/// It lives in memory, so that nothing is left behind and no folder need allow programs.
std::string refusalProgram()
{
    static const Descriptor file = [] {
        Descriptor made(::memfd_create("askpass", MFD_CLOEXEC));
        if (!made || ::write(made.get(), refusal.data(), refusal.size()) < 0) {
            throw Error(fmt::format("cannot prepare for ssh: {}. Raise the limit on open files (ulimit -n).",
                                    systemMessage(errno)));
        }
        return made;
    }();
    return fmt::format("/proc/{}/fd/{}", ::getpid(), file.get());
}

} // namespace

Launcher systemSshLauncher(const std::string& host, const FleetOptions& options)
{
    const std::string config =
        options.sshConfig ? " -F " + shellWord(std::filesystem::absolute(*options.sshConfig).string()) : "";
    const std::string byHand = fmt::format("ssh{} {}", config, host);
    const std::string openMaster = "It cannot ask you, so log in first: with ControlMaster and ControlPath in the ssh "
                                   "config, `ssh -fNM HOST` leaves a login for it to use.";
    return {.name = "ssh",
            // Before 8.4, ssh uses an askpass only if there is a DISPLAY.
            .line = fmt::format("export SSH_ASKPASS={} SSH_ASKPASS_REQUIRE=force DISPLAY=${{DISPLAY:-none}}\n"
                                "exec ssh{} -T -x -o BatchMode=yes -o ClearAllForwardings=yes -o RemoteCommand=none "
                                "-o PermitLocalCommand=no -o ConnectTimeout={} -- {} {}",
                                refusalProgram(), config, std::max<std::int64_t>(options.connectTimeout / 1s, 1),
                                shellWord(host), shellWord(shellCommand)),
            .symptoms = {{"ssh: not found", "is not on the PATH", "Install OpenSSH's client, or use by = \"ssh\"."},
                         {"a jump host asked", "needs an answer for a jump host", openMaster},
                         {"Host key verification failed", "does not trust the host's key",
                          fmt::format("Run `{} true` to see the key and settle it.", byHand)},
                         {"Permission denied (", "could not log in without asking",
                          openMaster + " Or renew the certificate, or add the key to ssh-agent."},
                         {"Session open refused", "was refused another session by the master",
                          "Put %C in ControlPath, so that each node has its own."}},
            .nextStep = fmt::format("Check that `{} true` works, and that no login script reads input.", byHand)};
}

} // namespace fg::remote
