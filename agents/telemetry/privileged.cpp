#include "agents/telemetry/privileged.h"

#include "agents/commands/shell_group.h"
#include "core/measure/error.h"
#include "core/measure/text.h"
#include "core/record/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

namespace fg {
namespace {

constexpr std::size_t mostOutput = 4 * mib;
constexpr int notFound = 127;

/// The commands that are not to be tried again, and why.
class Refusals {
public:
    std::string of(const std::string& key)
    {
        const std::scoped_lock lock(mutex_);
        return reasons_[key];
    }

    void add(const std::string& key, const std::string& reason)
    {
        const std::scoped_lock lock(mutex_);
        reasons_[key] = reason;
    }

private:
    std::mutex mutex_;
    Facts reasons_;
};

std::string lineOf(const std::vector<std::string>& command)
{
    std::string line = "LC_ALL=C sudo -n";
    for (const std::string& word : command) {
        line += fmt::format(" '{}'", replaceAll(word, "'", R"('\'')"));
    }
    // The shell has to stay as sudo's parent: it can be ended and waited for, and root's process cannot.
    return line + "; exit $?";
}

/// One line of sudoers allows a command for many devices, so what it refuses for one it refuses for all.
std::string forAnyDevice(std::string line)
{
    std::ranges::replace_if(line, [](char each) { return each >= '0' && each <= '9'; }, '#');
    return line;
}

std::string lastLineOf(std::string_view output)
{
    output = trim(output);
    return printable(output.substr(output.rfind('\n') + 1), 200);
}

/// Empty where the tool itself failed, which may pass.
std::string lastingCause(std::optional<int> status, const std::string& said, const std::string& tool)
{
    if (!status) {
        return "it did not end in time, or printed too much. Try it by hand on that node.";
    }
    if (said.ends_with("not found")) {
        return fmt::format("{0} is not installed. Install {0} on that node.", status == notFound ? "sudo" : tool);
    }
    if (said.starts_with("sudo") || said.starts_with("Sorry") || said.find("sudoers") != std::string::npos) {
        return fmt::format("sudo said \"{}\". Allow this command without a password, as docs/drives.md shows.", said);
    }
    return "";
}

} // namespace

std::string readAsRoot(const std::vector<std::string>& command, Duration patience)
{
    // Never destroyed, as a probe's thread may outlive the agent's main().
    static Refusals& refusals = *new Refusals;
    const std::string line = lineOf(command);
    const char* searched = std::getenv("PATH");
    const std::string folders = searched != nullptr ? searched : "";
    const std::string ownKey = line + folders;
    const std::string sharedKey = forAnyDevice(line) + folders;

    std::string cause = refusals.of(ownKey);
    cause = cause.empty() ? refusals.of(sharedKey) : cause;
    if (cause.empty()) {
        std::string output;
        const Duration until = monotonicNow() + patience;
        const std::optional<int> status =
            ShellGroup({.line = line})
                .run([&](std::string_view piece) { output += piece; },
                     [&] { return monotonicNow() < until && output.size() < mostOutput; });
        if (status == 0) {
            return output;
        }
        const std::string said = lastLineOf(output);
        cause = lastingCause(status, said, command.at(0));
        // A device that hangs says nothing of the others.
        refusals.add(status ? sharedKey : ownKey, cause);
        if (cause.empty()) {
            cause =
                fmt::format("it ended with status {} and printed \"{}\". Try it by hand on that node.", *status, said);
        }
    }
    throw Error(fmt::format("cannot run `sudo -n {}`: {}", join(command, " "), cause));
}

} // namespace fg
