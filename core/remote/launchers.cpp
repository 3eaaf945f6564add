#include "core/remote/launchers.h"

#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/remote/child.h"
#include "core/remote/launch.h"
#include "core/remote/launcher.h"

#include <fmt/core.h>

#include <algorithm>

namespace fg::remote {
namespace {

/// A name is pasted into a command, inside whatever quotes, and perhaps for a second shell. No quoting suits all of
/// these, so it must need none.
void requirePlainName(std::string_view host)
{
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter > 127 ||
               std::string_view("._-@:%+").find(letter) != std::string_view::npos;
    };
    if (host.empty() || host.starts_with('-') || !std::ranges::all_of(host, isPlain)) {
        throw Error("the name would not stay a name in a launcher's command. Use letters, digits and . _ - @ : % +, "
                    "with no dash in front.");
    }
}

Launcher launcherFor(const Reach& reach, const std::string& host, const FleetOptions& options)
{
    requirePlainName(host);
    if (reach.by == Reach::By::Slurm) {
        return slurmLauncher(reach, host, options);
    }
    return reach.by == Reach::By::Command ? commandLauncher(reach, host) : systemSshLauncher(host, options);
}

std::unique_ptr<Transport> startHere(const Launcher& launcher)
{
    std::vector<std::string> words{"/bin/sh", "-c", launcher.line};
    if (launcher.needsToEndByItself) {
        words.insert(words.begin(), {"setsid", "--fork"});
    }
    try {
        return startProcess(words);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot start {} for {}: {}. Each node takes a process and two descriptors here, so "
                                "check the PATH, `ulimit -u` and `ulimit -n`.",
                                words[0], launcher.name, error.what()));
    }
}

std::unique_ptr<Transport> startVia(const std::string& via, const Launcher& launcher, const LaunchMeans& means)
{
    std::unique_ptr<Transport> shell = means.shellOn(via);
    try {
        handOver(*shell, launcher.line, {means.options->loginTimeout, means.stop});
    } catch (const Error& error) {
        throw Error(fmt::format("on {}, {}", via, error.what()));
    }
    return shell;
}

} // namespace

Launcher commandLauncher(const Reach& reach, const std::string& host)
{
    const std::string command = replaceAll(trim(reach.command), "{host}", host);
    return {.name = "the command",
            .line = command + " /bin/sh",
            .nextStep = fmt::format("Check that `echo hello | {} cat` prints hello, and asks nothing.",
                                    replaceAll(printable(command, 300), "\n", " ")),
            .sweepsUp = true};
}

Link startByLauncher(const Reach& reach, const std::string& host, const LaunchMeans& means)
{
    Launcher launcher = launcherFor(reach, host, *means.options);
    // An agent takes this for its own node's address, and a launcher may pass it on from another machine.
    launcher.line.insert(0, "unset SSH_CONNECTION\n");
    const auto explain = [&](std::string_view cause, std::string_view said) {
        // bash has other words than dash for a missing program.
        const std::string words = replaceAll(said, "command not found", "not found");
        const auto symptom = std::ranges::find_if(
            launcher.symptoms, [&](const Symptom& each) { return words.find(each.said) != std::string::npos; });
        const bool known = symptom != launcher.symptoms.end();
        return fmt::format("{}{} {}.{} {}", launcher.name, reach.via.empty() ? "" : " on " + reach.via,
                           known ? symptom->cause : cause, lastWords(said),
                           known ? symptom->nextStep : launcher.nextStep);
    };
    std::unique_ptr<Transport> shell = reach.via.empty() ? startHere(launcher) : startVia(reach.via, launcher, means);
    const std::string received = launchAgent(*shell, *means.agents, means.session, means.options->removeAgents,
                                             {means.options->loginTimeout, means.stop}, {explain, launcher.sweepsUp});
    return Link(std::move(shell), received);
}

} // namespace fg::remote
